package session

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/toolmill/toolmill/internal/text/textfile"
	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/sdk/app"
	"github.com/toolmill/toolmill/sdk/app/restapp"
	"github.com/toolmill/toolmill/sdk/app/setting"
	"github.com/toolmill/toolmill/sdk/rest"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/mode"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/session/profile"
)

// Options is what the rest of the server tells the sessions. Its functions
// are called once the settings have their values, and may be nil.
type Options struct {
	// Ceiling returns the highest mode that any session gets. Nil means dev.
	Ceiling func() mode.Mode
	// Fixed returns a session to use instead of the user's, or nil.
	Fixed func(context.Context) (*Fixed, error)
	// Client may change the configuration of each session's client.
	Client func(*Session, *rest.Config)
	// FirstLog is told where calls belong that end before the first login.
	FirstLog func(ActivityLog)
}

// Fixed is a session that the program supplies. It has no activity log.
type Fixed struct {
	Name, Host, Tenant, User, Password string
	Mode                               mode.Mode
}

// Feature offers the session settings and the switch_session prompt, and
// binds a [Session] to each call. Nobody is logged in before the first call.
func Feature(options Options) app.Feature {
	return func(a *app.App) {
		name := a.Settings.String(setting.Spec{
			Name:        "session",
			Placeholder: "NAME",
			Group:       setting.GroupUpstream,
			Usage:       "Use this c8y session, by name or path. Without it or C8Y_HOST, the first call opens a picker in the browser.",
		})
		quiet := a.Settings.Bool(setting.Spec{
			Name: "noNotify", Aliases: []string{"no-notify"}, Group: setting.GroupUpstream,
			Usage: "Show no desktop notification when the session picker opens.",
		})
		trust := restapp.Trust(a)
		a.OnConnect(func(ctx context.Context) error {
			m := &manager{app: a, options: options, trust: trust(), quiet: quiet.Get(), ceiling: mode.Dev}
			if options.Ceiling != nil {
				m.ceiling = options.Ceiling()
			}
			switchable, err := m.configure(ctx, name.Get())
			if err != nil {
				return err
			}
			m.life, m.end = context.WithCancel(ctx)
			m.attended, a.Serve.OnHangup = context.WithCancel(context.WithoutCancel(ctx))
			a.OnExit(m.close)
			a.Conceal(m.secrets)
			if switchable {
				a.Prompts = append(slices.Clip(a.Prompts), sdk.Prompt{
					Name:        "switch_session",
					Description: "Choose another Cumulocity session in the browser.",
					Text:        m.switchSession,
				})
			}
			return Provide(a.Backends, m.open)
		})
	}
}

// configure finds out where the first session comes from, and reports whether
// the user may pick another.
func (m *manager) configure(ctx context.Context, name string) (switchable bool, err error) {
	getenv, err := m.environment()
	if err != nil {
		return false, err
	}
	m.store = profile.NewStore(getenv, m.app.Dir)
	m.passphrase = getenv("C8Y_PASSPHRASE")
	m.givenSecrets = []string{
		m.passphrase,
		getenv("C8Y_PASSWORD"),
		getenv("C8Y_TOKEN"),
		getenv("C8Y_CREDENTIAL_TOTP_SECRET"),
	}

	var fixed *Fixed
	if m.options.Fixed != nil {
		if fixed, err = m.options.Fixed(ctx); err != nil {
			return false, err
		}
	}
	switch {
	case fixed != nil && name != "":
		return false, fmt.Errorf("--session cannot be used with the %s session; leave one out", fixed.Name)
	case fixed != nil:
		m.named = func() (*profile.Profile, error) {
			return &profile.Profile{
				Name: fixed.Name, Host: fixed.Host, Tenant: fixed.Tenant, User: fixed.User, Password: fixed.Password,
				Mode: fixed.Mode, LoginType: profile.Basic, NoProxy: true,
			}, nil
		}
	case name != "":
		m.named = func() (*profile.Profile, error) { return m.store.Open(name) }
	default:
		m.named = m.store.FromEnvironment
	}
	p, err := m.named()
	if err == nil && m.options.FirstLog != nil {
		first := p
		if first == nil {
			first = m.store.Unchosen()
		}
		m.options.FirstLog(ActivityLog{Enabled: first.LogEnabled, Dir: first.LogDir, Methods: first.LogMethods})
	}
	switch {
	case err != nil && name == "":
		return false, fmt.Errorf("%w: %w", app.ErrNotConfigured, err)
	case err != nil:
		return false, fmt.Errorf("--session: %w", err)
	case p == nil:
		m.named = nil
		return true, nil
	}
	// The file holds credentials after a switch too.
	m.denied = append(m.denied, p.DeniedPaths...)
	return p.File != "", nil
}

// environment gives the CLI's variables from the process or else from the file
// that --env names. They are no settings of the server, so that neither a flag
// nor a policy file can carry a password or change a session's mode.
func (m *manager) environment() (func(string) string, error) {
	const maxEnvFile = 1 << 20
	a := m.app
	named := a.Settings.Lookup("env")
	if named == nil || !named.Given() {
		return a.Getenv, nil
	}
	file, err := filepath.Abs(a.Path(named.Values()[0]))
	if err != nil {
		return nil, err
	}
	m.denied = append(m.denied, file)
	text, err := textfile.Read(file, maxEnvFile)
	if err != nil {
		return nil, err
	}
	var set setting.Set
	for _, name := range profile.Variables() {
		set.String(setting.Spec{Name: name, Env: []string{name}, Secret: true})
	}
	if err := set.AddEnvFile(file, string(text), false); err != nil {
		return nil, err
	}
	if err := set.Resolve(); err != nil {
		return nil, err
	}
	return func(name string) string {
		if entry := set.Lookup(name); entry != nil && entry.Given() {
			return cmp.Or(a.Getenv(name), entry.Values()[0])
		}
		return a.Getenv(name)
	}, nil
}
