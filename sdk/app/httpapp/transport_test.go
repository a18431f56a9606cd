package httpapp_test

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"strings"
	"testing"

	"github.com/toolmill/toolmill/internal/transport/serve"
)

func TestEachRequestGetsItsStatusAndARefusedOneIsNotRun(t *testing.T) {
	s := teamShop(
		t,
		"--http-url",
		"https://mcp.example.com",
		"--http-hosts",
		"other.example.com",
		"--http-origins",
		"https://app.example.com/",
	)
	write := call("add-item", "a")
	modern := stateless("add-item", "a", "")
	session := s.initialize()
	huge := message(
		`{"jsonrpc":"2.0","id":7,"method":"tools/call","params":{"name":"add-item","arguments":{"id":"a"}}}%s`,
		strings.Repeat(" ", serve.MaxMessage),
	)
	for _, c := range []struct {
		name    string
		request request
		status  int
		runs    bool
	}{
		{"no handshake", write, 200, true},
		{"a session", write.in(session), 200, true},
		{"stateless", modern, 200, true},
		{"stateless with a stale session", modern.in("stale"), 200, true},
		{"a byte order mark", message("\uFEFF%s\r\n", write.body), 200, true},
		{"a megabyte of unknown length", message("%s%s", write.body, strings.Repeat(" ", 1<<20)).with("Transfer-Encoding", "chunked"), 200, true},
		{"curl --json", write.with("Accept", "application/json"), 200, true},
		{"loosely spelt headers", write.with("Accept", "*/*", "Content-Type", "Application/JSON; charset=utf-8", "Authorization", "bearer "+annToken), 200, true},
		{"the public host", write.with("Host", "MCP.example.com", "Origin", "https://mcp.example.com"), 200, true},
		{"a further host", write.with("Host", "other.example.com:8080"), 200, true},
		{"a named origin", write.with("Origin", "https://app.example.com"), 200, true},
		{"a notification", message(`{"jsonrpc":"2.0","method":"notifications/initialized"}`).in(session), 202, false},
		{"health", request{method: "GET", path: "/healthz"}.with("Authorization", "", "Host", "10.0.0.1"), 200, false},
		{"a preflight", request{method: "OPTIONS"}.with("Authorization", "", "Origin", "https://app.example.com"), 204, false},

		{"no token", write.with("Authorization", ""), 401, false},
		{"part of a token", write.as(annToken[:10]), 401, false},
		{"a token in the query", request{path: "/mcp?access_token=" + annToken, body: write.body}.with("Authorization", ""), 401, false},
		{"another scheme", write.with("Authorization", "Basic "+annToken), 401, false},
		{"a foreign host", write.with("Host", "mcp.example.com.evil.test"), 403, false},
		{"a foreign origin", write.with("Origin", "https://evil.test"), 403, false},
		{"another local page", write.with("Origin", "http://localhost:1"), 403, false},
		{"an opaque origin", write.with("Origin", "null"), 403, false},
		{"another caller's session", write.in(session).as(bobToken), 404, false},
		{"ending another caller's session", request{method: "DELETE"}.in(session).as(bobToken), 404, false},
		{"an altered session", write.in(strings.Replace(session, "forms", "plain", 1)), 404, false},
		{"another path", request{path: "/", body: write.body}, 404, false},
		{"metadata without an issuer", request{method: "GET", path: "/.well-known/oauth-protected-resource"}, 404, false},
		{"a stream", request{method: "GET"}.in(session), 405, false},
		{"no JSON in return", write.with("Accept", "text/html"), 406, false},
		{"no stream for a question", write.in(session).with("Accept", "application/json"), 406, false},
		{"too long", huge, 413, false},
		{"too long, of unknown length", huge.with("Transfer-Encoding", "chunked"), 413, false},
		{"a form", write.with("Content-Type", "text/plain"), 415, false},
		{"no body", request{}, 400, false},
		{"no JSON", message("{"), 400, false},
		{"too deep", message("%s", strings.Repeat("[", 1<<20)), 400, false},
		{"a batch", message("[%s]", write.body), 400, false},
		{"an unknown revision", write.with("MCP-Protocol-Version", "2020-01-01"), 400, false},
		{"an older revision than the body's", modern.with("MCP-Protocol-Version", "2025-11-25"), 400, false},
		{"a newer revision than the body's", write.with("MCP-Protocol-Version", "2026-07-28"), 400, false},
		{"another tool than the header's", modern.with("Mcp-Name", "get-item"), 400, false},
		{"an answer to no question", message(`{"jsonrpc":"2.0","id":"x","result":{"action":"accept"}}`).in(session), 503, false},

		{"ending a session", request{method: "DELETE"}.in(session), 204, false},
		{"an ended session", write.in(session), 404, false},
	} {
		before := s.writes.Load()
		r := s.send(c.request)
		if body := r.next(); r.status != c.status || (s.writes.Load() > before) != c.runs ||
			r.status >= 400 && body.Get("error.message").Str == "" {
			t.Errorf("%s: status %d after %d writes: %.300s", c.name, r.status, s.writes.Load()-before, body)
		}
	}
	if all := s.log.String() + s.audit() + s.seen.String(); strings.Contains(all, annToken[:10]) ||
		strings.Contains(all, bobToken) {
		t.Errorf("a token is in a log or went upstream:\n%s", all)
	}
	if !strings.Contains(s.audit(), `"caller":"ann"`) || !strings.Contains(s.log.String(), "caller=ann") {
		t.Errorf("the logs do not name the caller:\n%s%s", s.audit(), s.log)
	}
}

