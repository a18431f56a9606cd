// Package dialog asks the person at this machine a question in a window of the
// system's own, which an MCP client cannot answer. Anything but a yes is a no.
package dialog

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/sdk/command"
)

const (
	// Wait is how long a person has to answer.
	Wait = 2 * time.Minute

	width = 76
	// A window that cannot scroll shows pageLines at a time.
	pageLines = 24
	maxLines  = 20 * pageLines
)

// Why an answer is not a yes.
var (
	ErrDenied   = errors.New("the user denied it")
	ErrNoAnswer = errors.New("the user did not answer in time")
)

// Desktop is where questions are asked. Its windows open one at a time.
type Desktop struct {
	system string
	env    []string
	wait   time.Duration
	busy   chan struct{}
}

// New returns the desktop of a system, named as by runtime.GOOS, that a
// process with this environment sees.
func New(system string, env []string, wait time.Duration) *Desktop {
	return &Desktop{system: system, env: env, wait: wait, busy: make(chan struct{}, 1)}
}

// Ask shows every line, and returns nil only if the person agrees. The title is
// the program's own text; make lines of anyone else's with [Line] and [Block].
func (d *Desktop) Ask(ctx context.Context, title string, lines []string) error {
	if len(lines) > maxLines {
		return fmt.Errorf("its %d lines are more than the %d that the dialog shows", len(lines), maxLines)
	}
	w, err := d.find()
	if err != nil {
		return err
	}
	select {
	case d.busy <- struct{}{}:
		defer func() { <-d.busy }()
	case <-ctx.Done():
		return ctx.Err()
	}
	// The window is no step of the call that it asks about.
	asking := new(sdk.Call).Context(ctx)
	asking, cancel := context.WithTimeout(asking, d.wait)
	defer cancel()
	size := pageLines
	if w.scrolls {
		size = maxLines
	}
	for page, pages := 1, max(1, (len(lines)+size-1)/size); page <= pages && err == nil; page++ {
		text := strings.Join(lines[(page-1)*size:min(page*size, len(lines))], "\n")
		if pages > 1 {
			text = fmt.Sprintf(
				"Page %d of %d. Nothing runs until you have allowed every page.\n\n%s",
				page,
				pages,
				text,
			)
		}
		err = w.show(asking, title, text)
	}
	if err != nil && ctx.Err() == nil && asking.Err() != nil {
		return ErrNoAnswer
	}
	return err
}

func (d *Desktop) run(ctx context.Context, path string, env []string, words ...string) (*command.Output, error) {
	action, err := command.Prepare(
		&command.Program{Path: path, Env: env, Timeout: 2 * d.wait},
		command.Verb{Effect: sdk.Read, Words: words},
		struct{}{},
	)
	if err != nil {
		return nil, err
	}
	return action.Output(ctx)
}

// Line returns text as one line, with all that is invisible, or that would move
// other text about, spelt out.
func Line(text string) string {
	var out strings.Builder
	for _, r := range text {
		if unicode.IsPrint(r) &&
			!unicode.In(r, unicode.Other_Default_Ignorable_Code_Point, unicode.Variation_Selector) {
			out.WriteRune(r)
		} else {
			out.WriteString("‹" + strings.Trim(strconv.QuoteRuneToASCII(r), "'") + "›")
		}
	}
	return out.String()
}

// Block sets text off so that no part of it can pass for the question around
// it: each of its lines starts with │, and each continuation with ┆.
func Block(text string) []string {
	var lines []string
	for line := range strings.SplitSeq(text, "\n") {
		rest := []rune(Line(line))
		mark := "│ "
		for ; len(rest) > width; rest, mark = rest[width:], "┆ " {
			lines = append(lines, mark+string(rest[:width]))
		}
		lines = append(lines, mark+string(rest))
	}
	return lines
}
