package setting

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// This file finds the text of a .env file that is meant for a setting, and
// that would otherwise pass for another program's.

// checkForeignLine judges a line that names no setting. Its error is worded to
// follow the line's number, and quotes nothing, since the line may be part of a secret.
func (f *envFile) checkForeignLine(line envLine) error {
	if meant := f.guardSpelledAsFlag(line); meant != "" {
		return fmt.Errorf("is written as a flag or a policy key; write %s=value", meant)
	}
	if f.continuesPreviousValue(line) {
		return fmt.Errorf("seems to go on with the value of %s, and would be lost; "+
			"put the whole value on one line, or start this line with # if it is a comment", f.previousKey)
	}
	return nil
}

// continuesPreviousValue reports whether a line looks like the rest of the setting above it.
func (f *envFile) continuesPreviousValue(line envLine) bool {
	if f.previousKey == "" {
		return false
	}
	isUnfinished := strings.HasSuffix(f.previousValue, ",") || strings.HasSuffix(f.previousValue, `\`)
	if isUnfinished {
		// After such an end, only a line that is plainly a variable starts anew.
		isUpperCase := line.name() == strings.ToUpper(line.name())
		return !line.isAssignment() || line.indented || !isUpperCase
	}
	return !line.isAssignment() && !line.isSection()
}

// isAssignment reports whether the line has the form NAME=value.
func (l envLine) isAssignment() bool {
	_, value, hasEquals := strings.Cut(l.text, "=")
	// The end of a wrapped secret in base64 may be "abc==".
	if !hasEquals || value == "=" || l.name() == "" {
		return false
	}
	return !strings.ContainsFunc(l.name(), func(r rune) bool { return !isNamePart(r) && r != '.' })
}

// isSection reports whether the line is a heading such as [database].
func (l envLine) isSection() bool {
	return strings.HasPrefix(l.text, "[") && strings.HasSuffix(l.text, "]")
}

// guardSpelledAsFlag returns the variable of the guard that a line names as a flag
// or a policy does, as in "--readonly" or "exclude-tools: a".
func (f *envFile) guardSpelledAsFlag(line envLine) string {
	word := line.text
	endsWord := func(r rune) bool { return r == '=' || r == ':' || unicode.IsSpace(r) }
	if end := strings.IndexFunc(word, endsWord); end >= 0 {
		word = word[:end]
	}
	// A plain READONLY=1 may be another program's.
	if line.isAssignment() && !strings.Contains(word, "-") {
		return ""
	}
	word = strings.TrimLeft(word, "-")
	for _, entry := range f.set.entries {
		if !entry.Guard || !slices.Contains(f.set.flags(&entry.Spec), word) {
			continue
		}
		if variables := f.set.Variables(&entry.Spec); len(variables) > 0 {
			return variables[0]
		}
	}
	return ""
}

// settingInValue returns a setting that a line assigns after its first name. A
// shell allows that, and it comes of appending to a file with no final line break.
func (f *envFile) settingInValue(line envLine) string {
	_, value, _ := strings.Cut(line.text, "=")
	if !strings.Contains(value, "=") {
		return ""
	}
	// Only what is neither quoted nor a comment counts.
	if trimmed := strings.TrimSpace(value); isQuoted(trimmed) {
		quote := trimmed[:1]
		_, value, _ = strings.Cut(trimmed[1:], quote)
	}
	value = cutComment("=" + value)

	longest := ""
	for variable := range f.byVariable {
		if len(variable) > len(longest) && strings.Contains(value, variable+"=") {
			longest = variable
		}
	}
	return longest
}
