package schema

import "slices"

// isExclusive reports whether the validator must be told that a union is a
// oneOf. Its rule for any union keeps apart the branches that require members of
// their own, so that is needed only where two branches differ in other members.
func (s *Schema) isExclusive(index int) bool {
	if !s.isOneOf(index) {
		return false
	}
	objects, tagged := 0, 0
	for _, ref := range s.Unions[index] {
		branch := ref.Get()
		if len(branch.Properties)+len(branch.Required)+len(branch.Unions) == 0 {
			continue
		}
		objects++
		if slices.ContainsFunc(branch.Required, branch.isTag) {
			tagged++
		}
	}
	// Branches that each require a constant are told apart by it.
	return objects > 1 && tagged < objects
}

// isTag reports whether the named property has one possible value.
func (s *Schema) isTag(name string) bool {
	property := s.Property(name)
	return property != nil && len(property.Schema.Get().Enum) == 1
}

// AdoptChoices keeps the unions of a body whose members stand flat among the
// arguments s, so that a call still cannot mix their branches. Args gives the
// argument of each member that is offered.
func (s *Schema) AdoptChoices(body *Schema, args map[string]string) {
	for index, union := range body.Unions {
		branches := make([]*Ref, len(union))
		for i, branch := range union {
			branches[i] = Of(branch.Get().asArguments(args))
		}
		choice := &Schema{Unions: [][]*Ref{branches}, oneOf: []bool{body.isOneOf(index)}}
		s.rules = append(s.rules, []rule{{keyword: inlineRule, one: Of(choice)}})
	}
}

// asArguments returns what a branch asks of the members that are arguments.
func (s *Schema) asArguments(args map[string]string) *Schema {
	flat := &Schema{Types: Object}
	for _, property := range s.Properties {
		if arg, offered := args[property.Name]; offered {
			flat.Properties = append(flat.Properties, Property{Name: arg, Schema: property.Schema})
		}
	}
	for _, name := range s.Required {
		if arg, offered := args[name]; offered {
			flat.Required = append(flat.Required, arg)
		}
	}
	return flat
}
