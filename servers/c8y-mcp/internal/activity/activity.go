// Package activity writes each call to the c8y activity log, in the format of
// the c8y command, so that "c8y activitylog list" shows what an agent did.
package activity

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"net/url"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/toolmill/toolmill/internal/plumbing/linelog"
	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/sdk/app"
	"github.com/toolmill/toolmill/sdk/dispatch"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/line"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/session"
)

type entry struct {
	Time time.Time `json:"time"`
	// Context joins the lines of one call.
	Context string `json:"ctx"`
	Type    string `json:"type"`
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

type log struct {
	warn func(format string, args ...any)
	// last is the newest session's log. It takes the calls that fail before they are given a session.
	last atomic.Pointer[session.ActivityLog]
	// redact masks the sessions' credentials.
	redact func(string) string

	// failed keeps a run of failures to one warning.
	failed atomic.Bool

	mu    sync.Mutex
	path  string
	lines *linelog.Log
}

// Offer logs every call, also one that was refused or declined, where its
// session's settings say. It returns the function for [session.Options.FirstLog].
// Give [Watch] to the sessions as well.
func Offer(a *app.App) func(session.ActivityLog) {
	l := &log{warn: a.Logf, redact: a.Redact}
	a.OnCall(func(ctx context.Context) (context.Context, error) { return withExchanges(ctx), nil })
	a.OnExit(l.close)
	a.Dispatch.Observers = append(a.Dispatch.Observers, l.observe)
	return func(first session.ActivityLog) { l.last.Store(&first) }
}

func (l *log) observe(ctx context.Context, record *dispatch.Record) {
	if record.Prompt {
		return
	}
	settings := l.last.Load()
	if s := session.From(ctx); s != nil {
		settings = &s.ActivityLog
		l.last.Store(settings)
	}
	if settings == nil || !settings.Enabled {
		return
	}
	lines, err := l.encode(ctx, record, settings.Methods)
	if err == nil {
		name := "c8y.activitylog." + record.Began.Format(time.DateOnly) + ".json"
		err = l.file(filepath.Join(settings.Dir, name)).Append(lines)
	}
	failedBefore := l.failed.Swap(err != nil)
	if err != nil && !failedBefore {
		l.warn("calls are missing from the activity log: %v", err)
	}
}

// file returns the log at that path. A new day or another session's folder
// closes the one before.
func (l *log) file(path string) *linelog.Log {
	l.mu.Lock()
	defer l.mu.Unlock()
	if path != l.path {
		l.closeFile()
		// The c8y command may have made today's file. If it is another user's,
		// the lines still belong in it.
		l.path = path
		l.lines = linelog.New(path, linelog.Options{Borrowed: true})
	}
	return l.lines
}

func (l *log) close() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.closeFile()
	return nil
}

// closeFile only warns, since the activity log never makes a run fail.
func (l *log) closeFile() {
	if l.lines == nil {
		return
	}
	if err := l.lines.Close(); err != nil {
		l.warn("closing the activity log: %v", err)
	}
}

func (l *log) encode(ctx context.Context, record *dispatch.Record, methods []string) ([]byte, error) {
	const letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
	id := make([]byte, 8)
	for i := range id {
		id[i] = letters[rand.IntN(len(letters))]
	}
	words := arguments(record)
	r := newRedactor(words)
	command := commandEntry{
		entry{record.Began, string(id), "command"},
		r.words(words),
		"mcp:" + cmp.Or(record.Via, record.Tool),
		record.Outcome,
		"",
	}
	if p := record.Problem; p != nil {
		command.Reason = p.Title
		// Other details quote the arguments, in forms that cannot be foreseen.
		if p.Type == "refused" || p.Type == "declined" {
			command.Reason = r.text(p.Detail)
		}
	}
	lines, err := json.Marshal(command, jsontext.AllowInvalidUTF8(true))
	for _, taken := range record.Taken {
		if err == nil && slices.Contains(methods, taken.Method) {
			var next []byte
			next, err = json.Marshal(
				request(entry{taken.Began, string(id), "request"}, taken, exchangeOf(ctx, taken).redacted(l.redact), r),
				jsontext.AllowInvalidUTF8(true),
			)
			lines = append(append(lines, '\n'), next...)
		}
	}
	return append(lines, '\n'), err
}

// arguments returns the words of a command line, or else a tool's name and its JSON.
func arguments(record *dispatch.Record) []string {
	tool := record.Tool
	args := record.Arguments
	if record.Via != "" {
		tool = record.Via
		args = record.ViaArguments
	}
	// A call that is refused for its size must not cost the time to split and mask it.
	const maxRefusedBytes = 1_000_000
	if record.Outcome == dispatch.Refused && len(args) > maxRefusedBytes {
		return []string{tool, fmt.Sprintf("(%d bytes of arguments)", len(args))}
	}
	command := gjson.GetBytes(args, "command")
	if tool != "c8y_read" && tool != "c8y_write" || command.Type != gjson.String {
		return slices.DeleteFunc(
			[]string{tool, string(args)},
			func(word string) bool { return word == "" || word == "{}" },
		)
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

func request(head entry, taken sdk.Taken, x exchange, r *redactor) requestEntry {
	e := requestEntry{
		entry: head, Method: taken.Method, Status: taken.Status, Milliseconds: taken.Duration.Milliseconds(),
		Accept: x.accept, ProcessingMode: x.processingMode,
	}
	if address, err := url.Parse(taken.URL); err == nil {
		query, _ := url.QueryUnescape(address.RawQuery)
		e.Host = address.Host
		e.Path = r.text(address.Path)
		e.Query = r.text(cmp.Or(query, address.RawQuery))
	}
	// What the tenant said has not been masked, and may repeat what the call hid.
	if hid := r.found || hasMask(taken.URL) || hasMask(string(taken.Body)); hid {
		x.self, x.failure.Message = "", ""
	}
	e.Self = r.text(x.self)
	switch {
	case taken.Status == 0:
		e.Error = &requestError{Message: "no answer"}
	case taken.Status >= 300:
		e.Error = &requestError{x.failure.Error, r.text(x.failure.Message)}
	default:
		e.ETag = &x.etag
		e.Cached = new(false)
	}
	return e
}
