package shell

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/sdk/dispatch"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/dialog"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/lookup"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/mode"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/session"
)

// checkAllowed returns nil if the shell is on. The activity of the call, which
// follows "this call", words the refusal.
func (c *config) checkAllowed(ctx context.Context, activity string) error {
	if !c.allowed {
		const message = "The device shell is off, and this call %s. The server must be started with --allowDeviceShell."
		return sdk.Refusedf(message, activity)
	}
	current, err := session.Open(ctx)
	if err != nil {
		return err
	}
	if current.Mode < mode.Qual {
		return sdk.Refusedf("The device shell needs qual or dev mode, and this call %s.", activity)
	}
	return nil
}

// guard refuses a call that would run a command on a device, unless the shell is on.
func (c *config) guard(ctx context.Context, call *dispatch.Call) error {
	isWrite := call.Preview.Effect() != sdk.Read
	if isWrite && c.checkAllowed(ctx, "") == nil {
		// It makes no difference what the write does, so it need not be inspected.
		return nil
	}
	found, err := find(ctx, call.Preview.Steps)
	if err != nil || len(found) == 0 {
		return err
	}
	if err := c.checkAllowed(ctx, found[0].activity); err != nil {
		return err
	}
	// As a read it would pass by approval and the dialog.
	return sdk.Refusedf("This call %s, which --read cannot make a read.", found[0].activity)
}

// confirm asks the user in a dialog about a call that would run a command on a device.
func (c *config) confirm(ctx context.Context, call *dispatch.Call) error {
	found, err := find(ctx, call.Preview.Steps)
	if err != nil || len(found) == 0 {
		return err
	}
	lines, err := question(ctx, found)
	if err != nil {
		return err
	}
	err = c.dialogs.Ask(ctx, "c8y-mcp: allow this on a device?", lines)
	switch {
	case err == nil || ctx.Err() != nil:
		return ctx.Err()
	case errors.Is(err, dialog.ErrDenied), errors.Is(err, dialog.ErrNoAnswer):
		return dispatch.Declinedf("The command for the device was shown in a dialog, and %v.", err)
	default:
		return sdk.Refusedf("The command for the device must be confirmed in a dialog, but %v.", err)
	}
}

// question returns the lines of the dialog.
func question(ctx context.Context, found []finding) ([]string, error) {
	current, err := session.Open(ctx)
	if err != nil {
		return nil, err
	}
	lines := []string{dialog.Line(fmt.Sprintf("Tenant %s at %s, as %s", current.Tenant, current.Host, current.User))}
	for _, one := range found {
		if one.unknown {
			return nil, sdk.Refusedf("This call %s, so the dialog cannot show what would run.", one.activity)
		}
		lines = append(lines, "", "It "+dialog.Line(one.activity)+":")
		for _, device := range one.targets {
			where := fmt.Sprintf("%s %.40s%s", device.intro, device.id, nameOf(ctx, device.id))
			lines = append(lines, dialog.Line(where))
		}
		for _, command := range one.commands {
			lines = append(lines, dialog.Block(command)...)
		}
	}
	heading := fmt.Sprintf("An AI agent wants to use the device shell. All %d lines below are its request.", len(lines))
	return slices.Insert(lines, 0, heading), nil
}

// nameOf helps a person to tell devices apart. It returns "" if the name cannot be read.
func nameOf(ctx context.Context, id string) string {
	object, err := readByID(ctx, lookup.Inventory+"/", id, "?withChildren=false")
	name := object.Get("name").Str
	if err != nil || name == "" {
		return ""
	}
	return fmt.Sprintf(", named %.60q", name)
}
