package command

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/toolmill/toolmill/internal/text/rawjson"
	"github.com/toolmill/toolmill/internal/text/suggest"
	"github.com/toolmill/toolmill/internal/text/textfile"
	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/sdk/rest/cmdtable"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/line"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/table"
)

// These bound the work of one line: its words, and the bodies that it merges.
const (
	maxWords = 2000
	maxData  = 20
)

// parser turns the words after a command into the arguments of its tool.
type parser struct {
	command *cmdtable.Command
	flags   []*cmdtable.Flag
	values  map[string][]string
	faults  []sdk.FieldError
	// stdin is emptied by whatever reads it.
	stdin string
	// blankStdin says that stdin was given, and holds nothing.
	blankStdin bool
	// contents holds the JSON files that have been read, and labels stands for them.
	contents, labels []jsontext.Value
	// withheld has the value of each flag that names such files, without their content.
	withheld map[string]jsontext.Value
}

// newParser sorts the words by their flags. It fails on a flag that is refused,
// and leaves other faults for [parser.arguments] to report together.
func newParser(c *cmdtable.Command, words []string, stdin gjson.Result) (*parser, error) {
	if len(words) > maxWords {
		return nil, sdk.Invalidf("command", "has more than %d words", maxWords)
	}
	p := &parser{
		command:  c,
		flags:    slices.Collect(flagsOf(c)),
		values:   map[string][]string{},
		withheld: map[string]jsontext.Value{},
	}
	p.stdin = strings.TrimSpace(strings.TrimPrefix(stdin.Str, "\uFEFF"))
	p.blankStdin = stdin.Type == gjson.String && p.stdin == ""
	bare, err := p.takeFlags(words)
	if err != nil {
		return nil, err
	}
	if len(p.faults) == 0 {
		p.takeBare(bare)
	}
	return p, nil
}

// arguments needs a session, which says what files may be read.
func (p *parser) arguments(ctx context.Context) (jsontext.Value, error) {
	args := jsontext.Value("{}")
	// The flag that stdin can feed goes last, when it is known if --data took that.
	for _, each := range []bool{false, true} {
		for _, flag := range p.flags {
			if flag.Each != each {
				continue
			}
			value, err := p.value(ctx, flag)
			if problem, refused := errors.AsType[*sdk.Problem](err); refused {
				return nil, problem
			} else if err != nil {
				p.fail("--"+flag.Name, "%v", err)
			} else if value != nil {
				args = rawjson.AppendMember(args, flag.Name, value)
			}
		}
	}
	if p.stdin != "" && len(p.faults) == 0 {
		p.fail("stdin", "is not read by this command line; it feeds --data -, or the main flag if that is left out")
	}
	if p.faults != nil {
		problem := sdk.Invalid(p.faults...)
		problem.Hint = fmt.Sprintf("Nothing was changed. %q lists the flags.", p.command.Words+" --help")
		return nil, problem
	}
	return args, nil
}

// input adds to the arguments what is known of the files in them.
func (p *parser) input(args jsontext.Value) input {
	in := input{args: gjson.ParseBytes(args), contents: p.contents}
	in.withheld = in.args
	if p.contents == nil {
		return in
	}
	var withheld jsontext.Value
	for name, value := range in.args.ForEach {
		shown, hasFiles := p.withheld[name.Str]
		if !hasFiles {
			shown = jsontext.Value(value.Raw)
		}
		withheld = rawjson.AppendMember(withheld, name.Str, shown)
	}
	in.withheld = gjson.ParseBytes(withheld)
	return in
}

func (p *parser) fail(field, format string, args ...any) {
	p.faults = append(p.faults, sdk.FieldError{Field: field, Message: fmt.Sprintf(format, args...)})
}

