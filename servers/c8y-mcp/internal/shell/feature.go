// Package shell controls the agent's ways to run commands on a device. It finds
// them in the requests that a call has prepared, whichever command made those,
// and has the one tool that reaches a device directly, over ssh.
package shell

import (
	"cmp"
	"context"
	"errors"
	"runtime"

	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/sdk/app"
	"github.com/toolmill/toolmill/sdk/app/setting"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/dialog"
)

const defaultMaxOutput = 100000

// config is what the user decided, and what ssh takes from their machine.
type config struct {
	allowed bool
	// dialogs is nil unless each command must be confirmed.
	dialogs   *dialog.Asker
	maxOutput int
	// home holds .ssh.
	home                   string
	agentSocket, localUser string
}

// configFrom returns a config that allows nothing in a server without [Feature].
func configFrom(ctx context.Context) *config {
	c, err := sdk.Use[*config](ctx)
	if err != nil {
		return new(config)
	}
	return c
}

// Enabled reports whether --allowDeviceShell and --confirmDeviceShell are on.
func Enabled(ctx context.Context) (allowed, confirmed bool) {
	c := configFrom(ctx)
	return c.allowed, c.dialogs != nil
}

// Feature offers --allowDeviceShell and --confirmDeviceShell, and guards every call.
func Feature(a *app.App) {
	allow := a.Settings.Bool(setting.Spec{
		Name:    "allowDeviceShell",
		Aliases: []string{"allow-device-shell"},
		Group:   setting.GroupGuard,
		Usage: "Let the agent run commands on devices, by remoteaccess connect ssh and c8y_Command operations. " +
			"It needs qual or dev mode.",
	})
	confirm := a.Settings.Bool(setting.Spec{
		Name:    "confirmDeviceShell",
		Aliases: []string{"confirm-device-shell"},
		Group:   setting.GroupGuard,
		Guard:   true,
		Usage: "Show each command for a device in a native dialog, after the usual approval. " +
			"No dialog, or no answer, means no.",
	})
	a.OnConfigure(func(context.Context) error { return configure(a, allow.Get(), confirm.Get()) })
}

func configure(a *app.App, allow, confirm bool) error {
	if confirm && !allow {
		return errors.New("--confirmDeviceShell needs --allowDeviceShell: without that, no command runs on a device")
	}
	c := &config{
		allowed:     allow,
		maxOutput:   cmp.Or(a.OutputLimit(), defaultMaxOutput),
		home:        cmp.Or(a.Getenv("HOME"), a.Getenv("USERPROFILE")),
		agentSocket: a.Getenv("SSH_AUTH_SOCK"),
		localUser:   cmp.Or(a.Getenv("USER"), a.Getenv("LOGNAME"), a.Getenv("USERNAME")),
	}
	a.Dispatch.Guards = append(a.Dispatch.Guards, c.guard)
	if confirm {
		c.dialogs = dialog.New(runtime.GOOS, a.Env, dialog.Wait)
		a.Dispatch.Confirm = append(a.Dispatch.Confirm, c.confirm)
	}
	return sdk.Provide(a.Backends, "", func(context.Context) (*config, error) { return c, nil })
}
