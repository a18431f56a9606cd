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
	const particles, prefixes wordList = " out in off on up down back point ", " un re de auto "
	joined := words[:0]
	for _, word := range words {
		last := len(joined) - 1
		if last >= 0 && (particles.has(word) || prefixes.has(joined[last])) {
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
		if literal += before; !found {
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
	word, object := r.last[0], r.last[1:]
	v := lookUpGlued(word)
	if ending := r.last[len(r.last)-1]; !v.acts() && lookUp(ending).usage == always {
		word, object, v = ending, nil, lookUp(ending)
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
	if action, found := strings.CutPrefix(id, op.Method+"_"); found && action != "" && 'A' <= action[0] && action[0] <= 'Z' {
		id = action
	}
	id, _, _ = strings.Cut(id, "Using"+op.Method)
	n := name{words: split(id)}
	method := strings.ToLower(op.Method)
	n.own = n.words
	if own := split(afterGroup(id)); len(own) > 0 && lookUp(own[0]).usage >= mostly && !slices.Equal(own, []string{method}) && lookUp(n.words[0]).effect != sdk.Delete {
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
	if last := len(n.words) - 1; strings.HasSuffix(id, "_"+method) && len(r.last) > 0 && last > 1 {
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
		v, object := lookUpGlued(word), n.words[i+1:]
		if isReading(word) || word == "can" {
			return n.readingClue(i, found)
		}
		if v.reads() && i == 0 && !(word == "verify" && r.token) {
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
		case v.usage == sometimes && (i > 0 || namesFact(v, object)):
			continue
		case i > 0 && (namesFact(v, object) || nouns.has(word) && !slices.Contains(r.last, word)):
			continue
		}
		if c = withObject(c, object); i == 0 || c.acts() {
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
		if conjunctions.has(n.words[i]) && next.acts() && (next.usage == always || next.usage == mostly && i == at+1) {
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

const methods wordList = " get list find fetch retrieve show describe "

// makesNounOf reports whether the id uses word to name what it reads, as
// getLogoutRequest does.
func (n name) makesNounOf(word string) bool {
	reads := slices.IndexFunc(n.words, isReading)
	at := slices.Index(n.words, word)
	if at < 0 || at < reads || at == len(n.words)-1 {
		return false
	}
	next, isAlwaysVerb := n.words[at+1], lookUp(word).usage == always
	switch {
	case reads < 0:
		return lookUp(word).usage < mostly && namesFact(lookUp(word), n.words[at+1:])
	case n.spellsRoute:
		return next == "request" || !isAlwaysVerb && isPlural(next)
	}
	return !prepositions.has(next)
}

// addsOrReads reports whether the id of a write says that it only adds or reads.
func (n name) addsOrReads() bool {
	if slices.Contains(n.words, "or") {
		return false
	}
	if len(n.own) > 0 && lookUp(n.own[0]).effect > sdk.Create && lookUp(n.own[0]).usage >= mostly {
		return false
	}
	return slices.ContainsFunc(n.own, func(word string) bool {
		return word == "create" || word == "add" || isReading(word)
	})
}

// ofWrite reads the id and the path of a write. The method has said that
// something is done, so a word that could be a noun counts as a verb: POST
// /lock locks, while GET /lock shows a lock.
func (n name) ofWrite(r route, prose clue) Reason {
	// In createPasswordReset the words after the verb name what is made.
	creates := slices.Contains(n.words, "create") && !slices.Contains(n.words, "or") && !n.endsIn("create", r)
	plain := n.addsOrReads() && !n.endsIn("create", r) || prose.addsOrReads()

	var reason Reason
	weigh := func(source Source, words []string) {
		for i, word := range words {
			v := lookUpGlued(word)
			if deletions.has(word) && endsPhrase(words[i+1:]) && !slices.ContainsFunc(n.words, isReading) {
				v = verb{sdk.Delete, always}
			}
			leads := i == 0 || i == len(words)-1 || conjunctions.has(words[i-1]) || modifiers.has(words[i-1])
			counts := false
			switch {
			case word == "forget" && slices.Contains(words, "password"):
			case v.effect == sdk.Delete && (deletions.has(word) || v.usage < always) && hindrances.hasAny(words[:i]):
			case v.effect == sdk.Delete && (v.usage == always || word == "clear" || word == "drop" && leads):
				counts = !creates || endsPhrase(words[i+1:]) || i == 0 && source == ByID
			case v.usage == always:
				counts = !creates
			case plain:
				startsID := source == ByID && i == 0 && word == n.own[0]
				endsPath := source == ByPath && r.isBare() && !creates
				counts = v.usage == mostly && (startsID || endsPath)
			case v.usage == mostly:
				counts = leads || v.effect == sdk.Update
			case v.usage == sometimes:
				counts = !r.showsNoun(word) && (leads || alters.has(word)) && (word != "trash" || i == 0)
			}
			if counts {
				reason = reason.Higher(Reason{Effect: v.effect, Source: source, Word: word})
			}
		}
	}
	weigh(ByID, n.words)
	weigh(ByPath, r.last)
	return reason
}

// hindrances turn the word after them round, as in cancelDeletion.
const hindrances wordList = " prevent cancel undo abort stop skip disable reject "

// alters are verbs of a write wherever they stand in its name.
const alters wordList = " put patch change swap merge close lock block archive void leave "

// endsIn reports whether word only closes an id that a framework made from the
// path, as Django's orders_cancel_create.
func (n name) endsIn(word string, r route) bool {
	last := len(n.words) - 1
	return last > 1 && n.words[last] == word && r.isBare() && n.words[last-1] == r.last[0] &&
		lookUp(r.last[0]).usage >= mostly
}

// endsPhrase reports whether the words after the noun of an action leave its
// meaning alone: a "deletion job" deletes, and a "deletion policy" does not.
func endsPhrase(rest []string) bool {
	return len(rest) == 0 || errands.has(rest[0]) || prepositions.has(rest[0]) || rest[0] == "create" || rest[0] == "post"
}
