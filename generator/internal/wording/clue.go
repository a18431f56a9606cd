package wording

import (
	"slices"
	"strings"
	"unicode"
)

// clue is the verb of one part of the wording. The zero value is no verb.
type clue struct {
	word string
	verb verb
	// certain says that the word cannot be a noun where it stands.
	certain bool
}

func (c clue) found() bool { return c.verb.known() }
func (c clue) reads() bool { return c.verb.reads() }
func (c clue) acts() bool  { return c.verb.acts() }

// plainlyReads reports whether the verb is one such as "get" or "returns", and not
// one such as "verifies", which the prose of an action may use too.
func (c clue) plainlyReads() bool {
	return c.verb == plainReading || c.reads() && answering.hasInflected(c.word)
}

// addsOrReads reports whether the verb leaves alone all that exists already.
func (c clue) addsOrReads() bool {
	return c.verb == plainReading || adding.hasInflected(c.word)
}

// from returns the clue as the reason for its effect.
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
	id    operationID

	summary, description clue
	// idClue and pathClue are set for a read. A write weighs all their words instead.
	idClue, pathClue clue
}

// gather reads the parts that reads and writes have in common.
func gather(op Operation, path route) *evidence {
	return &evidence{
		op:          op,
		route:       path,
		id:          readID(op, path),
		summary:     summaryClue(op, path),
		description: descriptionClue(op.Description, path),
	}
}

// summaryClue reads the summary, which in generated specs is often an id or a path.
func summaryClue(op Operation, path route) clue {
	summary := withoutInvoking(strings.TrimSpace(op.Summary))
	isOneWord := !strings.Contains(summary, " ")
	if summary == op.ID || isOneWord && strings.Contains(summary, "/") {
		return clue{}
	}
	if isOneWord {
		summary = strings.Join(split(summary), " ")
	}
	found := proseClue(summary, path)
	if found.found() {
		return found
	}
	return titleClue(summary)
}

// withoutInvoking returns the name in a summary such as "Invoke function listFiles".
// Every operation is invoked, so only that name says what this one does.
func withoutInvoking(summary string) string {
	leading, rest, _ := strings.Cut(summary, " ")
	kind, name, _ := strings.Cut(rest, " ")
	leading = strings.TrimSuffix(strings.ToLower(leading), "s")
	isOneName := name != "" && !strings.Contains(name, " ")
	if (leading == "invoke" || leading == "call") && isOneName && selfNames.has(strings.ToLower(kind)) {
		return name
	}
	return summary
}

// descriptionClue skips a first sentence of one word, such as "Update:" or "Shut
// down.", which is a notice about the operation and not what it does.
func descriptionClue(description string, path route) clue {
	const longestNotice = 16
	description = opening(description)
	if !strings.ContainsAny(description[:min(len(description), longestNotice)], ".:") {
		return proseClue(description, path)
	}
	words, rest := nextSentence(description)
	if len(words) == 1 && lookUp(words[0]).acts() && strings.ContainsFunc(rest, unicode.IsLetter) {
		description = rest
	}
	return proseClue(description, path)
}

// titleClue reads a short title that has its verb last, as "Account delete" has.
func titleClue(title string) clue {
	const mostWords = 3
	if strings.Count(title, " ") >= mostWords {
		return clue{}
	}
	words, _ := nextSentence(title)
	if len(words) < 2 || slices.ContainsFunc(words, isReading) {
		return clue{}
	}
	return closingVerb(words)
}
