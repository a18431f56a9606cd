// Package shell controls the agent's ways to run commands on a device. It finds
// them in the requests that a call has prepared, whichever command made those,
// and has the one tool that reaches a device directly, over ssh.
package shell

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"strconv"

	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/sdk/app"
	"github.com/toolmill/toolmill/sdk/app/setting"
	"github.com/toolmill/toolmill/sdk/dispatch"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/dialog"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/mode"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/session"
)

const defaultMaxOutput = 100000

// setup is what the user decided, and what ssh takes from their machine.
type setup struct {
	allowed   bool
	desktop   *dialog.Desktop
	maxOutput int
	// home holds .ssh, agent is the ssh agent's socket, and user the local name.
	home, agent, user string
}

// setupFrom returns a setup that allows nothing in a server without [Feature].
func setupFrom(ctx context.Context) *setup {
	s, err := sdk.Use[*setup](ctx)
	if err != nil {
		return new(setup)
	}
	return s
}

// Feature offers --allowDeviceShell and --confirmDeviceShell, and guards every call.
func Feature(a *app.App) {
	allow := a.Settings.Bool(setting.Spec{
		Name:    "allowDeviceShell",
		Aliases: []string{"allow-device-shell"},
		Group:   setting.GroupGuard,
		Usage:   "Let the agent run commands on devices, by remoteaccess connect ssh and c8y_Command operations. It needs qual or dev mode.",
	})
	confirm := a.Settings.Bool(setting.Spec{
		Name:    "confirmDeviceShell",
		Aliases: []string{"confirm-device-shell"},
		Group:   setting.GroupGuard,
		Guard:   true,
		Usage:   "Show each command for a device in a native dialog, after the usual approval. No dialog, or no answer, means no.",
	})
	a.OnConfigure(func(context.Context) error {
		if confirm.Get() && !allow.Get() {
			return errors.New(
				"--confirmDeviceShell needs --allowDeviceShell: without that, no command runs on a device",
			)
		}
		s := &setup{
			allowed:   allow.Get(),
			maxOutput: defaultMaxOutput,
			agent:     a.Getenv("SSH_AUTH_SOCK"),
			home: cmp.Or(
				a.Getenv("HOME"),
				a.Getenv("USERPROFILE"),
			),
			user: cmp.Or(a.Getenv("USER"), a.Getenv("LOGNAME"), a.Getenv("USERNAME")),
		}
		if limit := a.Settings.Lookup("maxOutput"); limit != nil && len(limit.Values()) > 0 {
			s.maxOutput, _ = strconv.Atoi(limit.Values()[0]) // The setting is a checked integer.
		}
		a.Dispatch.Guards = append(a.Dispatch.Guards, Guard)
		if confirm.Get() {
			s.desktop = dialog.New(runtime.GOOS, a.Env, dialog.Wait)
			a.Dispatch.Confirm = append(a.Dispatch.Confirm, s.confirm)
		}
		return sdk.Provide(a.Backends, "", func(context.Context) (*setup, error) { return s, nil })
	})
}

// permits returns nil if the shell is on, and otherwise why this deed is refused.
func (s *setup) permits(ctx context.Context, deed string) error {
	switch current := session.From(ctx); {
	case !s.allowed:
		return sdk.Refusedf(
			"The device shell is off, and this call %s. The server must be started with --allowDeviceShell.",
			deed,
		)
	case current == nil || current.Mode < mode.Qual:
		return sdk.Refusedf("The device shell needs qual or dev mode, and this call %s.", deed)
	}
	return nil
}

// Guard refuses a call that would run a command on a device, unless the shell is on.
func Guard(ctx context.Context, call *dispatch.Call) error {
	s := setupFrom(ctx)
	reads := call.Preview.Effect() == sdk.Read
	if s.allowed && !reads && s.permits(ctx, "") == nil {
		return nil
	}
	found, err := find(ctx, call.Preview.Steps)
	if err != nil || len(found) == 0 {
		return err
	}
	if err := s.permits(ctx, found[0].deed); err != nil {
		return err
	}
	// As a read it would pass by approval and the dialog.
	return sdk.Refusedf("This call %s, which --read cannot make a read.", found[0].deed)
}

func (s *setup) confirm(ctx context.Context, call *dispatch.Call) error {
	found, err := find(ctx, call.Preview.Steps)
	if err != nil || len(found) == 0 {
		return err
	}
	current := session.From(ctx)
	var details []string
	for _, f := range found {
		if f.unknown {
			return sdk.Refusedf("This call %s, so the dialog cannot show what would run.", f.deed)
		}
		details = append(details, "", "It "+dialog.Line(f.deed)+":")
		for _, t := range f.targets {
			details = append(details, dialog.Line(fmt.Sprintf("%s %.40s%s", t.words, t.id, nameOf(ctx, t.id))))
		}
		for _, text := range f.texts {
			details = append(details, dialog.Block(text)...)
		}
	}
	question := []string{
		fmt.Sprintf("An AI agent wants to use the device shell. All %d lines below are its request.", len(details)+1),
		dialog.Line(fmt.Sprintf("Tenant %s at %s, as %s", current.Tenant, current.Host, current.User)),
	}
	switch err := s.desktop.Ask(ctx, "c8y-mcp: allow this on a device?", append(question, details...)); {
	case err == nil || ctx.Err() != nil:
		return ctx.Err()
	case errors.Is(err, dialog.ErrDenied), errors.Is(err, dialog.ErrNoAnswer):
		return dispatch.Declinedf("The command for the device was shown in a dialog, and %v.", err)
	default:
		return sdk.Refusedf("The command for the device must be confirmed in a dialog, but %v.", err)
	}
}

// nameOf helps a person to tell devices apart. The question stands without it.
func nameOf(ctx context.Context, id string) string {
	object, err := read(ctx, "/inventory/managedObjects/", id, "?withChildren=false")
	if name := object.Get("name").Str; err == nil && name != "" {
		return fmt.Sprintf(", named %.60q", name)
	}
	return ""
}
