package rest

import (
	"bytes"
	"context"
	"fmt"
	"net/http"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolmill/toolmill/internal/backend/updates"
	"github.com/toolmill/toolmill/internal/engine/check"
	"github.com/toolmill/toolmill/internal/engine/contract"
	"github.com/toolmill/toolmill/internal/text/rawjson"
	"github.com/toolmill/toolmill/sdk"
)

// snapshot is the item as one read found it.
type snapshot struct {
	// item is in the form that the write takes. It is {} if the read failed.
	item jsontext.Value
	// asRead is the item before the members by which it was read were added.
	asRead jsontext.Value
	etag   string
	// readErr is the failure of a read that the update goes on without.
	readErr error
}

func (s *snapshot) isAbsent() bool { return hasStatus(s.readErr, http.StatusNotFound) }

// isSameAs reports whether two reads both succeeded, and found the same item.
func (s *snapshot) isSameAs(other *snapshot) bool {
	if s.readErr != nil || other.readErr != nil {
		return false
	}
	return s.etag == other.etag && bytes.Equal(s.item, other.item) && bytes.Equal(s.asRead, other.asRead)
}

// readForWrite reads the item. A create and a replacement go on without it.
func (u *update) readForWrite(ctx context.Context) (*snapshot, error) {
	m := u.op.Merge
	found, err := u.readItem(ctx)
	if err == nil {
		return found, nil
	}
	// An item that was there at Prepare and is gone at Run is not created anew.
	wasThere := u.first != nil && u.first.readErr == nil
	creates := m.Creates && !wasThere && hasStatus(err, http.StatusNotFound)
	replacesUnread := m.Inferred && u.replaces && ctx.Err() == nil
	if creates || replacesUnread {
		return &snapshot{item: jsontext.Value("{}"), readErr: err}, nil
	}
	problem := readFailed(err)
	if m.Inferred && isLasting(problem) {
		problem.Hint += fmt.Sprintf(" To write without reading, give the whole body and %s: true; "+
			"what it leaves out is then lost.", m.Replace[0])
	}
	return nil, problem
}

// isLasting reports whether a read will keep failing although a write may work.
// After any other failure it is better to wait than to replace the item.
func isLasting(problem *sdk.Problem) bool {
	switch problem.Status {
	case http.StatusBadRequest, http.StatusForbidden, http.StatusMethodNotAllowed, http.StatusNotImplemented:
		return true
	}
	return problem.Type == typeUnexpectedResponse && problem.Upstream == nil
}

// readFailed is the problem of an update whose read failed.
func readFailed(err error) *sdk.Problem {
	problem := sdk.Failure(err)
	problem.Hint = strings.TrimSpace("The item could not be read, so nothing was written. " + problem.Hint)
	return problem
}

// readItem reads the item, and gives it the form that the write takes.
func (u *update) readItem(ctx context.Context) (*snapshot, error) {
	if u.readErr != nil {
		return nil, u.readErr
	}
	m := u.op.Merge
	response, err := u.client.readJSON(ctx, u.read)
	if err != nil {
		return nil, err
	}
	if check.Crowded(response.Body) {
		const format = "The item has more values than the limit of %d for an update, so it was not changed."
		return nil, sdk.Refusedf(format, check.MaxValues)
	}
	answer := jsontext.Value(response.Body)
	if answer.Kind() == '{' || m.readsList() {
		answer = contract.AsObject(answer)
	}
	answer, err = m.mapAnswer(ctx, u.client, answer)
	if err != nil {
		return nil, err
	}
	item, misfit := m.bodyIn(answer)
	if misfit != "" {
		problem := unexpectedResponse(fmt.Sprintf("%s with %s, and not with the item", response.summary(), misfit))
		if misfit == updates.LikeAnError {
			problem.Upstream = sizeIfLong(answer)
		}
		return nil, problem
	}
	return &snapshot{item: u.withIdentity(item), etag: response.Header.Get("ETag"), asRead: item}, nil
}

// readJSON sends a read whose answer must be a whole object or list.
func (c *Client) readJSON(ctx context.Context, r *Request) (*Response, error) {
	response, err := c.Send(ctx, r)
	if err != nil {
		return nil, err
	}
	kind := jsontext.Value(response.Body).Kind()
	isObjectOrList := response.JSON && (kind == '{' || kind == '[')
	isPartial := response.Status == http.StatusAccepted || response.Status == http.StatusPartialContent
	if !isObjectOrList || isPartial {
		return nil, unexpectedResponse(response.summary() + " without the item as JSON")
	}
	return response, nil
}

// withIdentity adds the members by which the item was read, if it lacks them.
func (u *update) withIdentity(item jsontext.Value) jsontext.Value {
	if len(u.identity) == 0 {
		return item
	}
	whole := rawjson.Parse(item)
	for _, member := range u.identity {
		if !whole.Has(member.Name) {
			whole = whole.With(member.Name, member.Value)
		}
	}
	return whole.JSON()
}
