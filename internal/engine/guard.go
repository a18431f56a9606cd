package engine

import (
	"context"

	"github.com/toolmill/toolmill/sdk"
)

// Guard judges a prepared call. It refuses with an error, most often that of
// [sdk.Refusedf].
type Guard func(context.Context, *Call) error

// Caller is who is calling, where a transport can tell callers apart.
type Caller struct {
	// Name goes into the audit log, and only this caller can use an approval
	// that it was asked for.
	Name string
	// MaxEffect is the most that the caller may do. Zero sets no limit.
	MaxEffect sdk.Effect
	// Exceeded, if set, is told the effect of a call that MaxEffect alone refuses.
	Exceeded func(sdk.Effect)
}

type callerKey struct{}

// WithCaller returns the context for the calls of one caller.
func WithCaller(ctx context.Context, caller Caller) context.Context {
	return context.WithValue(ctx, callerKey{}, caller)
}

// CallerOf returns the caller of [WithCaller], or else the zero value.
func CallerOf(ctx context.Context) Caller {
	caller, _ := ctx.Value(callerKey{}).(Caller)
	return caller
}

// mayWrite reports whether the tools behind the call are declared to write.
func (c *Call) mayWrite() bool {
	return c.Tool.Effect > sdk.Read && (c.outer == nil || c.outer.Effect > sdk.Read)
}

// effect is what the prepared action does. One that declares no step at all
// is taken to do what its tool can.
func (c *Call) effect() sdk.Effect {
	if len(c.Preview.Steps) == 0 {
		return c.Tool.Effect
	}
	return c.Preview.Effect()
}

func (c *Call) writes() bool { return c.effect() > sdk.Read }

func (d *Dispatcher) guard(ctx context.Context, c *Call) error {
	if c.asRead {
		return judge(ctx, c, d.options.Guards)
	}
	effect := c.effect()
	for _, tool := range [...]*sdk.Tool{c.outer, c.Tool} {
		if tool != nil && effect > tool.Effect && !tool.MayDelete {
			return sdk.Refusedf("%s is declared to %s, but this call would %s", tool.Name, tool.Effect, effect)
		}
	}
	if effect > sdk.Read {
		if err := d.belowCeilings(ctx, effect); err != nil {
			return err
		}
	}
	return judge(ctx, c, d.options.Guards)
}

func (d *Dispatcher) belowCeilings(ctx context.Context, effect sdk.Effect) error {
	above := func(most sdk.Effect) bool { return most != 0 && effect > most }
	most, who := d.options.Selection.MaxEffect, "this server"
	if !above(most) && d.options.Ceiling != nil {
		most = d.options.Ceiling(ctx)
	}
	if !above(most) {
		caller := CallerOf(ctx)
		if most, who = caller.MaxEffect, "this caller"; above(most) && caller.Exceeded != nil {
			caller.Exceeded(effect)
		}
	}
	if above(most) {
		return sdk.Refusedf("this call would %s, and the most that %s may do is %s", effect, who, most)
	}
	return nil
}

func judge(ctx context.Context, c *Call, guards []Guard) error {
	for _, guard := range guards {
		if err := guard(ctx, c); err != nil {
			return err
		}
	}
	return nil
}

// admit takes a write through all that stands between its preview and its run.
func (d *Dispatcher) admit(ctx context.Context, c *Call) error {
	if d.options.Approval.Asks() {
		if err := d.approve(ctx, c); err != nil {
			return err
		}
	}
	if err := judge(ctx, c, d.options.Confirm); err != nil {
		return err
	}
	if c.approved || len(d.options.Confirm) > 0 {
		// What is allowed may have changed while a person thought it over.
		if err := d.guard(ctx, c); err != nil {
			return err
		}
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	if d.options.Journal != nil {
		if err := d.options.Journal(ctx, d.record(ctx, c, Started, nil)); err != nil {
			return err
		}
	}
	c.permit.Grant(c.Preview.Steps, c.approved)
	return nil
}
