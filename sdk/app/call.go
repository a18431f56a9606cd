package app

import (
	"bytes"
	"context"
	"errors"
	"fmt"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolmill/toolmill/internal/engine/shape"
	"github.com/toolmill/toolmill/internal/text/textfile"
	"github.com/toolmill/toolmill/sdk/app/setting"
)

const maxCallArgs = 32 << 20

// Call offers --call, which runs one tool as a client's call would.
func Call(a *App) {
	flag := func(name, placeholder, usage string, needs ...string) setting.Value[string] {
		return a.Settings.String(
			setting.Spec{
				Name:        name,
				Placeholder: placeholder,
				Usage:       usage,
				Needs:       needs,
				Group:       setting.GroupPrint,
				FlagOnly:    true,
			},
		)
	}
	tool := flag(
		"call",
		"NAME",
		"Call one tool behind the same filters and guards, and print its result. Exits with 1 if the call fails.",
	)
	inline := flag("call-args", "JSON", "The arguments of --call, as one JSON object.", "call")
	file := flag(
		"call-args-file",
		"FILE",
		"Read the arguments of --call from a file, or from stdin if FILE is -.",
		"call",
	)

	a.OnCommand(tool.Entry, func(ctx context.Context) error {
		args, err := a.callArgs(inline, file)
		if err != nil {
			return Usage(err)
		}
		session, err := a.openSession(ctx)
		if err != nil {
			return err
		}
		result := session.Call(ctx, tool.Get(), args)
		if err := a.PrintJSON(shape.AsJSON(result)); err != nil {
			return err
		}
		if result.Problem != nil {
			return fmt.Errorf("the call failed: %s", oneLine(result.Problem.Error()))
		}
		return nil
	})
}

func (a *App) callArgs(inline, file setting.Value[string]) (jsontext.Value, error) {
	text := []byte(inline.Get())
	where := "--call-args-file"
	var err error
	switch {
	case inline.Given() && file.Given():
		return nil, errors.New("--call-args and --call-args-file cannot be used together")
	case inline.Given():
		where = "--call-args"
	case file.Get() == "-":
		text, err = textfile.ReadFrom(a.Stdin, maxCallArgs)
	case file.Given():
		text, err = textfile.Read(a.Path(file.Get()), maxCallArgs)
	default:
		return jsontext.Value("{}"), nil
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", where, err)
	}
	var args jsontext.Value
	err = json.Unmarshal(text, &args)
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		line := 1 + bytes.Count(text[:min(syntax.ByteOffset, int64(len(text)))], []byte("\n"))
		err = fmt.Errorf("line %d: %w", line, syntax.Err)
	}
	switch {
	case err != nil && inline.Given():
		return nil, fmt.Errorf(
			"%s is not valid JSON (%w); if the shell takes the quotes away, use --call-args-file",
			where,
			err,
		)
	case err != nil:
		return nil, fmt.Errorf("%s is not valid JSON in UTF-8 (%w)", where, err)
	case args.Kind() != '{':
		return nil, fmt.Errorf(`%s must hold one JSON object, such as {"id": "..."}`, where)
	}
	return args, args.Compact()
}
