package schema

import (
	"bytes"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolmill/toolmill/generator/internal/spec"
	"github.com/toolmill/toolmill/internal/text/tree"
)

// finish settles what depends on several keywords.
func (m *merger) finish() {
	s := m.s
	m.finishUnions()
	switch {
	case s.Types != 0:
	case len(s.Properties)+len(s.patterns) > 0 || s.Additional != nil || s.Closed:
		s.Types = Object
	case s.Items != nil || s.prefix != nil:
		s.Types = Array
	case s.Format == "binary":
		s.Types = String
	}
	if m.intOrString && s.Types&^(String|Integer) == 0 && len(s.Unions) == 0 {
		s.Types = String | Integer
	}
	m.moveEnumToItems()
	m.finishEnum()
	m.dropCrossedLimits()
	if s.Types&Number != 0 {
		s.Types &^= Integer
	}
	s.OnlyNull = s.OnlyNull && s.Types == 0
	if m.preset != nil && m.preset.Kind() != tree.Null {
		// A model would send it, and be refused.
		s.Default = fit(m.preset, s.Types)
		if len(s.Enum) > 0 &&
			!slices.ContainsFunc(s.Enum, func(value jsontext.Value) bool { return bytes.Equal(value, s.Default) }) {
			s.Default = nil
		}
	}
	// Whatever a branch or another part declares is no unknown member.
	s.Closed = s.Closed && s.Additional == nil && len(s.Unions) == 0
	if s.Closed {
		s.Required = slices.DeleteFunc(s.Required, func(name string) bool {
			_, declared := m.places[name]
			return !declared && len(s.patterns) == 0
		})
	}
}

func (m *merger) finishUnions() {
	for _, branches := range m.unions {
		// A base that lists its subtypes says nothing more to one of them.
		if slices.ContainsFunc(
			branches,
			func(branch *tree.Node) bool { return slices.Contains(m.parts, m.doc.Resolve(branch)) },
		) {
			continue
		}
		if values := constants(branches); values != nil {
			m.restrict(values)
			continue
		}
		m.yieldToBranches(branches)
		m.s.Unions = append(m.s.Unions, m.refs(branches))
		m.s.oneOf = append(m.s.oneOf, branches[0].Parent().Key() == "oneOf")
	}
}

// constants returns the values of a union that is an enum with titles.
func constants(branches []*tree.Node) (values []*tree.Node) {
	for _, branch := range branches {
		value := branch.Get("const")
		if value == nil {
			return nil
		}
		values = append(values, value)
	}
	return values
}

func (m *merger) finishEnum() {
	s := m.s
	if len(m.enum) == 0 {
		return
	}
	declared := s.Types
	seen := make(map[string]bool, len(m.enum))
	for _, node := range m.enum {
		if node.Kind() == tree.Null {
			s.Nullable = true
			s.OnlyNull = len(m.enum) == 1
			continue
		}
		value := fit(node, declared)
		if value == nil {
			m.doc.Note(spec.Repaired, m.enum[0], "ignored enum values that are not of the schema's type")
		} else if !seen[string(value)] {
			seen[string(value)] = true
			s.Enum = append(s.Enum, value)
			if declared == 0 {
				s.Types |= typeOf(value)
			}
		}
	}
}

// fit returns a value as one of the types, or nil if it is none of them. It
// mends the quotes that authors of YAML forget or add.
func fit(node *tree.Node, types Types) jsontext.Value {
	value := node.JSON()
	if types == 0 || typeOf(value)&withIntegers(types) != 0 {
		return value
	}
	if node.Text() == "" {
		return nil
	}
	if types&String != 0 {
		return tree.AppendQuote(nil, node.Text())
	}
	if bare := jsontext.Value(
		node.Text(),
	); bare.IsValid() &&
		typeOf(bare)&withIntegers(types)&(Integer|Number|Boolean) != 0 {
		return bare
	}
	return nil
}

func typeOf(value jsontext.Value) Types {
	switch value.Kind() {
	case '"':
		return String
	case 't', 'f':
		return Boolean
	case '[':
		return Array
	case '{':
		return Object
	case '0':
		if strings.ContainsAny(strings.TrimSuffix(string(value), ".0"), ".eE") {
			return Number
		}
		return Integer
	}
	return 0
}
