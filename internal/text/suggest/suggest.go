// Package suggest finds the right spelling for a mistyped name.
package suggest

import (
	"fmt"
	"strings"

	"github.com/agnivade/levenshtein"
)

// maxWordLength bounds the work that one absurd name can cause.
const maxWordLength = 128

// Nearest returns the candidate that word most likely meant, or "" if none
// is close. Letter case does not count.
func Nearest(word string, candidates []string) string {
	if word == "" || len(word) > maxWordLength {
		return ""
	}
	word = strings.ToLower(word)
	best := ""
	least := maxWordLength
	for _, candidate := range candidates {
		lower := strings.ToLower(candidate)
		distance := levenshtein.ComputeDistance(word, lower)
		overlaps := strings.Contains(lower, word) || strings.Contains(word, lower)
		isNear := overlaps || distance <= max(2, len(word)/2)
		if isNear && distance < least {
			best = candidate
			least = distance
		}
	}
	return best
}

// DidYouMean returns `; did you mean "x"?` for the nearest candidate, or ""
// if there is none, to end an error message with.
func DidYouMean(word string, candidates []string) string {
	if nearest := Nearest(word, candidates); nearest != "" {
		return fmt.Sprintf("; did you mean %q?", nearest)
	}
	return ""
}
