package app_test

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolmill/toolmill/internal/engine/approval"
	"github.com/toolmill/toolmill/internal/text/rawjson"
	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/sdk/app"
	"github.com/toolmill/toolmill/sdk/app/restapp"
	"github.com/toolmill/toolmill/sdk/rest"
	"github.com/toolmill/toolmill/sdk/sdktest"
)

// bank is a server with an HTTP API behind it, which notes each write that arrives.
type bank struct {
	app.Server
	url    string
	mu     sync.Mutex
	writes []string
	// onWrite, if set, runs while a write is under way.
	onWrite func()
}

type payment struct {
	To  string `json:"to,omitzero"`
	PIN string `json:"pin,omitzero"`
}

func newBank(t *testing.T) *bank {
	b := new(bank)
	upstream := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if body, _ := io.ReadAll(r.Body); r.Method != http.MethodGet {
			b.mu.Lock()
			defer b.mu.Unlock()
			b.writes = append(b.writes, r.URL.Path+" "+string(body))
			if b.onWrite != nil {
				b.onWrite()
			}
		}
		w.Header().Set("Content-Type", "application/json")
		_, _ = io.WriteString(w, `{"pin":"stored-pin"}`)
	}))
	t.Cleanup(upstream.Close)
	// Like many a create tool, it invents an id each time that it is prepared.
	request := func(ctx context.Context, method string, in payment) *rest.Action {
		client, _ := rest.ClientFrom(ctx)
		body := fmt.Appendf(nil, `{"to":%s,"pin":%s}`, rawjson.Quote(in.To), rawjson.Quote(in.PIN))
		return client.Action(
			client.NewRequest(method, "/payments/"+rand.Text(), rest.Content{Bytes: body, Shown: body}),
		)
	}
	tool := func(name string, effect sdk.Effect, method string) *sdk.Tool {
		return sdk.Planned(
			sdk.Tool{Name: name, Effect: effect},
			func(ctx context.Context, in payment) (sdk.Action, error) {
				return request(ctx, method, in), nil
			},
		)
	}
	b.url = upstream.URL
	b.Server = app.Server{
		Name:   "bank-mcp",
		Prefix: "bank",
		Catalog: sdk.Catalog{Secrets: []string{"pin"}, Tools: []*sdk.Tool{
			tool("look", sdk.Read, "GET"),
			tool("pay", sdk.Create, "POST"),
			tool("undo", sdk.Delete, "DELETE"),
			tool("declares-a-post", sdk.Read, "POST"),
			sdk.Func(
				sdk.Tool{Name: "posts-when-run", Effect: sdk.Read},
				func(ctx context.Context, in payment) (*sdk.Result, error) {
					return request(ctx, "POST", in).Run(ctx)
				},
			),
			sdk.Planned(
				sdk.Tool{Name: "posts-when-prepared", Effect: sdk.Read},
				func(ctx context.Context, in payment) (sdk.Action, error) {
					_, err := request(ctx, "POST", in).Run(ctx)
					return request(ctx, "GET", in), err
				},
			),
		}},
		Features: []app.Feature{
			app.Standard,
			restapp.Feature(restapp.Upstream{Config: rest.Config{BaseURL: upstream.URL}}),
		},
	}
	return b
}

func (b *bank) written() []string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return slices.Clone(b.writes)
}

// person is the user of an independent client.
type person func(ctx context.Context, question string) (action string)

// connect serves the bank to the official Go client. With manual, the test
// itself repeats the calls that a stateless client would.
func (b *bank) connect(t *testing.T, version string, manual bool, user person, args ...string) *mcp.ClientSession {
	serverIn, in := io.Pipe()
	out, serverOut := io.Pipe()
	process := app.Process{Args: args, Dir: t.TempDir(), Stdin: serverIn, Stdout: serverOut, Stderr: io.Discard}
	done := make(chan int, 1)
	go func() { done <- b.Run(t.Context(), process) }()
	options := &mcp.ClientOptions{MultiRoundTrip: &mcp.MultiRoundTripOptions{Disabled: manual}}
	if user != nil {
		options.ElicitationHandler = func(ctx context.Context, request *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
			if action := user(ctx, request.Params.Message); action != "" {
				return &mcp.ElicitResult{Action: action}, nil
			}
			return nil, errors.New("no form could be shown")
		}
	}
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test", Version: "1"}, options).
		Connect(t.Context(), &mcp.IOTransport{Reader: out, Writer: in}, &mcp.ClientSessionOptions{ProtocolVersion: version})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		session.Close()
		<-done
	})
	return session
}

