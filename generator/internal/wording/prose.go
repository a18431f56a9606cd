package wording

import (
	"slices"
	"strings"

	"github.com/toolmill/toolmill/sdk"
)

// proseClue reads the first sentence that says something. A notice such as
// "Deprecated." or a heading may come before it.
func proseClue(text string, path route) clue {
	const sentencesRead, longestHeading = 2, 3
	text = opening(text)
	for range sentencesRead {
		if text == "" {
			break
		}
		var words []string
		words, text = nextSentence(text)
		found := sentenceClue(words, path)
		if found.found() {
			return found
		}
		if len(words) > longestHeading && !slices.Contains(words, "deprecated") {
			break
		}
	}
	return clue{}
}

// sentenceClue finds the verb of a sentence, and any that "and" or "or" joins to it.
func sentenceClue(words []string, path route) clue {
	if wordAt(words, 0) == "can" && wordAt(words, 1) != "be" {
		return clue{word: "can", verb: weakReading} // "Can sign up" is a question.
	}
	words, isVerb := skipLeadIn(words)
	if len(words) == 0 {
		return clue{}
	}
	found := verbClue(words, isVerb, path)
	if !found.found() && !lookUp(words[0]).known() {
		return found
	}
	for i := 1; i+1 < len(words); i++ {
		if isConjunction(words[i]) {
			found = withJoinedVerb(found, words, i, path)
		}
	}
	return found
}

// withJoinedVerb returns the stronger of found and the action, if any, that
// follows the conjunction words[at].
func withJoinedVerb(found clue, words []string, at int, path route) clue {
	clause := skipModifiers(words[at+1:])
	joined, thirdPerson := lookUpInflected(clause[0])
	if !joined.acts() || hasSubordinateClause(words[:at+1]) {
		return found
	}
	_, leadsInThirdPerson := lookUpInflected(words[0])
	if thirdPerson != leadsInThirdPerson {
		return found
	}
	// "Creates and publishes a page" changes only what it has made.
	hasMade := path.writes && found.acts() && found.addsOrReads() && words[at] == "and"
	if hasMade && joined.effect == sdk.Update && !overwriting.hasInflected(clause[0]) {
		return found
	}
	hasObject := determiners.has(wordAt(clause, 1)) && joined.usage > rarely
	inSeries := isSeriesOfVerbs(words[:at]) && joined.usage >= mostly
	if !hasObject && !inSeries {
		return found
	}
	found.certain = found.certain || inSeries
	next := clue{word: clause[0], verb: joined, certain: true}
	return found.stronger(withObject(next, clause[1:]))
}

// hasSubordinateClause finds a "to" or a "that", since what follows one is not
// done by the operation itself.
func hasSubordinateClause(words []string) bool {
	for i := 1; i < len(words); i++ {
		if subordinators.has(words[i]) || words[i] == "to" && lookUp(wordAt(words, i+1)).known() {
			return true
		}
	}
	return false
}

// isSeriesOfVerbs reports whether the words are verbs with conjunctions between
// them. "Create, update" is such a series, and "Get create" is a verb and a noun.
func isSeriesOfVerbs(words []string) bool {
	if len(words) > 1 && isReading(words[0]) && !isConjunction(words[1]) {
		return false
	}
	for _, word := range words {
		known, _ := lookUpInflected(word)
		if !known.known() && !isConjunction(word) {
			return false
		}
	}
	return true
}

// skipLeadIn returns a sentence from where its verb would stand, and whether
// the words before that promise one.
func skipLeadIn(words []string) (rest []string, isVerb bool) {
	words = skipCondition(words)
	for len(words) > 1 && !startsWithVerb(words) {
		words = skipModifiers(words)
		word := words[0]
		if isAdvice(words) {
			return nil, false
		}
		if rest := afterSelfName(words); rest != nil {
			words, isVerb = rest, true
			continue
		}
		if rest := afterEnabler(words); rest != nil {
			words, isVerb = rest, true
			continue
		}
		if len(words) == 1 || !leadIns.has(word) || word == "to" && !isVerb {
			break
		}
		isVerb = word != "this" && word != "is" && word != "be"
		words = words[1:]
	}
	return withoutGerund(words, isVerb)
}

