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
func (index *Index) Search(query, collection string, limit int) []*sdk.Tool {
	terms, effect := index.language.read(query)
	for term, weight := range maps.Clone(terms) {
		for _, other := range index.shortened(term) {
			terms[other] = max(terms[other], weight*asShortened)
		}
	}
	if !index.knows(terms) {
		return nil
	}
	scores := make([]float32, len(index.tools))
	// named is the share of each tool's name that the query says.
	named := make([]float32, len(index.tools))
	// In order, so that rounding falls the same way each time.
	for _, term := range slices.Sorted(maps.Keys(terms)) {
		weight := terms[term]
		for _, p := range index.postings[term] {
			scores[p.tool] += weight * p.score
			named[p.tool] += min(1, weight/asEveryday) * p.ofName
		}
	}
	var ranked []int
	for i, tool := range index.tools {
		inCollection := collection == "" || strings.EqualFold(tool.Collection, collection)
		if scores[i] == 0 || !inCollection {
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
		best[i] = index.tools[ranked[i]]
	}
	return best
}

// knows reports whether a tool has a term of the query, beyond the verbs that
// any query implies.
func (index *Index) knows(terms map[string]float32) bool {
	for term, weight := range terms {
		isImplied := index.language.verbs[term] != 0 && weight <= asIntent
		if weight > 0 && !isImplied && index.postings[term] != nil {
			return true
		}
	}
	return false
}

// shortened returns the terms of which a term is the start, and those that are
// its start, as with repo and repository.
func (index *Index) shortened(term string) (found []string) {
	const (
		shortestStart = 4
		shortestRest  = 3
		mostFound     = 4
	)
	if len(term) < shortestStart {
		return nil
	}
	for end := shortestStart; end <= len(term)-shortestRest; end++ {
		if index.postings[term[:end]] != nil {
			found = append(found, term[:end])
		}
	}
	at, _ := slices.BinarySearch(index.terms, term)
	for _, longer := range index.terms[at:] {
		if len(found) >= mostFound || !strings.HasPrefix(longer, term) {
			break
		}
		found = append(found, longer)
	}
	return found
}
