package serve_test

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"log/slog"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/toolmill/toolmill/internal/engine"
	"github.com/toolmill/toolmill/internal/engine/policy"
	"github.com/toolmill/toolmill/internal/transport/serve"
	"github.com/toolmill/toolmill/sdk"
)

const (
	version   = `"io.modelcontextprotocol/protocolVersion":"2026-07-28"`
	stateless = `"_meta":{` + version + `,"io.modelcontextprotocol/clientCapabilities":{}}`
)

// answering is a dispatcher with no tools to list, which answers every call.
type answering func(ctx context.Context, name string, args jsontext.Value) *sdk.Result

func (answering) Tools(sdk.Caller) []*sdk.Tool { return nil }

func (f answering) Answer(ctx context.Context, call *sdk.Call) *sdk.Result {
	return f(call.Context(ctx), call.Name, call.Input)
}

func (answering) Prompt(ctx context.Context, call *sdk.Call, prompt sdk.Prompt) *sdk.Result {
	selection, err := policy.Select(sdk.Catalog{}, policy.Filter{}, policy.Access{})
	if err != nil {
		return sdk.Failure(err).Result()
	}
	return engine.New(engine.Options{Selection: selection, Log: slog.New(slog.DiscardHandler)}).
		Prompt(ctx, call, prompt)
}

func echo(_ context.Context, _ string, args jsontext.Value) *sdk.Result {
	return &sdk.Result{JSON: args}
}

func object(text string) *sdk.Result { return &sdk.Result{JSON: jsontext.Value(text)} }

func request(id any, method, params string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%v,"method":%q,"params":{%s}}`, id, method, params)
}

func call(id any, name string, more ...string) string {
	return request(id, "tools/call", strings.Join(append([]string{fmt.Sprintf(`"name":%q`, name)}, more...), ","))
}

func initialize(version, capabilities string) string {
	return request(
		`"hello"`,
		"initialize",
		`"protocolVersion":"`+version+`","clientInfo":{"name":"test","version":"1"},"capabilities":`+capabilities,
	)
}

func cancellation(id any) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":%v}}`, id)
}

// transcript pipes the input through a server and returns the lines it wrote.
func transcript(t *testing.T, options serve.Options, input string) []gjson.Result {
	t.Helper()
	var out strings.Builder
	if err := serve.New(options).Stdio(t.Context(), strings.NewReader(input), &out); err != nil {
		t.Fatal(err)
	}
	var messages []gjson.Result
	for line := range strings.Lines(out.String()) {
		if !jsontext.Value(line).IsValid() {
			t.Fatalf("the server wrote a line that is not JSON: %s", line)
		}
		messages = append(messages, gjson.Parse(line))
	}
	return messages
}

// peer is a client of a running server. It needs a synctest bubble.
type peer struct {
	t     *testing.T
	in    *io.PipeWriter
	out   *io.PipeReader
	lines chan gjson.Result
	stop  context.CancelFunc
	done  chan error
}

// connect starts a server. Its output backs up unless the test takes it.
func connect(t *testing.T, options serve.Options) *peer {
	ctx, stop := context.WithCancel(t.Context())
	serverIn, in := io.Pipe()
	out, serverOut := io.Pipe()
	p := &peer{t: t, in: in, out: out, lines: make(chan gjson.Result), stop: stop, done: make(chan error, 1)}
	go func() { p.done <- serve.New(options).Stdio(ctx, serverIn, serverOut) }()
	go func() {
		for lines := bufio.NewScanner(out); lines.Scan(); {
			select {
			case p.lines <- gjson.Parse(lines.Text()):
			case <-t.Context().Done():
			}
		}
	}()
	t.Cleanup(func() {
		in.Close()
		out.Close()
	})
	return p
}

// send writes lines, and returns when the server has done all it can with them.
func (p *peer) send(lines ...string) {
	p.t.Helper()
	if _, err := io.WriteString(p.in, strings.Join(lines, "\n")+"\n"); err != nil {
		p.t.Fatal(err)
	}
	synctest.Wait()
}

// expect takes the next message and checks it against pairs of path and value.
func (p *peer) expect(pairs ...string) gjson.Result {
	p.t.Helper()
	message := <-p.lines
	check(p.t, message, pairs...)
	return message
}

func (p *peer) expectSilence() {
	p.t.Helper()
	synctest.Wait()
	select {
	case message := <-p.lines:
		p.t.Fatalf("want no message, got %s", message)
	default:
	}
}

func check(t *testing.T, message gjson.Result, pairs ...string) {
	t.Helper()
	for i := 0; i < len(pairs); i += 2 {
		if got := message.Get(pairs[i]).String(); got != pairs[i+1] {
			t.Fatalf("%s is %q, want %q, in %.400s", pairs[i], got, pairs[i+1], message)
		}
	}
}