// startsWithVerb is the quick answer for most sentences.
func startsWithVerb(words []string) bool {
	known, _ := lookUpInflected(words[0])
	return known.usage == always && words[0] != "is" && !strings.HasPrefix(words[0], "enable")
}

// skipCondition returns the main clause of "If it exists, deletes the file". It
// returns nothing for "If it fails, retry", which tells the caller what to do.
func skipCondition(words []string) []string {
	if len(words) == 0 || !conditions.has(words[0]) {
		return words
	}
	comma := slices.Index(words, ",")
	leading := wordAt(words, comma+1)
	if comma < 0 || lookUp(leading).known() || leading == "you" {
		return nil
	}
	return words[comma+1:]
}

// leadInLength is the most words that are searched for the end of a lead-in.
const leadInLength = 7

// isAdvice tells "Use the id to sort" and "We recommend" from "Use this to delete".
func isAdvice(words []string) bool {
	near := firstWords(words, leadInLength)
	switch words[0] {
	case "we":
		return slices.Contains(near, "recommend") || slices.Contains(near, "suggest")
	case "use":
		return slices.Index(near, "to") > 2 && !selfNames.hasAny(near)
	}
	return false
}

// afterSelfName returns what follows a subject such as "This API endpoint" or
// "A call to this method", or nil.
func afterSelfName(words []string) []string {
	const longestSubject = 5
	this := slices.IndexFunc(words, func(word string) bool { return !callWords.has(word) })
	if wordAt(words, this) == "this" {
		words = words[this:]
	}
	if words[0] != "this" && words[0] != "the" {
		return nil
	}
	self := slices.IndexFunc(firstWords(words, longestSubject), selfNames.has)
	if self < 0 || self == len(words)-1 || prepositions.hasAny(words[:self]) {
		return nil
	}
	rest := words[self+1:]
	for len(rest) > 1 && selfNames.has(rest[0]) {
		rest = rest[1:]
	}
	return rest
}

// afterEnabler returns what follows "Allows a user to", "Call this method to" or
// "Lets you", or nil.
func afterEnabler(words []string) []string {
	word := words[0]
	near := firstWords(words, leadInLength)
	to := slices.Index(near, "to")
	instructs := (word == "call" || selfNames.has(word)) && (to == 1 || wordAt(words, 1) == "this")
	if to > 0 && to+1 < len(words) && (instructs || enablers.has(word)) {
		// "Enable access to a site" enables, and "Enable a user to read" reads.
		next := words[to+1]
		if strings.HasPrefix(word, "enable") && !lookUp(next).known() && !nonVerbs.has(next) {
			return nil
		}
		return words[to+1:]
	}
	if (word == "lets" || word == "let") && len(words) > 2 {
		return words[2:]
	}
	return nil
}

// withoutGerund rewrites "Deleting a user" and "Endpoint for sending messages" so
// that they start with the plain verb.
func withoutGerund(words []string, isVerb bool) ([]string, bool) {
	rest := words
	if wordAt(rest, 1) == "for" && selfNames.has(rest[0]) {
		rest, isVerb = rest[1:], true
	}
	afterFor := isVerb && wordAt(rest, 0) == "for"
	if afterFor {
		rest = rest[1:]
	}
	base := baseOfGerund(wordAt(rest, 0))
	if !IsVerb(base) || !afterFor && !articles.has(wordAt(rest, 1)) {
		return words, isVerb
	}
	// In "Sending an id returns the user", the gerund is the subject of another verb.
	hasOtherVerb := slices.ContainsFunc(rest, func(word string) bool {
		return word == "will" || word == "is" || answering.hasInflected(word)
	})
	if hasOtherVerb && !afterFor {
		return words, isVerb
	}
	return append([]string{base}, rest[1:]...), true
}

