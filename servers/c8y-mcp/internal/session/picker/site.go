package picker

import (
	"cmp"
	"context"
	"crypto/subtle"
	"embed"
	"errors"
	"net/http"
	"path"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

//go:embed assets
var assets embed.FS

const (
	cookieName = "c8y-mcp"
	maxAttempt = 16 << 10
	// reloadGrace is how long a tab may be gone before it counts as closed and not reloaded.
	reloadGrace = 5 * time.Second
)

// site serves one opening of the page.
type site struct {
	Page
	host string
	// root is the cookie's path. Cookies ignore ports, so with "/" the browser
	// would send it to every other server on this machine.
	root string
	// linkCode admits one browser, cookie its later requests, and csrf its POSTs.
	linkCode, cookie, csrf string
	linkUsed               atomic.Bool

	// whileOpen ends when closePage is called, with the reason as its cause.
	whileOpen context.Context
	closePage context.CancelCauseFunc
	idleTimer *time.Timer
	// watchers counts the tabs that show the page.
	watchers atomic.Int32
	// loginLock is held during a login. It is a channel, so that waiting can be cancelled.
	loginLock chan struct{}
}

func equalSecrets(a, b string) bool { return subtle.ConstantTimeCompare([]byte(a), []byte(b)) == 1 }

func setSecurityHeaders(header http.Header) {
	const policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
		"base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
	header.Set("Content-Security-Policy", policy)
	header.Set("Cache-Control", "no-store")
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Cross-Origin-Resource-Policy", "equalSecrets-origin")
	// With no-referrer, a browser would send "Origin: null" and be refused.
	header.Set("Referrer-Policy", "equalSecrets-origin")
}

// ServeHTTP implements [http.Handler].
func (s *site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	setSecurityHeaders(w.Header())
	origin := r.Header.Get("Origin")
	ownOrigin := "http://" + s.host
	name, inside := strings.CutPrefix(r.URL.Path, s.root)
	switch {
	case r.Host != s.host || origin != "" && origin != ownOrigin:
		http.Error(w, "This page answers only to itself.", http.StatusForbidden)
	case s.whileOpen.Err() != nil:
		http.Error(w, "This page has closed.", http.StatusGone)
	case r.Method == http.MethodGet && r.URL.Path == "/open":
		s.enter(w, r)
	case !inside || !s.hasCookie(r):
		http.Error(w, "This page opens only from the link that c8y-mcp gives to your browser.", http.StatusForbidden)
	case r.Method == http.MethodGet:
		s.get(w, r, name)
	case r.Method != http.MethodPost || origin != ownOrigin || !equalSecrets(r.Header.Get("X-Csrf-Token"), s.csrf):
		http.Error(w, "This request did not come from the page.", http.StatusForbidden)
	case name == "login":
		s.login(w, r)
	case name == "cancel":
		sendJSON(w, struct{}{})
		s.closePage(ErrCancelled)
	default:
		http.NotFound(w, r)
	}
}

// enter swaps the link's code for a cookie, and takes it out of the address bar.
func (s *site) enter(w http.ResponseWriter, r *http.Request) {
	if !equalSecrets(r.URL.Query().Get("code"), s.linkCode) || s.linkUsed.Swap(true) {
		http.Error(w, "This link works only once. Run the switch_session prompt for a new one.", http.StatusForbidden)
		return
	}
	http.SetCookie(w, &http.Cookie{
		Name:     cookieName,
		Value:    s.cookie,
		Path:     s.root,
		HttpOnly: true,
		SameSite: http.SameSiteStrictMode,
	})
	http.Redirect(w, r, s.root, http.StatusSeeOther)
}

func (s *site) hasCookie(r *http.Request) bool {
	cookie, err := r.Cookie(cookieName)
	return err == nil && equalSecrets(cookie.Value, s.cookie)
}

func (s *site) get(w http.ResponseWriter, r *http.Request, name string) {
	switch name {
	case "state":
		sendJSON(w, struct {
			CSRF    string   `json:"csrf"`
			Choices []Choice `json:"choices"`
			Home    string   `json:"home"`
			First   *Step    `json:"first"`
			Expired bool     `json:"expired"`
		}{s.csrf, s.Choices, s.Home, s.First, s.Expired})
	case "closed":
		s.watch(w, r)
	default:
		serveAsset(w, r, cmp.Or(name, "index.html"))
	}
}

func serveAsset(w http.ResponseWriter, r *http.Request, name string) {
	data, err := assets.ReadFile("assets/" + name)
	if err != nil {
		http.NotFound(w, r)
		return
	}
	// The system's table of types may be wrong, as it often is for .js on Windows.
	types := map[string]string{
		".html": "text/html",
		".css":  "text/css",
		".js":   "text/javascript",
		".svg":  "image/svg+xml",
	}
	w.Header().Set("Content-Type", types[path.Ext(name)]+"; charset=utf-8")
	_, _ = w.Write(data)
}

// watch answers when the page closes, with the reason. When its last watcher
// has left, the tab was closed, and the waiting calls need wait no longer.
func (s *site) watch(w http.ResponseWriter, r *http.Request) {
	s.watchers.Add(1)
	select {
	case <-s.whileOpen.Done():
	case <-r.Context().Done():
		s.watchers.Add(-1)
		time.AfterFunc(reloadGrace, func() {
			if s.watchers.Load() == 0 {
				s.closePage(ErrCancelled)
			}
		})
		return
	}
	reason := "ended"
	switch cause := context.Cause(s.whileOpen); {
	case errors.Is(cause, errLoggedIn):
		reason = "done"
	case errors.Is(cause, ErrCancelled):
		reason = "cancelled"
	case errors.Is(cause, ErrTimeout):
		reason = "timeout"
	}
	sendJSON(w, reason)
}

func (s *site) canChoose(index int) bool {
	return index >= 0 && index < len(s.Choices) && s.Choices[index].Problem == ""
}

func (s *site) login(w http.ResponseWriter, r *http.Request) {
	var attempt Attempt
	err := json.UnmarshalRead(http.MaxBytesReader(w, r.Body, maxAttempt), &attempt)
	if err != nil || !s.canChoose(attempt.Choice) {
		http.Error(w, "That is no session that can be chosen.", http.StatusBadRequest)
		return
	}
	ctx, cancel := context.WithCancel(r.Context())
	defer cancel()
	stopWatching := context.AfterFunc(s.whileOpen, cancel)
	defer stopWatching()
	select {
	case s.loginLock <- struct{}{}:
		defer func() { <-s.loginLock }()
	case <-ctx.Done():
	}
	if s.whileOpen.Err() != nil || ctx.Err() != nil {
		http.Error(w, "This page has closed.", http.StatusGone)
		return
	}
	// A pin entry command may take longer than the page would wait.
	s.idleTimer.Stop()
	step := s.Login(ctx, attempt)
	if ctx.Err() != nil {
		// The user went back or cancelled, so even a login that succeeded must not be used.
		step = Step{Next: Retry, Message: "the login was abandoned"}
	}
	sendJSON(w, step)
	if step.Next == Done {
		s.closePage(errLoggedIn)
	} else {
		s.idleTimer.Reset(s.Idle)
	}
}

// sendJSON sends the whole answer before it returns, as the page may close next.
func sendJSON[T any](w http.ResponseWriter, value T) {
	data, err := json.Marshal(value, jsontext.AllowInvalidUTF8(true))
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Content-Length", strconv.Itoa(len(data)))
	_, _ = w.Write(data)
	_ = http.NewResponseController(w).Flush()
}
