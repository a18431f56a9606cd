package serve_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolmill/toolmill/internal/transport/serve"
	"github.com/toolmill/toolmill/sdk"
)

// gate holds every call until it is opened or the call's context ends.
type gate struct {
	answering
	open               chan struct{}
	started, cancelled atomic.Int32
}

func newGate() *gate { return &gate{open: make(chan struct{})} }

func (g *gate) Tools(sdk.Caller) []*sdk.Tool {
	<-g.open
	return nil
}

func (g *gate) Answer(ctx context.Context, _ *sdk.Call) *sdk.Result {
	g.started.Add(1)
	select {
	case <-g.open:
		return object(`{"finished":true}`)
	case <-ctx.Done():
		g.cancelled.Add(1)
		return sdk.Failure(ctx.Err()).Result()
	}
}

func (g *gate) want(t *testing.T, started, cancelled int32) {
	t.Helper()
	synctest.Wait()
	s := g.started.Load()
	c := g.cancelled.Load()
	if s != started || c != cancelled {
		t.Fatalf("%d calls started and %d were cancelled, want %d and %d", s, c, started, cancelled)
	}
}

func calls(n int) []string {
	lines := make([]string, n)
	for i := range lines {
		lines[i] = call(i, "wait")
	}
	return lines
}

func TestTheHandshakeDoesNotWaitForTheDispatcher(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := newGate()
		p := connect(t, serve.Options{Name: "shop", Version: "1.2", Instructions: "Be brief.", Dispatcher: g})
		p.send(request(1, "tools/list", ""), initialize("2025-06-18", "{}"))
		p.expect(
			"result.serverInfo.name",
			"shop",
			"result.protocolVersion",
			"2025-06-18",
			"result.instructions",
			"Be brief.",
		)
		p.send(request(2, "server/discover", stateless))
		p.expect("id", "2", "result.supportedVersions.0", "2026-07-28", "result.instructions", "Be brief.")
		close(g.open)
		p.expect("id", "1", "result.tools", "[]")
	})
}

func TestCallsRunTogetherUpToABoundThatHoldsUpNoPingOrCancellation(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := newGate()
		p := connect(t, serve.Options{Dispatcher: g})
		p.send(calls(serve.MaxCalls)...)
		p.send(call(`"next"`, "wait"), call(`"never"`, "wait"))
		g.want(t, serve.MaxCalls, 0)

		p.send(request(`"p"`, "ping", ""))
		p.expect("id", "p", "result", "{}")
		p.send(cancellation(`"never"`))
		p.send(cancellation(7))
		g.want(t, serve.MaxCalls+1, 1)

		close(g.open)
		for range serve.MaxCalls {
			id := p.expect("result.structuredContent.finished", "true").Get("id").String()
			if id == "7" || id == "never" {
				t.Fatalf("the cancelled call %s was answered", id)
			}
		}
		p.expectSilence()
		g.want(t, serve.MaxCalls+1, 1)
	})
}

func TestRequestsPastTheQueueAreRefusedAndTheServerCarriesOn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := newGate()
		p := connect(t, serve.Options{Dispatcher: g})
		start := time.Now()
		p.send(calls(1024)...)
		p.send(call(1024, "wait"), call(1025, "wait"), request(`"p"`, "ping", ""))
		p.expect("id", "1024", "error.code", "-31000")
		p.expect("id", "1025", "error.code", "-31000")
		p.expect("id", "p")
		if waited := time.Since(start); waited > time.Second {
			t.Fatalf("the ping was held up for %v", waited)
		}
		close(g.open)
		for range 1024 {
			p.expect("result.structuredContent.finished", "true")
		}
		p.send(call(1024, "wait"))
		p.expect("id", "1024", "result.structuredContent.finished", "true")
	})
}

func TestAnyNumberOfPipedCallsIsAnsweredBeforeTheEnd(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		slow := answering(func(ctx context.Context, _ string, _ jsontext.Value) *sdk.Result {
			time.Sleep(200 * time.Millisecond)
			return object(fmt.Sprintf(`{"cancelled":%t}`, ctx.Err() != nil))
		})
		ids := map[string]bool{}
		for _, message := range transcript(t, serve.Options{Dispatcher: slow}, strings.Join(calls(3000), "\n")) {
			check(t, message, "result.structuredContent.cancelled", "false")
			ids[message.Get("id").Raw] = true
		}
		if len(ids) != 3000 {
			t.Fatalf("%d of 3000 calls were answered", len(ids))
		}
	})
}

