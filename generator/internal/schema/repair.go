package schema

import (
	"slices"
	"strings"

	"github.com/toolmill/toolmill/generator/internal/spec"
	"github.com/toolmill/toolmill/internal/text/tree"
)

// This file mends schemas that, read to the letter, would refuse every value
// and so cost the whole operation.

// typeNamed also knows the names of types in programming languages.
func typeNamed(name string) (types Types, exact bool) {
	known := typeNames()
	if i := slices.Index(known[:], strings.ToLower(name)); i >= 0 {
		return 1 << i, true
	}
	switch strings.ToLower(name) {
	case "int", "int32", "int64", "long":
		return Integer, false
	case "float", "double", "decimal":
		return Number, false
	case "bool":
		return Boolean, false
	case "str", "text", "uuid":
		return String, false
	}
	return 0, false
}

// namesIntOrString knows the formats with which specs say what their type could not.
func namesIntOrString(format string) bool {
	switch strings.ToLower(format) {
	case "int-or-string", "int_or_string", "intorstring", "integer-or-string", "string-or-int", "string-or-integer":
		return true
	}
	return false
}

// contradict settles two types that exclude each other. A type that only wraps
// a reference gives way, and otherwise either is allowed.
func (m *merger) contradict(node *tree.Node, types Types) {
	m.doc.Note(spec.Repaired, node, "loosened a type that contradicts the schema that it is merged into")
	if wrapper := m.typed; !hasStructure(wrapper) && (wrapper.Get("$ref") != nil || wrapper.Get("allOf") != nil) {
		m.s.Types = 0
	}
	m.s.Types |= types
}

// yieldToBranches drops a type, most often "object", that rules out a branch of
// the schema's own union.
func (m *merger) yieldToBranches(branches []*tree.Node) {
	if m.s.Types == 0 || len(m.s.Properties) > 0 {
		return
	}
	for _, branch := range branches {
		if types, _ := typeNamed(
			m.doc.Resolve(branch).Get("type").Text(),
		); types != 0 &&
			withIntegers(types)&withIntegers(m.s.Types) == 0 {
			m.doc.Note(spec.Repaired, branch, "ignored a type that rules out this branch of its union")
			m.s.Types = 0
			return
		}
	}
}

// moveEnumToItems reads an array's enum of plain values as its items'.
func (m *merger) moveEnumToItems() {
	if m.s.Types != Array || len(m.enum) == 0 || m.enum[0].Kind() >= tree.Array || m.enum[0].Kind() == tree.Null {
		return
	}
	m.doc.Note(spec.Repaired, m.enum[0], "read the enum of an array as that of its items")
	items := &Ref{reader: m.Reader, values: m.enum}
	if m.s.Items != nil {
		items.nodes = m.s.Items.nodes
	}
	m.s.Items, m.enum = items, nil
}

// dropCrossedLimits drops a lower and an upper limit that leave no room.
func (m *merger) dropCrossedLimits() {
	for _, lower := range m.s.Limits {
		kind, isLower := strings.CutPrefix(lower.Keyword, "min")
		if isLower &&
			slices.ContainsFunc(
				m.s.Limits,
				func(upper Limit) bool { return upper.Keyword == "max"+kind && upper.number() < lower.number() },
			) {
			m.doc.Note(spec.Repaired, m.parts[0], "ignored %s and max%s, which no value meets", lower.Keyword, kind)
			m.s.Limits = slices.DeleteFunc(
				slices.Clone(m.s.Limits),
				func(l Limit) bool { return l.Keyword == lower.Keyword || l.Keyword == "max"+kind },
			)
		}
	}
}

// readPattern also reads a pattern between slashes, as JavaScript, Ruby and PHP
// write one. Only anchors or groups tell it from a pattern for a path.
func (m *merger) readPattern(node *tree.Node) {
	pattern := node.Text()
	end := strings.LastIndex(pattern, "/")
	if end > 1 && pattern[0] == '/' && strings.Trim(pattern[end+1:], "gimsux") == "" {
		if inner := pattern[1:end]; inner[0] == '^' || strings.HasPrefix(inner, `\A`) ||
			strings.HasPrefix(inner, "(?") ||
			strings.HasSuffix(inner, "$") {
			if strings.Trim(pattern[end+1:], "gu") != "" {
				m.doc.Note(spec.Repaired, node, "ignored the pattern %q, since JSON Schema has no such flags", pattern)
				return
			}
			m.doc.Note(spec.Repaired, node, "read the pattern %q without its slashes", pattern)
			pattern = inner
		}
	}
	if m.compiles(node, pattern) {
		m.s.Pattern = pattern
	}
}
