package command

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"
	"golang.org/x/text/encoding/charmap"

	"github.com/toolmill/toolmill/internal/text/rawjson"
	"github.com/toolmill/toolmill/sdk"
)

// Tool completes a tool that runs one verb, with the schema of In as
// [sdk.Func] derives it. The tool's effect is the verb's. The program is read
// at each call, so it may be filled in once the settings are known.
func Tool[In any](tool sdk.Tool, program *Program, verb Verb) *sdk.Tool {
	tool.Effect = verb.Effect
	return sdk.Planned(tool, func(_ context.Context, in In) (sdk.Action, error) { return Prepare(program, verb, in) })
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
	return &Action{program, sdk.Step{Effect: verb.Effect, Argv: append([]string{program.Path}, words...)}}, nil
}

// Preview implements [sdk.Action].
func (a *Action) Preview() sdk.Preview {
	return sdk.Preview{Target: a.program.Path, Steps: []sdk.Step{a.step}}
}

// Output runs the command and returns what it printed, whatever its exit
// code. The error is for a run that did not come to its own end.
func (a *Action) Output(ctx context.Context) (*Output, error) {
	attempt, err := sdk.Begin(ctx, a.step)
	if err != nil {
		return nil, err
	}
	out, started, err := a.program.run(ctx, a.step.Argv[1:])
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
		Type: "command_failed", Title: "Command Failed", Status: 502,
		Detail: fmt.Sprintf("%s exited with code %d: %s", a.program.name(), out.Code, out.Message()),
		Hint:   "If the message is about an argument, correct it and call again.",
	}
}

// Output is what a program printed, and how it exited.
type Output struct {
	Stdout, Stderr []byte
	Code           int
}

// Message returns what the program said, stderr first. Of a long stream it keeps
// the start and the end, where the cause of a failure usually is.
func (o *Output) Message() string {
	const start, end = 3000, 1000
	var parts []string
	for _, stream := range [][]byte{o.Stderr, o.Stdout} {
		text := bytes.TrimSpace(toUTF8(stream))
		if len(text) > start+end {
			text = slices.Concat(text[:start], []byte("…"), text[len(text)-end:])
		}
		if len(text) > 0 {
			parts = append(parts, strings.ToValidUTF8(string(text), ""))
		}
	}
	if parts == nil {
		return "it printed nothing"
	}
	return strings.Join(parts, "\n")
}

// result keeps stderr beside the output, since it may qualify it.
func (o *Output) result() *sdk.Result {
	stdout := toUTF8(o.Stdout)
	stderr := string(bytes.TrimSpace(toUTF8(o.Stderr)))
	result := &sdk.Result{JSON: []byte(`{"exitCode":0}`)}
	if text := bytes.TrimSpace(bytes.TrimPrefix(stdout, []byte("\uFEFF"))); len(text) > 0 {
		var err error
		if text[0] == '{' || text[0] == '[' {
			result, err = sdk.RawResult(text)
		}
		if text[0] != '{' && text[0] != '[' || err != nil {
			result = &sdk.Result{Media: []sdk.Media{plainText(stdout)}}
		}
	}
	switch {
	case stderr == "":
	case result.JSON != nil && !gjson.GetBytes(result.JSON, "stderr").Exists():
		result.Add("stderr", rawjson.Quote(stderr))
	default:
		result.Media = append(result.Media, plainText([]byte("stderr: "+stderr)))
	}
	return result
}

func plainText(data []byte) sdk.Media { return sdk.Media{Type: "text/plain", Data: data} }

// toUTF8 reads output that is not UTF-8 as Windows-1252, which has every letter
// of Latin-1. Output with a NUL byte is no text, and stays as it is.
func toUTF8(output []byte) []byte {
	if utf8.Valid(output) || bytes.IndexByte(output, 0) >= 0 {
		return output
	}
	text, _ := charmap.Windows1252.NewDecoder().Bytes(output) // Every byte has a reading.
	return text
}
