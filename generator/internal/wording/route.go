package wording

import (
	"slices"
	"strings"

	"github.com/toolmill/toolmill/sdk"
)

// route is what a path says.
type route struct {
	// words holds the words of all its literal parts, and last those of the
	// last such part.
	words, last []string
	// item says that a parameter follows the last literal part.
	item bool
	// token says that a parameter is a token, as in a link that was emailed.
	token bool
	// writes says that the method does, so a word that may be a verb is one.
	writes bool
}

func readRoute(path string) route {
	const formats wordList = " json xml php do aspx cgi html "
	var r route
	path, _, _ = strings.Cut(path, "?")
	for segment := range strings.SplitSeq(path, "/") {
		literal, parameter := cutParameters(segment)
		words := split(literal)
		if len(words) > 1 && strings.Contains(literal, ".") && formats.has(words[len(words)-1]) {
			words = words[:len(words)-1]
		}
		if len(words) > 0 {
			r.words = append(r.words, words...)
			r.last, r.item = words, false
		} else if parameter != "" {
			r.item = true
		}
		r.token = r.token || strings.HasSuffix(strings.ToLower(parameter), "token")
	}
	return r
}

// cutParameters returns a part of a path without its parameters, and the last
// of them.
func cutParameters(segment string) (literal, parameter string) {
	for {
		before, rest, found := strings.Cut(segment, "{")
		literal += before
		if !found {
			return literal, parameter
		}
		parameter, segment, _ = strings.Cut(rest, "}")
	}
}

func (r route) isBare() bool { return len(r.last) == 1 }

// showsNoun reports whether the path has word as a resource: /runs or /run/{id}.
func (r route) showsNoun(word string) bool {
	if r.item && r.isBare() && r.last[0] == word {
		return true
	}
	return slices.ContainsFunc(r.words, func(other string) bool {
		ending, found := strings.CutPrefix(other, word)
		return found && (ending == "s" || ending == "es")
	})
}

// showsVerb reports whether a phrase turns the path round, as "refund invoice"
// does /invoices/{id}/refund. A noun would keep the order: "invoice refund".
func (r route) showsVerb(word string, object []string) bool {
	if !r.isBare() || r.item || r.last[0] != word || len(object) == 0 || len(r.words) < 2 {
		return false
	}
	return strings.HasPrefix(r.words[len(r.words)-2], object[0]) && len(object[0]) > 2
}

// clue finds an action in the last literal part of the path.
func (r route) clue() clue {
	if len(r.last) == 0 || slices.ContainsFunc(r.last, isReading) {
		return clue{}
	}
	word := r.last[0]
	object := r.last[1:]
	v := lookUpGlued(word)
	ending := r.last[len(r.last)-1]
	if !v.acts() && lookUp(ending).usage == always {
		word = ending
		object = nil
		v = lookUp(ending)
	}
	switch {
	case word == "verify" && r.token:
		return clue{word: word, verb: verb{sdk.Update, mostly}, certain: true}
	case !v.acts() || v.usage == rarely || len(object) > 0 && object[0] == "ons":
		return clue{}
	case v.usage == sometimes && (r.item || len(object) > 0 && isPlural(object[len(object)-1])):
		return clue{}
	case v.usage < always && (r.item && r.isBare() && nouns.has(word) || namesFact(v, object)):
		return clue{}
	}
	return withObject(clue{word: word, verb: v, certain: v.usage == always && len(object) == 0}, object)
}

// nouns are mostly verbs, but name things too where a path has an id after them.
const nouns wordList = " set stop trigger update ban drop invite launch "

func isPlural(word string) bool {
	return strings.HasSuffix(word, "s") && !strings.HasSuffix(word, "ss")
}