// takeFlags records each flag's values, and returns the other words.
func (p *parser) takeFlags(words []string) (bare []string, err error) {
	for i := 0; i < len(words); i++ {
		word := words[i]
		if word == "--" {
			if at := slices.IndexFunc(
				p.flags,
				func(f *cmdtable.Flag) bool { return f.Kind == "rest" },
			); at >= 0 &&
				i+1 < len(words) {
				name := p.flags[at].Name
				p.values[name] = append(p.values[name], strings.Join(words[i+1:], " "))
				return bare, nil
			}
			return append(bare, words[i+1:]...), nil
		}
		if len(word) < 2 || word[0] != '-' {
			bare = append(bare, word)
			continue
		}
		name, value, attached := strings.Cut(strings.TrimPrefix(word[1:], "-"), "=")
		if word[1] != '-' && len(name) > 1 && findFlag(p.command, name) == nil && refusedFlag(name) == nil {
			name = word[1:2]
			value = word[2:]
			attached = true
		}
		flag := findFlag(p.command, name)
		passed := ignoredFlag(name)
		if flag == nil && passed == notIgnored {
			if err := refusedFlag(name); err != nil {
				return nil, err
			}
			p.fail("--"+name, "is no flag of %s%s", p.command.Words, suggest.DidYouMean(name, p.names()))
			continue
		}
		hasNext := !attached && i+1 < len(words)
		isSwitch := flag == nil && passed == takesNoValue || flag != nil && flag.Type == cmdtable.Bool
		switch {
		case hasNext && isSwitch && (strings.EqualFold(words[i+1], "true") || strings.EqualFold(words[i+1], "false")),
			hasNext && !isSwitch && !p.isFlag(words[i+1]):
			i++
			value = words[i]
		case attached:
		case isSwitch:
			value = "true"
		default:
			p.fail("--"+name, "needs a value")
			continue
		}
		if flag != nil {
			p.values[flag.Name] = append(p.values[flag.Name], value)
		}
	}
	return bare, nil
}

// isFlag keeps a flag that lacks its value from swallowing the next, as in --text --dry.
func (p *parser) isFlag(word string) bool {
	name, _, _ := strings.Cut(word, "=")
	return strings.HasPrefix(name, "--") && findFlag(p.command, name[2:]) != nil
}

func (p *parser) names() (names []string) {
	for i := range p.flags {
		names = append(names, p.flags[i].Name)
	}
	return names
}

// takeBare gives the words that follow no flag to the flag that names the target.
func (p *parser) takeBare(bare []string) {
	if p.command.Words == table.API && len(bare) > 0 {
		if slices.Contains(findFlag(p.command, "method").OneOf, strings.ToUpper(bare[0])) {
			p.values["method"] = append(p.values["method"], bare[0])
			bare = bare[1:]
		}
		p.values["url"] = append(p.values["url"], bare...)
		if len(p.values["url"]) > 1 {
			p.fail("command", "must be api [METHOD] PATH, with a path that has spaces in quotes")
		}
		return
	}
	if len(bare) == 0 {
		return
	}
	at := slices.IndexFunc(
		p.flags,
		func(f *cmdtable.Flag) bool { return f.Each && (namesTarget(f) || f.To == cmdtable.Path) },
	)
	// Beside the flag, a bare word is more likely the rest of an unquoted value than a second target.
	if at < 0 || p.values[p.flags[at].Name] != nil {
		p.fail("command", "has %q, which follows no flag; put a value that has spaces in quotes", bare[0])
		return
	}
	p.values[p.flags[at].Name] = bare
}

