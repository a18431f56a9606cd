package rules

import (
	"errors"
	"path"
	"strings"
)

// pattern has a glob for each of the first words of a command.
type pattern struct {
	text  string
	globs []string
	// hasWildcard is false for most patterns, which are then compared as text.
	hasWildcard bool
}

type patterns []pattern

// CheckPattern says why a text is not a pattern.
func CheckPattern(text string) error {
	globs := strings.Fields(text)
	if len(globs) == 0 {
		return errors.New("must not be empty")
	}
	for _, glob := range globs {
		if _, err := path.Match(glob, ""); err != nil {
			return errors.New(`must be words of a command, in which * ? and [a-z] are wildcards, as in "* delete"`)
		}
	}
	return nil
}

func parsePatterns(texts []string) patterns {
	var all patterns
	for _, text := range texts {
		all = append(all, pattern{
			text:        strings.TrimSpace(text),
			globs:       strings.Fields(strings.ToLower(text)),
			hasWildcard: strings.ContainsAny(text, `*?[\`),
		})
	}
	return all
}

func (p pattern) matches(words string) bool {
	for _, glob := range p.globs {
		var word string
		word, words, _ = strings.Cut(words, " ")
		if word == "" || !p.matchesWord(glob, word) {
			return false
		}
	}
	return len(p.globs) > 0
}

func (p pattern) matchesWord(glob, word string) bool {
	if !p.hasWildcard {
		return strings.EqualFold(glob, word)
	}
	matches, _ := path.Match(glob, strings.ToLower(word)) // CheckPattern has passed the glob.
	return matches
}

// find returns the text of the first pattern that matches a command's words, or "".
func (all patterns) find(words string) string {
	for _, p := range all {
		if p.matches(words) {
			return p.text
		}
	}
	return ""
}

// findEveryDelete returns the text of a pattern that matches delete in any group, or "".
func (all patterns) findEveryDelete() string {
	for _, p := range all {
		if p.globs[0] == "*" && p.matches("any delete") {
			return p.text
		}
	}
	return ""
}
