package setting

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// This file finds the text of a .env file that is meant for a setting, and
// that would otherwise pass for another program's.

// settingLine is a line that gives one of our settings.
type settingLine struct{ key, value string }

// checkOtherLine judges a line that names no setting. Last is the line before
// it, if that is a setting's. The error follows the line's number, and quotes
// nothing of the line, which may be part of a secret.
func (s *Set) checkOtherLine(whole string, last *settingLine) error {
	line := strings.TrimSpace(whole)
	name, assigns := assignedName(line)
	if meant := s.spelledAsFlag(line, assigns); meant != "" {
		return fmt.Errorf("is written as a flag or a policy key; write %s=value", meant)
	}
	if last == nil {
		return nil
	}
	indented := !strings.HasPrefix(whole, line)
	unfinished := strings.HasSuffix(last.value, ",") || strings.HasSuffix(last.value, `\`)
	switch {
	case unfinished && (!assigns || indented || name != strings.ToUpper(name)):
	case assigns, isSection(line):
		return nil
	}
	return errors.New("seems to go on with the value of " + last.key + ", and would be lost; " +
		"put the whole value on one line, or start this line with # if it is a comment")
}

// assignedName returns the name of a line of the form NAME=value.
func assignedName(line string) (name string, ok bool) {
	name, value, found := strings.Cut(line, "=")
	name = strings.TrimSpace(strings.TrimPrefix(name, "export "))
	foreign := func(r rune) bool { return !isNamePart(r) && r != '.' }
	// The end of a wrapped secret in base64 may be "abc==".
	return name, found && name != "" && value != "=" && !strings.ContainsFunc(name, foreign)
}

// isSection reports whether a line is a heading such as [database].
func isSection(line string) bool { return line[0] == '[' && strings.HasSuffix(line, "]") }

// spelledAsFlag returns the variable of the guard that a line names as a flag or
// a policy does, as in "--readonly" or "exclude-tools: a". A plain READONLY=1
// may be another program's.
func (s *Set) spelledAsFlag(line string, assigns bool) string {
	end := strings.IndexFunc(line+" ", func(r rune) bool { return r == '=' || r == ':' || unicode.IsSpace(r) })
	word := line[:end]
	if assigns && !strings.Contains(word, "-") {
		return ""
	}
	word = strings.TrimLeft(word, "-")
	for _, entry := range s.entries {
		if !entry.Guard || !slices.Contains(s.Flags(&entry.Spec), word) {
			continue
		}
		if variables := s.Variables(&entry.Spec); len(variables) > 0 {
			return variables[0]
		}
	}
	return ""
}

// settingInValue returns a setting that a line assigns after its first name, as
// a shell allows, or as comes of appending to a file with no final line break.
func settingInValue(line string, variables map[string]*Entry) string {
	_, value, _ := strings.Cut(line, "=")
	if !strings.Contains(value, "=") {
		return ""
	}
	value = strings.TrimSpace(value)
	if quote := value[:1]; quote == `"` || quote == "'" {
		_, value, _ = strings.Cut(value[1:], quote)
		line = "=" + value
	}
	_, value, _ = strings.Cut(cutComment(line), "=")
	found := ""
	for variable := range variables {
		if len(variable) > len(found) && strings.Contains(value, variable+"=") {
			found = variable
		}
	}
	return found
}
