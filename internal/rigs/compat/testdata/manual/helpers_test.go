// Package manual_test is what a user of the first release would have written from
// its manual. It is built in a module of its own, against the SDK of this checkout.
// If a change to the SDK makes it fail, such a user's program breaks too.
package manual_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/sdk/app"
	"github.com/toolmill/toolmill/sdk/app/specapp"
	"github.com/toolmill/toolmill/sdk/sdktest"

	"example.com/shelf/internal/api"
)

// TestMain lets the test binary stand in for the programs that the tests start.
func TestMain(m *testing.M) {
	switch os.Getenv("RUN_AS") {
	case "hello-mcp":
		helloMain()
	case "shop-mcp":
		shopMain()
	case "git":
		fmt.Print(strings.Join(os.Args[1:], "|"))
	default:
		os.Exit(m.Run())
	}
}

// runAs runs one of the programs of TestMain, and returns all that it printed.
func runAs(t *testing.T, program string, env []string, args ...string) string {
	command := exec.Command(self(t), args...)
	command.Env = append(env, "RUN_AS="+program)
	command.Dir = t.TempDir()
	out, _ := command.CombinedOutput()
	return string(out)
}

func self(t *testing.T) string {
	path, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	return path
}

// shelf is the API of the project's spec, on loopback.
type shelf struct {
	*httptest.Server
	mu     sync.Mutex
	writes []string
}

const odes = `{"id":2,"title":"Odes","available":true,"price":12.50,"binding":"cloth","notes":[1],"shelf":"B"}`

func (s *shelf) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "application/json")
	if r.Method != http.MethodGet {
		body, _ := io.ReadAll(r.Body)
		s.mu.Lock()
		s.writes = append(s.writes, strings.TrimSpace(r.Method+" "+r.URL.Path+" "+string(body)))
		s.mu.Unlock()
	}
	switch r.Method + " " + strings.TrimPrefix(r.URL.Path, "/v1") {
	case "GET /books":
		fmt.Fprint(w, "["+odes+"]")
	case "GET /books/2":
		fmt.Fprint(w, odes)
	case "GET /pages/home":
		fmt.Fprint(w, `{"title":"Welcome","text":"Come in."}`)
	case "GET /loans":
		offset, _ := strconv.Atoi(r.URL.Query().Get("offset"))
		fmt.Fprintf(w, `{"total":2,"items":[{"id":%d,"bookId":2,"reader":"Room 4"}]}`, offset+1)
	case "POST /loans":
		w.WriteHeader(http.StatusCreated)
		fmt.Fprint(w, `{"id":9,"bookId":2,"reader":"Room 4"}`)
	default:
		w.WriteHeader(http.StatusNoContent)
	}
}

func newShelf(t *testing.T) *shelf {
	s := new(shelf)
	s.Server = httptest.NewServer(s)
	t.Cleanup(s.Close)
	return s
}

func (s *shelf) written() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.writes)
}

func (s *shelf) wantWrites(t *testing.T, want ...string) {
	t.Helper()
	if got := s.written(); !slices.Equal(got, want) {
		t.Errorf("the API got the writes %q, want %q", got, want)
	}
}

func (s *shelf) start(t *testing.T, server app.Server, args ...string) *sdktest.Client {
	return sdktest.Start(t, server, sdktest.Options{Args: append(args, "--base-url", s.URL)})
}

// shelfServer is the generated server with more tools.
func shelfServer(tools ...*sdk.Tool) app.Server {
	return app.Server{
		Name:     "shelf",
		Prefix:   "shelf",
		Catalog:  api.Catalog().With(tools...),
		Features: specapp.Features(api.Service),
	}
}

// plainServer has no back end.
func plainServer(tools ...*sdk.Tool) app.Server {
	return app.Server{Name: "plain", Catalog: sdk.Catalog{}.With(tools...), Features: []app.Feature{app.Standard}}
}

func withFlags(args ...string) sdktest.Options { return sdktest.Options{Args: args} }

func tool(name string, effect sdk.Effect) sdk.Tool {
	return sdk.Tool{Name: name, Description: "Does " + name + ".", Effect: effect}
}

func writeFile(t *testing.T, name, text string) string {
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func wantAll(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("want %q in:\n%s", part, text)
		}
	}
}

func wantEqual[T comparable](t *testing.T, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}
