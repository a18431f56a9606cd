package check

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/agnivade/levenshtein"
)

// An error names all the choices up to these counts, and the nearest ones beyond.
const (
	maxNamed   = 50
	maxKnown   = 100
	maxNearest = 10
)

// nearestValues lists the allowed values that are most like a wrong one.
func nearestValues(got any, allowed []any) string {
	texts := make([]string, len(allowed))
	isString := make(map[string]bool, len(allowed))
	for i, value := range allowed {
		texts[i] = fmt.Sprint(value)
		_, isString[texts[i]] = value.(string)
	}
	best := nearest(fmt.Sprint(got), texts)
	for i, text := range best {
		if isString[text] {
			best[i] = strconv.Quote(text)
		}
	}
	return strings.Join(best, ", ")
}

// nearest returns the candidates that are most like a word: first those that
// contain it, and then by edit distance. Letter case does not count.
func nearest(word string, candidates []string) []string {
	// Comparing only the start of a text bounds the work for a long one.
	start := func(text string) string { return strings.ToLower(text[:min(len(text), 64)]) }
	type ranked struct {
		text     string
		distance int
	}
	const unrelated = 1000
	word = start(word)
	all := make([]ranked, len(candidates))
	for i, candidate := range candidates {
		lower := start(candidate)
		all[i] = ranked{candidate, levenshtein.ComputeDistance(word, lower)}
		if all[i].distance > 1 && !strings.Contains(lower, word) {
			all[i].distance += unrelated
		}
	}
	slices.SortStableFunc(all, func(a, b ranked) int { return cmp.Compare(a.distance, b.distance) })
	var best []string
	for _, one := range all[:min(len(all), maxNearest)] {
		best = append(best, one.text)
	}
	return best
}
