package app

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/toolmill/toolmill/internal/engine"
	"github.com/toolmill/toolmill/internal/engine/policy"
	"github.com/toolmill/toolmill/internal/engine/redact"
	"github.com/toolmill/toolmill/internal/transport/serve"
	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/sdk/app/setting"
	"github.com/toolmill/toolmill/sdk/dispatch"
)

// Feature adds settings and hooks to one run. It is called before any setting
// has a value, and does nothing but declare:
//
//	func Greeting(a *app.App) {
//		text := a.Settings.String(setting.Spec{Name: "greeting", Usage: "..."})
//		a.OnConfigure(func(context.Context) error {
//			a.Instructions += text.Get()
//			return nil
//		})
//	}
//
// A run goes through the hooks of [App.OnLoad] and [App.OnConfigure], and then
// either runs a command ([App.OnCommand]) or serves. Whichever of them needs
// the back end first runs the hooks of [App.OnConnect] and [App.Identify].
type Feature func(*App)

// Hook is one step of a run.
type Hook func(context.Context) error

// App is one run of a [Server]. Features change its fields in their hooks.
type App struct {
	// Server is this run's own copy. Replace its slices; do not edit them.
	Server
	Process
	holder
	// OmitText sends a result once.
	OmitText bool
	Settings *setting.Set

	// Filter narrows the catalog. See also [App.Limit].
	Filter policy.Filter
	// Dispatch is where a feature sets its hooks on the call path. The app takes
	// them over as each feature and each [Hook] returns, so a feature always finds
	// the field empty, and its hooks are added to those of the others.
	Dispatch dispatch.Hooks
	// Backends are what the tools reach the outside through. See [sdk.Provide].
	Backends *sdk.Backends
	// DryRun answers each write with its preview instead of running it.
	DryRun bool
	// Approval is the value of --approval, or empty in a server without that flag.
	Approval string
	// Reveal names the secret fields that callers are shown, beside each tool's own.
	Reveal []string
	// Serve configures the protocol. The app sets its Name, Version,
	// Instructions and Dispatcher.
	Serve serve.Options
	// Transport carries the protocol until the client leaves. It starts as stdio.
	Transport func(context.Context, *serve.Server) error
	// Identify asks the back end what its user may do. It may read through the
	// back ends. If it fails or takes too long, no tool is hidden
	// for lack of access. Nil means that there is nothing to ask.
	Identify func(context.Context) (policy.Access, error)

	// engine collects the options of the call path.
	engine engine.Options
	// serving says that the run is a server's, and no command's.
	serving bool
	// Endpoint is set, in a hook of [App.OnConfigure], by a feature that serves
	// at a URL. It is what --print-config then registers.
	Endpoint *Endpoint

	statedVersion            string
	load, configure, connect []Hook
	commands                 []command
	secrets                  []func() []string
	exits                    []func() error

	stderr logQueue
	// drain is the duration of [App.AllowDrain].
	drain atomic.Int64
}

type command struct {
	flag *setting.Entry
	run  Hook
}

// OnLoad adds a hook that may add a source of settings. It sees the values of
// the flags, the environment and the sources of earlier hooks.
func (a *App) OnLoad(hook Hook) { a.load = append(a.load, hook) }

// OnConfigure adds a hook that turns the final settings into the app's fields,
// the catalog among them. It runs for every command, and leaves the back end alone.
func (a *App) OnConfigure(hook Hook) { a.configure = append(a.configure, hook) }

// OnConnect adds a hook that makes the back end's client. It runs only if
// tools may be called, and must not wait for the network. If settings are
// lacking its error wraps [ErrNotConfigured].
func (a *App) OnConnect(hook Hook) { a.connect = append(a.connect, hook) }

// ErrNotConfigured says that the settings name no back end, or no credentials
// for it. That stops a server, but tools can still be listed.
var ErrNotConfigured = errors.New("cannot connect")

// OnCommand makes the flag run the hook instead of the server.
func (a *App) OnCommand(flag *setting.Entry, run Hook) {
	a.commands = append(a.commands, command{flag, run})
}

// OnCall adds a function that runs as each call of a client begins, once its
// arguments have passed. It may add to the context, or refuse the call.
func (a *App) OnCall(begin func(context.Context) (context.Context, error)) {
	a.engine.OnCall = append(a.engine.OnCall, begin)
}

// Use applies further features, for a feature that is made of several.
func (a *App) Use(features ...Feature) {
	for _, feature := range features {
		a.collectHooks()
		feature(a)
	}
	a.collectHooks()
}

// runHooks stops at the first error.
func (a *App) runHooks(ctx context.Context, hooks ...Hook) error {
	for _, hook := range hooks {
		if err := hook(ctx); err != nil {
			return err
		}
		a.collectHooks()
	}
	return nil
}

// collectHooks moves what a feature has set on Dispatch to the call path.
func (a *App) collectHooks() {
	a.engine.Hooks = append(a.engine.Hooks, a.Dispatch)
	a.Dispatch = dispatch.Hooks{}
}

// OnExit adds a function to call when the run ends, the last added first.
func (a *App) OnExit(release func() error) { a.exits = append(a.exits, release) }

// Conceal adds a source of secrets, such as tokens, that no result or log may
// show. The values of secret settings are concealed already.
func (a *App) Conceal(secrets func() []string) { a.secrets = append(a.secrets, secrets) }

// Limit drops the tools whose effect is above most. The lowest limit holds.
func (a *App) Limit(most sdk.Effect) {
	if a.Filter.MaxEffect == 0 || most < a.Filter.MaxEffect {
		a.Filter.MaxEffect = most
	}
}

// Redact masks the server's credentials in text that is no part of a result.
func (a *App) Redact(text string) string {
	for _, secret := range a.concealed() {
		// Masking a secret of a letter or two would only garble the text.
		if len(secret) >= 6 {
			text = redact.Text(text, secret)
		}
	}
	return text
}

// Logf writes a line for the person who runs the server, on stderr. It does
// not wait for a reader who has stopped.
func (a *App) Logf(format string, args ...any) {
	line := a.Redact(fmt.Sprintf(format, args...))
	_, _ = fmt.Fprintf(a.Stderr, "%s: %s\n", a.Name, line)
}

// Path returns the file that a setting names, starting from [Process.Dir]. A
// leading "~/" is the user's home, since a client starts a server with no shell.
func (a *App) Path(name string) string {
	if home := a.home(); home != "" && strings.HasPrefix(filepath.ToSlash(name), "~/") {
		return filepath.Join(home, name[2:])
	}
	if a.Dir == "" || filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(a.Dir, name)
}

func (a *App) home() string {
	if runtime.GOOS == "windows" {
		return a.Getenv("USERPROFILE")
	}
	return a.Getenv("HOME")
}

// Getenv returns a variable of [Process.Env].
func (a *App) Getenv(name string) string {
	for _, pair := range slices.Backward(a.Env) {
		if value, ok := strings.CutPrefix(pair, name+"="); ok {
			return value
		}
	}
	return ""
}

func (a *App) concealed() []string {
	var all []string
	for _, secrets := range a.secrets {
		all = append(all, secrets()...)
	}
	return all
}

func (a *App) exit() error {
	var errs []error
	for _, release := range slices.Backward(a.exits) {
		errs = append(errs, release())
	}
	return errors.Join(errs...)
}
