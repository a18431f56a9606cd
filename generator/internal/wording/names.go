package wording

import (
	"slices"
	"strings"

	"github.com/toolmill/toolmill/generator/internal/naming"
	"github.com/toolmill/toolmill/sdk"
)

// split returns the words of an identifier, with two-part verbs as one word.
func split(identifier string) []string { return joinParticles(naming.Words(identifier)) }

// joinParticles makes one word of "log out", "clean up" and "de-authorize".
func joinParticles(words []string) []string {
	joined := words[:0]
	for _, word := range words {
		last := len(joined) - 1
		if last >= 0 && (isParticle(word) || isPrefix(joined[last])) {
			whole := strings.TrimSuffix(joined[last], "s") + word
			if lookUp(whole).usage >= sometimes || whole == "endpoint" {
				joined[last] = whole
				continue
			}
		}
		joined = append(joined, word)
	}
	return joined
}

func isParticle(word string) bool {
	switch word {
	case "out", "in", "off", "on", "up", "down", "back", "point":
		return true
	}
	return false
}

func isPrefix(word string) bool {
	return word == "un" || word == "re" || word == "de" || word == "auto"
}

// lookUpGlued also finds a verb that an identifier runs together with its
// object, as in "deleteaccount".
func lookUpGlued(word string) verb {
	if known := lookUp(word); known.usage != 0 {
		return known
	}
	const endings wordList = " able lable ing ings ling led lation lations ation ers ener eners dat don "
	glued := []string{"get", "list", "delete", "remove", "purge", "destroy", "revoke", "create", "update", "cancel"}
	for _, stem := range glued {
		object, found := strings.CutPrefix(word, stem)
		if !found || len(object) < 3 || endings.has(object) {
			continue
		}
		// "deletedkeys" are keys that were deleted, but "deletedata" deletes.
		participle := object[0] == 'd' && !strings.ContainsAny(object[1:2], "aeiour")
		if !participle {
			return lookUp(stem)
		}
	}
	return verb{}
}

func isReading(word string) bool { return lookUpGlued(word) == verb{sdk.Read, always} }

// name is what an operationId says.
type name struct {
	words []string
	// own holds the words after the name of a group, as in Users_Delete, if
	// they start with a verb. Otherwise it holds all words.
	own []string
	// spellsRoute says that the id is made of the method and the path.
	spellsRoute bool
}

// readName leaves out the method where a tool has added it to the id, as in
// GET_DeleteQueue and payUsingGET.
func readName(op Operation, r route) name {
	id := op.ID
	action, found := strings.CutPrefix(id, op.Method+"_")
	if found && action != "" && 'A' <= action[0] && action[0] <= 'Z' {
		id = action
	}
	id, _, _ = strings.Cut(id, "Using"+op.Method)
	n := name{words: split(id)}
	method := strings.ToLower(op.Method)
	n.own = n.words
	own := split(afterGroup(id))
	startsWithVerb := len(own) > 0 && IsVerb(own[0]) && !slices.Equal(own, []string{method})
	if startsWithVerb && lookUp(n.words[0]).effect != sdk.Delete {
		n.own = own
	}
	if len(n.words) == 0 || n.words[0] != method && n.words[len(n.words)-1] != method {
		return n
	}
	path := strings.ToLower(op.Path)
	n.spellsRoute = len(n.words) > 1 && !slices.ContainsFunc(n.words, func(word string) bool {
		return word != method && word != "by" && !strings.Contains(path, word)
	})
	// FastAPI and others put the path and the method after the function's name.
	last := len(n.words) - 1
	if strings.HasSuffix(id, "_"+method) && len(r.last) > 0 && last > 1 {
		if slices.Contains(n.words[1:], r.last[0]) && !isReading(n.words[0]) {
			n.words = n.words[:last]
			n.own = n.words
		}
	}
	return n
}

// afterGroup returns the last part of an id such as Users_Delete or
// users.delete, and "" for an id that has no parts.
func afterGroup(id string) string {
	for i := len(id) - 2; i > 0; i-- {
		if id[i] == '.' || id[i] == '/' || id[i] == '_' && 'A' <= id[i+1] && id[i+1] <= 'Z' {
			return id[i+1:]
		}
	}
	return ""
}

// clue finds the verb of an id. It may follow the name of a group, as in
// Users_Delete, but after a verb of reading all words are nouns.
func (n name) clue(r route) clue {
	n.words = n.own
	var found clue
	for i, word := range n.words {
		v := lookUpGlued(word)
		object := n.words[i+1:]
		if isReading(word) || word == "can" {
			return n.readingClue(i, found)
		}
		if v.reads() && i == 0 && (word != "verify" || !r.token) {
			found = clue{word: word, verb: v}
		}
		if i == 0 && v.usage == 0 && !isPlural(word) && r.showsVerb(word, object) {
			v = unknownAction
		}
		if word == "verify" && r.token {
			v = verb{sdk.Update, mostly}
		}
		if !v.acts() || found.reads() {
			continue
		}
		c := clue{word: word, verb: v}
		switch {
		case v.usage == always:
			c.certain = i == 0 || v.effect == sdk.Delete && !namesFact(v, object)
		case r.showsVerb(word, object) && i == 0:
		case v.usage == rarely || r.showsNoun(word) && (i > 0 || v.usage == sometimes || len(object) == 0):
			continue
		case v.usage == sometimes && (i > 0 || namesFact(v, object) || slices.Index(object, "by") == 0):
			continue
		case i > 0 && (namesFact(v, object) || nouns.has(word) && !slices.Contains(r.last, word)):
			continue
		}
		c = withObject(c, object)
		if i == 0 || c.acts() {
			found = found.stronger(c)
		}
	}
	return found
}

// readingClue judges an id that has a verb of reading at position at, given
// what was found before it.
func (n name) readingClue(at int, before clue) clue {
	reading := clue{word: n.words[at], verb: verb{sdk.Read, always}}
	for i := at + 1; i+1 < len(n.words); i++ {
		// getOrCreateCart creates, and findAndDelete deletes.
		next := lookUp(n.words[i+1])
		if isConjunction(n.words[i]) && next.acts() && (next.usage == always || next.usage == mostly && i == at+1) {
			return clue{word: n.words[i+1], verb: next, certain: true}
		}
	}
	// The last word of clearSearch is an object, but Updates_List is a group's list.
	isObject := before.acts() && before.word == n.words[0] && before.verb.usage >= mostly &&
		at > 0 && !methods.has(reading.word) && !nouns.has(before.word)
	if before.acts() && (before.certain || isObject) {
		return before
	}
	return reading
}

// methods are the verbs of reading that are hardly ever nouns.
const methods wordList = " get list find fetch retrieve show describe "

// makesNounOf reports whether the id uses word to name what it reads, as
// getLogoutRequest does.
func (n name) makesNounOf(word string) bool {
	reads := slices.IndexFunc(n.words, isReading)
	at := slices.Index(n.words, word)
	if at < 0 || at < reads || at == len(n.words)-1 {
		return false
	}
	next := n.words[at+1]
	isAlwaysVerb := lookUp(word).usage == always
	switch {
	case reads < 0:
		return lookUp(word).usage < mostly && namesFact(lookUp(word), n.words[at+1:])
	case n.spellsRoute:
		return next == "request" || !isAlwaysVerb && isPlural(next)
	}
	return !prepositions.has(next)
}
