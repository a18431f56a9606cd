package setting

import (
	"errors"
	"fmt"
	"strings"
	"unicode"

	"github.com/joho/godotenv"
)

// envLine is a line of a .env file that is neither blank nor a comment.
type envLine struct {
	number int
	// text has no white space around it.
	text     string
	indented bool
}

func envLines(text string) []envLine {
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)
	var lines []envLine
	for i, whole := range strings.Split(text, "\n") {
		trimmed := strings.TrimSpace(whole)
		if trimmed == "" || trimmed[0] == '#' {
			continue
		}
		lines = append(lines, envLine{number: i + 1, text: trimmed, indented: !strings.HasPrefix(whole, trimmed)})
	}
	return lines
}

// name returns what stands before the "=", without a leading "export".
func (l envLine) name() string {
	name, _, _ := strings.Cut(l.text, "=")
	return strings.TrimSpace(strings.TrimPrefix(name, "export "))
}

// value has godotenv read what the line gives the name. It closes the library's
// traps around it:
//
//   - The library gets one line at a time, so that an open quote cannot swallow
//     the guard on the next.
//   - Control characters, which no line may hold, stand in for "$" and "\", so that
//     it expands nothing in a password or a Windows path.
//   - Its error is dropped, because that quotes the text.
func (l envLine) value(name string) (string, error) {
	if strings.ContainsFunc(l.text, isUnprintable) {
		return "", errors.New("holds a control character or is not UTF-8; save the file as UTF-8")
	}
	hide := strings.NewReplacer("$", "\x01", `\`, "\x02")
	restore := strings.NewReplacer("\x01", "$", "\x02", `\`)

	pairs, err := godotenv.Unmarshal(hide.Replace(cutComment(l.text)))
	value, ok := pairs[name]
	if err != nil || !ok || len(pairs) != 1 {
		return "", errors.New(`must be one line of the form NAME=value, NAME="value" or NAME='value'`)
	}
	return restore.Replace(value), nil
}

func isUnprintable(r rune) bool {
	return r == unicode.ReplacementChar || (r != '\t' && unicode.IsControl(r))
}

// cutComment ends an unquoted value at its first " #". Left to godotenv it
// would end at the last, and a comment after an empty value would be the value.
func cutComment(line string) string {
	_, value, _ := strings.Cut(line, "=")
	if isQuoted(strings.TrimSpace(value)) {
		return line
	}
	// A tab counts as a space, and so does the no-break space of text from a web
	// page. Each replacement has as many bytes as what it replaces.
	spaced := strings.NewReplacer("\t", " ", "\u00a0#", " # ").Replace(value)
	comment := strings.Index(spaced, " #")
	if comment < 0 {
		return line
	}
	valueStart := len(line) - len(value)
	return line[:valueStart+comment]
}

func isQuoted(value string) bool {
	return strings.HasPrefix(value, `"`) || strings.HasPrefix(value, "'")
}

// ParsePairs reads a file of NAME=value lines that another program owns, such
// as a CLI's stored login. Values are taken as [Set.AddEnvFile] takes them, the
// last of a name wins, and an error never quotes the text.
func ParsePairs(text string) (map[string]string, error) {
	pairs := map[string]string{}
	for _, line := range envLines(text) {
		value, err := line.value(line.name())
		if err != nil {
			return nil, fmt.Errorf("line %d %w", line.number, err)
		}
		pairs[line.name()] = value
	}
	return pairs, nil
}
