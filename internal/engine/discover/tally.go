package discover

import (
	"slices"
	"strings"
)

// tally counts the terms of one tool after another. A word costs one look-up,
// and all else is kept in its term.
type tally struct {
	fillers map[string]bool
	// spellings has the term of each word as it was written, or nil for a filler.
	spellings map[string]*tallied
	terms     map[string]*tallied
	// counted holds the terms of the current tool.
	counted []*tallied
	round   int
}

// tallied is a term while the index is built.
type tallied struct {
	text     string
	postings []posting
	// count is for the current tool, and seen the last round of [tally.distinct] that met it.
	count float64
	seen  int
}

func newTally(fillers map[string]bool) *tally {
	return &tally{fillers: fillers, spellings: map[string]*tallied{}, terms: map[string]*tallied{}}
}

func (t *tally) termsOf(texts ...string) (terms []*tallied) {
	for _, text := range texts {
		for word := range spelledWords(text) {
			term, known := t.spellings[word]
			if !known {
				term = t.termOf(strings.ToLower(word))
				t.spellings[word] = term
			}
			if term != nil {
				terms = append(terms, term)
			}
		}
	}
	return terms
}

func (t *tally) termOf(word string) *tallied {
	if t.fillers[word] {
		return nil
	}
	text := stem(word)
	if t.terms[text] == nil {
		t.terms[text] = &tallied{text: text}
	}
	return t.terms[text]
}

// distinct removes the repeats from a list of terms.
func (t *tally) distinct(terms []*tallied) []*tallied {
	t.round++
	return slices.DeleteFunc(terms, func(term *tallied) bool {
		again := term.seen == t.round
		term.seen = t.round
		return again
	})
}

// count adds the terms of one field, each for less if the field is longer
// than is usual for it.
func (t *tally) count(terms []*tallied, part textPart) {
	for _, term := range terms {
		if term.count == 0 {
			t.counted = append(t.counted, term)
		}
		term.count += part.weight / (0.5 + 0.5*max(1, float64(len(terms))/part.usualLength))
	}
}

// endTool turns the counts into postings. Tools come in order, and so do each term's postings.
func (t *tally) endTool(tool int) {
	for _, term := range t.counted {
		score := term.count / (term.count + saturation)
		term.postings = append(term.postings, posting{tool: int32(tool), score: float32(score)})
		term.count = 0
	}
	t.counted = t.counted[:0]
}
