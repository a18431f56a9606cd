package session

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/toolmill/toolmill/internal/plumbing/lockout"
	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/sdk/app"
	"github.com/toolmill/toolmill/sdk/rest"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/mode"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/session/login"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/session/picker"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/session/profile"
)

// manager holds the session that new calls get.
type manager struct {
	app     *app.App
	options Options
	store   *profile.Store
	trust   rest.TLS
	ceiling mode.Mode
	quiet   bool
	// passphrase is C8Y_PASSPHRASE, which the process holds anyway.
	passphrase           string
	givenSecrets, denied []string
	// logins keeps a rejected credential from being sent again, in any session.
	logins lockout.Logins

	// life ends with the server. A login runs in it, so that it outlasts a
	// call that gives up.
	life    context.Context
	end     context.CancelFunc
	running sync.WaitGroup
	// attended ends when the client hangs up, and with it any page.
	attended context.Context

	mu sync.Mutex
	// named reads the session that the settings name. Nil means that the user picks.
	named    func() (*profile.Profile, error)
	active   *connection
	choosing *flight
	// all has the earlier sessions too: calls may still be running in them.
	all []*connection
}

// flight is a login that calls wait for. Err is set before done closes.
type flight struct {
	done   chan struct{}
	cancel context.CancelFunc
	err    error
}

// start runs work for as long as the server does.
func (m *manager) start(work func(context.Context, *flight) error) *flight {
	ctx, cancel := context.WithCancel(m.life)
	f := &flight{done: make(chan struct{}), cancel: cancel}
	m.running.Go(func() {
		defer close(f.done)
		defer cancel()
		f.err = work(ctx, f)
	})
	return f
}

// wait reports progress, which keeps some clients from timing out while the
// user is in the browser.
func (f *flight) wait(ctx context.Context) error {
	began := time.Now()
	tick := time.NewTicker(5 * time.Second)
	defer tick.Stop()
	for {
		select {
		case <-f.done:
			return f.err
		case <-ctx.Done():
			return ctx.Err()
		case <-tick.C:
			sdk.Progress(
				ctx,
				time.Since(began).Seconds(),
				0,
				"Waiting for the login to Cumulocity; a page may be open in the browser",
			)
		}
	}
}

// errSuperseded ends a flight whose waiting calls go on to a newer one.
var errSuperseded = errors.New("a newer choice is under way")

// open returns the session that a new call gets.
func (m *manager) open(ctx context.Context) (*Session, error) {
	for {
		m.mu.Lock()
		if m.active == nil && m.choosing == nil {
			m.choose()
		}
		c, f := m.active, m.choosing
		m.mu.Unlock()
		if f == nil {
			// Renewing here keeps the user's time out of the command's timeout.
			_, err := c.authorization(ctx)
			return c.session, err
		}
		if err := f.wait(ctx); err != nil && !errors.Is(err, errSuperseded) {
			return nil, failure(err)
		}
	}
}

// choose starts the flight that ends in a session. The caller holds mu.
func (m *manager) choose() {
	if m.choosing != nil {
		m.choosing.cancel()
	}
	named, current := m.named, m.active
	m.choosing = m.start(func(ctx context.Context, f *flight) error {
		c, err := m.obtain(ctx, named, current)
		m.mu.Lock()
		defer m.mu.Unlock()
		if m.choosing != f {
			return errSuperseded
		}
		// After a switch that came to nothing the agent may believe itself in
		// another tenant, so it does not fall back to the old one.
		m.choosing, m.active = nil, c
		if c != nil && c != current {
			m.all = append(m.all, c)
		}
		return err
	})
}

func (m *manager) obtain(
	ctx context.Context,
	named func() (*profile.Profile, error),
	current *connection,
) (*connection, error) {
	if named == nil {
		return m.pick(ctx, current)
	}
	p, err := named()
	if err != nil {
		return nil, err
	}
	granted, err := m.unlock(ctx, p, false)
	if err != nil {
		return nil, err
	}
	return m.connect(granted)
}

func (m *manager) switchSession(context.Context, map[string]string) (string, error) {
	if len(m.store.List()) == 0 {
		return "", m.noSessions()
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.named = nil
	m.choose()
	return "I am choosing another Cumulocity session in my browser. Call c8y_session, which waits for my choice, " +
		"and tell me the tenant and the mode. Ids from the earlier session may mean something else there.", nil
}

func (m *manager) secrets() []string {
	m.mu.Lock()
	defer m.mu.Unlock()
	secrets := slices.DeleteFunc(slices.Clone(m.givenSecrets), func(s string) bool { return s == "" })
	for _, c := range m.all {
		secrets = append(secrets, c.Secrets()...)
	}
	return secrets
}

func (m *manager) close() error {
	m.end()
	m.running.Wait()
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, c := range m.all {
		c.session.Transport.CloseIdleConnections()
	}
	return nil
}

// failure tells the agent why it has no session, and that only the user can help.
func failure(err error) error {
	if _, ok := errors.AsType[*sdk.Problem](err); ok || errors.Is(err, context.Canceled) {
		return err
	}
	p := &sdk.Problem{
		Type: "login_failed", Title: "Login Failed", Status: http.StatusUnauthorized, Detail: err.Error(),
		Hint: "Tell the user. Do not call again until they have dealt with it: failed logins can lock the account.",
	}
	switch {
	case errors.Is(err, picker.ErrCancelled),
		errors.Is(err, picker.ErrTimeout),
		errors.Is(err, context.DeadlineExceeded) && !login.Unreachable(err):
		p.Type = "no_session"
		p.Title = "No Session"
		p.Hint = "Ask the user whether to go on. The next call opens the login page again."
	case errors.Is(err, picker.ErrNoBrowser):
		p.Type = "no_session"
		p.Title = "No Session"
		p.Hint = "The user can set BROWSER, or do without the page: --session with pinEntry or C8Y_PASSPHRASE, or C8Y_HOST, C8Y_USER and C8Y_PASSWORD."
	case login.Unreachable(err):
		p.Type = "upstream_unreachable"
		p.Title = "Upstream Unreachable"
		p.Status = http.StatusBadGateway
		p.Hint = "The login could not be tried. Call again later, or tell the user."
	}
	return p
}
