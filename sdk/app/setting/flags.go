package setting

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"

	"github.com/urfave/cli/v2"

	"github.com/toolmill/toolmill/internal/text/suggest"
)

// AddFlags adds the command line, without the program's name, as a source.
func (s *Set) AddFlags(args []string) error {
	source := &Source{Rank: RankFlag}
	var flags []cli.Flag
	var names []string
	for _, entry := range s.Entries() {
		for _, name := range s.Flags(&entry.Spec) {
			flags = append(flags, &recorder{name: name, entry: entry, source: source})
			names = append(names, "--"+name)
		}
	}
	var stray []string
	parser := &cli.App{
		Flags: flags, HideHelp: true, HideVersion: true, Writer: io.Discard, ErrWriter: io.Discard,
		ExitErrHandler: func(*cli.Context, error) {},
		OnUsageError:   func(_ *cli.Context, err error, _ bool) error { return explain(err, names) },
		Action: func(c *cli.Context) error {
			stray = c.Args().Slice()
			return nil
		},
	}
	if err := parser.Run(append([]string{""}, args...)); err != nil {
		return err
	}
	for _, given := range source.Assignments {
		// The parser takes whatever follows as the value, even a guard.
		if value := given.Values[0]; strings.HasPrefix(value, "--") && slices.Contains(args, value) {
			return fmt.Errorf(
				"%s needs a value, but another flag follows it; if that is the value, write %[1]s=VALUE",
				given.Where,
			)
		}
	}
	if len(stray) > 0 {
		return strayError(stray[0], len(args)-len(stray)+1, source.Assignments, names)
	}
	s.Add(source)
	return nil
}

// recorder is one spelling of a flag. It only takes down the text: the
// library's own flag types read booleans too narrowly, split at commas and
// repeat a bad value in their errors.
type recorder struct {
	name   string
	entry  *Entry
	source *Source
}

func (r *recorder) Names() []string  { return []string{r.name} }
func (r *recorder) String() string   { return "" }
func (r *recorder) IsSet() bool      { return false }
func (r *recorder) IsBoolFlag() bool { return r.entry.Kind == KindBool }

func (r *recorder) Apply(set *flag.FlagSet) error {
	set.Var(r, r.name, "")
	return nil
}

func (r *recorder) Set(value string) error {
	r.source.Assignments = append(
		r.source.Assignments,
		Assignment{Entry: r.entry, Values: []string{value}, Where: "--" + r.name},
	)
	return nil
}

// explain rewords an error of the parser, keeping only the flag's name.
func explain(err error, names []string) error {
	if name, ok := strings.CutPrefix(err.Error(), "flag needs an argument: -"); ok {
		return fmt.Errorf("--%s needs a value", name)
	}
	_, typed, _ := strings.Cut(err.Error(), ": ")
	name := "--" + leadingName(strings.TrimLeft(typed, "-"))
	if slices.Contains(names, name) {
		return fmt.Errorf("%s is malformed; write %[1]s=VALUE, or give the flag and its value as two arguments", name)
	}
	return fmt.Errorf("there is no flag %.80s%s", name, suggest.DidYouMean(name, names))
}

func leadingName(text string) string {
	if end := strings.IndexFunc(text, func(r rune) bool { return !isNamePart(r) }); end >= 0 {
		return text[:end]
	}
	return text
}

func isNamePart(r rune) bool {
	return r == '-' || r == '_' || r < unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r))
}

// strayError does not quote the argument, which may be the rest of a secret.
func strayError(arg string, position int, before []Assignment, names []string) error {
	message := fmt.Sprintf("argument %d belongs to no flag", position)
	// Word processors turn two hyphens into a dash.
	if name := "--" + strings.ToLower(leadingName(strings.TrimLeft(arg, " -–—"))); slices.Contains(names, name) {
		return fmt.Errorf("%s; did you mean %q?", message, name)
	}
	if len(before) == 0 {
		return errors.New(message)
	}
	last := before[len(before)-1]
	if on, ok := parseBool(arg); ok && last.Entry.Kind == KindBool {
		return fmt.Errorf("%s; write %s=%t", message, last.Where, on)
	}
	return fmt.Errorf(
		"%s; if it is part of the value of %s, put the value in quotes, with commas between the entries of a list",
		message,
		last.Where,
	)
}
