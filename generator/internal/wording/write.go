package wording

import (
	"cmp"
	"slices"

	"github.com/toolmill/toolmill/sdk"
)

// OfWrite returns the most that the wording of a POST, PUT or PATCH shows it
// to do, or the zero Reason if it shows nothing.
func OfWrite(op Operation) Reason {
	e := gather(op, true)
	reason := e.weighWords(ByID, e.name.words).Higher(e.weighWords(ByPath, e.route.last))
	if e.summary.acts() && (e.summary.certain || !e.name.addsOrReads()) {
		reason = reason.Higher(e.summary.from(BySummary))
	}
	if e.descriptionWrites() {
		reason = reason.Higher(e.description.from(ByDescription))
	}
	settled := e.name.addsOrReads() || e.summary.addsOrReads()
	if op.Method == "POST" && !settled && deletesAll(op.Description) {
		reason = reason.Higher(Reason{sdk.Delete, ByDescription, "deletes all"})
	}
	return reason
}

func (e *evidence) descriptionWrites() bool {
	description := e.description
	// A PUT that is summarised as an update may drop parts of its item, and is
	// an update all the same.
	edits := e.op.Method != "POST" && e.summary.verb.effect == sdk.Update
	switch {
	case !description.acts() || edits || e.summary.addsOrReads():
		return false
	case e.name.addsOrReads():
		return description.certain && description.verb.usage == always
	}
	return description.certain || description.verb.usage >= mostly || e.summary == clue{}
}

// weighWords reads the id or the end of the path. The method has said that
// something is done, so a word that could be a noun counts as a verb: POST
// /lock locks, while GET /lock shows a lock.
func (e *evidence) weighWords(source Source, words []string) Reason {
	var reason Reason
	for i, word := range words {
		v := lookUpGlued(word)
		if deletions.has(word) && endsPhrase(words[i+1:]) && !slices.ContainsFunc(e.name.words, isReading) {
			v = verb{sdk.Delete, always}
		}
		if v.acts() && e.isDeed(v, source, words, i) {
			reason = reason.Higher(Reason{Effect: v.effect, Source: source, Word: word})
		}
	}
	return reason
}

// isDeed reports whether words[i], which can be the verb v, is what is done.
func (e *evidence) isDeed(v verb, source Source, words []string, i int) bool {
	// Hindrances turn a later word round, as in cancelDeletion.
	const hindrances wordList = " prevent cancel undo abort stop skip disable reject "
	// These are verbs wherever they stand in the name of a write.
	const alters wordList = " put patch change swap merge close lock block archive void leave "
	// A "purge policy" that is set purges nothing yet.
	const settings wordList = " config configuration policy policies settings rule rules "

	word, name := words[i], e.name
	generated := name.endsIn("create", e.route)
	// In createPasswordReset the words after the verb name what is made.
	creates := slices.Contains(name.words, "create") && !slices.Contains(name.words, "or") && !generated
	onlyAdds := name.addsOrReads() && !generated || cmp.Or(e.summary, e.description).addsOrReads()
	startsID := source == ByID && i == 0
	inVerbPlace := i == 0 || i == len(words)-1 || isConjunction(words[i-1]) || modifiers.has(words[i-1])
	deletes := v.effect == sdk.Delete
	namesSetting := i+1 < len(words) && settings.has(words[i+1])

	switch {
	case word == "forget" && slices.Contains(words, "password"):
		return false
	case deletes && (deletions.has(word) || v.usage < always) && hindrances.hasAny(words[:i]):
		return false
	case deletes && namesSetting && e.summary.verb.effect == sdk.Update:
		return false
	case deletes && (v.usage == always || word == "clear" || word == "drop" && inVerbPlace):
		return !creates || startsID || endsPhrase(words[i+1:])
	case v.usage == always:
		return !creates
	case onlyAdds:
		endsPath := source == ByPath && e.route.isBare() && !creates
		return v.usage == mostly && (startsID && word == name.own[0] || endsPath)
	case v.usage == mostly:
		return inVerbPlace || v.effect == sdk.Update
	case v.usage == rarely || e.route.showsNoun(word) || word == "trash" && i > 0:
		return false
	}
	return inVerbPlace || alters.has(word)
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
	if len(rest) == 0 {
		return true
	}
	next := rest[0]
	return errands.has(next) || prepositions.has(next) || next == "create" || next == "post"
}
