package rules

import (
	"errors"
	"path"
	"slices"
	"strings"
)

// pattern is a glob for each of the first words of a command.
type pattern struct {
	text  string
	globs []string
	// plain says that it has no wildcard, which most have not.
	plain bool
}

type patterns []pattern

// CheckPattern says why a text is no pattern.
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

func parse(texts []string) (all patterns) {
	for _, text := range texts {
		all = append(
			all,
			pattern{strings.TrimSpace(text), strings.Fields(strings.ToLower(text)), !strings.ContainsAny(text, `*?[\`)},
		)
	}
	return all
}

func (p pattern) matches(words string) bool {
	for _, glob := range p.globs {
		var word string
		word, words, _ = strings.Cut(words, " ")
		if word == "" {
			return false
		}
		if p.plain {
			if !strings.EqualFold(glob, word) {
				return false
			}
		} else if ok, _ := path.Match(glob, strings.ToLower(word)); !ok { // CheckPattern has passed it.
			return false
		}
	}
	return len(p.globs) > 0
}

// find returns the text of the first pattern that matches, or "".
func (all patterns) find(words string) string {
	if i := slices.IndexFunc(all, func(p pattern) bool { return p.matches(words) }); i >= 0 {
		return all[i].text
	}
	return ""
}

// everyDelete returns the pattern that denies deleting in any group, or "".
func (all patterns) everyDelete() string {
	for _, p := range all {
		if p.globs[0] == "*" && p.matches("any delete") {
			return p.text
		}
	}
	return ""
}
