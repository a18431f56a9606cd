// Package wording reads what an operation does from its English: its id, its
// summary, its description and its path.
//
// Each of those four parts gives a clue, which is the verb that leads it. Any
// action that is not a way of reading makes a GET a write. Many verbs are nouns
// too, so a clue that the grammar leaves open yields to a part that plainly reads.
//
// The files follow those steps. The lexicon and the word lists know single words.
// id.go, path.go and prose.go find the clue in each part, and object.go settles
// verbs such as "run" by their object. read.go and write.go weigh the clues.
package wording

import (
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

// Source is the part of an operation that shows an effect. In a report it is
// followed by the word that shows it, as in `its name says "delete"`.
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

// OfValue returns the effect of a value that chooses what is done, such as the
// "delete" of action=delete.
func OfValue(value string) Reason {
	words := split(value)
	if len(words) == 0 {
		return Reason{}
	}
	leading := lookUpGlued(words[0])
	if !leading.acts() || leading.usage < mostly {
		return Reason{}
	}
	return Reason{Effect: leading.effect, Word: words[0]}
}

// OfProcedure returns the effect of a name that is known to be a procedure's, such
// as the ReleaseHosts of Action=ReleaseHosts. Such a name starts with its verb, so
// any name that does not say that it reads is an action.
func OfProcedure(name string) Reason {
	words := split(name)
	// A name such as barcode-image may as well be that of a resource.
	if len(words) < 2 || !isCapital(name[0]) {
		return OfValue(name)
	}
	leading := lookUpGlued(words[0])
	switch {
	case words[0] == "verify":
		leading = confirmation
	case words[0] == "test" && lookUp(words[1]).acts() && IsVerb(words[1]):
		return OfValue(words[1]) // TestFailover fails over.
	case leading.reads(), !leading.acts() && slices.ContainsFunc(words, isReading):
		return Reason{}
	case !leading.acts() && namesFact(leading, words[1:]):
		return Reason{} // DomainMetadata
	case !leading.acts():
		leading = unknownAction
	}
	return Reason{Effect: leading.effect, Word: words[0]}
}

// IsSelector reports whether an argument of this name has a verb as its value.
func IsSelector(name string) bool {
	switch strings.ToLower(name) {
	case "action", "act", "do", "op", "operation", "method", "cmd", "command":
		return true
	}
	return false
}

// SaysRead reports whether an operation's id has a verb of reading in it, or its
// summary starts with one.
func SaysRead(op Operation) bool {
	return slices.ContainsFunc(readID(op, route{}).words, isReading) || summaryClue(op, route{}).plainlyReads()
}

// IsVerb reports whether a word of a name is nearly always a verb.
func IsVerb(word string) bool { return lookUp(word).usage >= mostly }
