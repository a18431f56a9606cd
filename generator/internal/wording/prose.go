package wording

import (
	"slices"
	"strings"

	"github.com/toolmill/toolmill/sdk"
)

const (
	// modifiers can come before the verb, as can any word that ends in "ly".
	modifiers wordList = " bulk batch mass force soft hard auto async also just first simply please "

	// selves are what prose calls the operation: "This endpoint deletes...".
	selves wordList = " endpoint endpoints method call operation api request action function route" +
		" service resource command webhook url "

	// leadIns stand between the start of a sentence and its verb.
	leadIns wordList = " this it we you will can may is be used to "

	// enablers are followed by somebody, "to" and the verb: "Allows a user to pay".
	enablers wordList = " allow allows enable enables lets let use used attempts attempt tries try "
)

// proseRead is how many bytes of a summary or description are read.
const proseRead = 400

// proseClue reads the first sentence that says something. A notice such as
// "Deprecated." or a heading may come before it.
func proseClue(text string, r route) clue {
	const sentencesRead = 2
	text = text[:min(len(text), proseRead)]
	for range sentencesRead {
		var words []string
		words, text = nextSentence(text)
		if c := sentenceClue(words, r); c.verb.usage != 0 || text == "" {
			return c
		}
		if len(words) > 3 && !slices.Contains(words, "deprecated") {
			break
		}
	}
	return clue{}
}

// mentions reports whether the start of a description has one of the phrases.
func mentions(description string, phrases ...string) bool {
	description = description[:min(len(description), proseRead)]
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(description, phrase) })
}

// deletesAll reports whether any sentence at the start of a description warns
// of a sweep: "Removes all buckets" or "All existing issues will be deleted".
func deletesAll(description string) bool {
	if !mentions(description, "all", "All") || !mentions(description, "elete", "emove") {
		return false
	}
	for text := description[:min(len(description), proseRead)]; text != ""; {
		var words []string
		words, text = nextSentence(text)
		sentence := strings.Join(words, " ")
		active := strings.HasPrefix(sentence, "deletes all ") || strings.HasPrefix(sentence, "removes all ")
		passive := strings.HasPrefix(sentence, "all existing ") && strings.Contains(sentence, " will be deleted")
		if active || passive {
			return true
		}
	}
	return false
}

// nextSentence returns the words and commas of the first sentence of Markdown
// or HTML, in lower case, and the text after it. It skips what is in brackets.
func nextSentence(text string) (words []string, rest string) {
	words = make([]string, 0, 16)
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case isWordByte(c):
			start := i
			for i+1 < len(text) && (isWordByte(text[i+1]) || text[i+1] == '\'' || text[i+1] == '_') {
				i++
			}
			words = append(words, strings.ToLower(text[start:i+1]))
		case c == '<' || c == '(' || c == '[' && len(words) == 0 || c == '{':
			closing := ">)]}"[strings.IndexByte("<([{", c)]
			length := max(0, strings.IndexByte(text[i:], closing))
			tag := text[i:min(len(text), i+3)]
			endsBlock := tag == "</p" || tag == "</h" || tag == "<br"
			i += length
			if endsBlock && len(words) > 0 {
				return joinParticles(words), text[i+1:]
			}
		case len(words) == 0:
		case c == ',' || c == '/':
			words = append(words, text[i:i+1])
		case c == '&':
			words = append(words, "and")
		case endsSentence(text, i):
			return joinParticles(words), text[i+1:]
		}
	}
	return joinParticles(words), ""
}

func isWordByte(c byte) bool {
	return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9' || c >= 0x80
}

func endsSentence(text string, i int) bool {
	beforeSpace := i+1 == len(text) || !isWordByte(text[i+1])
	switch text[i] {
	case '.', ':', '!', '?', ';':
		return beforeSpace
	case '-', '|':
		return beforeSpace && text[i-1] == ' '
	case '\n':
		// A line that goes on in lower case was only wrapped.
		return beforeSpace || text[i+1] < 'a'
	}
	return false
}

// sentenceClue finds the verb of a sentence, and any that "and" or "or" joins to it.
func sentenceClue(words []string, r route) clue {
	words, isVerb := skipLeadIn(words)
	if len(words) == 0 {
		return clue{}
	}
	found := verbClue(words, isVerb, r)
	if found.verb.usage == 0 && lookUp(words[0]).usage == 0 {
		return found
	}
	if !joinsAction(words) {
		return found
	}
	_, thirdPerson := lookUpInflected(words[0])
	for i := 1; i+1 < len(words); i++ {
		// What follows "to" or "that" is not done by the operation itself.
		if subordinators.has(words[i]) || words[i] == "to" && lookUp(words[i+1]).usage != 0 {
			break
		}
		if !isConjunction(words[i]) {
			continue
		}
		clause := skipModifiers(words[i+1:])
		v, inflected := lookUpInflected(clause[0])
		if !v.acts() || inflected != thirdPerson {
			continue
		}
		hasObject := len(clause) > 1 && determiners.has(clause[1])
		// "Creates and publishes a page" changes only what it has made.
		made := r.writes && found.addsOrReads() && found.acts() && words[i] == "and"
		if made && v.effect == sdk.Update && !overwriting.has(strings.TrimSuffix(clause[0], "s")) {
			continue
		}
		joinsVerbs := !slices.ContainsFunc(words[:i], func(word string) bool {
			v, _ := lookUpInflected(word)
			return v.usage == 0 && !isConjunction(word)
		})
		if hasObject && v.usage > rarely || joinsVerbs && v.usage >= mostly {
			found.certain = found.certain || joinsVerbs
			found = found.stronger(withObject(clue{word: clause[0], verb: v, certain: true}, clause[1:]))
		}
	}
	return found
}

