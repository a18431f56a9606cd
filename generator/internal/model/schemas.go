package model

import (
	"slices"

	"github.com/toolmill/toolmill/generator/internal/schema"
)

// compound is the types that hold other values.
const compound = schema.Object | schema.Array

func newProperty(name string, value *schema.Schema) schema.Property {
	return schema.Property{Name: name, Schema: schema.Of(value)}
}

// objectOf returns the schema of an object with one member.
func objectOf(name string, value *schema.Schema) *schema.Schema {
	return &schema.Schema{Types: schema.Object, Properties: []schema.Property{newProperty(name, value)}}
}

func listOf(entry *schema.Schema) *schema.Schema {
	return &schema.Schema{Types: schema.Array, Items: schema.Of(entry)}
}

// mayBeCompound reports whether a value may be an object or a list.
func mayBeCompound(s *schema.Schema) bool { return s.Types == 0 || s.Types&compound != 0 }

// isObjectLike reports whether a schema is of objects alone, or of anything.
func isObjectLike(s *schema.Schema) bool {
	if s.Types == schema.Object {
		return true
	}
	types := s.Outside().Types
	return types == schema.Object || types == 0 && len(s.Enum) == 0
}

func acceptsNull(s *schema.Schema) bool {
	if s.Types != 0 {
		return s.Nullable || s.OnlyNull
	}
	return s.IsAny() || s.OnlyNull || s.Outside().Nullable
}

// entryOf returns the schema of a list's entries, or else the schema itself.
func entryOf(s *schema.Schema) *schema.Schema {
	if s.Types == schema.Array {
		return s.Items.Get()
	}
	return s
}

// anything is the schema of a member that is not declared. It is never changed.
var anything = &schema.Schema{}

// memberOf returns the schema of a member, which allows anything if it is not declared.
func memberOf(s *schema.Schema, name string) *schema.Schema {
	if property := s.Property(name); property != nil {
		return property.Schema.Get()
	}
	return anything
}

// allProperties returns an object with the properties of s and of its branches.
func allProperties(s *schema.Schema) *schema.Schema {
	if len(s.Unions) == 0 {
		return s
	}
	all := &schema.Schema{}
	seen := map[*schema.Schema]bool{}
	names := map[string]bool{}
	for queue := []*schema.Schema{s}; len(queue) > 0; queue = queue[1:] {
		next := queue[0]
		if seen[next] {
			continue
		}
		seen[next] = true
		for _, property := range next.Properties {
			if !names[property.Name] {
				names[property.Name] = true
				all.Properties = append(all.Properties, property)
			}
		}
		for _, branch := range slices.Concat(next.Unions...) {
			queue = append(queue, branch.Get())
		}
	}
	return all
}

// declaresMembers reports whether s or one of its branches has properties.
func declaresMembers(s *schema.Schema) bool { return len(allProperties(s).Properties) > 0 }

func propertyNames(s *schema.Schema) []string {
	names := make([]string, len(s.Properties))
	for i, property := range s.Properties {
		names[i] = property.Name
	}
	return names
}

// joinPath returns the dotted path of a member.
func joinPath(parent, name string) string {
	if parent == "" {
		return name
	}
	return parent + "." + name
}
