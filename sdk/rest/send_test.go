package rest_test

import (
	"context"
	"encoding/pem"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/sdk/auth"
	"github.com/toolmill/toolmill/sdk/rest"
)

func TestAnswersBecomeResultsOrNamedFailures(t *testing.T) {
	page := "<html><head><title>Bad &amp; gone</title></head></html>"
	for name, c := range map[string]struct {
		method   string
		handlers []http.HandlerFunc
		sent     int
		wants    []string
	}{
		"digits are kept":     {"GET", hs(ok("{ \"n\": 12345678901234567890.10 }")), 1, []string{`{"n":12345678901234567890.10}`}},
		"a list is wrapped":   {"GET", hs(ok(`[1]`)), 1, []string{`{"items":[1]}`}},
		"the id is told":      {"POST", hs(answer(201, "", "", "Location", "/t/a%20b")), 1, []string{`{"status":201,"id":"a b"}`}},
		"fields are named":    {"POST", hs(answer(400, "application/problem+json", `{"title":"No","errors":{"$.a":["bad"]},"code":7}`)), 1, []string{`"title":"No"`, `{"field":"$.a","message":"bad"}`, `"upstream":{"code":7}`}},
		"a read is retried":   {"GET", hs(reset, answer(503, "", ""), ok(`{}`)), 3, []string{`{}`}},
		"retries end":         {"GET", hs(answer(502, "text/html", page)), 3, []string{`"status":502`, "Bad & gone"}},
		"a 429 is retried":    {"POST", hs(answer(429, "", "", "Retry-After", "0"), ok(`{"a":1}`)), 2, []string{`{"a":1}`}},
		"a long wait is told": {"GET", hs(answer(429, "", "", "Retry-After", "120")), 1, []string{"Wait 2m0s"}},
		"a 503 write is not":  {"POST", hs(answer(503, "", "", "Retry-After", "0")), 1, []string{`"outcomeUnknown":true`}},
		"nor a reset write":   {"PUT", hs(reset), 1, []string{"reset or closed", `"outcomeUnknown":true`}},
		"nor a redirect":      {"POST", hs(answer(307, "", "", "Location", "/other")), 1, []string{"redirected to /other"}},
		"HTML is no success":  {"DELETE", hs(answer(200, "text/html", page)), 1, []string{"HTML page instead of JSON", `"outcomeUnknown":true`}},
		"nor is cut JSON":     {"GET", hs(ok(`{"a":`)), 1, []string{"malformed JSON"}},
		"size is bounded":     {"GET", hs(ok(strings.Repeat(" ", 5000))), 1, []string{"limit of 1000 bytes"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := newRig(t, c.handlers...)
			r.config.MaxResponse = 1000
			expect(t, r.call(rest.Operation{Method: c.method, Path: "/t"}, `{}`), c.wants...)
			if sent := r.requests(); len(sent) != c.sent {
				t.Errorf("sent %v", sent)
			}
		})
	}
}

func hs(handlers ...http.HandlerFunc) []http.HandlerFunc { return handlers }

func TestAGetThatActsIsNotRepeatedOnALostConnection(t *testing.T) {
	r := newRig(t, ok(`{}`), reset, ok(`{}`))
	d := r.dispatcher(toolOf(&rest.Operation{Method: "GET", Path: "/logout", Effect: sdk.Update}))
	d.Call(t.Context(), "op", nil)
	expect(t, d.Call(t.Context(), "op", nil), `"outcomeUnknown":true`)
	if sent := r.requests(); len(sent) != 2 {
		t.Errorf("sent %v", sent)
	}
}

func TestAWriteThatNeverLeftIsKnownNotToBeApplied(t *testing.T) {
	r := newRig(t)
	r.Close()
	p := r.call(rest.Operation{Method: "POST", Path: "/t"}, `{}`).Problem
	if p.OutcomeUnknown ||
		p.Type != "upstream_unreachable" {
		t.Errorf("got %+v", p)
	}
}

