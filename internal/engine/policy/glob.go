package policy

import (
	"index/suffixarray"
	"maps"
	"slices"
	"strings"
)

// globIndex finds the words that a glob could match, so that thousands of globs
// need not each be tried on thousands of words. The zero value is ready for use.
type globIndex struct {
	words []string
	// asked counts the globs so far.
	asked int
	// text indexes the words, each between two edges. starts holds the offset
	// of the edge before each.
	text   *suffixarray.Index
	starts []int
}

// edge marks where a word starts and ends.
const edge = "\x00"

// globsWithoutIndex is how many globs are cheaper to try on every word than to
// build the index for.
const globsWithoutIndex = 16

// candidates returns some keys of words, among which are all that match pattern.
func (g *globIndex) candidates(pattern string, words map[string][]string) []string {
	if g.words == nil {
		g.words = slices.Collect(maps.Keys(words))
	}
	g.asked++
	if g.asked <= globsWithoutIndex {
		return g.words
	}
	if g.text == nil {
		g.build()
	}
	// The rarest literal is found by asking for more and more places of each.
	literals := literalsOf(edge + pattern + edge)
	for limit := 8; limit < len(g.words); limit *= 8 {
		for _, literal := range literals {
			if offsets := g.text.Lookup([]byte(literal), limit); len(offsets) < limit {
				return g.wordsAt(offsets)
			}
		}
	}
	return g.words
}

func (g *globIndex) build() {
	var text []byte
	for _, word := range g.words {
		g.starts = append(g.starts, len(text))
		text = append(text, edge+word+edge...)
	}
	g.text = suffixarray.New(text)
}

func (g *globIndex) wordsAt(offsets []int) []string {
	words := make([]string, len(offsets))
	for i, offset := range offsets {
		next, _ := slices.BinarySearch(g.starts, offset+1)
		words[i] = g.words[next-1]
	}
	return words
}

// longestLiteral returns the longest run of plain text that every match of a
// glob holds. It is empty for a glob such as "*".
func longestLiteral(pattern string) string {
	var longest string
	for _, literal := range literalsOf(pattern) {
		if len(literal) > len(longest) {
			longest = literal
		}
	}
	return longest
}

// literalsOf returns the runs of plain text that every match of a glob holds.
func literalsOf(pattern string) []string {
	var literals []string
	start, inClass := 0, false
	for i := 0; i < len(pattern); i++ {
		c := pattern[i]
		if !inClass && !strings.ContainsRune(`*?[\`, rune(c)) {
			continue
		}
		if start < i {
			literals = append(literals, pattern[start:i])
		}
		switch c {
		case '\\':
			i++
		case '[':
			inClass = true
		case ']':
			inClass = false
		}
		start = i + 1
	}
	if start < len(pattern) {
		literals = append(literals, pattern[start:])
	}
	return literals
}
