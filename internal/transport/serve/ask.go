package serve

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/mark3labs/mcp-go/mcp"
	"github.com/tidwall/gjson"

	"github.com/toolmill/toolmill/internal/text/rawjson"
	"github.com/toolmill/toolmill/sdk"
)

var (
	// ErrCannotAsk means that the client has not declared form elicitation.
	ErrCannotAsk = errors.New("the client cannot put a question to the user")
	// ErrAskedLater means that the question will go out in place of the call's
	// result. The call should end without acting: the client repeats it with
	// the answer.
	ErrAskedLater = errors.New("the call needs an answer from the user")
)

// questionKey names a question that has no key of its own.
const questionKey = "question"

// Question is a form for the user.
type Question struct {
	Message string
	// Schema is the form's flat JSON Schema, compact. Nil asks for no more than
	// accept or decline.
	Schema jsontext.Value
	// State comes back from [Client.Resumed] in the stateless era.
	State string
	// Key tells the questions of one call apart, for [Client.ResumedWith].
	Key string
}

// Answer is what the user made of a question.
type Answer struct {
	// Action is "accept", "decline" or "cancel".
	Action  string         `json:"action"`
	Content jsontext.Value `json:"content"`
}

// Client is the client behind one tool call. It is the call's [sdk.Client], and
// can be used until the call returns.
type Client struct {
	request  *Request
	client   client
	deferred *Question
	rejected string
	asking   sync.Mutex

	// progressToken is nil unless the client asked for progress.
	progressToken jsontext.Value
	progressMu    sync.Mutex
	reported      bool
	reached       float64
}

// CanAsk reports whether the client has declared form elicitation: in its
// handshake or, in the stateless era, with this call.
func (c *Client) CanAsk() bool { return c.client.elicits }

// Stateless reports that the client answers a question by repeating the call.
func (c *Client) Stateless() bool { return c.client.stateless() }

// Needs notes that the caller lacks the right to an effect. See [Request.Needed].
func (c *Client) Needs(effect sdk.Effect) { c.request.needed = effect }

// Approve implements [approval.Asker].
func (c *Client) Approve(ctx context.Context, question, state string) (accepted bool, err error) {
	answer, err := c.Ask(ctx, Question{Message: question, State: state})
	if errors.Is(err, ErrAskedLater) {
		return false, nil
	}
	return answer.Action == string(mcp.ElicitationResponseActionAccept), err
}

// Resumed implements [approval.Asker].
func (c *Client) Resumed() (accepted bool, state string, ok bool) {
	answer, state, ok := c.ResumedWith(questionKey)
	return answer.Action == string(mcp.ElicitationResponseActionAccept), state, ok
}

// ResumedWith returns the answer to the question that had this Key, and the
// state, with which a stateless client repeats a call. Both are the client's word
// alone: unless the state proves that this server asked, about this call, the
// answer means nothing.
func (c *Client) ResumedWith(key string) (answer Answer, state string, ok bool) {
	if !c.Stateless() {
		return Answer{}, "", false
	}
	p := &c.request.message.params
	if json.Unmarshal([]byte(gjson.GetBytes(p.InputResponses, gjson.Escape(key)).Raw), &answer) != nil {
		return Answer{}, "", false
	}
	return answer, p.RequestState, true
}

// Reject makes the call's response the protocol error "invalid params", in
// place of its result. It is for a resumed call whose state fails its check,
// where asking again would not do.
func (c *Client) Reject(reason string) { c.rejected = cmp.Or(reason, "The request is rejected.") }

// Ask puts a question to the user. After a handshake it waits for the answer,
// and other calls run in this one's place meanwhile. In the stateless era it
// returns [ErrAskedLater].
func (c *Client) Ask(ctx context.Context, q Question) (Answer, error) {
	if !c.CanAsk() {
		return Answer{}, ErrCannotAsk
	}
	if c.client.stateless() {
		c.deferred = &q
		return Answer{}, ErrAskedLater
	}
	// The children of a call may ask at the same time, and share its one turn.
	c.asking.Lock()
	defer c.asking.Unlock()
	c.request.yieldTurn()
	response, err := c.request.ask(ctx, mcp.MethodElicitationCreate, q.params())
	if !c.request.takeTurn() {
		err = c.request.ctx.Err()
	}
	var answer Answer
	if err == nil {
		err = json.Unmarshal(response, &answer)
	}
	if err != nil {
		return Answer{}, fmt.Errorf("asking the user: %w", err)
	}
	return answer, nil
}

func (q *Question) params() jsontext.Value {
	schema := oneLine(q.Schema)
	if len(schema) == 0 {
		schema = jsontext.Value(`{"type":"object","properties":{}}`)
	}
	return rawjson.AppendMember(
		rawjson.AppendMember(nil, "message", rawjson.Quote(q.Message)),
		"requestedSchema",
		schema,
	)
}

func appendInputRequest(dst []byte, q *Question) []byte {
	if q.State != "" {
		dst = fmt.Appendf(dst, `"requestState":%s,`, rawjson.Quote(q.State))
	}
	return fmt.Appendf(dst, `"inputRequests":{%s:{"method":%q,"params":%s}}`,
		rawjson.Quote(cmp.Or(q.Key, questionKey)), mcp.MethodElicitationCreate, q.params())
}

// ask sends the client a request and waits for its result.
func (r *Request) ask(ctx context.Context, method mcp.MCPMethod, params jsontext.Value) (jsontext.Value, error) {
	// An id that cannot be guessed cannot be answered before it is asked.
	id := rawjson.Quote(rand.Text())
	s := r.session
	responses := make(chan *Message, 1)
	s.mu.Lock()
	s.questions[idKey(id)] = responses
	s.mu.Unlock()
	defer s.takeQuestion(id)
	r.notify(outgoing(id, method, params))

	var response *Message
	select {
	case response = <-responses:
	case <-s.closed:
	case <-r.abandoned:
	case <-ctx.Done():
		// Sent even if the call was cancelled, so that the client closes the form.
		r.send(outgoing(nil, mcp.MethodNotificationCancelled, rawjson.AppendMember(nil, "requestId", id)), false)
		return nil, ctx.Err()
	}
	if response == nil {
		if len(responses) == 0 {
			return nil, errors.New("the client left without answering")
		}
		response = <-responses
	}
	if failure := response.member("error"); failure != nil {
		return nil, fmt.Errorf("the client answered with the error %s", failure)
	}
	return response.member("result"), nil
}

// deliver passes on the response to a question. Any other is dropped.
func (s *Session) deliver(response *Message) {
	if waiting := s.takeQuestion(response.ID); waiting != nil {
		waiting <- response
	}
}

func (s *Session) takeQuestion(id jsontext.Value) chan *Message {
	s.mu.Lock()
	defer s.mu.Unlock()
	waiting := s.questions[idKey(id)]
	delete(s.questions, idKey(id))
	return waiting
}
