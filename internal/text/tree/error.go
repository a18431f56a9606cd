package tree

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"unicode"
)

// ErrEmpty is the cause of the error for a file that holds nothing but white
// space and comments.
var ErrEmpty = errors.New("is empty")

// Error says why a file could not be parsed.
type Error struct {
	File string
	// Line is 0 if the fault is in the file as a whole.
	Line int
	// Err follows the file's name as a predicate if Line is 0, as in "is empty".
	// Otherwise it is a sentence, as in "this is not valid YAML".
	Err error
}

func (e *Error) Error() string {
	if e.Line == 0 {
		return fmt.Sprintf("%s %v", e.File, e.Err)
	}
	return fmt.Sprintf("%s:%d: %v", e.File, e.Line, e.Err)
}

func (e *Error) Unwrap() error { return e.Err }

// syntaxError is what a parser found wrong with a file.
type syntaxError struct {
	// format is what the file should have been, such as "YAML".
	format Format
	line   int
	// cause is the parser's message, without any text of the file.
	cause string
	// advice is given unless the line shows a more likely slip.
	advice string
}

// in returns the error for the file that has the fault.
func (s syntaxError) in(name string, text []byte) *Error {
	message := fmt.Sprintf("is not valid %s: %s", s.format, s.cause)
	if s.line == 0 {
		return &Error{File: name, Err: errors.New(message)}
	}
	if slip := s.likelySlip(text); slip != "" {
		message += "; " + slip
	} else if s.advice != "" {
		message += "; " + s.advice
	}
	return &Error{File: name, Line: s.line, Err: errors.New("this " + message)}
}

// likelySlip names the slip that the error most likely stems from, since a
// parser's own words seldom do. It returns "" if it sees none.
func (s syntaxError) likelySlip(text []byte) string {
	const noBreakSpace = "\u00a0"
	const noBreakAdvice = "line %d has a no-break space, which does not count as a space"
	line, before := lineAndLineBefore(text, s.line)
	trimmed := strings.TrimSpace(line.text)
	closesBracket := strings.HasPrefix(trimmed, "}") || strings.HasPrefix(trimmed, "]")
	isIndentedByTab := strings.HasPrefix(strings.TrimLeft(line.text, " "), "\t")
	switch {
	case strings.HasPrefix(trimmed, "```"):
		return "remove the Markdown fence"
	case strings.HasPrefix(trimmed, "//"), strings.HasPrefix(trimmed, "/*"):
		return "remove the comment"
	case closesBracket && strings.HasSuffix(strings.TrimSpace(before.text), ","):
		return "remove the comma after the last item"
	case strings.Contains(before.text, noBreakSpace):
		return fmt.Sprintf(noBreakAdvice, before.number)
	case strings.Contains(line.text, noBreakSpace):
		return fmt.Sprintf(noBreakAdvice, line.number)
	case isIndentedByTab && s.format != JSON && s.format != TOML:
		return "in YAML, indent with spaces and not tabs"
	}
	return ""
}

type numberedLine struct {
	number int
	text   string
}

// lineAndLineBefore returns a line, and the last one before it that is not blank.
func lineAndLineBefore(text []byte, number int) (line, before numberedLine) {
	for next := range bytes.Lines(text) {
		if strings.Trim(line.text, whiteSpace) != "" {
			before = line
		}
		line = numberedLine{number: line.number + 1, text: string(next)}
		if line.number == number {
			break
		}
	}
	return line, before
}

// withoutQuoted drops what a parser's message has between single quotes, which is
// text of the file. One mark of punctuation stays, as in "expected ':'".
func withoutQuoted(message string) string {
	parts := strings.Split(message, "'")
	for i := 1; i < len(parts); i += 2 {
		quoted := parts[i]
		isPunctuation := len(quoted) == 1 && !unicode.In(rune(quoted[0]), unicode.Letter, unicode.Digit)
		if !isPunctuation {
			parts[i] = "..."
		}
	}
	return strings.Join(parts, "'")
}
