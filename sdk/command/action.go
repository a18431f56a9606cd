package command

import (
	"context"
	"fmt"
	"net/http"

	"github.com/toolmill/toolmill/sdk"
)

// Tool completes a tool that runs one verb, with the schema of In as
// [sdk.Func] derives it. The tool's effect is the verb's. The program is read
// at each call, so it may be filled in once the settings are known.
func Tool[In any](tool sdk.Tool, program *Program, verb Verb) *sdk.Tool {
	tool.Effect = verb.Effect
	return sdk.Planned(tool, func(_ context.Context, in In) (sdk.Action, error) {
		return Prepare(program, verb, in)
	})
}

// Action is a command line that is ready to run. It is an [sdk.Action].
type Action struct {
	program *Program
	step    sdk.Step
}

// Prepare fills a verb from args, which encodes as a JSON object, and starts
// nothing. Use it in [sdk.Planned] where a tool checks or chooses first.
func Prepare[A any](program *Program, verb Verb, args A) (*Action, error) {
	words, err := argv(verb, args)
	if err != nil {
		return nil, err
	}
	step := sdk.Step{Effect: verb.Effect, Target: program.Path, Argv: append([]string{program.Path}, words...)}
	return &Action{program: program, step: step}, nil
}

// Preview implements [sdk.Action].
func (a *Action) Preview() sdk.Preview {
	return sdk.Preview{Target: a.step.Target, Steps: []sdk.Step{a.step}}
}

// Output runs the command and returns what it printed, whatever its exit
// code. It fails only if the program could not start, crashed or had to be ended.
func (a *Action) Output(ctx context.Context) (*Output, error) {
	attempt, err := sdk.Begin(ctx, a.step)
	if err != nil {
		return nil, err
	}
	out, started, err := a.program.run(ctx, a.step.Argv[1:])
	// The outcome of a program that started and did not exit by itself stays unknown.
	switch {
	case err == nil && out.Code == 0:
		attempt.End(sdk.Succeeded, 0)
	case err == nil:
		attempt.End(sdk.Failed, out.Code)
	case !started:
		attempt.End(sdk.Failed, 0)
	}
	return out, err
}

// Run implements [sdk.Action]. JSON on stdout becomes the result, and any
// other output is passed on as text. An exit code other than 0 is a failure.
func (a *Action) Run(ctx context.Context) (*sdk.Result, error) {
	out, err := a.Output(ctx)
	if err != nil {
		return nil, err
	}
	if out.Code == 0 {
		return out.result(), nil
	}
	if a.program.Explain != nil {
		if err := a.program.Explain(a.step.Argv[1:], out); err != nil {
			return nil, err
		}
	}
	return nil, &sdk.Problem{
		Type:   "command_failed",
		Title:  "Command Failed",
		Status: http.StatusBadGateway,
		Detail: fmt.Sprintf("%s exited with code %d: %s", a.program.name(), out.Code, out.Message()),
		Hint:   "If the message is about an argument, correct it and call again.",
	}
}
