package discover

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/toolmill/toolmill/sdk"
)

// What multiplies a tool's score.
const (
	// wholeName is the gain of a tool all of whose name the query says.
	wholeName = 1.5
	// sameEffect and wrongEffect are for a tool that does what the query's
	// opening asks, and for one that reads in place of writing or the reverse.
	sameEffect, wrongEffect = 1.1, 0.6
	// asShortened is how surely a word means its own start, or the reverse.
	asShortened = 0.6
)

// Search returns up to limit tools, best first. A collection that is not empty
// narrows it.
func (x *Index) Search(query, collection string, limit int) []*sdk.Tool {
	terms, effect := x.language.read(query)
	for term, weight := range maps.Clone(terms) {
		for _, other := range x.shortened(term) {
			terms[other] = max(terms[other], weight*asShortened)
		}
	}
	if !x.knows(terms) {
		return nil
	}
	scores := make([]float32, len(x.tools))
	named := make([]float32, len(x.tools))
	// In order, so that rounding falls the same way each time.
	for _, term := range slices.Sorted(maps.Keys(terms)) {
		weight := terms[term]
		for _, p := range x.postings[term] {
			scores[p.tool] += weight * p.score
			named[p.tool] += min(1, weight/asEveryday) * p.ofName
		}
	}
	var ranked []int
	for i, tool := range x.tools {
		if scores[i] == 0 || collection != "" && !strings.EqualFold(tool.Collection, collection) {
			continue
		}
		scores[i] *= 1 + wholeName*named[i]*named[i]
		switch {
		case tool.Name == strings.TrimSpace(query):
			scores[i] = math.MaxFloat32
		case effect == tool.Effect:
			scores[i] *= sameEffect
		case effect != 0 && (effect == sdk.Read || tool.Effect == sdk.Read):
			scores[i] *= wrongEffect
		}
		ranked = append(ranked, i)
	}
	slices.SortFunc(ranked, func(a, b int) int { return cmp.Or(cmp.Compare(scores[b], scores[a]), a-b) })
	best := make([]*sdk.Tool, min(limit, len(ranked)))
	for i := range best {
		best[i] = x.tools[ranked[i]]
	}
	return best
}

// knows reports whether a tool has a term of the query, beyond the verbs that
// any query implies.
func (x *Index) knows(terms map[string]float32) bool {
	for term, weight := range terms {
		if weight > 0 && x.postings[term] != nil && (x.language.verbs[term] == 0 || weight > asIntent) {
			return true
		}
	}
	return false
}

// shortened returns the terms of which a term is the start, and those that are
// its start, as with repo and repository.
func (x *Index) shortened(term string) (found []string) {
	const least, most = 4, 4
	for end := least; end < len(term)-2; end++ {
		if x.postings[term[:end]] != nil {
			found = append(found, term[:end])
		}
	}
	at, _ := slices.BinarySearch(x.terms, term)
	for ; len(term) >= least && at < len(x.terms) && strings.HasPrefix(x.terms[at], term) && len(found) < most; at++ {
		found = append(found, x.terms[at])
	}
	return found
}
