package main

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"
)

// bm25 is the textbook ranking, over each tool's name and description. It is
// the baseline of the search table.
type bm25 struct {
	// names and words have an entry for each tool.
	names []string
	words [][]string
	// toolsWith counts the tools that have each word.
	toolsWith  map[string]float64
	meanLength float64
}

func plainWords(text string) []string {
	isSeparator := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	return strings.FieldsFunc(strings.ToLower(text), isSeparator)
}

func newBM25(list gjson.Result) *bm25 {
	index := &bm25{toolsWith: map[string]float64{}}
	tools := list.Array()
	for _, tool := range tools {
		name := tool.Get("name").Str
		words := plainWords(name + " " + tool.Get("description").Str)
		index.names = append(index.names, name)
		index.words = append(index.words, words)
		index.meanLength += float64(len(words)) / float64(len(tools))
		sorted := slices.Sorted(slices.Values(words))
		for _, word := range slices.Compact(sorted) {
			index.toolsWith[word]++
		}
	}
	return index
}

// search returns the shortlist for a query.
func (index *bm25) search(query string) []string {
	// These are the usual values of the formula's two parameters.
	const k1, b = 1.2, 0.75
	scores := map[string]float64{}
	for _, word := range plainWords(query) {
		with := index.toolsWith[word]
		without := float64(len(index.names)) - with
		rarity := math.Log(1 + (without+0.5)/(with+0.5))
		for i, words := range index.words {
			var count float64
			for _, other := range words {
				if other == word {
					count++
				}
			}
			lengthFactor := 1 - b + b*float64(len(words))/index.meanLength
			scores[index.names[i]] += rarity * count * (k1 + 1) / (count + k1*lengthFactor)
		}
	}
	bestFirst := func(x, y string) int { return cmp.Compare(scores[y], scores[x]) }
	return slices.SortedStableFunc(slices.Values(index.names), bestFirst)[:shortlist]
}