func skipModifiers(words []string) []string {
	for len(words) > 1 && (modifiers.has(words[0]) || isAdverb(words[0])) {
		next, _ := lookUpInflected(words[1])
		if !next.known() {
			break
		}
		words = words[1:]
	}
	return words
}

// verbClue judges the first of the words as a verb, and the rest as its object.
// isVerb says that a lead-in has promised a verb.
func verbClue(words []string, isVerb bool, path route) clue {
	word := words[0]
	object := words[1:]
	next := wordAt(object, 0)
	known, thirdPerson := lookUpInflected(word)
	found := clue{word: word, verb: known}
	switch {
	case word == "verify" && path.hasToken:
		return clue{}
	case (word == "verify" || word == "verifies") && !path.writes && oneTimeProofs.hasAny(phrase(object)):
		return clue{word: word, verb: confirmation}
	case known.reads() && word != "is" && word != "has":
		return withObject(found, object)
	case word == "reports" && determiners.has(next), known.usage == sometimes && next == "geocode":
		return clue{word: word, verb: weakReading}
	case nonVerbs.has(word):
		return clue{}
	case !known.known():
		return unknownClue(word, object, isVerb)
	case next == "that" || next == "if" || next == "whether":
		return clue{word: word, verb: weakReading} // "Confirm that it works"
	}

	lacksObject := next == "" || prepositions.has(next) || isConjunction(next) && known.usage < mostly
	switch {
	case determiners.has(next):
		found.certain = true
	case next == "of" || thirdPerson && !isVerb && lacksObject:
		return clue{} // "Updates for a device"
	case known.usage == always:
		found.certain = next != "" || !thirdPerson
	case isVerb:
		found.certain = known.usage > rarely
	case path.showsVerb(word, object):
	case path.writes && known.effect == sdk.Update && known.usage > rarely && !path.showsNoun(word):
	case isNounInProse(found, thirdPerson, object, path):
		return clue{}
	case known.usage == mostly:
		// A goal shows a verb too, as in "Add contact to group".
		found.certain = slices.Index(firstWords(object, 4), "to") > 0
	}
	return withObject(found, object)
}

// isNounInProse judges a word that can be a verb or a noun, where no determiner
// follows it.
func isNounInProse(word clue, thirdPerson bool, object []string, path route) bool {
	const longestObject = 3
	switch word.verb.usage {
	case rarely:
		return true
	case sometimes:
		return path.showsNoun(word.word) || prepositions.has(wordAt(object, 0)) ||
			namesFact(word.verb, object) || len(phrase(object)) > longestObject
	}
	return !thirdPerson && namesFact(word.verb, object)
}

// unknownClue fails closed: a word that is no way of reading is an action if
// the grammar shows it to be a verb, as in "Defrost the freezer".
func unknownClue(word string, object []string, isVerb bool) clue {
	const shortestVerb = 3
	next := wordAt(object, 0)
	hasObject := articles.has(next) || isVerb && determiners.has(next)
	if !hasObject || len(word) < shortestVerb || !isEnglish(word) {
		return clue{}
	}
	if nonVerbs.has(wordAt(object, 2)) {
		return clue{} // "Accounts the user has muted"
	}
	isOtherPartOfSpeech := determiners.has(word) || prepositions.has(word) ||
		isConjunction(word) || isAdverb(word) || isParticiple(word)
	if isOtherPartOfSpeech || isReading(word) || isMisspeltReading(word) {
		return clue{}
	}
	return clue{word: word, verb: unknownAction}
}

func isEnglish(word string) bool {
	return strings.Trim(word, "abcdefghijklmnopqrstuvwxyz") == ""
}

// isMisspeltReading knows the common misspellings of "retrieve" and "return".
func isMisspeltReading(word string) bool {
	isRetrieve := strings.HasPrefix(word, "retr") && !strings.HasPrefix(word, "retra")
	return isRetrieve || strings.HasPrefix(word, "retu")
}

// mentions reports whether the opening of a text has one of the phrases.
func mentions(text string, phrases ...string) bool {
	text = opening(text)
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(text, phrase) })
}
