package schema

import (
	"slices"
	"strings"
)

// The limits of an outline.
const (
	outlineDepth = 3
	outlineSize  = 240
)

// Outline sketches a response in a line, such as {total,items:[{id}]}, as
// deeply as fits. It is empty for a value without members.
func Outline(s *Schema) string {
	text := ""
	for depth := 1; depth <= outlineDepth; depth++ {
		deeper := sketch(s, depth, nil)
		if len(deeper) > outlineSize {
			if depth == 1 {
				return cutOutline(deeper)
			}
			break
		}
		if deeper == text {
			break
		}
		text = deeper
	}
	return text
}

// cutOutline ends an outline of one level after the last member that fits.
func cutOutline(text string) string {
	brackets := len(text) - len(strings.TrimLeft(text, "[{"))
	fitting := text[:outlineSize-outlineDepth*2]
	end := max(strings.LastIndexByte(fitting, ',')+1, brackets)
	return text[:end] + "…" + text[len(text)-brackets:]
}

// sketch shows depth levels of objects. Within holds the arrays and unions
// since the last object, so that a cycle of them ends.
func sketch(s *Schema, depth int, within []*Schema) string {
	if len(within) > outlineDepth || slices.Contains(within, s) {
		return ""
	}
	switch {
	case s.Types == Array:
		return "[" + sketch(s.Items.Get(), depth, append(within, s)) + "]"
	case len(s.Properties) == 0 && len(s.Unions) > 0:
		for _, branch := range s.Unions[0] {
			if inner := branch.Get(); inner.Types&^(Array|Object) != 0 {
				return "" // A choice of an id or its object is mostly the id, which has no members.
			}
		}
		return sketch(s.Unions[0][0].Get(), depth, append(within, s))
	case len(s.Properties) == 0 || depth == 0:
		return ""
	}
	members := make([]string, 0, len(s.Properties))
	size := 0
	for _, property := range s.Properties {
		if size > outlineSize {
			break
		}
		member := property.Name
		if depth > 1 {
			if inner := sketch(property.Schema.Get(), depth-1, nil); inner != "" {
				member += ":" + inner
			}
		}
		members = append(members, member)
		size += len(member) + len(",")
	}
	return "{" + strings.Join(members, ",") + "}"
}
