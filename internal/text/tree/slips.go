package tree

import (
	"strings"

	"go.yaml.in/yaml/v4"
)

// YAML gives a meaning to some text that a user meant as it stands. The methods
// here find such text, for a reader that must not guess. All are false for JSON
// and TOML.

// HasTag reports whether the value has a tag of its own. In `!users list`, YAML
// takes the first word for a tag and leaves it out of the text.
func (n *Node) HasTag() bool {
	return n != nil && n.yaml != nil && !strings.HasPrefix(n.yaml.ShortTag(), "!!")
}

// IsSpeltNull reports whether a null was written as a word, such as ~, and not left blank.
func (n *Node) IsSpeltNull() bool {
	return n.Kind() == Null && n.yaml != nil && n.yaml.Value != ""
}

// JoinsLines reports whether the text, split at any of the separators, has an entry
// that was typed on several lines. YAML puts a space for each line break, so the
// file then has the entry's words with a line break between two of them.
func (n *Node) JoinsLines(separators string) bool {
	if n.Kind() != String || n.yaml == nil || !strings.Contains(n.text, " ") {
		return false
	}
	typed := n.source.textFrom(n.yaml)
	isSeparator := func(r rune) bool { return strings.ContainsRune(separators, r) }
	for entry := range strings.FieldsFuncSeq(n.text, isSeparator) {
		for i, word := range strings.Fields(entry) {
			between, after, found := strings.Cut(typed, word)
			followsWord := i > 0
			if !found || followsWord && strings.TrimSpace(between) != "" {
				return false // The word was typed with an escape.
			}
			if followsWord && strings.Contains(between, "\n") {
				return true
			}
			typed = after
		}
	}
	return false
}

// textFrom returns the file's text from the start of a scalar. It ends where the
// scalar must have ended, which keeps the time for a long list linear.
func (s *source) textFrom(scalar *yaml.Node) string {
	lines := s.lines()
	if scalar.Line > len(lines) {
		return ""
	}
	start := min(lines[scalar.Line-1]+scalar.Column-1, len(s.text))
	end := min(start+1024+16*len(scalar.Value), len(s.text))
	return s.text[start:end]
}
