package command_test

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/toolmill/toolmill/generator/internal/command"
	"github.com/toolmill/toolmill/internal/rigs/awkward"
	"github.com/toolmill/toolmill/internal/text/rawjson"
)

const securedSpec = `{"openapi":"3.0.3","info":{"title":"t","version":"1"},
"security":[{"h":[]},{"q":[]},{"c":[]},{"b":[]},{"t":[]},{"o":[]}],
"paths":{"/notes":{"post":{"operationId":"createNote","responses":{"200":{"description":"","content":{"application/json":{}}}},
 "requestBody":{"content":{"application/json":{"schema":{"type":"object","properties":{"text":{"type":"string"}}}}}}}}},
"components":{"securitySchemes":{"h":{"type":"apiKey","in":"header","name":"X-K"},"q":{"type":"apiKey","in":"query","name":"k"},
 "c":{"type":"apiKey","in":"cookie","name":"k"},"b":{"type":"http","scheme":"basic"},"t":{"type":"http","scheme":"bearer"},
 "o":{"type":"oauth2","flows":{"clientCredentials":{"tokenUrl":"/token","scopes":{}}}}}}}`

// serving runs toolmill serve, and returns all that it printed and logged.
func serving(dir string, stdin io.Reader, watch io.Writer, args ...string) string {
	var stdout, stderr bytes.Buffer
	log := filepath.Join(dir, "audit.log")
	command.Run(
		slices.Concat(
			[]string{"toolmill", "serve", "--spec", filepath.Join(dir, "spec.json"), "--audit-log", log},
			args,
		),
		stdin,
		io.MultiWriter(&stdout, watch),
		&stderr,
	)
	logged, _ := os.ReadFile(log) // A run that stops early has none.
	_ = os.Remove(log)
	return stdout.String() + stderr.String() + string(logged)
}

// hangUp ends the input once a question has been asked.
type hangUp struct{ *io.PipeWriter }

func (h hangUp) Write(text []byte) (int, error) {
	if bytes.Contains(text, []byte("elicitation/create")) {
		_ = h.Close()
	}
	return len(text), nil
}

func TestNoOutputShowsASecret(t *testing.T) {
	const canary = awkward.Canary
	var echo atomic.Pointer[http.HandlerFunc]
	var sent atomic.Int32
	upstream := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		sent.Add(1)
		(*echo.Load())(w, r)
	}))
	defer upstream.Close()
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "spec.json"), []byte(securedSpec), 0o600); err != nil {
		t.Fatal(err)
	}
	for name, given := range map[string][]string{
		"client secret": {"--client-id", "me", "--client-secret", canary},
		"token":         {"--token", canary},
		"header":        {"--header", "X-Api-Key: " + canary},
		"scheme":        {"--header", "Authorization: Token " + canary},
		"cookies":       {"--header", "Cookie: sid=" + url.QueryEscape(canary) + "; theme=dark mode"},
		"header key":    {"--api-key", "h=" + canary},
		"query key":     {"--api-key", "q=" + canary},
		"cookie key":    {"--api-key", "c=" + canary},
		"password":      {"--basic-auth", "me:" + canary},
		"HTTP token":    {"--http", "127.0.0.1:0", "--http-token", "ann:" + strings.NewReplacer(",", "", " ", "").Replace(canary)},
	} {
		t.Run(name, func(t *testing.T) {
			given = append(given, "--base-url", upstream.URL)
			run := func(what string, args ...string) {
				out := serving(dir, strings.NewReader(""), io.Discard, slices.Concat(given, args)...)
				if leak := awkward.Leak(out); leak != "" || out == "" {
					t.Errorf("%s shows: %s", what, leak)
				}
			}
			note := fmt.Sprintf(`{"text":%s}`, rawjson.Quote(canary))
			for _, args := range [][]string{
				{"--help"}, {"--debug-config"}, {"--print-config", "vscode"}, {"--describe-server"}, {"--generate-context"}, {"--bogus"}, {"--timeout", "soon"},
				{canary}, {"--tokn=" + canary}, {"--header", canary}, {"--base-url", "http://me:" + url.QueryEscape(canary) + "@127.0.0.1:1"},
				{"--dry-run", "--call", "create-note", "--call-args", note},
			} {
				run(args[0], args...)
			}
			if name == "HTTP token" {
				return
			}

			echoes := awkward.Echoes()
			echoes["a reset"] = func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }
			echoes["a redirect"] = func(w http.ResponseWriter, r *http.Request) {
				http.Redirect(w, r, "/in/"+url.PathEscape(r.URL.String()), http.StatusFound)
			}
			for how, handler := range echoes {
				echo.Store(&handler)
				sent.Store(0)
				run(how, "--call", "create-note")
				if sent.Load() == 0 {
					t.Fatal("nothing was sent")
				}
			}
			basic := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				w.Header().Set("Content-Type", "application/json")
				w.WriteHeader(http.StatusUnauthorized)
				_, _ = fmt.Fprintf(
					w,
					`{"error":"invalid_client","error_description":%q}`,
					r.Header.Get("Authorization"),
				)
			})
			echo.Store(&basic)
			printed := serving(dir, nil, io.Discard, append(given, "--call", "create-note")...)
			if strings.Contains(printed, base64.StdEncoding.EncodeToString([]byte("me:"+canary[:3]))) {
				t.Errorf("the Basic header shows: %s", printed)
			}

			in, client := io.Pipe()
			defer time.AfterFunc(10*time.Second, func() { _ = client.Close() }).Stop()
			conversation := `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{"elicitation":{}},"clientInfo":{"name":"c","version":"1"}}}
{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"create-note","arguments":` + note + "}}\n"
			out := serving(
				dir,
				io.MultiReader(strings.NewReader(conversation), in),
				hangUp{client},
				append(given, "--approval", "elicit")...)
			if leak := awkward.Leak(out); leak != "" || !strings.Contains(out, "elicitation/create") {
				t.Errorf("the question is %s", out)
			}
		})
	}
}
