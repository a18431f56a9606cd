package restapp_test

import (
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/sdk/app"
	"github.com/toolmill/toolmill/sdk/app/restapp"
	"github.com/toolmill/toolmill/sdk/auth"
	"github.com/toolmill/toolmill/sdk/rest"
	"github.com/toolmill/toolmill/sdk/sdktest"
)

func server() app.Server {
	tool := func(name string) *sdk.Tool {
		return &sdk.Tool{
			Name:    name,
			Effect:  sdk.Read,
			Schema:  `{"type":"object"}`,
			Handler: &rest.Operation{Method: "GET", Path: "/" + name, Effect: sdk.Read},
		}
	}
	return app.Server{
		Name:    "echo-mcp",
		Version: "1.0.0",
		Prefix:  "echo",
		Catalog: sdk.Catalog{Tools: []*sdk.Tool{tool("echo"), tool("hang")}},
		Features: []app.Feature{
			app.Standard,
			restapp.Feature(restapp.Upstream{OAuth: auth.OAuthClient{TokenURL: "/token", InForm: true}}),
		},
	}
}

// api echoes the headers of a request, and keeps a record of what it saw.
type api struct {
	mu   sync.Mutex
	seen string
}

func (a *api) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	headers := fmt.Sprint(r.Header)
	a.mu.Lock()
	a.seen += fmt.Sprintln(r.URL.Path, r.PostFormValue("client_secret"), headers)
	a.mu.Unlock()
	w.Header().Set("Content-Type", "application/json")
	switch {
	case strings.HasSuffix(r.URL.Path, "/token"):
		_, _ = fmt.Fprint(w, `{"access_token":"issued-hidden","expires_in":300}`)
	case r.URL.Path == "/hang":
		<-r.Context().Done()
	default:
		_, _ = fmt.Fprintf(w, `{"headers":%q}`, headers)
	}
}

func TestUpstreamSettings(t *testing.T) {
	const client = "--client-id=me|--client-secret=typed-hidden"
	for name, tc := range map[string]struct {
		args, env, dotenv string
		tls               bool
		code              int
		// sent is in what the API saw, and empty if it saw nothing.
		sent, printed string
	}{
		"no credentials":                {sent: "User-Agent:[echo-mcp/1.0.0]"},
		"client credentials":            {args: client, sent: "/token typed-hidden", printed: "Bearer [toolmill:masked]"},
		"another token endpoint":        {args: client + "|--token-url=URL/other/token", sent: "/other/token typed-hidden"},
		"a token":                       {args: "--token=typed-hidden", sent: "Bearer typed-hidden", printed: "Bearer [toolmill:masked]"},
		"the stronger login wins":       {args: "--token=typed-hidden", env: "ECHO_CLIENT_SECRET=other", sent: "Bearer typed-hidden"},
		"a weaker token loses":          {args: client, dotenv: "ECHO_TOKEN=other", sent: "Bearer issued-hidden"},
		"two logins":                    {args: client + "|--token=x", code: 2, printed: "two ways to log in"},
		"half a login":                  {args: "--client-id=me", code: 2, printed: "give --client-secret (or ECHO_CLIENT_SECRET)"},
		"a header with commas":          {args: "--header=X-Tenants: northern, southern", sent: "X-Tenants:[northern, southern]", printed: "northern, southern"},
		"a key in a header":             {args: "--header=X-Api-Key: typed-hidden", sent: "typed-hidden", printed: "X-Api-Key:[[toolmill:masked]]"},
		"a header with no name":         {args: "--header=typed-hidden", code: 2, printed: "Name: value"},
		"a token of two lines":          {args: "--token=typed-hidden\nX: y", code: 2, printed: "line break"},
		"a password in a URL":           {args: "--token-url=http://me:typed-hidden@127.0.0.1/", code: 2, printed: "no user name"},
		"a timeout":                     {args: "--timeout=300ms|--call=hang", code: 1, sent: "/hang", printed: "Timed Out"},
		"TLS is verified":               {tls: true, args: client, env: "NODE_ENV=development", code: 1, printed: "--ca-file"},
		"a CA file":                     {tls: true, args: client + "|--ca-file=ca.pem", sent: "Bearer issued-hidden"},
		"insecure":                      {tls: true, args: client + "|--insecure", sent: "Bearer issued-hidden", printed: "not verified"},
		"a missing CA file":             {args: "--ca-file=gone.pem", code: 2, printed: "gone.pem"},
		"found: no token endpoint":      {args: client, dotenv: "ECHO_TOKEN_URL=URL/token", code: 2, printed: "--env"},
		"found: no CA file":             {tls: true, args: client, dotenv: "ECHO_CA_FILE=ca.pem", code: 2, printed: "--env"},
		"found: not insecure":           {tls: true, args: "--header=X-Key: typed-hidden", dotenv: "ECHO_INSECURE=1", code: 2, printed: "--env"},
		"found: no header":              {args: client, dotenv: "ECHO_HEADER=Host: other", code: 2, printed: "--env"},
		"named: any of these will work": {tls: true, args: client + "|--env=.env", dotenv: "ECHO_CA_FILE=ca.pem", sent: "Bearer issued-hidden"},
	} {
		t.Run(name, func(t *testing.T) {
			upstream := new(api)
			site := httptest.NewUnstartedServer(upstream)
			files := map[string][]byte{}
			site.Config.ErrorLog = log.New(io.Discard, "", 0)
			if tc.tls {
				site.StartTLS()
				files["ca.pem"] = pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: site.Certificate().Raw})
			} else {
				site.Start()
			}
			files[".env"] = []byte(strings.ReplaceAll(tc.dotenv, "=URL", "="+site.URL))
			dir := t.TempDir()
			for name, content := range files {
				if err := os.WriteFile(filepath.Join(dir, name), content, 0o600); err != nil {
					t.Fatal(err)
				}
			}
			args := strings.FieldsFunc(
				strings.ReplaceAll(tc.args, "=URL", "="+site.URL),
				func(r rune) bool { return r == '|' },
			)
			if !strings.Contains(tc.args, "--call") {
				args = append(args, "--call=echo")
			}
			out := sdktest.Run(
				t,
				server(),
				sdktest.Options{Args: args, Env: []string{"ECHO_BASE_URL=" + site.URL + "/", tc.env}, Dir: dir},
			)
			site.Close()
			if printed := out.Stdout + out.Stderr; out.Code != tc.code || !strings.Contains(printed, tc.printed) ||
				strings.Contains(printed, "-hidden") {
				t.Errorf("got %+v", out)
			}
			if !strings.Contains(upstream.seen, tc.sent) || tc.sent == "" && upstream.seen != "" {
				t.Errorf("the API saw %q, want %q", upstream.seen, tc.sent)
			}
		})
	}
}

func TestListingNeedsNoUpstream(t *testing.T) {
	out := sdktest.Run(t, server(), sdktest.Options{Args: []string{"--list-tools"}})
	if out.Code != 0 || !strings.Contains(out.Stdout, "\necho ") || out.Stderr != "" {
		t.Errorf("got %+v", out)
	}
}
