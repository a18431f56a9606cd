package check

import (
	"slices"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

// branch is what one branch of a union says about an object's members.
type branch struct {
	// members holds those that it describes or requires, or that a union within it does.
	members, required map[string]bool
	// tags holds the allowed values of the members that have only a few.
	tags map[string][]any
	// closed forbids other members, and open takes any.
	closed, open bool
}

func (b *branch) declares(name string) bool { return b.members[name] }

func (b *branch) covers(names []string) bool {
	return b.open || !slices.ContainsFunc(names, func(name string) bool { return !b.declares(name) })
}

// distinctive returns those of the names that the branch requires, or else those that it knows.
func (b *branch) distinctive(names []string) []string {
	required := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !b.required[name] })
	if len(required) > 0 {
		return required
	}
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !b.declares(name) })
}

// refusesTag reports whether the object names another kind than the branch's.
func (b *branch) refusesTag(object map[string]any) bool {
	for name, allowed := range b.tags {
		switch value := object[name].(type) {
		case nil, map[string]any, []any:
		default:
			if !slices.Contains(allowed, value) {
				return true
			}
		}
	}
	return false
}

func describeBranch(schema *jsonschema.Schema) branch {
	b := branch{members: map[string]bool{}, required: map[string]bool{}, tags: map[string][]any{}}
	for _, s := range withBranches(nil, schema) {
		for name := range s.Properties {
			b.members[name] = true
		}
		for _, name := range s.Required {
			b.members[name] = true
			b.required[name] = true
		}
		_, describesOthers := s.AdditionalProperties.(*jsonschema.Schema)
		b.open = b.open || describesOthers || len(s.PatternProperties) > 0
	}
	b.open = b.open || len(b.members) == 0
	whole := resolved(schema)
	b.closed = whole.AdditionalProperties == false
	for name, property := range whole.Properties {
		property = resolved(property)
		switch {
		case property.Enum != nil:
			b.tags[name] = property.Enum.Values
		case property.Const != nil:
			b.tags[name] = []any{*property.Const}
		}
	}
	return b
}

// resolved follows a schema's reference, if it has one.
func resolved(s *jsonschema.Schema) *jsonschema.Schema {
	if s.Ref != nil {
		return s.Ref
	}
	return s
}
