// Package demo is a stateful stand-in for the Umbraco Management API, with a
// small sample site. It backs --demo and the tests. It shares no code with the
// generated tools, so that it can catch their mistakes.
package demo

import (
	"bytes"
	"cmp"
	"io"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/toolmill/toolmill/internal/rigs/standin"
)

const (
	// ClientID names the one API user that a Site knows.
	ClientID = "umbraco-back-office-demo"
	// ClientSecret is that user's secret. It protects nothing but sample data.
	ClientSecret = "k7Qx2-vTz9Lm4-Wb8Rp"
	// API is the path under which the operations are served.
	API = "/umbraco/management/api/v1"
	// TokenPath is the OAuth2 token endpoint.
	TokenPath = API + "/security/back-office/token"

	// maxBody is the default request limit of Umbraco's web server.
	maxBody = 50 << 20
)

// Options configures a Site. The zero value is Umbraco 18 with an administrator.
type Options struct {
	// Version is the major version to imitate: 17, or 18 when zero.
	Version int
	// User is the API user; nil means Admin().
	User *User
	// TokenLifetime is how long a token lasts; zero means Umbraco's 299 seconds.
	TokenLifetime time.Duration
	// Record keeps every request for Site.Requests.
	Record bool
}

// Request is one request as the site received it.
type Request = standin.Request

// Fault changes how matching requests are answered.
type Fault = standin.Fault

// Site is one Umbraco installation, held in memory. It is safe for concurrent
// use: requests take effect one at a time.
type Site struct {
	*standin.Hooks
	opts Options

	mu     sync.Mutex
	tokens map[string]time.Time
	cms    *cms // built by the first request that needs it
}

// New returns a Site that holds the sample content.
func New(opts Options) *Site {
	opts.Version = cmp.Or(opts.Version, 18)
	opts.TokenLifetime = cmp.Or(opts.TokenLifetime, 299*time.Second)
	opts.User = cmp.Or(opts.User, Admin())
	return &Site{Hooks: standin.NewHooks(opts.Record, TokenPath), opts: opts, tokens: map[string]time.Time{}}
}

// Listen serves the site on a free loopback port until stop is called.
func (s *Site) Listen() (baseURL string, stop func(), err error) {
	return standin.Listen(s)
}

// ServeHTTP answers one request to the token endpoint or the Management API.
func (s *Site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Umb-Demo", "Toolmill stand-in with sample data, not a real Umbraco")
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxBody))
	if err != nil {
		refuse(
			http.StatusRequestEntityTooLarge,
			"",
			"The request body was cut short or is over 50 MB",
		).encode(r, s.opts.Version).
			send(w)
		return
	}
	r.Body = io.NopCloser(bytes.NewReader(body))

	s.Serve(w, r, body, func() func(http.ResponseWriter) { return s.respond(r, body).send })
}

// respond encodes under the lock, because an answer points into the site's state.
func (s *Site) respond(r *http.Request, body []byte) response {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.answer(r, body).encode(r, s.opts.Version)
}

func (s *Site) answer(r *http.Request, body []byte) *answer {
	if r.URL.Path == TokenPath {
		return s.issueToken(r)
	}
	// One operation, the validation of a document update, is at v1.1.
	path, isAPI := strings.CutPrefix(r.URL.EscapedPath(), API)
	if !isAPI {
		return notImplemented(r)
	}
	if path != "/server/status" && !s.authenticated(r) {
		return &answer{status: http.StatusUnauthorized}
	}
	if s.cms == nil {
		s.cms = newCMS(s.opts)
	}
	s.cms.now = time.Now().UTC().Truncate(time.Millisecond)
	return s.cms.routes.dispatch(r, path, body)
}
