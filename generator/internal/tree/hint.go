package tree

import (
	"bytes"
	"slices"
)

// hint names the slip that a parser's error at a line most likely stems from,
// since the parser's own words seldom do. It is empty or starts with "; ".
func hint(data []byte, number int) string {
	var before, line []byte
	for text := range bytes.Lines(data) {
		before = line
		line = text
		number = number - 1
		if number == 0 {
			break
		}
	}
	trimmed := bytes.TrimSpace(line)
	starts := func(prefixes ...string) bool {
		return slices.ContainsFunc(
			prefixes,
			func(prefix string) bool { return bytes.HasPrefix(trimmed, []byte(prefix)) },
		)
	}
	switch noBreak := []byte("\u00a0"); {
	case starts("```"):
		return "; remove the Markdown fence"
	case starts("//", "/*"):
		return "; remove the comment"
	case starts("}", "]") && bytes.HasSuffix(bytes.TrimSpace(before), []byte(",")):
		return "; remove the comma after the last item"
	case bytes.Contains(line, noBreak) || bytes.Contains(before, noBreak):
		return "; here or on the line before is a no-break space, which may need to be a plain one"
	case bytes.HasPrefix(bytes.TrimLeft(line, " "), []byte("\t")):
		return "; in YAML, indent with spaces and not tabs"
	}
	return ""
}
