package wording

import (
	"slices"
	"strings"
)

// route is what a path says.
type route struct {
	// words holds the words of all its literal segments, and last those of the
	// last such segment.
	words, last []string
	// command is the verb of an earlier segment, as in /delete/user/{id}.
	command string
	// endsInParameter says that a parameter follows the last literal segment.
	endsInParameter bool
	// hasToken says that a parameter is a token, as in a link that was emailed.
	hasToken bool
	// writes says that the method does, so a word that may be a verb is one.
	writes bool
}

func readRoute(template string) route {
	path := route{words: make([]string, 0, 1+len(template)/4)}
	template, query, _ := strings.Cut(template, "?")
	for segment := range strings.SplitSeq(template, "/") {
		literal, parameter := cutParameters(segment)
		hasWords := path.add(literal)
		if parameter == "" {
			continue
		}
		if !hasWords {
			path.endsInParameter = true
		}
		if strings.HasSuffix(strings.ToLower(parameter), "token") {
			path.hasToken = true
		}
	}
	// The value in /api?action=delete stands where a last segment would.
	for pair := range strings.SplitSeq(query, "&") {
		name, value, _ := strings.Cut(pair, "=")
		if IsSelector(name) {
			path.add(value)
		}
	}
	return path
}

// add reads the next literal segment, and reports whether it has any words.
func (r *route) add(literal string) bool {
	dot := strings.LastIndexByte(literal, '.')
	if dot > 0 && formats.has(strings.ToLower(literal[dot+1:])) {
		literal = literal[:dot]
	}
	var words []string
	r.words, words = appendSplit(r.words, literal)
	if len(words) == 0 {
		return false
	}
	if r.endsInOneWord() && isPureAction(r.last[0]) {
		r.command = r.last[0]
	}
	r.last = words
	r.endsInParameter = false
	// The verb follows its resource in /users.setActive and /jobs:cancel.
	if mark := strings.LastIndexAny(literal, ".:"); mark > 0 {
		procedure := split(literal[mark+1:])
		if IsVerb(wordAt(procedure, 0)) {
			r.last = procedure
		}
	}
	return true
}

// cutParameters returns a segment without its parameters, and the last of them.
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

// isPureAction reports whether a word is an action wherever it stands in a path.
func isPureAction(word string) bool {
	known := lookUp(word)
	return known.acts() && known.usage == always || word == "add" || word == "send" || word == "set"
}

func (r route) endsInOneWord() bool { return len(r.last) == 1 }

// showsNoun reports whether the path has word as a resource: /runs or /run/{id}.
func (r route) showsNoun(word string) bool {
	if r.endsInParameter && r.endsInOneWord() && r.last[0] == word {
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
	if !r.endsInOneWord() || r.endsInParameter || r.last[0] != word {
		return false
	}
	resource := wordAt(r.words, len(r.words)-2)
	noun := wordAt(object, 0)
	return len(noun) > 2 && strings.HasPrefix(resource, noun)
}

// reads reports whether the path ends in a verb of reading, as /address/parse does.
func (r route) reads() bool {
	word := lastWord(r.last)
	return isReading(word) || computing.has(word)
}

// clue finds the action that the path of a read names.
func (r route) clue() clue {
	if len(r.last) == 0 || slices.ContainsFunc(r.last, isReading) {
		return clue{}
	}
	found := r.leadingVerb()
	if !found.acts() {
		found = found.stronger(closingVerb(r.last))
	}
	if !found.found() && r.command != "" && !facts.has(lastWord(r.last)) {
		return clue{word: r.command, verb: lookUp(r.command)}
	}
	return found
}

// leadingVerb judges the first word of the last segment.
func (r route) leadingVerb() clue {
	word := r.last[0]
	object := r.last[1:]
	known := lookUpGlued(word)
	namesItem := r.endsInParameter && r.endsInOneWord() && alsoNouns.has(word)
	switch {
	case word == "verify" && r.hasToken:
		return clue{word: word, verb: confirmation, certain: true}
	case !known.acts() || known.usage == rarely:
		return clue{}
	case wordAt(object, 0) == "ons":
		return clue{} // /add-ons
	case known.usage == sometimes && (r.endsInParameter || isPlural(lastWord(object))):
		return clue{}
	case known.usage < always && (namesItem || namesFact(known, object)):
		return clue{}
	}
	certain := known.usage == always && len(object) == 0
	return withObject(clue{word: word, verb: known, certain: certain}, object)
}

// closingVerb finds an action that follows its object, as in /order_cancel.
func closingVerb(words []string) clue {
	word := lastWord(words)
	known := lookUp(word)
	before := wordAt(words, len(words)-2)
	isVerb := known.usage == always || closingVerbs.has(word)
	// The word is a noun in "for-edit" and "last login", and a question in "can-send".
	isQualified := prepositions.has(before) || nonVerbs.has(before) || before == "last" || before == "latest"
	if before == "" || !known.acts() || !isVerb || isQualified {
		return clue{}
	}
	return clue{word: word, verb: known, certain: known.usage == always}
}
