// Package streamable serves MCP's Streamable HTTP transport, in both protocol
// eras. Most servers get it through the feature in package httpapp.
//
// Replicas share nothing: a session's id holds all that a session is. The
// status 503 always means that nothing was run, so a load balancer may take
// such a request to another replica.
package streamable

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/url"
	"sync"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
	"golang.org/x/time/rate"

	"github.com/toolmill/toolmill/internal/plumbing/budget"
	"github.com/toolmill/toolmill/internal/transport/bearer"
	"github.com/toolmill/toolmill/internal/transport/serve"
)

// Path is where MCP is served.
const Path = "/mcp"

// DefaultDrain ends a little before most supervisors kill a process.
const DefaultDrain = 25 * time.Second

// Options says who may call, and how much.
type Options struct {
	// Verifier checks each request's bearer token. It is required unless NoAuth
	// is set, which only a listener on loopback allows.
	Verifier bearer.Verifier
	NoAuth   bool
	// Issuer, if set, is published with Scopes as RFC 9728 metadata of URL.
	Issuer string
	Scopes []string

	// URL is the endpoint as clients reach it. It is required.
	URL *url.URL
	// Hosts are the names, without ports, that Host may have besides URL's and
	// those of loopback.
	Hosts []string
	// Origins are the web origins whose pages may call.
	Origins []string

	// Rate is how many requests a caller may make in a minute. Zero is no limit.
	Rate int
	// Drain is how long calls get to finish at the end. Zero is [DefaultDrain].
	Drain time.Duration
	// Quiet keeps requests that were served out of the log.
	Quiet bool
}

// handler is one run of [Serve].
type handler struct {
	Options
	server *serve.Server
	log    *slog.Logger
	// calls ends when the time to drain is up.
	calls context.Context

	sessions *sessions
	room     *room
	answers  budget.Budget
	accounts *lru.Cache[string, *budget.Account]
	rates    *lru.Cache[string, *rate.Limiter]
	// refusals keeps strangers from filling the log.
	refusals *rate.Limiter
	bindings func() map[string][]mcp.ParamHeaderBinding
}

func newHandler(calls context.Context, s *serve.Server, options Options) (*handler, error) {
	if options.URL == nil || (options.Verifier == nil) != options.NoAuth {
		return nil, errors.New("serving HTTP needs a URL, and either a Verifier or NoAuth")
	}
	options.Drain = cmp.Or(options.Drain, DefaultDrain)
	return &handler{
		Options: options,
		server:  s,
		log:     s.Options().Log,
		calls:   calls,
		sessions: newSessions(
			s,
		),
		room:     newRoom(),
		rates:    remembered[*rate.Limiter](),
		refusals: rate.NewLimiter(10, 100),
		accounts: remembered[*budget.Account](),
		bindings: sync.OnceValue(
			func() map[string][]mcp.ParamHeaderBinding { return headerBindings(s.Options().Dispatcher) },
		),
	}, nil
}

// remembered returns a table that forgets what has gone longest unused.
func remembered[V any]() *lru.Cache[string, V] {
	table, _ := lru.New[string, V](10_000) // It fails only for a size below 1.
	return table
}

func (h *handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Cache-Control", "no-store")
	if r.URL.Path == "/healthz" {
		// Probes come by address and with no token, and learn nothing else.
		h.health(w)
		return
	}
	e := &exchange{handler: h, w: w, r: r, began: time.Now()}
	if refused := e.route(); refused != nil {
		e.refuse(refused)
	}
	e.record()
}

func (h *handler) health(w http.ResponseWriter) {
	if h.room.closing() {
		w.Header().Set("Connection", "close")
		http.Error(w, "stopping", http.StatusServiceUnavailable)
		return
	}
	for _, check := range h.server.Options().Health {
		if check() != nil {
			// The reason is in the log, and is not for strangers.
			http.Error(w, "failing", http.StatusServiceUnavailable)
			return
		}
	}
	_, _ = io.WriteString(w, "ok\n")
}

func (e *exchange) route() *refusal {
	if refused := e.checkHost(); refused != nil {
		return refused
	}
	if e.isMetadata() {
		server.NewProtectedResourceMetadataHandler(server.ProtectedResourceMetadataConfig{
			Resource: e.URL.String(), AuthorizationServers: []string{e.Issuer}, ScopesSupported: e.Scopes,
			BearerMethodsSupported: []string{"header"}, ResourceName: e.server.Options().Name,
		}).ServeHTTP(e.w, e.r)
		return nil
	}
	if refused := e.checkOrigin(); refused != nil {
		return refused
	}
	if e.r.URL.Path != Path && e.r.URL.Path != e.URL.Path {
		return refusef(http.StatusNotFound, "MCP is served at %s.", Path)
	}
	if e.r.Method == http.MethodOptions {
		e.preflight()
		return nil
	}
	if refused := e.authenticate(); refused != nil {
		return refused
	}
	switch {
	case e.r.Method == http.MethodPost:
		return e.post()
	case e.r.Method == http.MethodDelete && e.r.Header.Get(mcp.HeaderSessionID) != "":
		return e.endSession()
	default:
		// Nothing is ever sent outside a request, so there is no stream to GET.
		e.w.Header().Set("Allow", "POST, DELETE, OPTIONS")
		e.routine = true
		return refusef(http.StatusMethodNotAllowed, "Send each message in a POST.")
	}
}

// refusal is the answer to a request that is not run.
type refusal struct {
	status, code int
	reason       string
}

func refusef(status int, format string, args ...any) *refusal {
	return &refusal{status, serve.CodeRefused, fmt.Sprintf(format, args...)}
}
