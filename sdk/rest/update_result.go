package rest

import (
	"context"
	"fmt"
	"net/http"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/toolmill/toolmill/internal/engine/check"
	"github.com/toolmill/toolmill/internal/text/rawjson"
	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/sdk/merge"
)

// maxEcho is how long a value may be, in bytes, for a result to repeat it.
const maxEcho = 200

// write is a merged item, ready to be sent.
type write struct {
	*merge.Outcome
	from   *snapshot
	action *Action
	// conditional says that the update itself added If-Match or If-None-Match.
	conditional bool
}

func (w *write) send(ctx context.Context) (*Response, error) {
	response, err := w.action.Send(ctx)
	if err == nil {
		return response, nil
	}
	problem := sdk.Failure(err)
	refused := problem.Status == http.StatusBadRequest || problem.Status == http.StatusInternalServerError
	if note := w.action.op.Merge.Refusal; note != "" && refused {
		problem.StateHint = note
	}
	return nil, problem
}

// settle finds out what the API kept of a write: from its answer if that shows
// all of it, and else from one more read. It returns a notice for the caller.
func (u *update) settle(ctx context.Context, w *write, response *Response) (notice string) {
	const pending = "The API accepted the write and may carry it out later. " +
		"Read the item to see whether the changes under unconfirmed were made."
	isPending := response.Status == http.StatusAccepted
	var answer jsontext.Value
	if response.JSON && !isPending && len(u.op.Merge.Mappings) == 0 && !check.Crowded(response.Body) {
		answer, _ = u.op.Merge.itemIn(response.Body)
	}
	response.attempt.Changed(w.from.item, nil)
	settleOn := func(item jsontext.Value) {
		w.Settle(item)
		response.attempt.Changed(w.from.item, item)
	}
	if answer != nil && !w.Doubtful() && w.ShownBy(answer) {
		settleOn(answer)
		return ""
	}
	after, err := u.current(ctx)
	switch {
	case isPending && (err != nil || !w.ShownBy(after.item)):
		w.Unsettled()
		return pending
	case err == nil:
		settleOn(after.item)
	case answer != nil && !w.Doubtful():
		settleOn(answer)
	default:
		w.Unsettled()
		return "The API accepted the write, but the item could not be read afterwards to see what it kept."
	}
	if len(w.NotKept) > 0 {
		return "The API accepted the write, but the item does not hold what was sent for the fields under notKept."
	}
	return ""
}

// report adds to a result what the update did.
func (w *write) report(result *sdk.Result, verb, notice string) *sdk.Result {
	losses := slices.Clone(w.NotKept)
	for i := range losses {
		losses[i].Sent, losses[i].Now = echo(losses[i].Sent), echo(losses[i].Now)
	}
	added := rawjson.AppendMember(nil, verb, encodeList(echoAll(w.Changes)))
	for _, part := range []struct {
		name string
		list jsontext.Value
	}{
		{"kept", encodeList(w.Kept)},
		{"ignored", encodeList(w.Ignored)},
		{"notKept", encodeList(losses)},
		{"unconfirmed", encodeList(echoAll(w.Unconfirmed))},
	} {
		if len(part.list) > len("[]") {
			added = rawjson.AppendMember(added, part.name, part.list)
		}
	}
	if w.from.isAbsent() {
		added = rawjson.AppendMember(added, "createdItem", jsontext.Value("true"))
	}
	if notice != "" {
		added = rawjson.AppendMember(added, "updateNotice", rawjson.Quote(notice))
	}
	// The API's own members must not pass for ours.
	names := []string{verb, "kept", "ignored", "notKept", "unconfirmed", "createdItem", "updateNotice"}
	clashes := slices.ContainsFunc(members(gjson.ParseBytes(result.JSON)), func(member argument) bool {
		return slices.Contains(names, member.name)
	})
	if clashes {
		result.JSON = rawjson.AppendMember(nil, "response", result.JSON)
	}
	for _, member := range members(gjson.ParseBytes(added)) {
		result.Add(member.name, jsontext.Value(member.value.Raw))
	}
	return result
}

// encodeList has no error, since the write has happened and nothing may fail the call.
func encodeList[T any](list []T) jsontext.Value {
	text, _ := json.Marshal(list, jsontext.AllowInvalidUTF8(true))
	return text
}

func echoAll(changes []sdk.Change) []sdk.Change {
	changes = slices.Clone(changes)
	for i := range changes {
		changes[i].Before, changes[i].After = echo(changes[i].Before), echo(changes[i].After)
	}
	return changes
}

// echo gives the size of a long value in its place. A part of it could be a
// part of a secret, which masking would not recognise.
func echo(value jsontext.Value) jsontext.Value {
	if len(value) <= maxEcho {
		return value
	}
	return rawjson.Quote(fmt.Sprintf("(%d bytes)", len(value)))
}
