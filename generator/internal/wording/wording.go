// Package wording reads what an operation does from its English: its id, its
// summary, its description and its path.
//
// Each of those gives a clue, which is the verb that leads it. Any action that
// is not a way of reading makes a GET a write. Many verbs are nouns too, so a
// clue that the grammar leaves open yields to a part that plainly says "read".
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

// evidence is the wording of an operation, with the clue in each part of it.
type evidence struct {
	op    Operation
	route route
	name  name

	summary, description clue
	// id and path are set for a read. A write weighs all their words instead.
	id, path clue
}

func gather(op Operation, writes bool) *evidence {
	e := &evidence{op: op, route: readRoute(op.Path)}
	e.route.writes = writes
	e.name = readName(op, e.route)
	e.summary = summaryClue(op, e.route)
	e.description = proseClue(op.Description, e.route)
	return e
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