func TestTimeoutAndCancellationReachTheUpstream(t *testing.T) {
	for want, timeout := range map[string]time.Duration{"timeout": 200 * time.Millisecond, "cancelled": time.Minute} {
		ctx, cancel := context.WithCancel(t.Context())
		aborted := make(chan struct{})
		r := newRig(t, func(_ http.ResponseWriter, in *http.Request) {
			if want == "cancelled" {
				cancel()
			}
			<-in.Context().Done()
			close(aborted)
		})
		r.config.Timeout = timeout
		expect(
			t,
			r.dispatcher(toolOf(&rest.Operation{Method: "GET", Path: "/t"})).Call(ctx, "op", nil),
			`"type":"`+want,
		)
		<-aborted
		cancel()
	}
}

func TestCredentialsDoNotFollowARedirectToAnotherOrigin(t *testing.T) {
	report := func(w http.ResponseWriter, in *http.Request) {
		ok(
			fmt.Sprintf(`{"token":%t,"header":%t}`, in.Header.Get("Authorization") != "", in.Header.Get("X-Key") != ""),
		)(
			w,
			in,
		)
	}
	for want, location := range map[string]string{`{"token":true,"header":true}`: "/moved", `{"token":false,"header":false}`: newRig(t, report).URL} {
		r := newRig(t, answer(302, "", "", "Location", location), report)
		r.config.Credentials = auth.Bearer("a-long-token")
		r.config.Header = http.Header{"X-Key": {"k"}}
		expect(t, r.call(rest.Operation{Method: "GET", Path: "/t"}, `{}`), want)
	}
}

func TestOneLoginServesManyCallsAndIsRenewed(t *testing.T) {
	var logins, revoked atomic.Int32
	var lifetime atomic.Int32
	lifetime.Store(300)
	tokens := newRig(t, func(w http.ResponseWriter, in *http.Request) {
		ok(fmt.Sprintf(`{"access_token":"token-no-%d","expires_in":%d}`, logins.Add(1), lifetime.Load()))(w, in)
	})
	r := newRig(t, func(w http.ResponseWriter, in *http.Request) {
		if in.Header.Get("Authorization") == fmt.Sprint("Bearer token-no-", revoked.Load()) {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		ok(`{"saw":"`+in.Header.Get("Authorization")+`"}`)(w, in)
	})
	r.config.Credentials = auth.ClientCredentials(
		auth.OAuthClient{TokenURL: tokens.URL, ID: "id", Secret: "pa$s", InForm: true},
	)
	d := r.dispatcher(toolOf(&rest.Operation{Method: "POST", Path: "/t"}))
	burst := func(wantLogins int32) {
		t.Helper()
		var calls sync.WaitGroup
		for range 20 {
			calls.Go(func() { expect(t, d.Call(t.Context(), "op", nil), `{"saw":"Bearer `+sdk.Mask+`"}`) })
		}
		calls.Wait()
		if got := logins.Load(); got != wantLogins {
			t.Errorf("%d logins, want %d", got, wantLogins)
		}
	}
	burst(1)
	revoked.Store(1)
	burst(2)
	revoked.Store(2)
	lifetime.Store(1)
	d.Call(t.Context(), "op", nil)
	lifetime.Store(300)
	time.Sleep(800 * time.Millisecond) // Into the last quarter of the token's life.
	burst(4)
	if got := tokens.requests()[0]; !strings.Contains(got, "client_secret=pa%24s") {
		t.Errorf("the login was %s", got)
	}
}

func TestASecond401AndARefusedLoginAreErrors(t *testing.T) {
	r := newRig(t, answer(401, "", ""))
	login := func(handler http.HandlerFunc) {
		r.config.Credentials = auth.ClientCredentials(
			auth.OAuthClient{TokenURL: newRig(t, handler).URL, Secret: "hunter2", InForm: true},
		)
	}
	login(ok(`{"access_token":"token-one"}`))
	expect(t, r.call(rest.Operation{Method: "GET", Path: "/t"}, `{}`), `"status":401`)
	login(answer(401, "application/json", `{"error":"invalid_client","error_description":"not hunter2"}`))
	expect(t, r.call(rest.Operation{Method: "GET", Path: "/t"}, `{}`), "login_failed", "invalid_client not "+sdk.Mask)
	login(answer(307, "", "", "Location", r.URL))
	expect(t, r.call(rest.Operation{Method: "GET", Path: "/t"}, `{}`), "answered 307")
	if sent := r.requests(); len(sent) != 2 {
		t.Errorf("sent %v", sent)
	}
}

func TestTLSIsVerifiedUnlessTheUserSaysOtherwise(t *testing.T) {
	server := httptest.NewTLSServer(ok(`{"ok":true}`))
	defer server.Close()
	ca := filepath.Join(t.TempDir(), "ca.pem")
	text := "\uFEFF" + string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}))
	if err := os.WriteFile(ca, []byte(strings.ReplaceAll(text, "\n", "\r\n")), 0o600); err != nil {
		t.Fatal(err)
	}
	for trust, want := range map[rest.TLS]string{{}: "--ca-file", {CAFile: ca}: `"ok"`, {Insecure: true}: `"ok"`} {
		transport, err := rest.NewTransport(trust)
		if err != nil {
			t.Fatal(err)
		}
		r := &rig{t: t, config: rest.Config{BaseURL: server.URL, Transport: transport}}
		expect(t, r.call(rest.Operation{Method: "GET", Path: "/"}, `{}`), want)
	}
}