func says(action string) person { return func(context.Context, string) string { return action } }

// call returns the answer's text, and the state of a question that came instead.
func call(t *testing.T, session *mcp.ClientSession, params mcp.CallToolParams) (text, state string) {
	result, err := session.CallTool(t.Context(), &params)
	if err != nil {
		t.Errorf("calling %s: %v", params.Name, err)
		return "", ""
	}
	if len(result.Content) > 0 {
		text = result.Content[0].(*mcp.TextContent).Text
	}
	return text, result.RequestState
}

func pay(to string) mcp.CallToolParams {
	return mcp.CallToolParams{Name: "pay", Arguments: payment{To: to, PIN: "4711"}}
}

func accepting(params mcp.CallToolParams, state string) mcp.CallToolParams {
	params.InputResponses = mcp.InputResponseMap{"question": &mcp.ElicitResult{Action: "accept"}}
	params.RequestState = state
	return params
}

const handshake, stateless = "2025-11-25", "2026-07-28"

func TestWhatRunsIsWhatThePersonWasShown(t *testing.T) {
	for _, version := range []string{"2025-06-18", handshake, stateless} {
		b := newBank(t)
		questions := make(chan string, 2)
		session := b.connect(t, version, false, func(_ context.Context, question string) string {
			questions <- question
			return "accept"
		}, "--approval", "elicit")
		call(t, session, mcp.CallToolParams{Name: "look"})
		call(t, session, pay("ann"))
		if len(questions) != 1 || len(b.written()) != 1 {
			t.Fatalf("in %s, %d questions led to %q", version, len(questions), b.written())
		}
		path, body, _ := strings.Cut(b.written()[0], " ")
		wantAll(t, body, `"pin":"4711"`)
		wantAll(
			t,
			<-questions,
			"Allow pay to create?",
			"Target:\n\n    "+b.url+"\n",
			"POST "+b.url+path+"\n",
			strings.Replace(body, "4711", sdk.Mask, 1),
		)
	}
}

func TestEachWayOfApprovalAsksProceedsOrRefusesAsItSays(t *testing.T) {
	for _, c := range []struct {
		mode   string
		user   person
		writes int
		want   string
	}{
		{"elicit", says("decline"), 0, `"declined"`},
		{"elicit", says("cancel"), 0, `"declined"`},
		{"elicit", nil, 0, "supports elicitation"},
		{"auto", says("decline"), 0, `"declined"`},
		{"auto", says("accept"), 1, "pin"},
		{"auto", nil, 1, "pin"},
		{"client", says("decline"), 1, "pin"},
		{"none", says("decline"), 1, "pin"},
	} {
		for _, version := range []string{handshake, stateless} {
			b := newBank(t)
			text, _ := call(t, b.connect(t, version, false, c.user, "--approval", c.mode), pay("ann"))
			if len(b.written()) != c.writes || !strings.Contains(text, c.want) {
				t.Errorf("%s in %s sent %q and gave %s", c.mode, version, b.written(), text)
			}
		}
	}
	b := newBank(t)
	text, _ := call(t, b.connect(t, handshake, false, says(""), "--approval", "auto"), pay("ann"))
	wantAll(t, text, `"declined"`, "no form could be shown")
	out := sdktest.Run(t, b.Server, sdktest.Options{Args: []string{"--approval", "elicit", "--call", "pay"}})
	wantAll(t, out.Stdout, "a person must approve")
	if out.Code != 1 || len(b.written()) > 0 {
		t.Errorf("--call exited with %d, and %q was sent", out.Code, b.written())
	}
}

