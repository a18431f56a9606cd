package discover

import (
	"iter"
	"strings"
	"unicode"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
)

// words splits text into lower-case words, at camelCase humps too.
func words(text string) (all []string) {
	for word := range spelledWords(text) {
		all = append(all, strings.ToLower(word))
	}
	return all
}

// spelledWords is [words] in the text's own letter case.
func spelledWords(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		start := -1
		afterLower := false
		for i, r := range text {
			inWord := unicode.IsLetter(r) || unicode.IsDigit(r)
			atHump := afterLower && unicode.IsUpper(r)
			if start >= 0 && (!inWord || atHump) {
				if !yield(text[start:i]) {
					return
				}
				start = -1
			}
			afterLower = unicode.IsLower(r)
			if inWord && start < 0 {
				start = i
			}
		}
		if start >= 0 {
			yield(text[start:])
		}
	}
}

// stem maps the forms of a word to one term.
func stem(word string) string {
	env := snowballstem.NewEnv(word)
	english.Stem(env)
	return env.Current()
}

// set returns the words of a list as a set.
func set(list string) map[string]bool {
	all := map[string]bool{}
	for word := range strings.FieldsSeq(list) {
		all[word] = true
	}
	return all
}

func stems(text string) []string {
	all := words(text)
	for i := range all {
		all[i] = stem(all[i])
	}
	return all
}
