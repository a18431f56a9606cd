package command

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/toolmill/toolmill/internal/text/rawjson"
	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/sdk/rest/cmdtable"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/mode"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/session"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/shell"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/table"
)

// action is a command that is ready to run.
type action struct {
	command *cmdtable.Command
	timeout time.Duration
	preview sdk.Preview
	run     func(context.Context) (*sdk.Result, error)
	// needsPerson says that the action may run only if a person approved it.
	needsPerson bool
}

// Preview implements [sdk.Action].
func (a *action) Preview() sdk.Preview { return a.preview }

// Run implements [sdk.Action].
func (a *action) Run(ctx context.Context) (*sdk.Result, error) {
	// An approval can come after a switch, and was given for the tenant that it named.
	if target(ctx) != a.preview.Target {
		return nil, sdk.Refusedf("The session changed after this call was prepared for %s.", a.preview.Target)
	}
	if a.needsPerson && !sdk.CallFrom(ctx).Approved {
		return nil, sdk.Refusedf("The session's settings.defaults.confirm wants a person to approve each write. " +
			"That takes --approval auto or elicit, and a client that supports elicitation.")
	}
	ctx, cancel := context.WithTimeout(ctx, a.timeout)
	defer cancel()
	result, err := a.run(ctx)
	return result, a.explain(ctx, err)
}

// explain names the limit that ended a call.
func (a *action) explain(ctx context.Context, err error) error {
	if err == nil || !errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return err
	}
	problem := sdk.Failure(context.DeadlineExceeded)
	problem.Extra = sdk.Failure(err).Extra
	problem.Detail = fmt.Sprintf("%q took longer than %s", a.command.Words, a.timeout)
	problem.Hint = "Ask for less at a time, or for more time with timeoutSeconds."
	return problem
}

func target(ctx context.Context) string {
	current := session.From(ctx)
	return fmt.Sprintf("%s (tenant %s, as %s)", current.Host, current.Tenant, current.User)
}

// prepare is the handler of every command's tool.
func (s *Surface) prepare(ctx context.Context, c *cmdtable.Command, in input) (sdk.Action, error) {
	if _, err := session.Open(ctx); err != nil {
		return nil, err
	}
	args := in.args
	if err := checkSelect(args.Get("select")); err != nil {
		return nil, err
	}
	effect := s.effect(c, args)
	dry := args.Get("dry").Bool()
	// The dispatcher would refuse it too, but only after its names were looked up.
	if current := session.From(ctx).Mode; !current.Allows(effect) && (!dry || c.Words == table.SSH) {
		needed := mode.Qual
		if effect == sdk.Delete {
			needed = mode.Dev
		}
		return nil, sdk.Refusedf(
			"%q would %s, which needs %s mode, and the mode is %s.",
			c.Words,
			effect,
			needed,
			current,
		)
	}
	timeout := s.timeout
	if seconds := args.Get(timeoutArg).Float(); seconds > 0 {
		timeout = time.Duration(min(seconds, s.maxTimeout.Seconds()) * float64(time.Second))
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	a := &action{command: c, timeout: timeout, preview: sdk.Preview{Target: target(ctx)}}
	a.needsPerson = session.From(ctx).Limits.Confirm && s.ownEffect(c, args) != sdk.Read
	v := &values{command: c, args: args.Map(), now: time.Now().UTC(), found: map[[3]string]gjson.Result{}}
	if c.Words == table.Version {
		return answer(map[string]string{"name": s.app.Name, "version": s.app.Version})
	}
	if err := s.bindAction(ctx, a, v, effect); err != nil {
		return nil, a.explain(ctx, err)
	}
	if !dry && !s.forcedDry(ctx, c, args) {
		if effect == sdk.Read {
			return a, in.refuseFiles(ctx, c)
		}
		return a, nil
	}
	preview := sdk.Dry{Action: a, AsRead: dry && c.Words != table.SSH}
	if !in.inlinesFile(ctx, c) {
		return preview, nil
	}
	var err error
	preview.Action, err = s.withhold(ctx, a, v, in, effect)
	return preview, err
}

// bindAction gives an action its steps, and the function that takes them.
func (s *Surface) bindAction(ctx context.Context, a *action, v *values, effect sdk.Effect) error {
	switch a.command.Words {
	case table.SSH:
		return a.ssh(ctx, v)
	case table.OperationsWait, table.InventoryWait:
		return s.plan(ctx, a, v, effect, bindWait)
	case table.API:
		return s.plan(ctx, a, v, effect, s.bindAPI)
	default:
		return s.plan(ctx, a, v, effect, bind)
	}
}

// plan binds the command once for each value of its main flag, and declares
// all the requests before any is sent.
func (s *Surface) plan(
	ctx context.Context,
	a *action,
	v *values,
	effect sdk.Effect,
	bind func(context.Context, *values, sdk.Effect) (*job, error),
) error {
	runs, name := []*values{v}, ""
	if i := slices.IndexFunc(
		a.command.Flags,
		func(f cmdtable.Flag) bool { return f.Each },
	); i >= 0 &&
		v.args[a.command.Flags[i].Name].IsArray() {
		runs = nil
		name = a.command.Flags[i].Name
		for _, value := range v.args[name].Array() {
			one := *v
			one.args = maps.Clone(v.args)
			one.args[name] = value
			runs = append(runs, &one)
		}
	}
	if err := checkJobs(ctx, name, len(runs)); err != nil {
		return err
	}
	var jobs []*job
	for _, run := range runs {
		j, err := bind(ctx, run, effect)
		if err != nil {
			return err
		}
		steps, err := j.steps(ctx)
		if err != nil {
			return err
		}
		j.value = run.args[name].Str
		jobs = append(jobs, j)
		a.preview.Steps = append(a.preview.Steps, steps...)
	}
	out := &output{rules: s.rules, args: v.args}
	a.run = func(ctx context.Context) (*sdk.Result, error) {
		if name == "" {
			return out.one(ctx, jobs[0])
		}
		return out.many(ctx, name, jobs)
	}
	return nil
}

func (a *action) ssh(ctx context.Context, v *values) error {
	device, err := v.named(ctx, findFlag(a.command, "device"))
	if err != nil {
		return err
	}
	args := rawjson.AppendMember(nil, "device", device)
	for _, name := range []string{"configuration", "user", "command"} {
		if value := v.args[name]; value.Exists() {
			args = rawjson.AppendMember(args, name, jsontext.Value(value.Raw))
		}
	}
	inner, err := shell.SSH().Handler.Prepare(ctx, args)
	if err == nil {
		a.preview.Steps = inner.Preview().Steps
		a.run = inner.Run
	}
	return err
}
