package csy

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/toolmill/toolmill/sdk/app"
	"github.com/toolmill/toolmill/sdk/command"
)

// check prints whether the installed csy has each verb and flag that is used.
func (c *CLI) check(ctx context.Context, a *app.App) error {
	version, _, _ := strings.Cut(c.version, "\n")
	report := fmt.Sprintf("%s %s\n%s (%s)\n\n", a.Name, a.Version, strings.TrimSpace(version), c.program.Path)
	var failure error
	for _, verb := range verbs() {
		line := "csy " + strings.Join(verb.Words, " ")
		flags := flagsOf(verb)
		if err := c.verify(ctx, verb.Words, flags); err != nil {
			report += fmt.Sprintf("FAIL  %s: %v\n", line, err)
			failure = errors.New("this csy differs from what csy-mcp assumes")
		} else {
			report += "ok    " + strings.Join(append([]string{line}, flags...), " ") + "\n"
		}
	}
	return errors.Join(a.Print(report), failure)
}

func flagsOf(verb command.Verb) (flags []string) {
	for _, p := range verb.Params {
		if p.Flag != "" {
			flags = append(flags, p.Flag)
		}
	}
	return flags
}

// verify looks for each word of a verb in its parent's help, and for the flags in the
// verb's own. The exit code is not enough, because many programs answer an unknown
// verb with the parent's help and exit code 0.
func (c *CLI) verify(ctx context.Context, words, flags []string) error {
	for depth := range len(words) + 1 {
		wanted := flags
		if depth < len(words) {
			wanted = words[depth : depth+1]
		}
		asked := append(slices.Clone(words[:depth]), helpFlag)
		help, err := c.describe(ctx, asked...)
		if err != nil {
			return fmt.Errorf("csy %s does not run: %w", strings.Join(asked, " "), err)
		}
		lacking := missingFrom(help, wanted)
		if len(lacking) > 0 {
			return fmt.Errorf("csy %s does not show %s", strings.Join(asked, " "), strings.Join(lacking, ", "))
		}
	}
	return nil
}

// missingFrom returns the wanted words that a help text does not have.
func missingFrom(help string, wanted []string) []string {
	shown := strings.FieldsFunc(help, func(r rune) bool { return r != '-' && !unicode.IsLetter(r) })
	return slices.DeleteFunc(slices.Clone(wanted), func(word string) bool { return slices.Contains(shown, word) })
}
