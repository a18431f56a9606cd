// Package toolschema walks the JSON Schema of a tool's arguments, in the form that
// clients are shown, which has no $ref. It reads the text in place, so a caller
// pays only for the parts that it looks at. It does not validate arguments.
package toolschema

import (
	"iter"
	"slices"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"
)

// Schema is a schema or a part of one. The zero value is a schema that is absent,
// and every method works on it.
type Schema struct {
	text string
	// keywords takes the place of text in a schema that [Schema.Choices] returned.
	// Of two with one name, the first counts.
	keywords []keyword
}

type keyword struct {
	name  string
	value gjson.Result
}

// Of returns the schema that a JSON text holds.
func Of(text string) Schema { return Schema{text: text} }

// Exists reports whether there is a schema.
func (s Schema) Exists() bool { return s.text != "" }

// Keyword returns the value of a keyword, such as "format" or "default".
func (s Schema) Keyword(name string) gjson.Result {
	if s.keywords == nil {
		return gjson.Get(s.text, gjson.Escape(name))
	}
	for i := range s.keywords {
		if s.keywords[i].name == name {
			return s.keywords[i].value
		}
	}
	return gjson.Result{}
}

// Types returns the names under "type". It is empty if the schema names none.
func (s Schema) Types() []string { return texts(s.Keyword("type")) }

// IsNull reports whether null is the schema's only type.
func (s Schema) IsNull() bool { return s.Keyword("type").Str == "null" }

// HasType reports whether the schema, or one of its choices, names a type.
func (s Schema) HasType(name string) bool {
	return slices.Contains(s.Types(), name) ||
		slices.ContainsFunc(s.Branches(), func(branch Schema) bool { return branch.HasType(name) })
}

// Properties yields the name and schema of each property, in the order of the text.
func (s Schema) Properties() iter.Seq2[string, Schema] {
	return func(yield func(string, Schema) bool) {
		properties := s.Keyword("properties")
		if properties.IsObject() {
			properties.ForEach(func(name, value gjson.Result) bool { return yield(name.Str, Of(value.Raw)) })
		}
	}
}

// Property returns the schema of one property.
func (s Schema) Property(name string) Schema {
	return Of(s.Keyword("properties").Get(gjson.Escape(name)).Raw)
}

// Required returns the names of the properties that must be given.
func (s Schema) Required() []string { return texts(s.Keyword("required")) }

// Items returns the schema of a list's items.
func (s Schema) Items() Schema { return s.below("items") }

// OtherProperties returns the schema of the properties that are not named, as the
// values of a map are.
func (s Schema) OtherProperties() Schema { return s.below("additionalProperties") }

func (s Schema) below(name string) Schema {
	if value := s.Keyword(name); value.IsObject() {
		return Of(value.Raw)
	}
	return Schema{}
}

// At returns the part of the schema that a JSON pointer names.
func (s Schema) At(pointer string) Schema {
	for token := range jsontext.Pointer(pointer).Tokens() {
		s = Of(s.Keyword(token).Raw)
	}
	return s
}

// Branches returns the schemas under "anyOf" and "oneOf", as they are written.
func (s Schema) Branches() []Schema {
	var branches []Schema
	for _, name := range []string{"anyOf", "oneOf"} {
		for _, branch := range s.Keyword(name).Array() {
			branches = append(branches, Of(branch.Raw))
		}
	}
	return branches
}

// Choices returns the schemas without branches of which a value must match one. A
// keyword that stands beside a list of branches holds for each of them. A schema
// that has no branches is its own only choice.
func (s Schema) Choices() []Schema {
	s = s.indexed()
	branches := s.Branches()
	if len(branches) == 0 {
		return []Schema{s}
	}
	shared := slices.DeleteFunc(slices.Clone(s.keywords), func(k keyword) bool {
		return k.name == "anyOf" || k.name == "oneOf"
	})
	var choices []Schema
	for _, branch := range branches {
		for _, choice := range branch.Choices() {
			choice.keywords = slices.Concat(shared, choice.keywords)
			choices = append(choices, choice)
		}
	}
	return choices
}

// indexed returns the schema with its keywords read, so that each is found at once.
func (s Schema) indexed() Schema {
	if whole := gjson.Parse(s.text); s.keywords == nil && whole.IsObject() {
		for name, value := range whole.ForEach {
			s.keywords = append(s.keywords, keyword{name.Str, value})
		}
	}
	return s
}

// Inner returns the schema inside lists, and inside a choice of one thing or null.
// Any other schema is returned as it is.
func (s Schema) Inner() Schema {
	if items := s.Items(); items.Exists() {
		return items.Inner()
	}
	if branches := slices.DeleteFunc(s.Branches(), Schema.IsNull); len(branches) == 1 {
		return branches[0].Inner()
	}
	return s
}

// texts returns the strings of a list, or a lone string.
func texts(value gjson.Result) []string {
	var all []string
	for _, item := range value.Array() {
		all = append(all, item.Str)
	}
	return all
}