func TestAClientThatStopsReadingIsNotReadFrom(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const total = 3000
		var ran, written atomic.Int32
		p := connect(t, serve.Options{Dispatcher: answering(func(context.Context, string, jsontext.Value) *sdk.Result {
			ran.Add(1)
			return object(`{"text":"` + strings.Repeat("x", 2000) + `"}`)
		})})
		go func() {
			for _, line := range calls(total) {
				fmt.Fprintln(p.in, line)
				written.Add(1)
			}
		}()
		time.Sleep(time.Hour)
		if ran.Load() > 200 || written.Load() > 1200 {
			t.Fatalf("with nothing read, the server took %d calls and ran %d", written.Load(), ran.Load())
		}
		for range total {
			p.expect("result.content.0.type", "text")
		}
	})
}

func TestACancellationReachesOnlyTheCallWithThatID(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := newGate()
		p := connect(t, serve.Options{Dispatcher: g})
		p.send(call(1, "wait"), call(`"1"`, "wait"), call("9007199254740993", "wait"), call(`"<a>"`, "wait"))
		p.send(cancellation("9007199254740992"), cancellation("null"), cancellation(`"unknown"`))
		g.want(t, 4, 0)
		p.send(cancellation(`"1"`), cancellation("9007199254740993"), cancellation(`"\u003ca\u003e"`))
		g.want(t, 4, 3)
		close(g.open)
		p.expect("[id]", "[1]")
		p.expectSilence()
	})
}

func TestAnIDInFlightCannotBeUsedAgain(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := newGate()
		p := connect(t, serve.Options{Dispatcher: g})
		p.send(call(1, "wait"), call(1, "wait"))
		p.expect("[id]", "[null]", "error.code", "-32600")
		g.want(t, 1, 0)
		close(g.open)
		p.expect("id", "1")
		p.send(call(1, "wait"))
		p.expect("id", "1", "result.structuredContent.finished", "true")
	})
}

func TestStoppingCancelsCallsAndSaysSo(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := newGate()
		p := connect(t, serve.Options{Dispatcher: g})
		p.send(call(1, "wait"))
		p.stop()
		p.expect("id", "1", "result.isError", "true")
		if err := <-p.done; err != nil {
			t.Fatal(err)
		}
	})
}

func TestAClientThatGoesAwayLetsRunningCallsFinish(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := newGate()
		p := connect(t, serve.Options{Dispatcher: g})
		p.out.Close()
		p.send(call(1, "wait"), request(2, "ping", ""))
		if len(p.done) > 0 {
			t.Fatal("the server returned with a call in flight")
		}
		close(g.open)
		if err := <-p.done; !errors.Is(err, io.ErrClosedPipe) {
			t.Fatalf("got %v, want the write error", err)
		}
		g.want(t, 1, 0)
	})
}

func TestProgressMovesForwardAndStopsAtTheResult(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := connect(
			t,
			serve.Options{Dispatcher: answering(func(ctx context.Context, _ string, _ jsontext.Value) *sdk.Result {
				sdk.Progress(ctx, 1, 3, "first")
				sdk.Progress(ctx, 1, 3, "again")
				sdk.Progress(ctx, 2, 0, "")
				time.AfterFunc(time.Second, func() { sdk.Progress(ctx, 3, 3, "late") })
				return object("{}")
			})},
		)
		p.send(call(1, "slow", `"_meta":{"progressToken":9007199254740993}`))
		p.expect(
			"method",
			"notifications/progress",
			"params",
			`{"progressToken":9007199254740993,"progress":1,"total":3,"message":"first"}`,
		)
		p.expect("params", `{"progressToken":9007199254740993,"progress":2}`)
		p.expect("id", "1")
		p.send(call(2, "slow"))
		p.expect("id", "2")
		time.Sleep(time.Minute)
		p.expectSilence()
	})
}

func TestAPanicsValueReachesNeitherTheClientNorTheLog(t *testing.T) {
	var log strings.Builder
	secret := strings.ToUpper("hunter2")
	// The last call runs only if a call that panics gives its turn back.
	const count = serve.MaxCalls + 1
	options := serve.Options{
		Log:        slog.New(slog.NewTextHandler(&log, nil)),
		Dispatcher: answering(func(context.Context, string, jsontext.Value) *sdk.Result { panic(secret) }),
	}
	messages := transcript(t, options, strings.Join(calls(count), "\n"))
	all := fmt.Sprint(messages, log.String())
	if len(messages) != count || strings.Contains(all, secret) || !strings.Contains(all, "stdio_test.go") {
		t.Fatalf("want an error for each call, and a stack in the log, without the value; got %.2000s", all)
	}
	for _, message := range messages {
		check(t, message, "error.code", "-32603")
	}
}
