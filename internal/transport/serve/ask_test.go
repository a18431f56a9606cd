package serve_test

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolmill/toolmill/internal/transport/serve"
	"github.com/toolmill/toolmill/sdk"
)

const elicits = `"_meta":{` + version + `,"io.modelcontextprotocol/clientCapabilities":{"elicitation":{}}}`

// asking asks the user in the tool "ask", and reports what came of it.
func asking(ctx context.Context, name string, _ jsontext.Value) *sdk.Result {
	if name != "ask" {
		return object("{}")
	}
	caller := sdk.CallFrom(ctx).Client.(*serve.Client)
	answer, state, resumed := caller.ResumedWith("question")
	if !resumed {
		var err error
		if answer, err = caller.Ask(ctx, serve.Question{Message: "Delete it?", State: "s1"}); err != nil {
			return sdk.Failure(err).Result()
		}
	}
	return object(fmt.Sprintf(`{"action":%q,"state":%q}`, answer.Action, state))
}

func asked(t *testing.T) (p *peer, id string) {
	p = connect(t, serve.Options{Dispatcher: answering(asking)})
	p.send(initialize("2025-11-25", `{"elicitation":{}}`), call(1, "ask"))
	p.expect("id", "hello")
	return p, p.expect("method", "elicitation/create", "params.message", "Delete it?", "params.requestedSchema.type", "object").
		Get("id").
		Raw
}

func TestAPendingQuestionHoldsUpNoCallAndTakesOnlyItsOwnAnswer(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p, id := asked(t)
		// With these, as many calls wait for an answer as may run at once.
		for i := range serve.MaxCalls - 1 {
			p.send(call(100+i, "ask"))
			p.expect("method", "elicitation/create")
		}
		p.send(
			`{"jsonrpc":"2.0","id":1,"result":{"action":"accept"}}`,
			`{"jsonrpc":"2.0","id":null,"error":{"code":1,"message":"x"}}`,
			call(2, "other"),
		)
		p.expect("id", "2")
		p.send(`{"jsonrpc":"2.0","id":` + id + `,"result":{"action":"decline"}}`)
		p.expect("id", "1", "result.structuredContent.action", "decline")
		p.expectSilence()
	})
}

func TestAQuestionFailsWhenTheClientCannotAnswer(t *testing.T) {
	for name, act := range map[string]func(p *peer, id string){
		"an error": func(p *peer, id string) {
			p.send(`{"jsonrpc":"2.0","id":` + id + `,"error":{"code":-1,"message":"no"}}`)
		},
		"no object":    func(p *peer, id string) { p.send(`{"jsonrpc":"2.0","id":` + id + `,"result":"accept"}`) },
		"end of input": func(p *peer, _ string) { p.in.Close() },
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				p, id := asked(t)
				act(p, id)
				p.expect("id", "1", "result.isError", "true")
			})
		})
	}
}

func TestCancellingACallWithdrawsItsQuestion(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p, id := asked(t)
		p.send(cancellation(1))
		p.expect("method", "notifications/cancelled", "[params.requestId]", "["+id+"]")
		p.expectSilence()
	})
}

func TestOnlyAClientThatDeclaresFormsIsAsked(t *testing.T) {
	const unasked = `"inputResponses":{"question":{"action":"accept"}}`
	for name, input := range map[string]string{
		"no capability":                     initialize("2025-11-25", "{}") + "\n" + call(1, "ask"),
		"links only":                        initialize("2025-11-25", `{"elicitation":{"url":{}}}`) + "\n" + call(1, "ask"),
		"an answer of the other era":        initialize("2025-11-25", "{}") + "\n" + call(1, "ask", unasked),
		"declared in a handshake, not here": initialize("2025-11-25", `{"elicitation":{}}`) + "\n" + call(1, "ask", stateless),
	} {
		t.Run(name, func(t *testing.T) {
			message := transcript(t, serve.Options{Dispatcher: answering(asking)}, input)[1]
			if !strings.Contains(message.Raw, "the client cannot put a question to the user") {
				t.Fatalf("got %s", message)
			}
		})
	}
}

func TestAStatelessClientIsAskedInTheResultAndRepeatsTheCall(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := connect(t, serve.Options{Dispatcher: answering(asking)})
		p.send(call(1, "ask", elicits))
		p.expect(
			"result.resultType",
			"input_required",
			"result.requestState",
			"s1",
			"result.isError",
			"",
			"result.inputRequests.question.method",
			"elicitation/create",
			"result.inputRequests.question.params.message",
			"Delete it?",
		)
		p.send(call(2, "ask", elicits, `"requestState":"s1","inputResponses":{"question":{"action":"accept"}}`))
		p.expect("result.resultType", "complete", "result.structuredContent", `{"action":"accept","state":"s1"}`)
		p.send(call(3, "ask", stateless))
		p.expect("result.isError", "true")
	})
}