// value returns a flag's argument, or nil if it was not given.
func (p *parser) value(ctx context.Context, flag *cmdtable.Flag) (jsontext.Value, error) {
	texts := p.values[flag.Name]
	if flag.Type == cmdtable.List || flag.Each && namesTarget(flag) {
		texts = splitCommas(texts)
	}
	if flag.Each && texts == nil && p.blankStdin {
		// Without the flag, the command would act on everything instead of nothing.
		return nil, errors.New(
			"gets no value from stdin, which is empty, so nothing was sent; leave stdin out to run the command without this flag",
		)
	}
	if flag.Each && texts == nil && p.stdin != "" {
		var err error
		if texts, err = stdinValues(flag, p.stdin); err != nil {
			return nil, err
		}
		p.stdin = ""
	}
	switch {
	case texts == nil:
		return nil, nil
	case len(texts) > maxEach:
		return nil, fmt.Errorf("has more than %d values; make several calls", maxEach)
	case len(texts) > maxData && flag.Type == cmdtable.JSON:
		return nil, fmt.Errorf("is given more than %d times; write one JSON object", maxData)
	}
	var values []jsontext.Value
	var merged, written jsontext.Value
	firstLabel := len(p.labels)
	for _, text := range texts {
		labels := len(p.labels)
		value, err := p.convert(ctx, flag, text)
		if err != nil {
			return nil, err
		}
		values = append(values, value)
		merged = line.Merge(merged, value)
		if flag.Type == cmdtable.JSON && len(p.labels) == labels {
			written = line.Merge(written, value)
		}
	}
	if len(p.labels) > firstLabel {
		p.withheld[flag.Name] = withLabels(written, p.labels[firstLabel:])
	}
	switch {
	case flag.Type == cmdtable.List, flag.Each && len(values) > 1:
		return line.Array(values...), nil
	case flag.Type != cmdtable.JSON && slices.ContainsFunc(values, func(v jsontext.Value) bool { return string(v) != string(merged) }):
		return nil, errors.New("is given more than once, and takes one value")
	}
	return merged, nil
}

func splitCommas(texts []string) (all []string) {
	for _, text := range texts {
		for piece := range strings.SplitSeq(text, ",") {
			all = append(all, strings.TrimSpace(piece))
		}
	}
	return all
}

func (p *parser) convert(ctx context.Context, flag *cmdtable.Flag, text string) (jsontext.Value, error) {
	switch flag.Type {
	case cmdtable.Bool:
		on, err := strconv.ParseBool(strings.ToLower(text))
		if err != nil {
			return nil, errors.New("must be true or false")
		}
		return strconv.AppendBool(nil, on), nil
	case cmdtable.Integer, cmdtable.Number:
		if number := jsontext.Value(strings.TrimSpace(text)); number.Kind() == '0' && number.IsValid() {
			return number, nil
		}
		return nil, errors.New("must be a number")
	case cmdtable.JSON:
		return p.data(ctx, strings.TrimSpace(text))
	}
	if i := slices.IndexFunc(flag.OneOf, func(known string) bool { return strings.EqualFold(known, text) }); i >= 0 {
		text = flag.OneOf[i]
	}
	return rawjson.Quote(text), nil
}

// data reads JSON, shorthand, stdin, or the file that the text names.
func (p *parser) data(ctx context.Context, text string) (jsontext.Value, error) {
	switch {
	case text == "-" || text == "@-":
		text, p.stdin = p.stdin, ""
		if text == "" {
			return nil, errors.New("is -, but stdin is empty")
		}
	case text != "" && (text[0] == '@' || !strings.ContainsAny(text, "={[")):
		content, label, err := readText(ctx, strings.TrimPrefix(text, "@"))
		if err != nil {
			return nil, err
		}
		value, err := fileData(content)
		p.contents = append(p.contents, value)
		p.labels = append(p.labels, label)
		return value, err
	}
	return line.Data(text)
}

func fileData(content []byte) (jsontext.Value, error) {
	value := jsontext.Value(bytes.Clone(content))
	err := value.Compact()
	switch syntax, _ := errors.AsType[*jsontext.SyntacticError](err); {
	case len(bytes.TrimSpace(content)) == 0:
		return nil, errors.New("names an empty file")
	case !textfile.IsText(content):
		return nil, fmt.Errorf("names a file that %w", textfile.ErrEncoding)
	case syntax != nil:
		// The parser's own error would quote the file.
		at := 1 + bytes.Count(content[:min(int(syntax.ByteOffset), len(content))], []byte("\n"))
		return nil, fmt.Errorf(
			"names a file that is not strict JSON at line %d; comments, trailing commas, repeated names and jsonnet are not taken",
			at,
		)
	case err != nil || value.Kind() != '{' && value.Kind() != '[':
		return nil, errors.New("names a file that holds no JSON object")
	}
	return value, nil
}
