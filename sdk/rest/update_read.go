package rest

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/toolmill/toolmill/internal/engine/check"
	"github.com/toolmill/toolmill/internal/engine/contract"
	"github.com/toolmill/toolmill/internal/text/rawjson"
	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/sdk/merge"
)

// snapshot is the item as one read found it.
type snapshot struct {
	// item is in the form that the write takes. It is {} if it is missing.
	item jsontext.Value
	etag string
	// bare says that the item shows none of the fields that can be written.
	bare bool
	// missing is the failure of a read that the update goes on without.
	missing error
}

func (r *snapshot) isAbsent() bool { return hasStatus(r.missing, http.StatusNotFound) }

// hasStatus reports whether an error is the upstream's answer with a status.
func hasStatus(err error, status int) bool {
	if err == nil {
		return false
	}
	problem := sdk.Failure(err)
	return problem.Type == "upstream_error" && problem.Status == status
}

// start reads the item for a write. A create and a replacement need none.
func (u *update) start(ctx context.Context) (*snapshot, error) {
	m := u.op.Merge
	found, err := u.current(ctx)
	mayCreate := m.Creates && (u.first == nil || u.first.missing != nil)
	switch {
	case err == nil:
		return found, nil
	case mayCreate && hasStatus(err, http.StatusNotFound), m.Inferred && u.replaces && ctx.Err() == nil:
		return &snapshot{item: jsontext.Value("{}"), missing: err}, nil
	}
	problem := unread(err)
	if m.Inferred && isLasting(problem) {
		problem.Hint += fmt.Sprintf(" To write without reading, give the whole body and %s: true; "+
			"what it leaves out is then lost.", m.Replace[0])
	}
	return nil, problem
}

// isLasting reports whether a read will fail again where a write may not. After
// any other failure, advice to replace would trade a wait for a loss.
func isLasting(problem *sdk.Problem) bool {
	switch problem.Status {
	case http.StatusBadRequest, http.StatusForbidden, http.StatusMethodNotAllowed, http.StatusNotImplemented:
		return true
	}
	return problem.Type == "unexpected_response" && problem.Upstream == nil
}

// unread is the problem of an update whose read failed.
func unread(err error) *sdk.Problem {
	problem := sdk.Failure(err)
	problem.Hint = strings.TrimSpace("The item could not be read, so nothing was written. " + problem.Hint)
	return problem
}

// current reads the item, and gives it the form that the write takes.
func (u *update) current(ctx context.Context) (*snapshot, error) {
	if u.unnamed != nil {
		return nil, u.unnamed
	}
	m := u.op.Merge
	response, err := u.client.readJSON(ctx, u.read)
	if err != nil {
		return nil, err
	}
	if check.Crowded(response.Body) {
		return nil, sdk.Refusedf(
			"The item has more values than the limit of %d for an update, so it was not changed.",
			check.MaxValues,
		)
	}
	answer := jsontext.Value(response.Body)
	if answer.Kind() == '{' || m.readsList() {
		answer = contract.AsObject(answer)
	}
	if answer, err = m.mapped(ctx, u.client, answer, true); err != nil {
		return nil, err
	}
	item, misfit := m.itemIn(answer)
	if misfit != "" {
		problem := notTheItem(u.read, response, "with "+misfit+", and not with the item")
		if misfit == merge.LikeAnError {
			problem.Upstream = echo(answer)
		}
		return nil, problem
	}
	found := &snapshot{item: u.withIdentity(item), etag: response.Header.Get("ETag")}
	found.bare = m.itemShape().IsBare(within(item, m.Wrapper))
	return found, nil
}

// readJSON sends a read whose answer must be a whole object or list.
func (c *Client) readJSON(ctx context.Context, r *Request) (*Response, error) {
	response, err := c.Send(ctx, r)
	if err != nil {
		return nil, err
	}
	kind := jsontext.Value(response.Body).Kind()
	isPartial := response.Status == http.StatusAccepted || response.Status == http.StatusPartialContent
	if !response.JSON || isPartial || kind != '{' && kind != '[' {
		return nil, notTheItem(r, response, "without the item as JSON")
	}
	return response, nil
}

func notTheItem(r *Request, response *Response, how string) *sdk.Problem {
	return &sdk.Problem{
		Type: "unexpected_response", Title: "Unexpected Response", Status: http.StatusBadGateway,
		Detail: fmt.Sprintf("%s %s answered %d %s", r.method, r.url, response.Status, how),
	}
}

// readsList reports whether the read is meant to give a list, which is then
// found under items.
func (m *Merge) readsList() bool {
	fromItems := slices.ContainsFunc(m.Mappings, func(mapping Mapping) bool {
		return mapping.From == "items" || strings.HasPrefix(mapping.From, "items.")
	})
	return fromItems || !m.Inferred && slices.Contains(m.Shape.Members, "items")
}

// itemShape returns the shape of the item itself, inside any wrapper.
func (m *Merge) itemShape() *merge.Shape {
	if m.Wrapper == "" {
		return &m.Shape
	}
	return m.Shape.Member(m.Wrapper)
}

// itemIn returns the item that an answer holds, in the form that the write
// takes, or else what the answer looks like instead.
func (m *Merge) itemIn(answer jsontext.Value) (item jsontext.Value, misfit string) {
	shape := m.itemShape()
	item = within(answer, m.Envelope)
	misfit = shape.Misfit(item)
	switch {
	case m.Envelope != "" && merge.ReportsFailure(answer):
		return nil, merge.LikeAnError
	case misfit != "" && m.Envelope == "" && !merge.ReportsFailure(answer):
		// Many specs do not mention their envelope.
		if inner := shape.Unwrap(answer); inner != nil {
			item, misfit = inner, ""
		}
	}
	switch {
	case misfit != "":
		return nil, misfit
	case m.Wrapper == "":
		return item, ""
	case m.Wrapper == m.Envelope:
		return answer, ""
	}
	return rawjson.AppendMember(nil, m.Wrapper, item), ""
}

// within returns a member of an object, or the object if the name is empty.
func within(object jsontext.Value, name string) jsontext.Value {
	if name == "" {
		return object
	}
	return jsontext.Value(gjson.GetBytes(object, gjson.Escape(name)).Raw)
}

// withIdentity adds the members by which the item was read, if it lacks them.
func (u *update) withIdentity(item jsontext.Value) jsontext.Value {
	if u.identity == nil {
		return item
	}
	for _, member := range members(gjson.ParseBytes(u.op.Body.sparse().value(slices.Clone(u.identity)))) {
		if len(within(item, member.name)) == 0 {
			item = rawjson.AppendMember(item, member.name, jsontext.Value(member.value.Raw))
		}
	}
	return item
}
