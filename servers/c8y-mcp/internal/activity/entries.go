package activity

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/url"
	"slices"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/toolmill/toolmill/internal/engine/problemtype"
	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/sdk/dispatch"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/line"
)

// maxRefusedBytes is the most arguments of a refused call that are logged. A call
// that is refused for its size must not cost the time to split and mask it.
const maxRefusedBytes = 1_000_000

// entry is what every line of the log starts with.
type entry struct {
	Time time.Time `json:"time"`
	// CallID joins the lines of one call.
	CallID string `json:"ctx"`
	Type   string `json:"type"`
}

type commandEntry struct {
	entry
	Arguments []string `json:"arguments"`
	Message   string   `json:"message"`
	// Outcome and Reason are ours. The c8y command shows them and needs neither.
	Outcome dispatch.Outcome `json:"outcome"`
	Reason  string           `json:"reason,omitzero"`
}

type requestEntry struct {
	entry
	Method         string `json:"method"`
	Host           string `json:"host"`
	Path           string `json:"path"`
	Query          string `json:"query"`
	Accept         string `json:"accept"`
	ProcessingMode string `json:"processingMode"`
	Status         int    `json:"statusCode"`
	Milliseconds   int64  `json:"responseTimeMS"`
	Self           string `json:"responseSelf"`
	// A success has ETag and Cached, and a failure has Error.
	ETag   *string       `json:"etag,omitzero"`
	Cached *bool         `json:"cached,omitzero"`
	Error  *requestError `json:"responseError,omitzero"`
}

type requestError struct {
	Error   string `json:"error,omitzero"`
	Message string `json:"message,omitzero"`
}

// encode returns the lines of a call: one for the command, and one for each of its
// requests that has one of the methods.
func (l *logger) encode(ctx context.Context, record *dispatch.Record, methods []string) ([]byte, error) {
	callID := newCallID()
	words := commandWords(record)
	masker := newRedactor(words)
	command := commandEntry{
		entry:     entry{Time: record.Began, CallID: callID, Type: "command"},
		Arguments: masker.words(words),
		Message:   "mcp:" + cmp.Or(record.Via, record.Tool),
		Outcome:   record.Outcome,
	}
	command.Reason = reasonOf(record.Problem, masker)
	lines, err := appendLine(nil, command)
	if err != nil {
		return nil, err
	}
	for _, taken := range record.Taken {
		if !slices.Contains(methods, taken.Method) {
			continue
		}
		seen := exchangeOf(ctx, taken).redacted(l.redact)
		if lines, err = appendLine(lines, newRequestEntry(callID, taken, seen, masker)); err != nil {
			return nil, err
		}
	}
	return lines, nil
}

func appendLine[T commandEntry | requestEntry](lines []byte, value T) ([]byte, error) {
	encoded, err := json.Marshal(value, jsontext.AllowInvalidUTF8(true))
	lines = append(lines, encoded...)
	return append(lines, '\n'), err
}

// newCallID returns eight random letters, as the c8y command does.
func newCallID() string {
	const letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
	id := make([]byte, 8)
	for i := range id {
		id[i] = letters[rand.IntN(len(letters))]
	}
	return string(id)
}

func reasonOf(problem *sdk.Problem, masker *redactor) string {
	switch {
	case problem == nil:
		return ""
	case problem.Type == problemtype.Refused || problem.Type == problemtype.Declined:
		return masker.text(problem.Detail)
	default:
		// The details of other problems quote the arguments, in forms that cannot be foreseen.
		return problem.Title
	}
}

// commandWords returns the words of a command line, or else a tool's name and its JSON.
func commandWords(record *dispatch.Record) []string {
	tool := record.Tool
	args := record.Arguments
	if record.Via != "" {
		tool = record.Via
		args = record.ViaArguments
	}
	if record.Outcome == dispatch.Refused && len(args) > maxRefusedBytes {
		return []string{tool, fmt.Sprintf("(%d bytes of arguments)", len(args))}
	}
	takesLine := tool == line.ReadTool || tool == line.WriteTool
	command := gjson.GetBytes(args, "command")
	if !takesLine || command.Type != gjson.String {
		isEmpty := func(word string) bool { return word == "" || word == "{}" }
		return slices.DeleteFunc([]string{tool, string(args)}, isEmpty)
	}
	words, err := line.Split(command.Str)
	if err != nil {
		return []string{command.Str}
	}
	if len(words) > 0 && words[0] == "c8y" {
		return words[1:]
	}
	return words
}

func newRequestEntry(callID string, taken sdk.Taken, seen exchange, masker *redactor) requestEntry {
	request := requestEntry{
		entry:          entry{Time: taken.Began, CallID: callID, Type: "request"},
		Method:         taken.Method,
		Accept:         seen.accept,
		ProcessingMode: seen.processingMode,
		Status:         taken.Status,
		Milliseconds:   taken.Duration.Milliseconds(),
	}
	if address, err := url.Parse(taken.URL); err == nil {
		query, _ := url.QueryUnescape(address.RawQuery)
		request.Host = address.Host
		request.Path = masker.text(address.Path)
		request.Query = masker.text(cmp.Or(query, address.RawQuery))
	}
	// What the tenant said may repeat a secret of the call, in a form that is not known.
	if masker.hasMasked || hasMask(taken.URL) || hasMask(string(taken.Body)) {
		seen.self = ""
		seen.failure.Message = ""
	}
	request.Self = masker.text(seen.self)
	switch {
	case taken.Status == 0:
		request.Error = &requestError{Message: "no answer"}
	case taken.Status >= http.StatusMultipleChoices:
		request.Error = &requestError{Error: seen.failure.Error, Message: masker.text(seen.failure.Message)}
	default:
		request.ETag = &seen.etag
		request.Cached = new(false)
	}
	return request
}
