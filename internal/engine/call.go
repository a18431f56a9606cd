package engine

import (
	"context"
	"fmt"
	"runtime/debug"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolmill/toolmill/sdk"
)

// Call is what is known of one call, as far as it got. Nothing in it is
// masked, and a guard must not change it.
type Call struct {
	// Name and Input are the tool and the arguments as the client gave them.
	Name  string
	Input jsontext.Value
	// Tool does the work, with Args. They are the inner ones if the tool that
	// was called returned an [sdk.Delegation].
	Tool *sdk.Tool
	Args jsontext.Value

	Action  sdk.Action
	Preview sdk.Preview
	// DryRun says that the action will not run.
	DryRun bool

	// asRead is [sdk.Dry.AsRead].
	asRead bool
	// outer is the tool that delegated, if any did.
	outer    *sdk.Tool
	fields   []string
	permit   *sdk.Permit
	approved bool
	ran      bool
	began    time.Time
	id       string
}

// Call answers one call. A failure of any kind, an unknown tool included, is
// a result with a Problem.
func (d *Dispatcher) Call(ctx context.Context, name string, args jsontext.Value) *sdk.Result {
	c := &Call{Name: name, Input: args, Args: args}
	if d.options.Journal != nil || len(d.options.Observers) > 0 {
		c.began = time.Now()
	}
	ctx, c.permit = sdk.WithPermit(ctx)
	c.permit.Gate = d.options.Gate
	result, err := d.answer(&ctx, c)
	if err != nil {
		result = d.failure(c, err).Result()
	}
	result = d.present(c, result)
	if len(d.options.Observers) > 0 {
		record := d.record(ctx, c, c.outcome(result), result.Problem)
		for _, observe := range d.options.Observers {
			observe(ctx, record)
		}
	}
	return result
}

// takesFields reports whether the call can be made again with [sdk.FieldsArg].
func (c *Call) takesFields() bool {
	return c.Tool != nil && c.Tool.Effect == sdk.Read && (c.outer == nil || c.outer.Effect == sdk.Read)
}

// answer leaves the bound context in ctx.
func (d *Dispatcher) answer(ctx *context.Context, c *Call) (result *sdk.Result, err error) {
	defer func() {
		if r := recover(); r != nil {
			m := d.masker(c, forLog)
			d.options.Log.Error("tool panicked", "tool", c.Name,
				"panic", m.Text(fmt.Sprint(r)), "stack", string(debug.Stack()))
			result, err = nil, fault("The tool failed unexpectedly; the server's log has the cause.")
		}
	}()
	if c.Tool, err = d.find(c.Name); err != nil {
		return nil, err
	}
	if err = d.check(c); err != nil {
		return nil, err
	}
	if d.options.Bind != nil && (d.options.Unbound == nil || !d.options.Unbound(*ctx, c)) {
		bound, err := d.options.Bind(*ctx)
		if err != nil {
			return nil, err
		}
		*ctx = bound
	}
	if err = d.prepare(*ctx, c); err != nil {
		return nil, err
	}
	if err = d.guard(*ctx, c); err != nil {
		return nil, err
	}
	if c.DryRun {
		return d.dryRun(*ctx, c)
	}
	if c.writes() {
		if err = d.admit(*ctx, c); err != nil {
			return nil, err
		}
	}
	c.ran = true
	if result, err = c.Action.Run(*ctx); result == nil && err == nil {
		result = &sdk.Result{JSON: jsontext.Value("{}")}
	}
	return result, err
}

// prepare gets the action, from the inner tool if the called one delegates.
func (d *Dispatcher) prepare(ctx context.Context, c *Call) (err error) {
	if c.Action, err = c.Tool.Handler.Prepare(ctx, c.Args); err != nil {
		return err
	}
	if inner, ok := c.Action.(*sdk.Delegation); ok {
		c.outer, c.Tool, c.Args, c.DryRun = c.Tool, inner.Tool, inner.Args, inner.DryRun
		if c.Tool == nil {
			if c.Tool, err = d.options.Selection.Find(inner.Name); err != nil {
				return err
			}
		}
		if err = d.check(c); err != nil {
			return err
		}
		handler := inner.Handler
		if handler == nil {
			handler = c.Tool.Handler
		}
		if c.Action, err = handler.Prepare(ctx, c.Args); err != nil {
			return err
		}
	}
	if dry, ok := c.Action.(sdk.Dry); ok {
		c.Action, c.DryRun, c.asRead = dry.Action, true, dry.AsRead
	}
	c.Preview = c.Action.Preview()
	c.DryRun = c.DryRun || d.options.DryRun && c.mayWrite()
	return nil
}
