// Package line reads the text of a c8y command line: its words, its times and
// the shorthand of --data. No shell is involved, and nothing is expanded.
package line

import (
	"errors"
	"fmt"
	"strings"
)

// These tools take a command line, in their argument "command".
const (
	ReadTool  = "c8y_read"
	WriteTool = "c8y_write"
)

// PasswordFlag is the one flag of the CLI whose name does not show that its value is secret.
const PasswordFlag = "-P"

// ErrPipe is the error for a line that joins commands with |.
var ErrPipe = errors.New("has a pipe, and one call runs one command. Run the first command, " +
	"then pass the ids from its result to the next one, as --id 1,2,3 or one a line in stdin")

// Split returns the words of a command line, quoted as in a POSIX shell. An
// operator outside quotes is an error, and the words before it are returned.
// Libraries for this either expand variables or hide whether | was quoted.
func Split(command string) ([]string, error) {
	var words wordList
	var openQuote byte
	command = strings.TrimSpace(strings.ReplaceAll(command, "\r\n", "\n"))
	for i := 0; i < len(command); i++ {
		char := command[i]
		after := command[i+1:]
		switch {
		case openQuote != 0 && char == openQuote:
			openQuote = 0
		case openQuote == '\'':
			words.add(char)
		case char == '\\' && strings.HasPrefix(after, "\n"):
			i++
		case char == '\\' && isEscaped(after, openQuote):
			i++
			words.add(after[0])
		case openQuote != 0:
			words.add(char)
		case char == '\'' || char == '"':
			openQuote = char
			words.started = true
		case char == ' ' || char == '\t':
			words.endWord()
		default:
			if err := refuseOperator(char, after); err != nil {
				return words.done, err
			}
			words.add(char)
		}
	}
	if openQuote != 0 {
		return words.done, fmt.Errorf("has a %c that is never closed", openQuote)
	}
	words.endWord()
	return words.done, nil
}

// isEscaped reports whether a backslash takes the first byte after it literally.
// Within double quotes it does so for only a few.
func isEscaped(after string, openQuote byte) bool {
	return after != "" && (openQuote == 0 || strings.IndexByte("\"\\$`", after[0]) >= 0)
}

// refuseOperator fails if a byte outside quotes would mean something to a shell.
func refuseOperator(char byte, after string) error {
	switch {
	case char == '|' && !strings.HasPrefix(after, "|"):
		return ErrPipe
	case char == '\n':
		return errors.New("has several lines, and one call runs one command; end a line with \\ to continue it")
	case strings.IndexByte("|&;<>`", char) >= 0, char == '$' && strings.HasPrefix(after, "("):
		const message = "has %q outside quotes, and there is no shell; " +
			"put the value in single quotes, and run one command a call"
		return fmt.Errorf(message, char)
	}
	return nil
}

// wordList collects words byte by byte.
type wordList struct {
	done    []string
	current strings.Builder
	// started says that there is a current word, which quotes can leave empty.
	started bool
}

func (w *wordList) add(char byte) {
	w.current.WriteByte(char)
	w.started = true
}

func (w *wordList) endWord() {
	if w.started {
		w.done = append(w.done, w.current.String())
		w.current.Reset()
		w.started = false
	}
}
