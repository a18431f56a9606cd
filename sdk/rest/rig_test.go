package rest_test

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/toolmill/toolmill/internal/backend/httpapi"
	"github.com/toolmill/toolmill/internal/engine"
	"github.com/toolmill/toolmill/internal/engine/policy"
	"github.com/toolmill/toolmill/internal/rigs/fixed"
	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/sdk/files"
	"github.com/toolmill/toolmill/sdk/rest"
)

// rig is a recording upstream and a client of it.
type rig struct {
	files *files.Guard
	*httptest.Server
	t       *testing.T
	config  rest.Config
	options engine.Options
	mu      sync.Mutex
	seen    []string
}

// newRig answers the nth request with the nth handler, and the rest with the last.
func newRig(t *testing.T, handlers ...http.HandlerFunc) *rig {
	r := &rig{t: t}
	r.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, in *http.Request) {
		body, _ := io.ReadAll(in.Body)
		in.Body = io.NopCloser(strings.NewReader(string(body)))
		r.mu.Lock()
		n := len(r.seen)
		r.seen = append(r.seen, strings.TrimSpace(in.Method+" "+in.RequestURI+" "+string(body)))
		r.mu.Unlock()
		if len(handlers) > 0 {
			handlers[min(n, len(handlers)-1)](w, in)
		}
	}))
	t.Cleanup(r.Close)
	r.config.BaseURL = r.URL
	return r
}

func (r *rig) requests() []string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.seen)
}

func (r *rig) client() *rest.Client {
	r.t.Helper()
	client, err := rest.NewClient(r.config)
	if err != nil {
		r.t.Fatal(err)
	}
	return client
}

// dispatcher returns an engine that serves the tools, with the rig's options.
func (r *rig) dispatcher(tools ...*sdk.Tool) *engine.Engine {
	r.t.Helper()
	selection, err := policy.Select(sdk.Catalog{Tools: tools}, policy.Filter{}, policy.Access{})
	if err != nil {
		r.t.Fatal(err)
	}
	client := r.client()
	options := r.options
	options.Selection = selection
	options.Secrets = client.Secrets
	if options.Backends == nil {
		options.Backends = fixed.Backend(client)
	}
	if r.files != nil {
		open := func(context.Context) (*files.Guard, error) { return r.files, nil }
		if err := sdk.Provide(options.Backends, "", open); err != nil {
			r.t.Fatal(err)
		}
	}
	return engine.New(options)
}

// reading lets the rig's tools read files through the guard of a context.
func (r *rig) reading(ctx context.Context) *rig {
	r.files = files.From(ctx)
	return r
}

func toolOf(op *rest.Operation) *sdk.Tool {
	if op.Effect == 0 {
		op.Effect = httpapi.EffectOf(op.Method)
	}
	return &sdk.Tool{
		Name:    "op",
		Effect:  op.Effect,
		Schema:  `{"type":"object","additionalProperties":true}`,
		Handler: op,
	}
}

func (r *rig) call(op rest.Operation, args string) *sdk.Result {
	r.t.Helper()
	return r.dispatcher(toolOf(&op)).Call(r.t.Context(), "op", []byte(args))
}

func answer(status int, mediaType, body string, header ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", mediaType)
		for pair := range slices.Chunk(header, 2) {
			w.Header().Set(pair[0], pair[1])
		}
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

func ok(body string) http.HandlerFunc { return answer(200, "application/json", body) }

func reset(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }

func expect(t *testing.T, result *sdk.Result, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(string(result.JSON), want) {
			t.Errorf("%s lacks %s", result.JSON, want)
		}
	}
}
