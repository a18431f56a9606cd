package setting

import (
	"fmt"
	"strings"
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
	file := &envFile{
		set:        s,
		name:       name,
		byVariable: s.byVariable(),
		source:     source{rank: rankEnvFile, found: found},
	}
	for _, line := range envLines(text) {
		if err := file.read(line); err != nil {
			return err
		}
	}
	s.add(&file.source)
	return nil
}

// envFile is a .env file that is being read.
type envFile struct {
	set        *Set
	name       string
	byVariable map[string]*Entry
	source     source

	// previousKey and previousValue are those of the line before, if it gave a setting.
	previousKey, previousValue string
}

func (f *envFile) read(line envLine) error {
	if hidden := f.settingInValue(line); hidden != "" {
		return fmt.Errorf("%s stands in the value of another name; give it a line of its own, "+
			"or put that value in quotes", f.where(hidden, line))
	}
	key := f.keyOf(line)
	if key != "" {
		return f.readSetting(key, line)
	}
	if err := f.checkForeignLine(line); err != nil {
		return fmt.Errorf("line %d of %s %w", line.number, f.name, err)
	}
	f.previousKey = ""
	return nil
}

func (f *envFile) readSetting(key string, line envLine) error {
	value, err := line.value(key)
	f.previousKey = key
	f.previousValue = strings.TrimSpace(value)

	where := f.where(key, line)
	entry := f.byVariable[strings.ToUpper(key)]
	switch {
	case err == nil && strings.TrimSpace(value) == "":
		return nil // An empty variable counts as not set.
	case entry == nil:
		return misspeltError(where, f.set.misspeltGuard(key))
	case err != nil:
		return fmt.Errorf("%s %w", where, err)
	default:
		f.source.assign(entry, value, where)
		return nil
	}
}

func (f *envFile) where(key string, line envLine) string {
	return fmt.Sprintf("%s (%s, line %d)", key, f.name, line.number)
}

// keyOf returns the setting, or the misspelt guard, that a line is about, or "".
// It looks at every word before the "=", so that `set NAME=1` is refused instead
// of skipped.
func (f *envFile) keyOf(line envLine) string {
	head, _, _ := strings.Cut(line.text, "=")
	for word := range strings.FieldsFuncSeq(head, func(r rune) bool { return !isNamePart(r) }) {
		if f.byVariable[strings.ToUpper(word)] != nil || f.set.misspeltGuard(word) != "" {
			return word
		}
	}
	return ""
}
