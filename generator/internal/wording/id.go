package wording

import (
	"slices"
	"strings"

	"github.com/toolmill/toolmill/sdk"
)

// operationID is what an operationId says.
type operationID struct {
	words []string
	// own holds the words after the name of a group, as in Users_Delete, if
	// they start with a verb. Otherwise it holds all words.
	own []string
	// spellsRoute says that the id is made of the method and the path, so that
	// its "get" says nothing of its own.
	spellsRoute bool
}

func readID(op Operation, path route) operationID {
	text := withoutMethod(op)
	method := strings.ToLower(op.Method)
	id := operationID{words: split(text)}
	id.own = id.words
	if len(id.words) == 0 {
		return id
	}
	leading := id.words[0]
	own := split(afterGroup(text))
	ownVerb := lookUp(wordAt(own, 0))
	isOwnVerb := ownVerb.usage >= mostly && !slices.Equal(own, []string{method})
	// The verb stands before the last part in delete_Stop, List_Whitelist and
	// servers_get_DestroyStatus.
	firstPart, _, _ := strings.Cut(text, "_")
	leadsWithReading := pureReading.has(strings.ToLower(firstPart)) && ownVerb.usage < always ||
		strings.Contains(text, "_get_")
	leadsItself := leadsWithReading || lookUp(leading).effect == sdk.Delete
	if isOwnVerb && !leadsItself {
		id.own = own
	}
	if leading != method && lastWord(id.words) != method {
		return id
	}
	id.spellsRoute = spellsRoute(id.words, method, strings.ToLower(op.Path))
	// FastAPI and others put the path and the method after the function's name.
	endsInRoute := strings.HasSuffix(text, "_"+method) && len(id.words) > 2 &&
		slices.Contains(id.words[1:], wordAt(path.last, 0))
	if endsInRoute && !isReading(leading) {
		id.words = id.words[:len(id.words)-1]
		id.own = id.words
	}
	return id
}

// withoutMethod leaves out the method where a tool has added it to the id, as in
// GET_DeleteQueue and payUsingGET.
func withoutMethod(op Operation) string {
	id := op.ID
	action, cut := strings.CutPrefix(id, op.Method+"_")
	if cut && action != "" && isCapital(action[0]) {
		id = action
	}
	id, _, _ = strings.Cut(id, "Using"+op.Method)
	return id
}

func isCapital(c byte) bool { return 'A' <= c && c <= 'Z' }

func spellsRoute(words []string, method, path string) bool {
	isOwnWord := func(word string) bool {
		return word != method && word != "by" && !strings.Contains(path, word)
	}
	return len(words) > 1 && !slices.ContainsFunc(words, isOwnWord)
}

// afterGroup returns the last part of an id such as Users_Delete or
// users.delete, and "" for an id that has no parts.
func afterGroup(id string) string {
	for i := len(id) - 2; i > 0; i-- {
		if id[i] == '.' || id[i] == '/' || id[i] == '_' && isCapital(id[i+1]) {
			return id[i+1:]
		}
	}
	return ""
}

// clue finds the verb of a read's id. It may follow other words, as in
// userDelete, but after a verb of reading all words are nouns.
func (id operationID) clue(path route) clue {
	var found clue
	for i, word := range id.own {
		if isReading(word) || word == "can" {
			return id.readingClue(i, found)
		}
		if found.reads() {
			continue
		}
		next := id.clueAt(i, path)
		if i == 0 || next.acts() {
			found = found.stronger(next)
		}
	}
	return found
}

// clueAt judges one word of the id as its verb.
func (id operationID) clueAt(i int, path route) clue {
	word := id.own[i]
	object := id.own[i+1:]
	leads := i == 0
	turnsPath := leads && path.showsVerb(word, object)
	found := clue{word: word, verb: lookUpGlued(word)}
	switch {
	case word == "verify" && (path.hasToken || oneTimeProofs.hasAny(object)):
		found.verb = confirmation
	case turnsPath && !found.verb.known() && !isPlural(word) && !isParticiple(word):
		found.verb = unknownAction
	}
	switch {
	case !found.acts():
		return withObject(found, object)
	case !leads && prepositions.has(id.own[i-1]):
		return clue{} // daysToSell
	case found.verb.usage == always:
		found.certain = leads || found.verb.effect == sdk.Delete && !namesFact(found.verb, object)
	case !turnsPath && isNounInID(found, object, leads, path):
		return clue{}
	}
	return withObject(found, object)
}

// isNounInID reports whether a word that can be a verb or a noun is the noun.
func isNounInID(word clue, object []string, leads bool, path route) bool {
	switch word.verb.usage {
	case rarely:
		return true
	case sometimes:
		return !leads || path.showsNoun(word.word) || namesFact(word.verb, object) || wordAt(object, 0) == "by"
	}
	if leads {
		return len(object) == 0 && path.showsNoun(word.word)
	}
	return path.showsNoun(word.word) || namesFact(word.verb, object) ||
		alsoNouns.has(word.word) && !slices.Contains(path.last, word.word)
}

// readingClue judges an id that has a verb of reading at position at, given
// what was found before it.
func (id operationID) readingClue(at int, before clue) clue {
	words := id.own
	// getOrCreateCart creates, and findAndDelete deletes.
	for i := at + 1; i+1 < len(words); i++ {
		joined := lookUp(words[i+1])
		isVerb := joined.usage == always || joined.usage == mostly && i == at+1
		if isConjunction(words[i]) && joined.acts() && isVerb {
			return clue{word: words[i+1], verb: joined, certain: true}
		}
	}
	// The last word of clearSearch and addToList is an object, but banList names a list.
	canBeNoun := !pureReading.has(words[at]) || words[at] == "list"
	leadsAsVerb := before.word == words[0] && before.verb.usage >= mostly && !alsoNouns.has(before.word)
	isObject := canBeNoun && leadsAsVerb
	if before.acts() && (before.certain || isObject) {
		return before
	}
	return clue{word: words[at], verb: plainReading}
}

// makesNounOf reports whether the id uses word to name what it reads, as
// getLogoutRequest does.
func (id operationID) makesNounOf(word string) bool {
	readingAt := slices.IndexFunc(id.words, isReading)
	at := slices.Index(id.words, word)
	if at < 0 || at < readingAt || at == len(id.words)-1 {
		return false
	}
	next := id.words[at+1]
	known := lookUp(word)
	switch {
	case readingAt < 0:
		return known.usage < mostly && namesFact(known, id.words[at+1:])
	case id.spellsRoute:
		return next == "request" || known.usage < always && isPlural(next)
	}
	return !prepositions.has(next)
}

// has reports whether the id has a word, in the singular or the plural.
func (id operationID) has(word string) bool {
	return slices.Contains(id.words, word) || slices.Contains(id.words, word+"s")
}

// addsOrReads reports whether the id of a write says that it only adds or reads.
func (id operationID) addsOrReads() bool {
	leading := lookUp(wordAt(id.own, 0))
	if slices.Contains(id.words, "or") || leading.effect > sdk.Create && leading.usage >= mostly {
		return false
	}
	return slices.ContainsFunc(id.own, func(word string) bool {
		return word == "create" || word == "add" || isReading(word)
	})
}

// hasFrameworkCreate reports whether "create" only closes an id that a framework
// made from the path and the method, as in Django's orders_cancel_create.
func (id operationID) hasFrameworkCreate(path route) bool {
	count := len(id.words)
	return count > 2 && id.words[count-1] == "create" &&
		path.endsInOneWord() && id.words[count-2] == path.last[0] && IsVerb(path.last[0])
}
