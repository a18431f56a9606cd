// Package dialog asks the person at this machine a question in a window of the
// system's own, which an MCP client cannot answer. Anything but a yes is a no.
package dialog

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/toolmill/toolmill/sdk"
)

const (
	// Wait is how long a person has to answer.
	Wait = 2 * time.Minute

	lineWidth = 76
	// A window that cannot scroll shows pageLines at a time.
	pageLines = 24
	maxLines  = 20 * pageLines
)

// These errors say why an answer is not a yes.
var (
	ErrDenied   = errors.New("the user denied it")
	ErrNoAnswer = errors.New("the user did not answer in time")
)

// Asker shows questions, one window at a time.
type Asker struct {
	system string
	env    []string
	wait   time.Duration
	busy   chan struct{}
}

// New returns the asker for a process with this environment, on a system that is
// named as by runtime.GOOS. A person has the time wait to answer.
func New(system string, env []string, wait time.Duration) *Asker {
	return &Asker{system: system, env: env, wait: wait, busy: make(chan struct{}, 1)}
}

// Ask shows every line, and returns nil only if the person agrees. The title is
// the program's own text; make lines of anyone else's with [Line] and [Block].
func (a *Asker) Ask(ctx context.Context, title string, lines []string) error {
	if len(lines) > maxLines {
		return fmt.Errorf("its %d lines are more than the %d that the dialog shows", len(lines), maxLines)
	}
	program, path, err := a.findProgram()
	if err != nil {
		return err
	}
	select {
	case a.busy <- struct{}{}:
		defer func() { <-a.busy }()
	case <-ctx.Done():
		return ctx.Err()
	}
	// The window is not a step of the call that it asks about, so it gets a call of its own.
	asking, cancel := context.WithTimeout(new(sdk.Call).Context(ctx), a.wait)
	defer cancel()
	for _, page := range paginate(lines, program.scrolls) {
		err := program.ask(asking, path, title, page)
		if err != nil && ctx.Err() == nil && asking.Err() != nil {
			return ErrNoAnswer
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// paginate returns the text of each window.
func paginate(lines []string, scrolls bool) []string {
	if scrolls || len(lines) <= pageLines {
		return []string{strings.Join(lines, "\n")}
	}
	const heading = "Page %d of %d. Nothing runs until you have allowed every page.\n\n"
	chunks := slices.Collect(slices.Chunk(lines, pageLines))
	pages := make([]string, len(chunks))
	for i, chunk := range chunks {
		pages[i] = fmt.Sprintf(heading, i+1, len(chunks)) + strings.Join(chunk, "\n")
	}
	return pages
}

// Line returns text as one line, with all that is invisible, or that would move
// other text about, spelt out.
func Line(text string) string {
	var out strings.Builder
	for _, r := range text {
		isIgnorable := unicode.In(r, unicode.Other_Default_Ignorable_Code_Point, unicode.Variation_Selector)
		if unicode.IsPrint(r) && !isIgnorable {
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
		for len(rest) > lineWidth {
			lines = append(lines, mark+string(rest[:lineWidth]))
			rest = rest[lineWidth:]
			mark = "┆ "
		}
		lines = append(lines, mark+string(rest))
	}
	return lines
}
