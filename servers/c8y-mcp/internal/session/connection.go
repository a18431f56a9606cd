package session

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/toolmill/toolmill/sdk/auth"
	"github.com/toolmill/toolmill/sdk/rest"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/session/login"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/session/profile"
)

// Commands bound their own time, which the client's limit must not cut short.
const requestLimit = 24 * time.Hour

// connection is a session and what keeps it logged in. It holds the profile as
// it is stored, so an encrypted password has to be unlocked for each login.
type connection struct {
	manager *manager
	profile *profile.Profile
	session *Session
	// tokens holds a bearer token, or a whole Basic header.
	tokens *auth.Session

	mu sync.Mutex
	// fresh is a login that tokens has yet to take; last is the one it has.
	fresh, last *login.Grant
	secrets     []string
	// asking is the user's part of a renewal; answers counts those that succeeded.
	asking  *flight
	answers int
}

func (m *manager) transport(p *profile.Profile) (*http.Transport, error) {
	transport, err := rest.NewTransport(rest.TLS{CAFile: m.trust.CAFile, Insecure: m.trust.Insecure || p.Insecure})
	switch {
	case err != nil:
	case p.NoProxy:
		transport.Proxy = nil
	case p.Proxy != nil:
		transport.Proxy = http.ProxyURL(p.Proxy)
	}
	return transport, err
}

func (m *manager) connect(g *granted) (*connection, error) {
	p := g.profile
	transport, err := m.transport(p)
	if err != nil {
		return nil, err
	}
	c := &connection{manager: m, profile: p, fresh: g.Grant, secrets: g.Secrets}
	c.tokens = auth.NewSession(c.next)
	c.session = &Session{
		Name:        p.Name,
		Host:        p.Host,
		Tenant:      g.Tenant,
		User:        g.User,
		File:        p.File,
		OwnMode:     p.Mode,
		Mode:        min(p.Mode, m.ceiling),
		Limits:      p.Limits,
		ActivityLog: ActivityLog{Enabled: p.LogEnabled, Dir: p.LogDir, Methods: p.LogMethods},
		SSHUser:     p.SSHUser,
		DeniedPaths: slices.Compact(
			slices.Sorted(slices.Values(slices.Concat(m.denied, p.DeniedPaths, m.store.DeniedPaths()))),
		),
		Transport:   transport,
		Credentials: c,
	}
	config := rest.Config{
		BaseURL: p.Host, Credentials: c, Transport: transport, Timeout: requestLimit,
		UserAgent: m.app.Name + "/" + m.app.Version,
	}
	if m.options.Client != nil {
		m.options.Client(c.session, &config)
	}
	if p.Limits.Timeout > 0 {
		config.Timeout = min(config.Timeout, p.Limits.Timeout)
	}
	if transport.TLSClientConfig.InsecureSkipVerify {
		m.app.Logf("the TLS certificate of %s is not verified", p.Host)
	}
	if c.session.Client, err = rest.NewClient(config); err != nil {
		return nil, err
	}
	return c, nil
}

// next is the [auth.Login] of the connection. It asks nobody.
func (c *connection) next(ctx context.Context) (string, time.Time, error) {
	c.mu.Lock()
	grant, last := c.fresh, c.last
	c.fresh = nil
	c.mu.Unlock()
	if grant == nil {
		var err error
		if grant, err = c.renew(ctx, last); err != nil {
			return "", time.Time{}, err
		}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	// Calls that are under way may still echo the login before this one.
	if grant != last {
		c.last = grant
		c.secrets = slices.Concat(grant.Secrets, cmp.Or(last, &login.Grant{}).Secrets)
	}
	return strings.TrimPrefix(grant.Authorization, "Bearer "), grant.Expiry, nil
}

func (c *connection) renew(ctx context.Context, last *login.Grant) (*login.Grant, error) {
	// A 401 may be a microservice's own, which is no reason to trouble the user.
	request := login.Request{
		Profile:    c.profile,
		Transport:  c.session.Transport,
		Logins:     &c.manager.logins,
		Passphrase: c.manager.passphrase,
	}
	if good, err := last.Accepted(ctx, request); good || err != nil {
		return last, err
	}
	p, err := c.manager.store.Reload(c.profile)
	if err != nil {
		return nil, err
	}
	request.Profile = p
	grant, err := login.Do(ctx, request)
	if err != nil {
		return nil, err
	}
	return grant, c.same(grant)
}

// same keeps a token that was put in the file for someone else from being used
// under this session's name.
func (c *connection) same(grant *login.Grant) error {
	if grant.Tenant != c.session.Tenant || !strings.EqualFold(grant.User, c.session.User) {
		return profile.ErrChanged
	}
	return nil
}

// authorization returns the header's value, with the user's help if a renewal
// needs a passphrase or a code.
func (c *connection) authorization(ctx context.Context) (string, error) {
	for {
		c.mu.Lock()
		answers := c.answers
		asking := c.asking
		c.mu.Unlock()
		if asking == nil {
			token, err := c.tokens.Token(ctx)
			switch {
			case err == nil && strings.HasPrefix(token, "Basic "):
				return token, nil
			case err == nil:
				return "Bearer " + token, nil
			case !login.NeedsUser(err):
				return "", failure(err)
			}
			asking = c.ask(answers)
		}
		if asking != nil {
			if err := asking.wait(ctx); err != nil {
				return "", failure(err)
			}
		}
	}
}

// ask returns the one flight in which the user is asked, or nil if they have
// answered since the caller last looked.
func (c *connection) ask(answers int) *flight {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.asking != nil || c.answers != answers || c.fresh != nil {
		return c.asking
	}
	c.asking = c.manager.start(func(ctx context.Context, _ *flight) error {
		var g *granted
		p, err := c.manager.store.Reload(c.profile)
		if err == nil {
			// The page must show the mode in force, whatever the file says by now.
			shown := *p
			shown.Mode = c.session.OwnMode
			g, err = c.manager.unlock(ctx, &shown, true)
		}
		if err == nil {
			err = c.same(g.Grant)
		}
		c.mu.Lock()
		defer c.mu.Unlock()
		c.asking = nil
		if err == nil {
			c.fresh = g.Grant
			c.answers++
		}
		return err
	})
	return c.asking
}

// Authorize implements [rest.Credentials].
func (c *connection) Authorize(ctx context.Context, r *http.Request) error {
	value, err := c.authorization(ctx)
	if err == nil {
		r.Header["Authorization"] = []string{value}
	}
	return err
}

// Renew implements [rest.Credentials].
func (c *connection) Renew(rejected *http.Request) bool { return c.tokens.Renew(rejected) }

// LogsIn tells the client that the connection judges its own 401s.
func (*connection) LogsIn() bool { return true }

// Secrets implements [rest.Credentials].
func (c *connection) Secrets() []string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.secrets
}