func TestWithoutAuthenticationOnlyThisMachineMayCall(t *testing.T) {
	s := openShop(t, "--http-no-auth")
	write := call("add-item", "a").with("Authorization", "")
	for _, foreign := range []request{write.with("Host", "evil.test"), write.with("Origin", "http://evil.test"), write.with("X-Forwarded-For", "192.0.2.1")} {
		if r := s.send(foreign); r.status != http.StatusForbidden {
			t.Errorf("%v: status %d", foreign.headers, r.status)
		}
	}
	if !s.send(write).succeeded() || s.writes.Load() != 1 {
		t.Errorf("%d writes", s.writes.Load())
	}
}

func TestProgressIsStreamedUnlessTheClientTakesJSONAlone(t *testing.T) {
	s := launch(t, fixture(), "--http-no-auth")
	slow := message(
		`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"test_tool_with_progress","_meta":{"progressToken":1}}}`,
	)
	r := s.send(slow)
	if r.header.Get("X-Accel-Buffering") != "no" || r.next().Get("method").Str != "notifications/progress" {
		t.Errorf("no stream of progress: %v", r.header)
	}
	r = s.send(slow.with("Accept", "application/json"))
	if r.header.Get("Content-Type") != "application/json" || !r.next().Get("result").Exists() {
		t.Errorf("no plain result: %v", r.header)
	}
}

func TestNumbersKeepTheirDigits(t *testing.T) {
	const id, args = "9007199254740993", `{"n":12345678901234567890.10}`
	const format = `{"jsonrpc":"2.0","id":%s,"method":"tools/call","params":{"name":"echo","arguments":%s}}`
	answer := teamShop(t).send(message(format, id, args)).next()
	if answer.Get("id").Raw != id || answer.Get("result.structuredContent").Raw != args {
		t.Error(answer)
	}
}

func TestOnlyTheCallerWhoWasAskedCanApprove(t *testing.T) {
	s := teamShop(t, "--approval", "elicit")
	session := s.initialize()
	waiting := s.send(call("delete-item", "a").in(session))
	question := waiting.next()
	state := s.send(stateless("delete-item", "a", "")).next().Get("result.requestState").Raw
	resumed := stateless(
		"delete-item",
		"a",
		`"requestState":`+state+`,"inputResponses":{"question":{"action":"accept"}},`,
	)
	for _, bob := range []request{accept(question).in(session), accept(question), resumed} {
		s.send(bob.as(bobToken)).next()
		if s.writes.Load() > 0 {
			t.Fatalf("Bob approved with %s", bob.body)
		}
	}
	if s.send(accept(question).in(session)).status != http.StatusAccepted || !waiting.succeeded() ||
		!s.send(resumed).succeeded() ||
		s.writes.Load() != 2 {
		t.Errorf("Ann's answers made %d writes", s.writes.Load())
	}
}

func TestASessionGoesOnAtAnotherReplicaAndAnApprovalDoesNot(t *testing.T) {
	first := teamShop(t, "--approval", "elicit")
	second := teamShop(t, "--approval", "elicit")
	session := first.initialize()
	waiting := second.send(call("delete-item", "a").in(session))
	second.send(accept(waiting.next()).in(session))
	if !waiting.succeeded() {
		t.Error("the session did not carry on")
	}
	state := second.send(stateless("delete-item", "a", "")).next().Get("result.requestState").Raw
	again := first.send(stateless("delete-item", "a", `"requestState":`+state+`,"inputResponses":{"question":{"action":"accept"}},`)).
		next()
	if again.Get("result.resultType").Str != "input_required" || first.writes.Load() > 0 {
		t.Errorf("the other replica did not ask again: %s", again)
	}
}

func TestAWriteIsRecordedHoweverItsClientLeaves(t *testing.T) {
	recorded := func(s *shop, outcome string) {
		t.Helper()
		await(t, "the outcome "+outcome, func() bool { return strings.Contains(s.audit(), `"outcome":"`+outcome+`"`) })
	}
	hangUp := func(s *shop, r request) {
		ctx, cancel := context.WithCancel(t.Context())
		done := s.later(ctx, r)
		<-s.arrived
		cancel()
		<-done
	}

	s := teamShop(t)
	hangUp(s, call("add-item", "slow").in(s.initialize()))
	pause()
	close(s.release)
	recorded(s, "succeeded")

	s = teamShop(t)
	hangUp(s, stateless("add-item", "slow", ""))
	<-s.dropped
	recorded(s, "unknown")

	s = teamShop(t)
	session := s.initialize()
	done := s.later(t.Context(), call("add-item", "slow").in(session))
	<-s.arrived
	s.send(message(`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":7}}`).in(session))
	if r := <-done; r.status != http.StatusOK || r.next().Exists() {
		t.Errorf("a cancelled call was answered, with the status %d", r.status)
	}
	recorded(s, "unknown")

	s = teamShop(t, "--approval", "elicit")
	ctx, cancel := context.WithCancel(t.Context())
	s.try(ctx, call("add-item", "a").in(s.initialize())).next()
	cancel()
	recorded(s, "declined")
}

