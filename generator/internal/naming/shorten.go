package naming

import (
	"slices"
	"strings"
)

// Cut joins words into a name of at most limit characters. It uses the usual short forms, and
// then drops words from the middle: the first say what is done, and the last
// to what.
func Cut(words []string, limit int) string {
	return join(cut(words, limit), limit)
}

// cut returns the words that [Cut] joins.
func cut(words []string, limit int) []string {
	if length(words) <= limit {
		return words
	}
	words = abbreviate(words)
	words = append(words[:1], slices.DeleteFunc(words[1:], isFiller)...)
	const head = 2 // the words at the start that always stay
	size := length(words)
	end := head
	for ; size > limit && end < len(words)-1; end++ {
		size -= len(words[end]) + 1
	}
	if end > head {
		words = slices.Delete(words, head, end)
	}
	return words
}

// Shortener cuts the names of one API so that each still says what it does,
// and reads as none of the others.
type Shortener struct {
	isVerb func(word string) bool
	// names holds the abbreviated names that have a word, by that word.
	names map[string][][]string
}

// NewShortener returns a Shortener for an API with these names, each as words.
func NewShortener(names [][]string, isVerb func(word string) bool) *Shortener {
	s := &Shortener{isVerb: isVerb, names: map[string][][]string{}}
	for _, name := range names {
		name = abbreviate(name)
		for _, word := range name {
			s.names[word] = append(s.names[word], name)
		}
	}
	return s
}

// maxWords bounds the work for an absurd name, which is cut plainly.
const maxWords = 40

// Shorten is [Cut], unless that would lose the verb, a word such as "all" that
// says how much is touched, or a word that tells the name from another.
func (s *Shortener) Shorten(words []string, limit int) string {
	plain := cut(words, limit)
	if length(words) <= limit || len(words) > maxWords {
		return join(plain, limit)
	}
	words = abbreviate(words)
	var verb string
	if at := slices.IndexFunc(words, s.isVerb); at >= 0 {
		verb = words[at]
	}
	isVital := func(word string) bool { return isScope(word) || word == verb }
	losesNothing := length(plain) <= limit && !slices.ContainsFunc(words, func(word string) bool {
		return !slices.Contains(plain, word) && (isVital(word) || s.tellsApart(word, plain))
	})
	if losesNothing {
		return join(plain, limit)
	}

	// Each step loses more than the one before it, and runs only while the name is too long.
	saysNothing := func(word string, others []string) bool {
		return slices.Contains(others, word) || isFiller(word) && !s.tellsApart(word, others)
	}
	tellsNoneApart := func(word string, others []string) bool { return !s.tellsApart(word, others) }
	anyWord := func(string, []string) bool { return true }
	words = drop(words, limit, isVital, saysNothing)
	words = drop(words, limit, isVital, tellsNoneApart)
	clip(words, limit, isVital)
	words = drop(words, limit, isVital, anyWord)
	return join(words, limit)
}

// drop leaves out inner words, from left to right, until the name fits. CanGo
// judges a word beside the others that would remain.
func drop(words []string, limit int, isVital func(string) bool, canGo func(string, []string) bool) []string {
	for i := 1; i < len(words)-1 && length(words) > limit; {
		others := slices.Concat(words[:i], words[i+1:])
		if !isVital(words[i]) && canGo(words[i], others) {
			words = others
		} else {
			i++
		}
	}
	return words
}

// tellsApart reports whether some name has all the other words, and not word.
func (s *Shortener) tellsApart(word string, others []string) bool {
	// The limit keeps the work linear in an API with thousands of like names.
	const mostCompared = 200
	candidates := s.names[others[0]]
	for _, other := range others[1:] {
		if len(s.names[other]) < len(candidates) {
			candidates = s.names[other]
		}
	}
	return slices.ContainsFunc(candidates[:min(len(candidates), mostCompared)], func(name []string) bool {
		lacks := func(word string) bool { return !slices.Contains(name, word) }
		return lacks(word) && !slices.ContainsFunc(others, lacks)
	})
}

// clip takes letters from the ends of the longest words until all fit. It
// spares words with digits, since v1beta1 and v1beta2 differ only at the end.
func clip(words []string, limit int, isVital func(string) bool) {
	const shortest = 4
	for length(words) > limit {
		longest := -1
		for i, word := range words {
			canClip := len(word) > shortest && !isVital(word) && !isDigit(word[len(word)-1])
			if canClip && (longest < 0 || len(word) > len(words[longest])) {
				longest = i
			}
		}
		if longest < 0 {
			return
		}
		word := words[longest]
		words[longest] = word[:min(len(word)-1, limit)]
	}
}

// length measures the words with hyphens between them.
func length(words []string) int {
	total := len(words) - 1
	for _, word := range words {
		total += len(word)
	}
	return total
}

func join(words []string, limit int) string {
	name := strings.Join(words, "-")
	return strings.TrimSuffix(name[:min(len(name), limit)], "-")
}

// abbreviate returns a copy with short forms for all words but the first.
func abbreviate(words []string) []string {
	words = slices.Clone(words)
	for i, word := range words {
		if i > 0 {
			words[i] = shortForm(word)
		}
	}
	return words
}

func shortForm(word string) string {
	switch word {
	case "organization":
		return "org"
	case "organizations":
		return "orgs"
	case "repository":
		return "repo"
	case "repositories":
		return "repos"
	case "authenticated":
		return "auth"
	case "configuration":
		return "config"
	case "application":
		return "app"
	case "applications":
		return "apps"
	case "environment":
		return "env"
	case "information":
		return "info"
	}
	return word
}

func isFiller(word string) bool {
	switch word {
	case "a", "an", "the", "for", "of", "in", "on", "to", "by", "with", "from":
		return true
	}
	return false
}

// isScope knows the words that say how much an operation touches, or how hard.
func isScope(word string) bool {
	switch word {
	case "all", "collection", "bulk", "batch", "many", "multiple", "force", "hard", "permanently",
		"recursive", "cascade", "delete", "remove", "purge":
		return true
	}
	return false
}
