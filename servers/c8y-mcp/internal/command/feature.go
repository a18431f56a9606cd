// Package command gives an agent the commands of the table: as c8y command
// lines through c8y_read and c8y_write, or as one typed tool each. Either way
// a command's arguments become a request that the rules then judge.
package command

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/toolmill/toolmill/internal/engine/mask"
	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/sdk/app"
	"github.com/toolmill/toolmill/sdk/app/setting"
	"github.com/toolmill/toolmill/sdk/dispatch"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/mode"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/rules"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/session"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/table"
)

// Surface is the commands of one run of the server.
type Surface struct {
	app   *app.App
	table *table.Table
	rules *rules.Rules
	// ceiling is the mode of --mode, and timeout what a call has unless it asks.
	ceiling             mode.Mode
	timeout, maxTimeout time.Duration
}

// Offer declares the policy's settings, and puts the tools into the catalog.
// What the result tells is valid once the app is configured.
func Offer(a *app.App) *Surface {
	s := &Surface{app: a, table: table.New(), ceiling: mode.Dev}
	patterns := func(name, usage string, keys ...string) setting.Value[[]string] {
		return a.Settings.Repeated(setting.Spec{
			Name:        name,
			Keys:        keys,
			Placeholder: "PATTERN",
			Group:       setting.GroupGuard,
			Guard:       true,
			Check:       rules.CheckPattern,
			Usage:       usage,
			// A list that permits is replaced by a stronger source, so that a flag can narrow a file's.
			AddsUp:     name == "deny",
			MayBeEmpty: true,
		})
	}
	ceiling := a.Settings.String(setting.Spec{
		Name:    "mode",
		Choices: mode.Names(),
		Group:   setting.GroupGuard,
		Guard:   true,
		Usage:   "The most that the agent may do: prod reads, qual also creates and updates, dev also deletes. It narrows the session's own mode and never widens it.",
	})
	allow := patterns("allow", `Allow only the commands that match, such as devices or "inventory *".`)
	deny := patterns(
		"deny",
		`Deny the commands that match, such as users or "* delete", and their requests under any other name.`,
	)
	read := patterns("read", "Treat the commands that match as reads. A delete never is one.", "readCommands")
	noDefaultDeny := a.Settings.Bool(setting.Spec{
		Name: "noDefaultDeny", Aliases: []string{"no-default-deny"}, Group: setting.GroupGuard,
		Usage: "Drop the default deny list, which keeps credentials from the agent.",
	})
	timeout := a.Settings.Duration(
		setting.Spec{
			Name:    "timeout",
			Default: "2m",
			Group:   setting.GroupUpstream,
			Usage:   "How long a command may take, unless the agent asks for another time.",
		},
	)
	maxTimeout := a.Settings.Duration(setting.Spec{
		Name:    "maxTimeout",
		Aliases: []string{"max-timeout"},
		Default: "10m",
		Group:   setting.GroupUpstream,
		Usage:   "The most time that the agent can ask for.",
	})
	typed := a.Settings.Bool(setting.Spec{
		Name:  "typed-tools",
		Group: setting.GroupPresent,
		Usage: "Serve each command as a tool of its own, in place of c8y_read and c8y_write.",
	})
	a.OnConfigure(func(context.Context) (err error) {
		if ceiling.Given() {
			if s.ceiling, err = mode.Parse(ceiling.Get()); err != nil {
				return fmt.Errorf("--mode: %w", err)
			}
		}
		s.timeout = timeout.Get()
		s.maxTimeout = maxTimeout.Get()
		if !maxTimeout.Given() {
			s.maxTimeout = max(s.maxTimeout, s.timeout)
		} else if s.timeout > s.maxTimeout && timeout.Given() {
			return errors.New("--timeout must not be longer than --maxTimeout")
		}
		s.timeout = min(s.timeout, s.maxTimeout)
		if noDefaultDeny.Get() {
			// A command that the user lets return credentials is of no use if they are masked.
			a.Reveal = append(a.Reveal, mask.Everything)
		}
		lists := rules.Lists{
			Allow:         allow.Get(),
			Deny:          deny.Get(),
			Read:          read.Get(),
			NoDefaultDeny: noDefaultDeny.Get(),
			Reveal:        a.Reveal,
		}
		if s.rules, err = rules.New(s.table, lists, a.Logf); err != nil {
			return err
		}
		if typed.Get() {
			a.Instructions = typedInstructions
			a.Catalog = a.Catalog.With(s.sessionTool()).With(s.typedTools()...)
			a.Limit(s.ceiling.MaxEffect())
		} else {
			a.Instructions = lineInstructions
			a.Catalog = a.Catalog.With(s.sessionTool(), s.lineTool(sdk.Read), s.lineTool(sdk.Delete))
		}
		a.Dispatch.Ceiling = func(ctx context.Context) sdk.Effect { return session.From(ctx).Mode.MaxEffect() }
		a.Dispatch.Gate = s.rules.Gate
		a.Dispatch.Guards = append(a.Dispatch.Guards, s.guard)
		return nil
	})
	return s
}

// Ceiling returns the mode that no session may go above.
// It is prod under --readonly, so that the picker and c8y_session say what holds.
func (s *Surface) Ceiling() mode.Mode {
	if s.app.Filter.MaxEffect == sdk.Read {
		return mode.Prod
	}
	return s.ceiling
}

// MaxTimeout returns the longest that any command may take.
func (s *Surface) MaxTimeout() time.Duration { return s.maxTimeout }

func (s *Surface) guard(ctx context.Context, call *dispatch.Call) error {
	a, isCommand := call.Action.(*action)
	if !isCommand {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, a.timeout)
	defer cancel()
	return s.rules.Judge(ctx, a.command, call.Preview.Steps)
}