type byID struct {
	ID string `json:"id"`
}

func TestOnlyDeclaredWritesLeave(t *testing.T) {
	post := rest.Typed[byID, byID]{
		Op: &rest.Operation{
			Method: "POST",
			Path:   "/t/{id}",
			Effect: sdk.Create,
			Params: []rest.Param{{Name: "id", In: rest.InPath}},
		},
	}
	sends := func(ids ...string) func(context.Context) (*sdk.Result, error) {
		return func(ctx context.Context) (*sdk.Result, error) {
			for _, id := range ids {
				if _, err := rest.Do(ctx, post, byID{id}); err != nil {
					return nil, err
				}
			}
			return nil, nil
		}
	}
	write := sdk.Tool{Name: "op", Effect: sdk.Create}
	declaresA := func(ids ...string) *sdk.Tool {
		return sdk.Planned(write, func(ctx context.Context, _ struct{}) (sdk.Action, error) {
			first, err := rest.Prepare(ctx, post, byID{"a"})
			return sdk.Plan(sdk.Join(first), sends(ids...)), err
		})
	}
	for name, c := range map[string]struct {
		tool       *sdk.Tool
		sent, want string
	}{
		"from a read tool": {sdk.Func(sdk.Tool{Name: "op", Effect: sdk.Read}, func(ctx context.Context, _ struct{}) (*sdk.Result, error) {
			return sends("a")(ctx)
		}), "", "not declared"},
		"from Prepare": {sdk.Planned(write, func(ctx context.Context, _ struct{}) (sdk.Action, error) {
			_, err := sends("a")(ctx)
			return nil, err
		}), "", "not declared"},
		"to another URL": {declaresA("b"), "", "not declared"},
		"twice":          {declaresA("a", "a"), "POST /t/a", `"applied":[{"effect":"create","method":"POST"`},
		"with another body": {sdk.Planned(write, func(ctx context.Context, _ struct{}) (sdk.Action, error) {
			action, err := rest.Prepare(ctx, post, byID{"a"})
			shown := action.Preview()
			shown.Steps[0].Body = []byte(`{"amount":1}`)
			return sdk.Plan(shown, action.Run), err
		}), "", "not declared"},
		"with a placeholder": {sdk.Planned(write, func(ctx context.Context, _ struct{}) (sdk.Action, error) {
			step, err := post.Op.Declare(ctx)
			return sdk.Plan(sdk.Preview{Steps: []sdk.Step{step}}, sends("z")), err
		}), "POST /t/z", "{}"},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			result := r.dispatcher(c.tool).Call(t.Context(), "op", nil)
			expect(t, result, c.want)
			if got := strings.Join(r.requests(), " "); got != c.sent {
				t.Errorf("sent %q", got)
			}
		})
	}
}
