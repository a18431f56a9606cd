package httpapp_test

import (
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"golang.org/x/oauth2/clientcredentials"

	"github.com/toolmill/toolmill/internal/plumbing/demokit"
	"github.com/toolmill/toolmill/internal/rigs/need"
	"github.com/toolmill/toolmill/internal/wiring"
	"github.com/toolmill/toolmill/sdk/sdktest"
)

// spawn starts a program that ends with the test.
func spawn(t *testing.T, cmd *exec.Cmd) *transcript {
	t.Helper()
	out := &transcript{}
	cmd.Stdout, cmd.Stderr = out, out
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	})
	return out
}

func TestTokensOfARealIssuer(t *testing.T) {
	modules := need.NPM(t, "oidc-provider", "@modelcontextprotocol/sdk", "@modelcontextprotocol/client")
	node := func(args ...string) *exec.Cmd {
		cmd := exec.Command("node", args...)
		cmd.Env = append(os.Environ(), "NODE_PATH="+modules)
		return cmd
	}
	issuer := spawn(t, node("testdata/issuer.cjs")).address(t)
	s := openShop(t, "--http-issuer", issuer)
	login := func(client, audience, scope string) string {
		t.Helper()
		config := clientcredentials.Config{
			ClientID:       client,
			ClientSecret:   "secret",
			TokenURL:       issuer + "/token",
			Scopes:         []string{scope},
			EndpointParams: url.Values{"resource": {audience}},
		}
		token, err := config.Token(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		return token.AccessToken
	}
	expired := login("brief", s.url, "mcp:delete")
	expiry := time.After(time.Second)
	reader := login("agent", s.url, "mcp:read")
	editor := login("agent", s.url, "mcp:update")
	owner := login("agent", s.url, "mcp:delete")

	t.Run("the official clients find the issuer, log in and approve", func(t *testing.T) {
		asking := openShop(t, "--http-issuer", issuer, "--approval", "elicit")
		for name, version := range map[string]string{"@modelcontextprotocol/sdk": "2025-11-25", "@modelcontextprotocol/client": "2026-07-28"} {
			out, err := node("testdata/client.cjs", name, asking.url, issuer).CombinedOutput()
			if string(out) != "asked\n"+version+` {"ok":true}`+"\n" {
				t.Errorf("%s: %v\n%s", name, err, out)
			}
		}
	})

	<-expiry
	read := call("get-item", "a")
	add := call("add-item", "a")
	remove := call("delete-item", "a")
	for _, c := range []struct {
		name      string
		request   request
		status    int
		challenge string
	}{
		{"no token", read.with("Authorization", ""), 401, `resource_metadata="` + strings.TrimSuffix(s.url, "/mcp") + `/.well-known/oauth-protected-resource/mcp"`},
		{"another audience", read.as(login("agent", "https://other.example.com/mcp", "mcp:delete")), 401, "invalid_token"},
		{"expired", read.as(expired), 401, "invalid_token"},
		{"no known scope", read.as(login("agent", s.url, "other")), 403, "insufficient_scope"},
		{"a reader reads", read.as(reader), 200, ""},
		{"a reader adds", add.as(reader), 403, `error="insufficient_scope", scope="mcp:update"`},
		{"a stateless reader deletes", stateless("delete-item", "a", "").as(reader), 403, `scope="mcp:delete"`},
		{"an editor adds", add.as(editor), 200, ""},
		{"an editor deletes", remove.as(editor), 403, `scope="mcp:delete"`},
		{"an owner deletes", remove.as(owner), 200, ""},
	} {
		r := s.send(c.request)
		challenge := r.header.Get("WWW-Authenticate")
		if r.status != c.status || !strings.Contains(challenge, c.challenge) || r.succeeded() != (c.status == 200) {
			t.Errorf("%s: status %d, %s", c.name, r.status, challenge)
		}
	}
	if s.writes.Load() != 2 || strings.Count(s.audit(), `"outcome":"refused"`) != 3 ||
		!strings.Contains(s.audit(), `"caller":"agent"`) {
		t.Errorf("%d writes, and this audit log:\n%s", s.writes.Load(), s.audit())
	}
	list := message(`{"jsonrpc":"2.0","id":1,"method":"tools/list"}`)
	listed := s.send(list.as(reader)).next().Get("result.tools.#.name").Raw
	if strings.Contains(listed, "add-item") || !strings.Contains(listed, "get-item") {
		t.Errorf("a reader is listed %s", listed)
	}
	metadata := s.send(request{method: "GET", path: "/.well-known/oauth-protected-resource/mcp"}.with("Authorization", "")).
		next()
	if metadata.Get("resource").Str != s.url || metadata.Get("authorization_servers.0").Str != issuer ||
		metadata.Get("scopes_supported.#").Int() != 3 {
		t.Errorf("the metadata is %s", metadata)
	}
	// Every JWT starts so.
	if all := s.log.String() + s.audit() + s.seen.String(); strings.Contains(all, "eyJ") {
		t.Errorf("a token is in a log or went upstream:\n%s", all)
	}
}

func TestAnIssuerThatCannotBeReadStopsStartUp(t *testing.T) {
	base, stop, err := demokit.Listen(http.NotFoundHandler())
	if err != nil {
		t.Fatal(err)
	}
	defer stop()
	out := sdktest.Run(
		t,
		shopServer(),
		sdktest.Options{Args: []string{"--http", "0", "--http-issuer", base, "--base-url", base}},
	)
	if out.Code != wiring.ExitFailed || !strings.Contains(out.Stderr, "metadata of the issuer") {
		t.Errorf("%+v", out)
	}
}
