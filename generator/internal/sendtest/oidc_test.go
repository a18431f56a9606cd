package sendtest

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os/exec"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/toolmill/toolmill/internal/rigs/need"
	"github.com/toolmill/toolmill/sdk/sdktest"
)

const clientSecret = "p@ss word+/:%"

func startProvider(t *testing.T) (issuer string) {
	node := exec.Command("node", "testdata/provider.mjs", need.NPM(t, "oidc-provider"))
	stdin, err := node.StdinPipe()
	must(t, err)
	stdout, err := node.StdoutPipe()
	must(t, err)
	must(t, node.Start())
	t.Cleanup(func() {
		_ = stdin.Close()
		_ = node.Wait()
	})
	for lines := bufio.NewScanner(stdout); lines.Scan(); {
		if strings.HasPrefix(lines.Text(), "http://") {
			return lines.Text()
		}
	}
	t.Fatal("oidc-provider did not start")
	return ""
}

// ask posts a token to one of the provider's endpoints, as an API would.
func ask(t *testing.T, endpoint, token string) gjson.Result {
	response, err := http.PostForm(
		endpoint,
		url.Values{"token": {token}, "client_id": {"agent"}, "client_secret": {clientSecret}},
	)
	if err != nil {
		t.Error(err)
		return gjson.Result{}
	}
	defer func() { _ = response.Body.Close() }()
	answer, _ := io.ReadAll(response.Body)
	return gjson.ParseBytes(answer)
}

func TestClientCredentialsAgainstARealProvider(t *testing.T) {
	t.Parallel()
	issuer := startProvider(t)
	var mu sync.Mutex
	var last string
	tokens := map[string]bool{}
	api := newUpstream(t, func(w http.ResponseWriter, r *http.Request) {
		token := strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")
		verdict := ask(t, issuer+"/token/introspection", token)
		mu.Lock()
		defer mu.Unlock()
		last, tokens[token] = token, true
		if !verdict.Get("active").Bool() {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		_, _ = fmt.Fprintf(w, `{"scope":%q}`, verdict.Get("scope").Str)
	})
	seen := func() (token string, issued int) {
		mu.Lock()
		defer mu.Unlock()
		return last, len(tokens)
	}
	server := serve(t, oauth(api.URL, issuer+"/token"))
	flags := []string{"--base-url", api.URL, "--token-url", issuer + "/token", "--client-id", "agent"}
	client := sdktest.Start(
		t,
		server,
		sdktest.Options{Args: flags, Env: []string{"TEST_CLIENT_SECRET=" + clientSecret}},
	)

	for tool, want := range map[string]string{"op": "read", "write": "read write"} {
		if got := client.MustCall(tool, nil).Get("scope").Str; got != want {
			t.Errorf("%s ran with the scope %q, want %q", tool, got, want)
		}
	}

	client.MustCall("op", nil)
	old, _ := seen()
	time.Sleep(2100 * time.Millisecond)
	if ask(t, issuer+"/token/introspection", old).Get("active").Bool() {
		t.Fatal("the token has not expired")
	}
	api.mu.Lock()
	api.seen = nil
	api.mu.Unlock()
	client.MustCall("op", nil)
	if strings.Contains(api.requests(), old) {
		t.Error("an expired token was sent")
	}

	current, issued := seen()
	ask(t, issuer+"/token/revocation", current)
	client.MustCall("op", nil)
	if _, now := seen(); now == issued {
		t.Error("a revoked token was not replaced")
	}

	for want, more := range map[string][]string{
		"invalid_client": {"--client-secret", "a-wrong-secret"},
		"invalid_scope":  {"--client-secret", clientSecret, "--scopes", "admin"},
	} {
		if out := call(
			t,
			server,
			"{}",
			append(more, flags...)...); !strings.Contains(out.Stdout, want) ||
			strings.Contains(out.Stdout, more[1]) {
			t.Errorf("want %s, got %+v", want, out)
		}
	}
}
