package serve

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/mark3labs/mcp-go/mcp"
	"github.com/tidwall/gjson"

	"github.com/toolmill/toolmill/internal/text/rawjson"
)

// This file is MCP's form elicitation, on which approval stands. Approval asks
// one question with no fields. Question.Schema, Question.Key and Client.Reject
// go beyond that: no tool of ours uses them, but the official conformance
// scenarios for elicitation cannot be passed without them.

var (
	errCannotAsk = errors.New("the client cannot put a question to the user")
	// errAskedLater means that the question will go out in place of the call's
	// result. The call should end without acting, and the client then repeats it
	// with the answer.
	errAskedLater = errors.New("the call needs an answer from the user")
)

// defaultQuestionKey names a question that has no key of its own.
const defaultQuestionKey = "question"

// Question is a form for the user.
type Question struct {
	Message string
	// State comes back with the answer in the stateless era.
	State string
	// Schema is the form's flat JSON Schema. Nil asks only to accept or decline.
	Schema jsontext.Value
	// Key tells the questions of one call apart, for [Client.ResumedWith].
	Key string
}

// Answer is what the user did with a question.
type Answer struct {
	Action mcp.ElicitationResponseAction `json:"action"`
}

func (a Answer) accepted() bool { return a.Action == mcp.ElicitationResponseActionAccept }

// Ask puts a question to the user. After a handshake it waits for the answer,
// and another call can run in this one's place meanwhile. In the stateless era
// it returns an error at once, and the question becomes the call's result.
func (c *Client) Ask(ctx context.Context, question Question) (Answer, error) {
	if !c.CanAsk() {
		return Answer{}, errCannotAsk
	}
	if c.Stateless() {
		c.pending = &question
		return Answer{}, errAskedLater
	}
	c.asking.Lock()
	defer c.asking.Unlock()
	c.request.giveUpTurn()
	result, err := c.request.askClient(ctx, mcp.MethodElicitationCreate, question.params())
	if !c.request.takeTurn() {
		err = c.request.ctx.Err()
	}
	var answer Answer
	if err == nil {
		err = json.Unmarshal(result, &answer)
	}
	if err != nil {
		return Answer{}, fmt.Errorf("asking the user: %w", err)
	}
	return answer, nil
}

// ResumedWith returns the answer to the question that had this key, and the
// state, with which a stateless client repeats a call. The client could have
// made up both. The answer means nothing unless the state proves that this
// server asked, about this very call.
func (c *Client) ResumedWith(key string) (answer Answer, state string, ok bool) {
	if !c.Stateless() {
		return Answer{}, "", false
	}
	m := c.request.message
	given := gjson.Get(m.inputResponses, gjson.Escape(key))
	if json.Unmarshal([]byte(given.Raw), &answer) != nil {
		return Answer{}, "", false
	}
	return answer, m.requestState, true
}

// Reject makes the call's response the protocol error "invalid params", in
// place of its result. It is for a resumed call whose state fails its check.
func (c *Client) Reject(reason string) { c.rejection = cmp.Or(reason, "The request is rejected.") }

// params returns the params of the request elicitation/create.
func (q *Question) params() jsontext.Value {
	schema := oneLine(q.Schema)
	if len(schema) == 0 {
		schema = jsontext.Value(`{"type":"object","properties":{}}`)
	}
	params := rawjson.AppendMember(nil, "message", rawjson.Quote(q.Message))
	return rawjson.AppendMember(params, "requestedSchema", schema)
}

// appendInputRequest appends the members of a stateless result that asks a question.
func appendInputRequest(out []byte, q *Question) []byte {
	if q.State != "" {
		out = fmt.Appendf(out, `"requestState":%s,`, rawjson.Quote(q.State))
	}
	key := rawjson.Quote(cmp.Or(q.Key, defaultQuestionKey))
	const format = `"inputRequests":{%s:{"method":%q,"params":%s}}`
	return fmt.Appendf(out, format, key, mcp.MethodElicitationCreate, q.params())
}
