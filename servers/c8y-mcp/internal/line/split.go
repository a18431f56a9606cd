// Package line reads a c8y command line: its words, its flags and the
// shorthand of --data. No shell is involved, and nothing is expanded.
package line

import (
	"errors"
	"fmt"
	"strings"
)

// ErrPipe is the error for a line that joins commands with |.
var ErrPipe = errors.New(
	"has a pipe, and one call runs one command. Run the first command, then pass the ids from its result to the next one, as --id 1,2,3 or one a line in stdin",
)

// Split returns the words of a command line, quoted as in a POSIX shell. An
// operator outside quotes is an error, and the words before it are returned.
// Libraries for this either expand variables or hide whether | was quoted.
func Split(command string) ([]string, error) {
	var words []string
	var word strings.Builder
	var started bool
	var quote byte
	end := func() {
		if started {
			words = append(words, word.String())
			started = false
			word.Reset()
		}
	}
	command = strings.TrimSpace(strings.ReplaceAll(command, "\r\n", "\n"))
	for i := 0; i < len(command); i++ {
		c := command[i]
		rest := command[i+1:]
		switch {
		case quote != 0 && c == quote:
			quote = 0
		case quote == '\'':
			word.WriteByte(c)
		case c == '\\' && strings.HasPrefix(rest, "\n"):
			i++
		case c == '\\' && rest != "" && (quote == 0 || strings.IndexByte("\"\\$`", rest[0]) >= 0):
			i++
			word.WriteByte(rest[0])
			started = true
		case quote != 0:
			word.WriteByte(c)
		case c == '\'' || c == '"':
			quote, started = c, true
		case c == ' ' || c == '\t':
			end()
		case c == '|' && !strings.HasPrefix(rest, "|"):
			return words, ErrPipe
		case c == '\n':
			return words, errors.New(
				"has several lines, and one call runs one command; end a line with \\ to continue it",
			)
		case strings.IndexByte("|&;<>`", c) >= 0 || c == '$' && strings.HasPrefix(rest, "("):
			return words, fmt.Errorf(
				"has %q outside quotes, and there is no shell; put the value in single quotes, and run one command a call",
				c,
			)
		default:
			word.WriteByte(c)
			started = true
		}
	}
	if quote != 0 {
		return words, fmt.Errorf("has a %c that is never closed", quote)
	}
	end()
	return words, nil
}
