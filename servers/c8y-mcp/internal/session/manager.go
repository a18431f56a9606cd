package session

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/toolmill/toolmill/internal/backend/lockout"
	"github.com/toolmill/toolmill/sdk/app"
	"github.com/toolmill/toolmill/sdk/rest"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/mode"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/session/profile"
)

// readProfile reads the stored form of one session.
type readProfile func() (*profile.Profile, error)

// manager holds the session that new calls get. It is the server's [Source].
type manager struct {
	app      *app.App
	options  Options
	store    *profile.Store
	trust    rest.TLS
	ceiling  mode.Mode
	noNotify bool
	// passphrase is C8Y_PASSPHRASE, which the process holds anyway.
	passphrase string
	// envSecrets are the secrets in the CLI's variables.
	envSecrets []string
	// deniedPaths hold credentials, and stay denied in every session.
	deniedPaths []string
	// logins keeps a rejected credential from being sent again, in any session.
	logins lockout.Logins

	// lifetime ends when stop is called, as the server exits. Logins run in it.
	lifetime   context.Context
	stop       context.CancelFunc
	background sync.WaitGroup
	// untilHangup ends when the client hangs up, and any open page ends with it.
	untilHangup context.Context

	mu sync.Mutex
	// configured reads the session that the settings name. If it is nil, the user picks one.
	configured readProfile
	active     *connection
	choosing   *pendingLogin
	// connections has the earlier sessions too, since calls may still be running in them.
	connections []*connection
}

// errSuperseded ends a login whose waiting calls go on to a newer one.
var errSuperseded = errors.New("a newer choice is under way")

// Open implements [Source].
func (m *manager) Open(ctx context.Context) (*Session, error) {
	for {
		active, choosing := m.activeOrChoosing()
		if choosing == nil {
			// Renewing the login here keeps the user's time out of the command's timeout.
			_, err := active.authorization(ctx)
			return active.session, err
		}
		if err := choosing.wait(ctx); err != nil && !errors.Is(err, errSuperseded) {
			return nil, loginProblem(err)
		}
	}
}

// Current implements [Source].
func (m *manager) Current() *Session {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.active == nil || m.choosing != nil {
		return nil
	}
	return m.active.session
}

// activeOrChoosing starts a login if there is neither a session nor a login under way.
func (m *manager) activeOrChoosing() (*connection, *pendingLogin) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.active == nil && m.choosing == nil {
		m.startChoosing()
	}
	return m.active, m.choosing
}

// startChoosing starts the login that ends in the next active session. The caller holds mu.
func (m *manager) startChoosing() {
	if m.choosing != nil {
		m.choosing.cancel()
	}
	configured := m.configured
	previous := m.active
	m.choosing = m.startLogin(func(ctx context.Context, self *pendingLogin) error {
		chosen, err := m.choose(ctx, configured, previous)
		m.mu.Lock()
		defer m.mu.Unlock()
		if m.choosing != self {
			return errSuperseded
		}
		m.choosing = nil
		// A switch that came to nothing leaves no session. The agent may believe
		// that it is in another tenant, so it must not fall back to the old one.
		m.active = chosen
		if chosen != nil && chosen != previous {
			m.connections = append(m.connections, chosen)
		}
		return err
	})
}

// choose logs in to the configured session, or else lets the user pick one.
func (m *manager) choose(ctx context.Context, configured readProfile, previous *connection) (*connection, error) {
	if configured == nil {
		return m.pick(ctx, previous)
	}
	stored, err := configured()
	if err != nil {
		return nil, err
	}
	grant, err := m.logIn(ctx, stored, firstLogin)
	if err != nil {
		return nil, err
	}
	return m.connect(stored, grant)
}

// switchSession is the text of the prompt switch_session, and opens the picker.
func (m *manager) switchSession(context.Context, map[string]string) (string, error) {
	if len(m.store.List()) == 0 {
		return "", noSessionFiles(m.store.Home)
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.configured = nil
	m.startChoosing()
	return "I am choosing another Cumulocity session in my browser. Call c8y_session, which waits for my choice, " +
		"and tell me the tenant and the mode. Ids from the earlier session may mean something else there.", nil
}

// secrets returns the values that no output may show.
func (m *manager) secrets() []string {
	m.mu.Lock()
	defer m.mu.Unlock()
	secrets := slices.Clone(m.envSecrets)
	for _, c := range m.connections {
		secrets = append(secrets, c.Secrets()...)
	}
	return secrets
}

func (m *manager) close() error {
	m.stop()
	m.background.Wait()
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, c := range m.connections {
		c.session.Transport.CloseIdleConnections()
	}
	return nil
}
