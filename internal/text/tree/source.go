package tree

import (
	"slices"
	"strings"
)

// source is the file that a node came from.
type source struct {
	name   string
	format Format
	text   string
	// spans holds the arrays and objects of a JSON file.
	spans []span
	// lineStarts holds the offset of each line. It is filled on first use.
	lineStarts []int
}

func (s *source) lines() []int {
	if s.lineStarts == nil {
		s.lineStarts = make([]int, 1, strings.Count(s.text, "\n")+2)
		offset := 0
		for line := range strings.Lines(s.text) {
			offset += len(line)
			s.lineStarts = append(s.lineStarts, offset)
		}
	}
	return s.lineStarts
}

// lineAt returns the number of the line that holds the byte at an offset.
func (s *source) lineAt(offset int) int {
	linesBegun, _ := slices.BinarySearch(s.lines(), offset+1)
	return linesBegun
}