func TestTheRateIsEachCallersOwnAndLetsAnswersThrough(t *testing.T) {
	s := teamShop(t, "--http-rate", "2", "--approval", "elicit")
	session := s.initialize()
	waiting := s.send(call("add-item", "a").in(session))
	if r := s.send(call("get-item", "a")); r.status != http.StatusTooManyRequests || r.header.Get("Retry-After") == "" {
		t.Errorf("a third request got %d %v", r.status, r.header)
	}
	s.send(accept(waiting.next()).in(session))
	if !waiting.succeeded() || !s.send(call("get-item", "a").as(bobToken)).succeeded() {
		t.Error("the answer, or another caller, was held back")
	}
}

func TestRequestsPastTheMemoryLimitAreRefusedAndTheRestFinish(t *testing.T) {
	s := teamShop(t)
	large := message("%s%s", call("get-item", "slow").body, strings.Repeat(" ", serve.MaxMessage-200))
	var held []<-chan reply
	for range serve.RequestMemory / serve.MaxMessage {
		held = append(held, s.later(t.Context(), large))
		<-s.arrived
	}
	if r := s.send(call("add-item", "a")); r.status != http.StatusServiceUnavailable || s.writes.Load() > 0 {
		t.Errorf("status %d", r.status)
	}
	close(s.release)
	for _, done := range held {
		if !(<-done).succeeded() {
			t.Error("a call failed")
		}
	}
}

func TestClientsThatAreSlowToSendHoldNobodyUp(t *testing.T) {
	s := teamShop(t)
	for range 2 * serve.RequestMemory / serve.MaxMessage {
		conn, err := net.Dial("tcp", s.log.address(t))
		if err != nil {
			t.Fatal(err)
		}
		defer conn.Close()
		fmt.Fprintf(
			conn,
			"POST /mcp HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer %s\r\nContent-Type: application/json\r\nContent-Length: %d\r\n\r\n%s%s",
			bobToken,
			serve.MaxMessage,
			call("add-item", "a").body,
			strings.Repeat(" ", 2*serve.MinRequestCost),
		)
	}
	pause()
	if !s.send(call("get-item", "a")).succeeded() || s.writes.Load() > 0 {
		t.Errorf("a call failed, or a part of one was run:\n%s", s.log)
	}
}

func TestStoppingFinishesCallsAndTakesAnswersButNothingNew(t *testing.T) {
	s := teamShop(t, "--approval", "elicit")
	session := s.initialize()
	running := s.later(t.Context(), call("get-item", "slow"))
	<-s.arrived
	waiting := s.send(call("delete-item", "a").in(session))
	question := waiting.next()

	s.signal()
	await(t, "ill health", func() bool {
		return s.send(request{method: "GET", path: "/healthz"}).status == http.StatusServiceUnavailable
	})
	if r := s.send(call("get-item", "a")); r.status != http.StatusServiceUnavailable {
		t.Errorf("a new call got %d", r.status)
	}
	s.send(accept(question).in(session))
	close(s.release)
	if !waiting.succeeded() || !(<-running).succeeded() || s.wait() != 0 {
		t.Errorf("a call was lost:\n%s", s.log)
	}
}

func TestACallThatOutlastsTheDrainSaysHowFarItGot(t *testing.T) {
	s := teamShop(t, "--http-drain", "20ms")
	running := s.later(t.Context(), call("add-item", "slow"))
	<-s.arrived
	s.signal()
	answer := fmt.Sprint((<-running).next().Get("result.content.0.text"))
	if !strings.Contains(answer, "may have been applied") || s.wait() != 1 ||
		!strings.Contains(s.audit(), `"outcome":"unknown"`) {
		t.Errorf("exit %d after %s", s.wait(), answer)
	}
}

func TestAnAnswerApprovesOnlyAtTheReplicaThatAsked(t *testing.T) {
	first := teamShop(t, "--approval", "elicit")
	second := teamShop(t, "--approval", "elicit")
	session := first.initialize()
	atFirst := first.send(call("add-item", "a").in(session))
	second.send(call("delete-item", "b").in(session)).next()
	answer := accept(atFirst.next()).in(session)
	if r := second.send(answer); r.status != http.StatusServiceUnavailable {
		t.Fatalf("the replica that asked another question gave %d", r.status)
	}
	first.send(answer)
	if !atFirst.succeeded() || second.writes.Load() > 0 {
		t.Errorf("the replicas made %d and %d writes", first.writes.Load(), second.writes.Load())
	}
	// Ending the session ends the question that is still open.
	second.send(request{method: "DELETE"}.in(session))
}
