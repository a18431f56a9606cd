package sendtest

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/toolmill/toolmill/generator/internal/config"
	"github.com/toolmill/toolmill/generator/internal/model"
	"github.com/toolmill/toolmill/sdk/app"
	"github.com/toolmill/toolmill/sdk/app/specapp"
	"github.com/toolmill/toolmill/sdk/sdktest"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func load(t *testing.T, path string) *model.API {
	t.Helper()
	api, err := model.Load(t.Context(), &config.File{}, path)
	must(t, err)
	return api
}

// loadUnmerged loads a spec with merging turned off, so that each call is one request.
func loadUnmerged(t *testing.T, path string) *model.API {
	t.Helper()
	api := load(t, path)
	entries := ""
	for _, op := range api.Operations {
		if op.Request.Merge != nil {
			entries += fmt.Sprintf("  %q: {merge: false}\n", op.Spec.Route())
		}
	}
	if entries == "" {
		return api
	}
	name := filepath.Join(t.TempDir(), "toolmill.yaml")
	must(t, os.WriteFile(name, []byte("version: 1\noperations:\n"+entries), 0o600))
	file, err := config.Load(name)
	must(t, err)
	api, err = model.Load(t.Context(), file, path)
	must(t, err)
	return api
}

// serverOf is what "toolmill serve" and a generated project make of a spec.
func serverOf(api *model.API) app.Server {
	return app.Server{Name: "test", Prefix: "test", Catalog: api.Catalog, Features: specapp.Features(api.Service)}
}

// serve returns the server of a spec in YAML, which is OpenAPI 3.1 unless it says otherwise.
func serve(t *testing.T, spec string) app.Server {
	t.Helper()
	return serverOf(load(t, writeSpec(t, spec)))
}

func writeSpec(t *testing.T, spec string) string {
	t.Helper()
	if !strings.HasPrefix(spec, "swagger") {
		spec = "openapi: 3.1.0\n" + spec
	}
	path := filepath.Join(t.TempDir(), "spec.yaml")
	must(t, os.WriteFile(path, []byte(spec), 0o600))
	return path
}

// call calls the tool "op" once, in a folder that holds the file a.txt.
func call(t *testing.T, server app.Server, args string, flags ...string) sdktest.Output {
	t.Helper()
	dir := t.TempDir()
	must(t, os.WriteFile(filepath.Join(dir, "a.txt"), []byte("from disk"), 0o600))
	return sdktest.Run(
		t,
		server,
		sdktest.Options{Dir: dir, Args: append([]string{"--call", "op", "--call-args", args}, flags...)},
	)
}

// upstream records each request as "METHOD URI {Header: value} body".
type upstream struct {
	*httptest.Server
	mu   sync.Mutex
	seen []string
}

func newUpstream(t *testing.T, answer http.HandlerFunc) *upstream {
	u := new(upstream)
	u.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		data, _ := io.ReadAll(r.Body)
		header := r.Header.Clone()
		body := string(data)
		for _, usual := range []string{"Accept", "Accept-Encoding", "User-Agent", "Content-Length"} {
			header.Del(usual)
		}
		var lines strings.Builder
		_ = header.Write(&lines)
		line := r.Method + " " + r.RequestURI
		for field := range strings.Lines(lines.String()) {
			line += " {" + strings.TrimSpace(field) + "}"
		}
		line = strings.TrimSuffix(line+" "+body, " ")
		if _, boundary, found := strings.Cut(header.Get("Content-Type"), "boundary="); found {
			line = strings.NewReplacer("; boundary="+boundary, "", "--"+boundary, "", "Content-Disposition: form-data; ", "", "\r\n", "|").
				Replace(line)
		}
		u.mu.Lock()
		u.seen = append(u.seen, line)
		u.mu.Unlock()
		if answer != nil {
			answer(w, r)
		}
	}))
	t.Cleanup(u.Close)
	return u
}

func (u *upstream) requests() string {
	u.mu.Lock()
	defer u.mu.Unlock()
	return strings.Join(u.seen, "\n")
}
