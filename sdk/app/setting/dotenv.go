package setting

import (
	"errors"
	"fmt"
	"strings"
	"unicode"

	"github.com/joho/godotenv"
)

// AddEnvFile adds the text of a .env file as a source. Name is what messages
// call the file, and found says that the user did not name it.
//
// The file is often shared with other programs, so only the lines that name a
// setting are read, and nothing reaches the process's environment. A value is
// taken as typed: neither $NAME nor a backslash has a meaning. Any other line
// that may be meant for a setting, such as the rest of its value, is an error.
func (s *Set) AddEnvFile(name, text string, found bool) error {
	if strings.ContainsRune(text, 0) {
		return fmt.Errorf("%s is not text, or is UTF-16 without a byte order mark; save it as UTF-8", name)
	}
	source := &Source{Rank: RankEnvFile, Found: found}
	variables := s.variables()
	number := 0
	// last is the line before, if that is a setting's. Comments do not count.
	var last *settingLine
	for whole := range strings.Lines(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)) {
		number++
		line := strings.TrimSpace(whole)
		if line == "" || line[0] == '#' {
			continue
		}
		if hidden := settingInValue(line, variables); hidden != "" {
			return fmt.Errorf("%s (%s, line %d) stands in the value of another name; give it a line of its own, "+
				"or put that value in quotes", hidden, name, number)
		}
		key := s.keyOf(line, variables)
		if key == "" {
			if err := s.checkOtherLine(whole, last); err != nil {
				return fmt.Errorf("line %d of %s %w", number, name, err)
			}
			last = nil
			continue
		}
		where := fmt.Sprintf("%s (%s, line %d)", key, name, number)
		value, err := parseLine(line, key)
		last = &settingLine{key: key, value: strings.TrimSpace(value)}
		entry := variables[strings.ToUpper(key)]
		switch {
		case err == nil && strings.TrimSpace(value) == "":
		case entry == nil:
			return misspeltError(where, s.misspeltGuard(key))
		case err != nil:
			return fmt.Errorf("%s %w", where, err)
		default:
			source.Assignments = append(
				source.Assignments,
				Assignment{Entry: entry, Values: []string{value}, Where: where},
			)
		}
	}
	s.Add(source)
	return nil
}

// keyOf returns the setting that a line is about, or "". It looks at every
// word before the "=", so that `set NAME=1` is refused instead of skipped.
func (s *Set) keyOf(line string, variables map[string]*Entry) string {
	head, _, _ := strings.Cut(line, "=")
	for word := range strings.FieldsFuncSeq(head, func(r rune) bool { return !isNamePart(r) }) {
		if variables[strings.ToUpper(word)] != nil || s.misspeltGuard(word) != "" {
			return word
		}
	}
	return ""
}

// parseLine gives godotenv one line at a time and drops its errors, which
// quote the text. Control characters, which no line may hold, stand in for
// "$" and "\" so that it expands nothing.
func parseLine(line, key string) (string, error) {
	if strings.ContainsFunc(
		line,
		func(r rune) bool { return r == unicode.ReplacementChar || r != '\t' && unicode.IsControl(r) },
	) {
		return "", errors.New("holds a control character or is not UTF-8; save the file as UTF-8")
	}
	pairs, err := godotenv.Unmarshal(strings.NewReplacer("$", "\x01", `\`, "\x02").Replace(cutComment(line)))
	value, ok := pairs[key]
	if err != nil || !ok || len(pairs) != 1 {
		return "", errors.New(`must be one line of the form NAME=value, NAME="value" or NAME='value'`)
	}
	return strings.NewReplacer("\x01", "$", "\x02", `\`).Replace(value), nil
}

// cutComment ends an unquoted value at its first " #". Left to godotenv it
// would end at the last, and a comment after an empty value would be the value.
func cutComment(line string) string {
	_, value, _ := strings.Cut(line, "=")
	if trimmed := strings.TrimSpace(value); strings.IndexAny(trimmed, `"'`) == 0 {
		return line
	}
	// The replacements keep each offset. Text from a web page has no-break spaces.
	if i := strings.Index(strings.NewReplacer("\t", " ", "\u00a0#", " # ").Replace(value), " #"); i >= 0 {
		return line[:len(line)-len(value)+i]
	}
	return line
}