// joinsAction reports whether a conjunction is followed by what may be an action.
func joinsAction(words []string) bool {
	for i, word := range words[:len(words)-1] {
		if !isConjunction(word) {
			continue
		}
		if v, _ := lookUpInflected(skipModifiers(words[i+1:])[0]); v.acts() {
			return true
		}
	}
	return false
}

func isConjunction(word string) bool {
	return word == "and" || word == "or" || word == "then" || word == "/" || word == ","
}

const (
	subordinators wordList = " that which who if when whether where can may how "
	overwriting   wordList = " update replace overwrite edit modify modifie reset "
)

// skipLeadIn returns a sentence from where its verb would stand, and whether
// the words before that promise one.
func skipLeadIn(words []string) (rest []string, isVerb bool) {
	if len(words) > 0 && (words[0] == "if" || words[0] == "given" || words[0] == "when" || words[0] == "once") {
		comma := slices.Index(words, ",")
		if comma < 0 {
			return nil, false
		}
		// The clause after a condition tells the caller what to do, unless it
		// has a subject or is in the third person.
		words = words[comma+1:]
		if len(words) > 0 && (lookUp(words[0]).usage != 0 || words[0] == "you") {
			return nil, false
		}
	}
	for len(words) > 1 {
		// Most sentences start with their verb.
		v, _ := lookUpInflected(words[0])
		if v.usage == always && words[0] != "is" && !strings.HasPrefix(words[0], "enable") {
			break
		}
		words = skipModifiers(words)
		word := words[0]
		near := words[:min(len(words), 7)]
		self := slices.IndexFunc(near, selves.has)
		to := slices.Index(near, "to")
		// "This API endpoint..." and "Call this method to..."
		namesSelf := (word == "this" || word == "the") && self > 0 && self <= 4 && self+1 < len(words)
		instructs := (word == "call" || selves.has(word)) && (to == 1 || self >= 0 && words[1] == "this")
		switch {
		case namesSelf && !prepositions.hasAny(words[:self]):
			words = words[self+1:]
			isVerb = true
			for len(words) > 1 && selves.has(words[0]) {
				words = words[1:]
			}
		case (enablers.has(word) || instructs) && to > 0 && to+1 < len(words):
			// "Use the id to sort" is advice, and "Use this to delete" is not.
			if word == "use" && self < 0 && to > 2 {
				return nil, false
			}
			// "Enable access to a site" enables, and "Enable a user to read" reads.
			if strings.HasPrefix(word, "enable") && lookUp(words[to+1]).usage == 0 && !nonVerbs.has(words[to+1]) {
				return words, isVerb
			}
			words, isVerb = words[to+1:], true
		case (word == "lets" || word == "let") && len(words) > 2:
			words, isVerb = words[2:], true
		case leadIns.has(word) && len(words) > 1 && (word != "to" || isVerb):
			isVerb = word != "this" && word != "is" && word != "be"
			words = words[1:]
		default:
			return words, isVerb
		}
	}
	return words, isVerb
}

func skipModifiers(words []string) []string {
	for len(words) > 1 && (modifiers.has(words[0]) || isAdverb(words[0])) {
		if v, _ := lookUpInflected(words[1]); v.usage == 0 {
			break
		}
		words = words[1:]
	}
	return words
}

func isAdverb(word string) bool {
	const periods wordList = " daily weekly monthly hourly yearly "
	return strings.HasSuffix(word, "ly") && lookUp(word).usage == 0 && !periods.has(word)
}

