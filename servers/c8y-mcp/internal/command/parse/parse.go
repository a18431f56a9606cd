// Package parse turns the words that follow a command into the arguments of
// the command's tool.
package parse

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolmill/toolmill/internal/text/rawjson"
	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/sdk/rest/cmdtable"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/command/flags"
)

// These bound the work of one line: its words, and the bodies that it merges.
const (
	maxWords = 2000
	maxData  = 20
)

// Arguments is what a command line gave.
type Arguments struct {
	// JSON is the object of arguments. It has the content of the JSON files that
	// the flags name.
	JSON jsontext.Value
	// Labelled is JSON with the name and size of each file in place of its content.
	Labelled jsontext.Value
	// Files holds the content of those files.
	Files []jsontext.Value
}

type parser struct {
	command *cmdtable.Command
	// texts holds the words that were given to each flag, by the flag's name.
	texts map[string][]string
	// faults collects all that is wrong with the line, to be reported together.
	faults []sdk.FieldError

	// stdin is emptied by the flag that reads it.
	stdin string
	// stdinIsBlank says that stdin was given and holds nothing.
	stdinIsBlank bool

	result Arguments
}

// Line reads the words after a command. Stdin is nil if the caller gave none.
// The session is opened only if a flag names a file, which it may deny.
func Line(ctx context.Context, command *cmdtable.Command, words []string, stdin *string) (Arguments, error) {
	if len(words) > maxWords {
		return Arguments{}, sdk.Invalidf("command", "has more than %d words", maxWords)
	}
	p := &parser{
		command: command,
		texts:   map[string][]string{},
		result:  Arguments{JSON: jsontext.Value("{}"), Labelled: jsontext.Value("{}")},
	}
	if stdin != nil {
		p.stdin = strings.TrimSpace(strings.TrimPrefix(*stdin, "\uFEFF"))
		p.stdinIsBlank = p.stdin == ""
	}

	bare, err := p.takeFlags(words)
	if err != nil {
		return Arguments{}, err
	}
	if p.faults == nil {
		p.takeBareWords(bare)
	}
	if err := p.addArguments(ctx); err != nil {
		return Arguments{}, err
	}
	if p.stdin != "" && p.faults == nil {
		p.fail("stdin", "is not read by this command line; it feeds --data -, or the main flag if that is left out")
	}
	if p.faults != nil {
		problem := sdk.Invalid(p.faults...)
		problem.Hint = fmt.Sprintf("Nothing was changed. %q lists the flags.", command.Words+" --help")
		return Arguments{}, problem
	}
	return p.result, nil
}

// Add appends an argument that names no file.
func (a *Arguments) Add(name string, value jsontext.Value) { a.add(name, value, value) }

func (a *Arguments) add(name string, value, labelled jsontext.Value) {
	a.JSON = rawjson.AppendMember(a.JSON, name, value)
	a.Labelled = rawjson.AppendMember(a.Labelled, name, labelled)
}

func (p *parser) fail(field, format string, args ...any) {
	p.faults = append(p.faults, sdk.FieldError{Field: field, Message: fmt.Sprintf(format, args...)})
}

// addArguments converts the words of each flag. It fails at once on a refusal,
// such as that of a denied file, and notes other faults.
func (p *parser) addArguments(ctx context.Context) error {
	// The flag that stdin can feed goes last, when it is known whether --data took stdin.
	var first, last []*cmdtable.Flag
	for flag := range flags.All(p.command) {
		if flag.Each {
			last = append(last, flag)
		} else {
			first = append(first, flag)
		}
	}
	for _, flag := range slices.Concat(first, last) {
		err := p.addArgument(ctx, flag)
		if problem, isProblem := errors.AsType[*sdk.Problem](err); isProblem {
			return problem
		}
		if err != nil {
			p.fail("--"+flag.Name, "%v", err)
		}
	}
	return nil
}

func (p *parser) addArgument(ctx context.Context, flag *cmdtable.Flag) error {
	texts, err := p.textsOf(flag)
	switch {
	case err != nil || texts == nil:
		return err
	case len(texts) > flags.MaxTargets:
		return fmt.Errorf("has more than %d values; make several calls", flags.MaxTargets)
	case flag.Type == cmdtable.JSON:
		return p.addData(ctx, flag.Name, texts)
	}

	values := make([]jsontext.Value, len(texts))
	for i, text := range texts {
		if values[i], err = convert(flag, text); err != nil {
			return err
		}
	}
	if flag.Type == cmdtable.List || flag.Each && len(values) > 1 {
		p.result.Add(flag.Name, rawjson.Array(values...))
		return nil
	}
	for _, repeated := range values[1:] {
		if !bytes.Equal(repeated, values[0]) {
			return errors.New("is given more than once, and takes one value")
		}
	}
	p.result.Add(flag.Name, values[0])
	return nil
}

// textsOf returns the values of a flag, from the line or else from stdin.
func (p *parser) textsOf(flag *cmdtable.Flag) ([]string, error) {
	texts := p.texts[flag.Name]
	if flag.Type == cmdtable.List || flags.TakesTargets(flag) {
		texts = splitAtCommas(texts)
	}
	switch {
	case texts != nil || !flag.Each:
		return texts, nil
	case p.stdinIsBlank:
		// Without the flag, the command would act on everything instead of nothing.
		return nil, errors.New("gets no value from stdin, which is empty, so nothing was sent; " +
			"leave stdin out to run the command without this flag")
	case p.stdin == "":
		return nil, nil
	}
	return stdinValues(flag, p.takeStdin())
}

func (p *parser) takeStdin() string {
	stdin := p.stdin
	p.stdin = ""
	return stdin
}

func splitAtCommas(texts []string) []string {
	var pieces []string
	for _, text := range texts {
		for piece := range strings.SplitSeq(text, ",") {
			pieces = append(pieces, strings.TrimSpace(piece))
		}
	}
	return pieces
}

// convert returns one value of a flag as JSON of the flag's type.
func convert(flag *cmdtable.Flag, text string) (jsontext.Value, error) {
	switch flag.Type {
	case cmdtable.Bool:
		on, err := strconv.ParseBool(strings.ToLower(text))
		if err != nil {
			return nil, errors.New("must be true or false")
		}
		return strconv.AppendBool(nil, on), nil
	case cmdtable.Integer, cmdtable.Number:
		number := jsontext.Value(strings.TrimSpace(text))
		if number.Kind() != '0' || !number.IsValid() {
			return nil, errors.New("must be a number")
		}
		return number, nil
	}
	for _, choice := range flag.OneOf {
		if strings.EqualFold(choice, text) {
			return rawjson.Quote(choice), nil
		}
	}
	return rawjson.Quote(text), nil
}