func TestAStatelessAnswerCountsOnlyOnceAndForTheCallThatWasAskedAbout(t *testing.T) {
	b := newBank(t)
	session := b.connect(t, stateless, true, says(""), "--approval", "elicit")
	_, state := call(t, session, pay("ann"))
	late := b.connect(t, stateless, true, says(""), "--approval", "elicit", "--approval-timeout", "1ns")
	_, expired := call(t, late, pay("ann"))
	undo := pay("ann")
	undo.Name = "undo"
	for _, c := range []struct {
		name    string
		session *mcp.ClientSession
		params  mcp.CallToolParams
		writes  int
	}{
		{"unasked", session, accepting(pay("ann"), ""), 0},
		{"forged", session, accepting(pay("ann"), state[:len(state)-4]+"zzzz"), 0},
		{"changed arguments", session, accepting(pay("bob"), state), 0},
		{"another tool", session, accepting(undo, state), 0},
		{"another process", late, accepting(pay("ann"), state), 0},
		{"expired", late, accepting(pay("ann"), expired), 0},
		{"accepted", session, accepting(pay("ann"), state), 1},
		{"replayed", session, accepting(pay("ann"), state), 1},
	} {
		_, next := call(t, c.session, c.params)
		if askedAgain := next != ""; len(b.written()) != c.writes || askedAgain == (c.name == "accepted") {
			t.Errorf("%s: asked again: %t, sent: %q", c.name, askedAgain, b.written())
		}
	}

	// A client cannot shed the question by dropping its capability on the way.
	text, _ := call(t, b.connect(t, stateless, true, nil, "--approval", "auto"), accepting(pay("ann"), state))
	wantAll(t, text, "approves nothing")
}

func TestAfterAHandshakeOnlyATimelyAnswerToTheQuestionCounts(t *testing.T) {
	b := newBank(t)
	text, _ := call(
		t,
		b.connect(t, handshake, true, says("decline"), "--approval", "elicit"),
		accepting(pay("ann"), "forged"),
	)
	wantAll(t, text, `"declined"`)
	tooLate := func(ctx context.Context, _ string) string {
		<-ctx.Done()
		return "accept"
	}
	text, _ = call(
		t,
		b.connect(t, handshake, true, tooLate, "--approval", "elicit", "--approval-timeout", "50ms"),
		pay("ann"),
	)
	wantAll(t, text, "did not answer within 50ms")
	if len(b.written()) > 0 {
		t.Errorf("%q was sent", b.written())
	}
}

func TestPendingApprovalsHoldUpNoOtherCall(t *testing.T) {
	b := newBank(t)
	asked := make(chan bool)
	decide := make(chan bool)
	session := b.connect(t, handshake, false, func(context.Context, string) string {
		asked <- true
		<-decide
		return "accept"
	}, "--approval", "elicit")
	var calls sync.WaitGroup
	for range approval.MaxPending {
		calls.Go(func() { call(t, session, pay("ann")) })
		<-asked
	}
	text, _ := call(t, session, mcp.CallToolParams{Name: "look"})
	wantAll(t, text, `"pin"`)
	text, _ = call(t, session, pay("one too many"))
	wantAll(t, text, "too many calls are waiting")
	close(decide)
	calls.Wait()
	if len(b.written()) != approval.MaxPending {
		t.Errorf("%d were sent", len(b.written()))
	}
}

func TestAToolThatClaimsToReadCannotPost(t *testing.T) {
	b := newBank(t)
	for _, args := range [][]string{nil, {"--readonly"}, {"--dry-run"}, {"--approval", "none", "--max-effect", "delete"}} {
		for _, version := range []string{handshake, stateless} {
			session := b.connect(t, version, false, says("accept"), args...)
			for _, tool := range []string{"declares-a-post", "posts-when-run", "posts-when-prepared"} {
				text, _ := call(t, session, mcp.CallToolParams{Name: tool})
				if !strings.Contains(text, `"type":"refused"`) || len(b.written()) > 0 {
					t.Fatalf("%s under %q sent %q and gave %s", tool, args, b.written(), text)
				}
			}
		}
	}
}

func TestMaxEffectHidesTheToolsAboveIt(t *testing.T) {
	for args, want := range map[string]string{
		"--max-effect read": "", "--max-effect Update": "pay", "--max-effect delete": "pay undo", "--max-effect delete --readonly": "",
	} {
		b := newBank(t)
		client := sdktest.Start(t, b.Server, sdktest.Options{Args: strings.Fields(args)})
		for _, tool := range []string{"pay", "undo"} {
			served := strings.Contains(want, tool)
			if slices.Contains(client.Names(), tool) != served || client.Call(tool, nil).IsError == served {
				t.Errorf("under %s, %s should be served: %t", args, tool, served)
			}
		}
	}
}