// verbClue judges the first of the words as a verb, and the rest as its object.
func verbClue(words []string, isVerb bool, r route) clue {
	word, object := words[0], words[1:]
	v, thirdPerson := lookUpInflected(word)
	next := ""
	if len(object) > 0 {
		next = object[0]
	}
	c := clue{word: word, verb: v}
	if v.reads() && word != "is" && word != "has" && (word != "verify" || !r.token) {
		return c
	}
	determined := determiners.has(next)
	lacksObject := next == "" || prepositions.has(next) || isConjunction(next) && v.usage < mostly
	switch {
	case word == "verify" && r.token:
		return clue{}
	case word == "reports" && determined || v.usage == sometimes && next == "geocode":
		return clue{word: word, verb: verb{sdk.Read, sometimes}}
	case nonVerbs.has(word):
		return clue{}
	case v.usage == 0 && len(object) > 2 && nonVerbs.has(object[2]):
		return clue{} // "Accounts the user has muted"
	case v.usage == 0:
		return unknownClue(word, next, isVerb)
	case next == "that" || next == "if" || next == "whether":
		return clue{word: word, verb: verb{sdk.Read, sometimes}}
	case determined:
		c.certain = true
	case next == "of" || thirdPerson && !isVerb && lacksObject:
		return clue{} // "Updates for a device"
	case v.usage == always:
		c.certain = next != "" || !thirdPerson
	case isVerb:
		c.certain = v.usage > rarely
	case r.showsVerb(word, object):
	case v.usage == rarely:
		return clue{}
	case r.writes && v.effect == sdk.Update && !r.showsNoun(word):
	case !thirdPerson && namesFact(v, object):
		return clue{}
	case v.usage == sometimes && (r.showsNoun(word) || prepositions.has(next) || thirdPerson && namesFact(v, object)):
		return clue{}
	case v.usage == sometimes && len(phrase(object)) > 3:
		return clue{}
	case v.usage == mostly:
		// A goal shows a verb too, as in "Add contact to group".
		c.certain = slices.Index(object[:min(len(object), 4)], "to") > 0
	}
	return withObject(c, object)
}

// unknownClue fails closed: a word that is no way of reading is an action if
// the grammar shows it to be a verb, as in "Defrost the freezer".
func unknownClue(word, next string, isVerb bool) clue {
	const articles wordList = " a an the your "
	hasObject := articles.has(next) || isVerb && determiners.has(next)
	if !hasObject || len(word) < 3 || !isEnglish(word) {
		return clue{}
	}
	if determiners.has(word) || prepositions.has(word) || isConjunction(word) || isAdverb(word) ||
		strings.HasSuffix(word, "ing") || strings.HasSuffix(word, "ed") || isMisspeltReading(word) {
		return clue{}
	}
	return clue{word: word, verb: unknownAction}
}

func isEnglish(word string) bool {
	return strings.Trim(word, "abcdefghijklmnopqrstuvwxyz") == ""
}

// isMisspeltReading knows the common misspellings of "retrieve" and "return".
func isMisspeltReading(word string) bool {
	return strings.HasPrefix(word, "retr") && !strings.HasPrefix(word, "retra") || strings.HasPrefix(word, "retu")
}

// phrase returns the words of an object up to its first preposition.
func phrase(object []string) []string {
	end := slices.IndexFunc(object, func(word string) bool {
		return prepositions.has(word) || isConjunction(word) || subordinators.has(word)
	})
	if end < 0 {
		return object
	}
	return object[:end]
}

// namesFact reports whether v and its object are a phrase for information, and
// v therefore a noun.
func namesFact(v verb, object []string) bool {
	object = phrase(object)
	// A version may close an id, as in restoreEstimateV1.
	last := len(object) - 1
	if last > 0 && strings.Trim(object[last], "v0123456789") == "" {
		object = object[:last]
	}
	if len(object) == 0 {
		return false
	}
	head := object[len(object)-1]
	if v.usage == mostly {
		return v.effect != sdk.Delete && records.has(head)
	}
	return facts.has(head)
}

// withObject settles a verb that takes its meaning from its object. "Run a
// query" reads, "Generate a chart" only makes its answer, and "Request the
// deletion of a user" deletes.
func withObject(c clue, object []string) clue {
	const doing wordList = " run execute perform make do issue submit send request start initiate" +
		" trigger schedule queue process post create apply invoke "
	const making wordList = " generate create build make "
	base := c.word
	if !doing.has(base) && !making.has(base) {
		base = strings.TrimSuffix(base, "s")
	}
	if !doing.has(base) && !making.has(base) {
		return c
	}
	whole := object
	object = phrase(object)
	for i, word := range object {
		if deletions.has(word) && endsPhrase(object[i+1:]) {
			return clue{word: word, verb: verb{sdk.Delete, always}, certain: true}
		}
	}
	switch {
	case base != "create" && doing.has(base) && questions.hasAny(object),
		base == "run" && slices.Contains(object, "report"):
		return clue{word: c.word, verb: verb{sdk.Read, sometimes}}
	case base == "request" && !slices.ContainsFunc(object, isChange):
		return clue{}
	case making.has(base) && renderings.hasAny(object), base == "generate" && renderings.hasAny(whole):
		return clue{}
	}
	return c
}

// isChange reports whether a word of an object asks for a change, as in
// "Request a password reset" and "Request a new code".
func isChange(word string) bool {
	v := lookUp(word)
	return word == "new" || v.effect > sdk.Create && v.usage > rarely
}
