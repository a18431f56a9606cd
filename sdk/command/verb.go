// Package command is the back end for tools that run a program.
//
// A [Verb] declares the argument vector, and a [Program] runs it: never
// through a shell, with no stdin, only the environment that it was given, and
// limits on time and output. A caller's value cannot become a flag.
package command

import (
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/tidwall/gjson"

	"github.com/toolmill/toolmill/internal/engine/check"
	"github.com/toolmill/toolmill/sdk"
)

// Verb is one way to run a program.
type Verb struct {
	// Effect is what running it does. It has no default.
	Effect sdk.Effect
	// Words come first and are fixed, such as "log", "--no-color".
	Words []string
	// Params follow, in order.
	Params []Param
}

// Param puts one argument of a tool on the command line. An argument that is
// absent or null adds nothing, and a list adds each of its items. A list that
// would add nothing is refused, since the command would then run unfiltered.
// Tag an optional field omitzero: omitempty would hide an empty list.
type Param struct {
	// Arg is the argument's JSON name. Without one, Flag is a fixed word,
	// such as the "--" before paths.
	Arg string
	// Flag goes before the value; without one the value is an operand. A
	// boolean adds the flag alone, if true. A flag that ends in "=" is joined
	// to its value, which may then be free text. Any other value must be an
	// identifier that does not start with "-".
	Flag string
}

// argv returns the words for a value that encodes as a JSON object.
func argv[A any](verb Verb, args A) ([]string, error) {
	object, err := json.Marshal(args, json.FormatNilSliceAsNull(true))
	if err != nil {
		return nil, fmt.Errorf("encoding the arguments of %q: %w", strings.Join(verb.Words, " "), err)
	}
	values := gjson.ParseBytes(object).Map()
	words := slices.Clone(verb.Words)
	var errs []sdk.FieldError
	for _, p := range verb.Params {
		if p.Arg == "" {
			words = append(words, p.Flag)
			continue
		}
		own, faults := p.wordsFor(values[p.Arg])
		words = append(words, own...)
		for _, fault := range faults {
			errs = append(errs, sdk.FieldError{Field: p.Arg, Message: fault})
		}
	}
	if errs != nil {
		return nil, sdk.Invalid(errs...)
	}
	return words, nil
}

// wordsFor returns the words for an argument, which may be absent or a list.
func (p Param) wordsFor(argument gjson.Result) (words, faults []string) {
	for _, value := range argument.Array() {
		own, fault := p.wordsForItem(value)
		words = append(words, own...)
		if fault != "" {
			faults = append(faults, fault)
		}
	}
	if argument.IsArray() && words == nil && faults == nil {
		faults = []string{"is a list that adds nothing to the command line, so the command would run as if " +
			"it were not given; give at least one item, or leave the argument out if that is what you mean"}
	}
	return words, faults
}

func (p Param) wordsForItem(value gjson.Result) (words []string, fault string) {
	text := value.Raw
	if value.Type == gjson.String {
		text = value.Str
	}
	switch {
	case value.Type == gjson.JSON || value.Type == gjson.Null:
		return nil, "must be a string, a number or a boolean"
	case strings.HasSuffix(p.Flag, "="):
		return []string{p.Flag + text}, ""
	case p.Flag == "":
		return []string{text}, check.Argument(text)
	case value.Type == gjson.True:
		return []string{p.Flag}, ""
	case value.Type == gjson.False:
		return nil, ""
	default:
		return []string{p.Flag, text}, check.Argument(text)
	}
}
