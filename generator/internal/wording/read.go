package wording

import (
	"slices"
	"strings"

	"github.com/toolmill/toolmill/sdk"
)

// OfRead returns the action that an operation takes although its method only
// reads, or the zero Reason if it takes none.
func OfRead(op Operation) Reason {
	e := gather(op, false)
	e.id = e.name.clue(e.route)
	if strings.Contains(op.ID, " ") {
		e.id = proseClue(op.ID, e.route)
	}
	e.path = e.route.clue()

	var reason Reason
	if e.id.acts() && (e.id.certain || !e.proseReads()) {
		reason = reason.Higher(e.id.from(ByID))
	}
	if e.summaryActs() {
		reason = reason.Higher(e.summary.from(BySummary))
	}
	if e.descriptionActs() {
		reason = reason.Higher(e.description.from(ByDescription))
	}
	if mentions(op.Description, "will be sent by email", "will be sent via email", "will be emailed") {
		reason = reason.Higher(Reason{sdk.Create, ByDescription, "will be sent"})
	}
	if e.pathActs() {
		reason = reason.Higher(e.path.from(ByPath))
	}
	return reason
}

func (e *evidence) proseReads() bool { return e.summary.reads() || e.description.reads() }

// idReads leaves out an id that only spells the method and the path, since its
// "get" says nothing of its own.
func (e *evidence) idReads() bool { return e.id.reads() && !e.name.spellsRoute }

func (e *evidence) summaryActs() bool {
	summary := e.summary
	if !summary.acts() || summary.certain {
		return summary.acts()
	}
	// The id getStopWords shows that "Stop words" starts with a noun.
	inID := slices.Contains(e.name.words, summary.word)
	if e.name.makesNounOf(summary.word) || e.idReads() && (inID || summary.verb.usage == rarely) {
		return false
	}
	// "Start meeting" at /start acts, though it also "Returns a URL".
	hasObject := strings.Contains(e.op.Summary, " ")
	repeated := summary.word == e.id.word || summary.word == e.path.word
	return summary.verb.usage >= mostly && hasObject && repeated || !e.description.reads()
}

func (e *evidence) descriptionActs() bool {
	description := e.description
	if !description.acts() {
		return false
	}
	// Below a summary that reads, a description often instructs the caller
	// ("Set the limit to...") or tells of the thing that is read.
	if e.summary.reads() {
		return description.certain && description.verb.usage == always
	}
	return description.certain || !e.idReads() && description.verb.usage != sometimes
}

func (e *evidence) pathActs() bool {
	path := e.path
	// The summary "ZIP archive" shows that the path /archive ends in a noun.
	inSummary := path.verb.usage < mostly && strings.Contains(e.op.Summary, " "+path.word)
	if !path.acts() || inSummary || e.name.makesNounOf(path.word) {
		return false
	}
	// No prose excuses a path that ends in a bare word of deleting or logging out.
	grave := path.verb.effect == sdk.Delete || strings.HasSuffix(path.word, "out")
	switch {
	case grave && path.certain && e.route.isBare():
		return true
	case e.proseReads():
		return false
	case path.certain || !e.id.reads():
		return true
	}
	return e.name.spellsRoute && path.verb.usage >= mostly
}
