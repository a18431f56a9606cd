package session

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"reflect"
	"strings"

	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/session/desktop"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/session/login"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/session/picker"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/session/profile"
)

// granted is a login that succeeded.
type granted struct {
	*login.Grant
	profile *profile.Profile
}

// dialogue is the user's part of one login. A passphrase lives only here, from
// the step that gave it to the two-factor step, and ends with the page.
type dialogue struct {
	manager              *manager
	unlocked, passphrase string
}

// pinFailure is a pin entry command that gave no passphrase, or a wrong one twice.
type pinFailure struct{ error }

// try logs in with what the user typed, or else with the passphrase of the
// step before, of C8Y_PASSPHRASE or of the pin entry command.
func (d *dialogue) try(ctx context.Context, p *profile.Profile, typed picker.Attempt) (*granted, error) {
	transport, err := d.manager.transport(p)
	if err != nil {
		return nil, err
	}
	defer transport.CloseIdleConnections()
	var grant *login.Grant
	locked := func(passphrase string) bool {
		grant, err = login.Do(
			ctx,
			login.Request{
				Profile:    p,
				Transport:  transport,
				Logins:     &d.manager.logins,
				Passphrase: passphrase,
				Code:       typed.Code,
			},
		)
		d.unlocked, d.passphrase = "", ""
		if errors.Is(err, login.ErrNeedsCode) || errors.Is(err, login.ErrWrongCode) {
			d.unlocked = p.File
			d.passphrase = passphrase
		}
		return errors.Is(err, login.ErrNeedsPassphrase) || errors.Is(err, profile.ErrPassphrase)
	}
	switch {
	case typed.Passphrase != "":
		locked(typed.Passphrase)
	case d.passphrase != "" && d.unlocked == p.File:
		locked(d.passphrase)
	case !locked(d.manager.passphrase):
	case p.PinEntry != "":
		if failed := d.pinEntry(ctx, p, locked); failed != nil {
			return nil, pinFailure{failed}
		}
	case errors.Is(err, profile.ErrPassphrase):
		err = fmt.Errorf("%w, which C8Y_PASSPHRASE is not", login.ErrNeedsPassphrase)
	}
	if err != nil {
		return nil, err
	}
	return &granted{grant, p}, nil
}

func (d *dialogue) pinEntry(ctx context.Context, p *profile.Profile, locked func(passphrase string) bool) error {
	for range 2 {
		passphrase, err := desktop.Desktop(d.manager.app.Env).PinEntry(ctx, p.PinEntry)
		if err != nil || !locked(passphrase) {
			return err
		}
	}
	return errors.New("the pin entry command gave a wrong passphrase twice")
}

// stepAfter tells the page what comes after a try. Being asked for something
// is a step, not a failure, so it has no message.
func stepAfter(err error) picker.Step {
	_, pin := errors.AsType[pinFailure](err)
	switch {
	case err == nil:
		return picker.Step{Next: picker.Done}
	case errors.Is(err, login.ErrNeedsPassphrase):
		return picker.Step{Next: picker.Passphrase}
	case errors.Is(err, login.ErrNeedsCode):
		return picker.Step{Next: picker.Code}
	case errors.Is(err, profile.ErrPassphrase), pin:
		return picker.Step{Next: picker.Passphrase, Message: err.Error()}
	case errors.Is(err, login.ErrWrongCode):
		return picker.Step{Next: picker.Code, Message: err.Error()}
	default:
		return picker.Step{Next: picker.Retry, Message: err.Error()}
	}
}

// unlock logs in to one session, and opens the page only if it must.
func (m *manager) unlock(ctx context.Context, p *profile.Profile, expired bool) (*granted, error) {
	d := &dialogue{manager: m}
	g, err := d.try(ctx, p, picker.Attempt{})
	switch {
	case !login.NeedsUser(err):
		return g, err
	case p.File == "":
		// A session from the environment serves automation, where nobody would answer.
		return nil, fmt.Errorf("%w; set C8Y_PASSPHRASE, C8Y_CREDENTIAL_TOTP_SECRET or C8Y_TOKEN as the case needs", err)
	}
	first := stepAfter(err)
	err = m.show(ctx, "Log in to "+p.Name+" in your browser.", picker.Page{
		Choices: []picker.Choice{m.choice(p)}, First: &first, Expired: expired,
		Login: func(ctx context.Context, typed picker.Attempt) picker.Step {
			var err error
			g, err = d.try(ctx, p, typed)
			return stepAfter(err)
		},
	})
	if err != nil {
		return nil, err
	}
	return g, nil
}

// pick lets the user choose among the sessions in the home. Choosing the one in
// use keeps its login.
func (m *manager) pick(ctx context.Context, current *connection) (*connection, error) {
	entries := m.store.List()
	if len(entries) == 0 {
		return nil, m.noSessions()
	}
	inUse := func(p *profile.Profile) bool { return current != nil && reflect.DeepEqual(p, current.profile) }
	choices := make([]picker.Choice, len(entries))
	for i, entry := range entries {
		if entry.Err != nil {
			choices[i] = picker.Choice{
				Name:    entry.Name,
				Problem: strings.Replace(entry.Err.Error(), entry.File, "The file", 1),
			}
			continue
		}
		choices[i] = m.choice(entry.Profile)
		choices[i].Current = inUse(entry.Profile)
	}
	d := &dialogue{manager: m}
	var chosen *connection
	err := m.show(ctx, "Choose a session in your browser.", picker.Page{
		Choices: choices, Home: m.store.ShortHome(),
		Login: func(ctx context.Context, typed picker.Attempt) picker.Step {
			listed := entries[typed.Choice].Profile
			if inUse(listed) {
				chosen = current
				return stepAfter(nil)
			}
			// A retry sees a corrected password, but gets no more than the page showed.
			p, err := m.store.Reload(listed)
			if err != nil {
				return stepAfter(err)
			}
			p.Mode = min(p.Mode, listed.Mode)
			g, err := d.try(ctx, p, typed)
			if err == nil {
				chosen, err = m.connect(g)
			}
			return stepAfter(err)
		},
	})
	if err != nil {
		return nil, err
	}
	return chosen, nil
}

func (m *manager) choice(p *profile.Profile) picker.Choice {
	return picker.Choice{
		Name: p.Name, Description: p.Description, Host: p.Host, Tenant: p.Tenant, User: p.User,
		Mode: min(p.Mode, m.ceiling), OwnMode: p.Mode, Locked: p.Locked(), Insecure: p.Insecure || m.trust.Insecure,
	}
}

var errHangup = errors.New("the client closed the server's input, so the login page was closed")

func (m *manager) show(ctx context.Context, notice string, page picker.Page) error {
	if m.attended.Err() != nil {
		return errHangup
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer context.AfterFunc(m.attended, func() { cancel(errHangup) })()
	screen := desktop.Desktop(m.app.Env)
	page.Browse = screen.Browse
	if !m.quiet {
		// The page is what counts: a desktop may have no way to notify.
		m.running.Go(func() { _ = screen.Notify(m.life, "Your agent needs a Cumulocity session", notice) })
	}
	return page.Show(ctx)
}

func (m *manager) noSessions() error {
	return &sdk.Problem{
		Type:   "no_session",
		Title:  "No Session",
		Status: http.StatusUnauthorized,
		Detail: "there is no session file in " + m.store.Home,
		Hint:   "The user can make one with `c8y sessions create`, set C8Y_SESSION_HOME, or set C8Y_HOST, C8Y_USER and C8Y_PASSWORD for this server.",
	}
}
