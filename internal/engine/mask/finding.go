package mask

import (
	"cmp"
	"slices"
	"strings"
)

// finding is a secret in a text, and what is to stand in its place.
type finding struct {
	start, end  int
	replacement string
	// field is the name that reveals it.
	field string
	// values are the secrets, to be looked for in other texts.
	values []string
}

// apply returns text with its findings replaced. Of two that overlap, the outer one counts.
func apply(text string, findings []finding) string {
	if len(findings) == 0 {
		return text
	}
	slices.SortStableFunc(findings, func(a, b finding) int { return cmp.Or(a.start-b.start, b.end-a.end) })
	var out strings.Builder
	out.Grow(len(text))
	copied := 0
	for _, f := range findings {
		if f.start >= copied {
			out.WriteString(text[copied:f.start])
			out.WriteString(f.replacement)
		}
		copied = max(copied, f.end)
	}
	out.WriteString(text[copied:])
	return out.String()
}

func applyToBytes(data []byte, findings []finding) []byte {
	if len(findings) == 0 {
		return data
	}
	return []byte(apply(view(data), findings))
}
