// Package wording reads what an operation does from its English: its id, its
// summary, its description and its path.
//
// Each of those gives a clue, which is the verb that leads it. Any action that
// is not a way of reading makes a GET a write. Many verbs are nouns too, so a
// clue that the grammar leaves open yields to a part that plainly says "read".
package wording

import (
	"cmp"
	"slices"
	"strings"

	"github.com/toolmill/toolmill/sdk"
)

// Operation is the wording of one operation.
type Operation struct {
	Method, ID, Summary, Description string
	// Path is a template such as /users/{id}.
	Path string
}

// Source is the part of an operation that shows an effect, worded to be
// followed by the word that shows it.
type Source string

// The parts of an operation's wording.
const (
	ByID          Source = "its name says"
	ByPath        Source = "its path says"
	BySummary     Source = "its summary says"
	ByDescription Source = "its description says"
)

// Reason is an effect and what shows it. The zero value shows nothing.
type Reason struct {
	Effect sdk.Effect
	Source Source
	Word   string
}

// Higher returns the reason with the higher effect, and r if they are level.
func (r Reason) Higher(other Reason) Reason {
	if other.Effect > r.Effect {
		return other
	}
	return r
}

// clue is the verb of one part of the wording. The zero value is no verb.
type clue struct {
	word string
	verb verb
	// certain says that the word cannot be a noun where it stands.
	certain bool
}

func (c clue) reads() bool { return c.verb.reads() }
func (c clue) acts() bool  { return c.verb.acts() }

func (c clue) addsOrReads() bool {
	const adding wordList = " create add insert upload register generate "
	return c.verb == verb{sdk.Read, always} || adding.has(strings.TrimSuffix(c.word, "s"))
}

func (c clue) from(source Source) Reason {
	return Reason{Effect: c.verb.effect, Source: source, Word: c.word}
}

// stronger returns the clue that says more: an action before a way of reading,
// a certain action before a possible one, and then the higher effect.
func (c clue) stronger(other clue) clue {
	if c.acts() && other.acts() && c.certain != other.certain {
		if other.certain {
			return other
		}
		return c
	}
	if other.verb.effect > c.verb.effect {
		return other
	}
	return c
}

// OfRead returns the action that an operation takes although its method only
// reads, or the zero Reason if it takes none.
func OfRead(op Operation) Reason {
	route := readRoute(op.Path)
	name := readName(op, route)
	id := name.clue(route)
	if strings.Contains(op.ID, " ") {
		id = proseClue(op.ID, route)
	}
	summary := summaryClue(op, route)
	description := proseClue(op.Description, route)
	path := route.clue()

	proseReads := summary.reads() || description.reads()
	// An id that only spells the method and the path says nothing of its own.
	idReads := id.reads() && !name.spellsRoute

	var reason Reason
	if id.acts() && (id.certain || !proseReads) {
		reason = reason.Higher(id.from(ByID))
	}
	if summary.acts() {
		// The id getStopWords shows that "Stop words" starts with a noun.
		isNoun := idReads && (slices.Contains(name.words, summary.word) || summary.verb.usage == rarely) ||
			name.makesNounOf(summary.word)
		// "Start meeting" at /start acts, though it also "Returns a URL".
		agreed := summary.verb.usage >= mostly && strings.Contains(op.Summary, " ") &&
			(summary.word == id.word || summary.word == path.word)
		if summary.certain || !isNoun && (agreed || !description.reads()) {
			reason = reason.Higher(summary.from(BySummary))
		}
	}
	if description.acts() {
		// Below a summary that reads, a description often instructs the caller
		// ("Set the limit to...") or tells of the thing that is read.
		plain := description.certain && (!summary.reads() || description.verb.usage == always)
		if plain || !summary.reads() && !idReads && description.verb.usage != sometimes {
			reason = reason.Higher(description.from(ByDescription))
		}
	}
	if mentions(op.Description, "will be sent by email", "will be sent via email", "will be emailed") {
		reason = reason.Higher(Reason{sdk.Create, ByDescription, "will be sent"})
	}
	// The summary "ZIP archive" shows that the path /archive ends in a noun.
	inSummary := path.verb.usage < mostly && strings.Contains(op.Summary, " "+path.word)
	if path.acts() && !name.makesNounOf(path.word) && !inSummary {
		// Nothing excuses a path that ends in a bare word of deleting or leaving.
		grave := path.certain && (path.verb.effect == sdk.Delete || strings.HasSuffix(path.word, "out"))
		open := !proseReads && (path.certain || !idReads && (!id.reads() || path.verb.usage >= mostly))
		if grave && route.isBare() || open {
			reason = reason.Higher(path.from(ByPath))
		}
	}
	return reason
}

// OfWrite returns the most that the wording of a POST, PUT or PATCH shows it
// to do, or the zero Reason if it shows nothing.
func OfWrite(op Operation) Reason {
	route := readRoute(op.Path)
	route.writes = true
	name := readName(op, route)
	summary := summaryClue(op, route)
	description := proseClue(op.Description, route)

	prose := cmp.Or(summary, description)
	reason := name.ofWrite(route, prose)
	// "Create a lock" and "Search" settle what is done, unless they go on with
	// another verb, which the summary's own clue has found.
	settled := name.addsOrReads() || summary.addsOrReads()
	// A PUT that is summarised as an update may drop parts of its item, and is
	// an update all the same.
	edits := op.Method != "POST" && summary.verb.effect == sdk.Update
	if summary.acts() && (summary.certain || !name.addsOrReads()) {
		reason = reason.Higher(summary.from(BySummary))
	}
	if description.acts() && !edits && (description.certain || description.verb.usage >= mostly || summary == clue{}) {
		if !settled || !summary.addsOrReads() && description.certain && description.verb.usage == always {
			reason = reason.Higher(description.from(ByDescription))
		}
	}
	if op.Method == "POST" && !settled && deletesAll(op.Description) {
		reason = reason.Higher(Reason{sdk.Delete, ByDescription, "deletes all"})
	}
	return reason
}

// OfValue returns the effect of a value that chooses what is done, such as the
// "delete" of action=delete.
func OfValue(value string) Reason {
	words := split(value)
	if len(words) == 0 {
		return Reason{}
	}
	v := lookUpGlued(words[0])
	if !v.acts() || v.usage < mostly {
		return Reason{}
	}
	return Reason{Effect: v.effect, Word: words[0]}
}

// SaysRead reports whether an operation's id has a verb of reading in it.
func SaysRead(op Operation) bool {
	return slices.ContainsFunc(readName(op, route{}).words, isReading)
}

// IsVerb reports whether a word of a name is nearly always a verb.
func IsVerb(word string) bool { return lookUp(word).usage >= mostly }

// summaryClue reads the summary, which in generated specs is often an id.
func summaryClue(op Operation, route route) clue {
	summary := strings.TrimSpace(op.Summary)
	if summary == op.ID || strings.Contains(summary, "/") && !strings.Contains(summary, " ") {
		return clue{}
	}
	if !strings.Contains(summary, " ") {
		summary = strings.Join(split(summary), " ")
	}
	return proseClue(summary, route)
}
