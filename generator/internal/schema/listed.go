package schema

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// The limits of what clients are shown.
const (
	// maxDepth counts the objects, arrays and unions below the arguments.
	maxDepth = 10
	// maxSize is what one tool's schema may take, unless its arguments need
	// more even without their insides.
	maxSize = 24 << 10
	// maxDescription is in bytes. Clients cut or drop longer descriptions.
	maxDescription = 1000
)

// Describer returns the description of the argument at a path, or "" to keep
// the spec's.
type Describer func(path []string) string

// Listed returns the schema of an object as clients get it: inlined, and cut
// where it is cyclic, too deep or too large. If it is simplified, calls must
// be checked against [Full].
func Listed(root *Schema, describe Describer) (text string, simplified bool) {
	if len(root.Properties) == 0 {
		return `{"type":"object","properties":{}}`, false
	}
	w := &writer{describe: describe}
	var open []*Schema
	for depth := maxDepth; ; depth-- {
		w.out = append(w.out[:0], '{')
		w.simplified = false
		deepest := 0
		w.child = func(s *Schema) bool {
			if s.isLeaf() {
				w.keywords(s)
				return true
			}
			cyclic := slices.ContainsFunc(
				open,
				func(outer *Schema) bool { return outer.isViewOf(s) || s.Origin != nil && outer.Origin == s.Origin },
			)
			if cyclic || len(open) >= depth || len(w.out) > maxSize && depth > 0 {
				w.simplified = true
				w.keywords(s.Outside())
				return false
			}
			open = append(open, s)
			deepest = max(deepest, len(open))
			w.keywords(s)
			open = open[:len(open)-1]
			return true
		}
		w.keywords(root)
		if len(w.out) <= maxSize || depth == 0 {
			return string(w.out) + "}", w.simplified
		}
		depth = max(deepest, 1)
	}
}

// Outside returns the schema without its insides: its types alone.
func (s *Schema) Outside() *Schema {
	outside := &Schema{}
	seen := map[*Schema]bool{}
	var add func(*Schema) bool
	add = func(s *Schema) bool {
		if seen[s] {
			return true
		}
		seen[s] = true
		outside.Types |= s.Types
		outside.Nullable = outside.Nullable || s.Nullable
		return s.Types != 0 || s.OnlyNull ||
			len(s.Unions) > 0 && !slices.ContainsFunc(s.Unions[0], func(branch *Ref) bool { return !add(branch.Get()) })
	}
	if !add(s) {
		return &Schema{}
	}
	return outside
}

// Shorten trims a description, and cuts a long one at the end of a sentence
// or word.
func Shorten(text string) string {
	text = strings.TrimSpace(text)
	if strings.Contains(text, "\r") {
		text = strings.ReplaceAll(text, "\r\n", "\n")
	}
	if len(text) <= maxDescription {
		return text
	}
	end := maxDescription - len("…")
	for end > 0 && !utf8.RuneStart(text[end]) {
		end--
	}
	text = text[:end]
	if sentence := max(strings.LastIndex(text, ". "), strings.LastIndex(text, ".\n")); sentence > end/2 {
		return text[:sentence+1]
	}
	if word := strings.LastIndexAny(text, " \n"); word > end/2 {
		text = text[:word]
	}
	return text + "…"
}
