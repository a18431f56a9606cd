package main_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/toolmill/toolmill/internal/rigs/need"
)

func TestOnlyAnAcceptedApprovalSendsARequestFromTheOfficialClients(t *testing.T) {
	binary := need.Binary(t, "./servers/umbraco-mcp")
	for client, unapproved := range map[string]string{"@modelcontextprotocol/sdk": "declined", "@modelcontextprotocol/client": "asked again"} {
		t.Run(client, func(t *testing.T) {
			modules := need.NPM(t, client)
			writes := make(chan string, 10)
			site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				switch {
				case strings.HasSuffix(r.URL.Path, "/token"):
					w.Header().Set("Content-Type", "application/json")
					_, _ = io.WriteString(w, `{"access_token":"a-test-token","token_type":"Bearer","expires_in":300}`)
				case r.Method == http.MethodGet:
					http.NotFound(w, r)
				default:
					writes <- r.Method + " " + r.URL.Path
				}
			}))
			defer site.Close()
			node := exec.Command(
				"node",
				"testdata/approval.cjs",
				client,
				binary,
				"--base-url",
				site.URL,
				"--client-id",
				"test",
				"--client-secret",
				"a-test-secret",
			)
			node.Env = append(os.Environ(), "NODE_PATH="+modules)
			node.Stderr = t.Output()
			got, err := node.Output()
			want := fmt.Sprintf(
				"accepted: done\ndeclined: declined\nforged: %s\nreplayed: %[1]s\nexpired: %[1]s\nchanged: %[1]s\n",
				unapproved,
			)
			if err != nil || string(got) != want {
				t.Errorf("got (%v):\n%swant:\n%s", err, got, want)
			}
			if sent := len(writes); sent != 1 ||
				!strings.HasSuffix(<-writes, "/document/00000000-0000-0000-0000-000000000001") {
				t.Errorf("%d writes were sent, want only the first", sent)
			}
		})
	}
}
