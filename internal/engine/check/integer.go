package check

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/tidwall/gjson"
)

// withPlainIntegers writes 5.0 as 5 where the schema wants an integer. Clients
// that hold every number as a float send it so, JSON Schema accepts it, and
// servers do not.
func (s *Schema) withPlainIntegers(args jsontext.Value) jsontext.Value {
	if !bytes.Contains(args, []byte(".0")) {
		return args
	}
	var out jsontext.Value
	copied := 0
	var visit func(value gjson.Result, schemas []*jsonschema.Schema)
	visit = func(value gjson.Result, schemas []*jsonschema.Schema) {
		switch {
		case len(schemas) == 0:
		case value.Type == gjson.JSON:
			items := schemasBelow(schemas, func(s *jsonschema.Schema) *jsonschema.Schema { return s.Items2020 })
			value.ForEach(func(name, member gjson.Result) bool {
				if name.Type == gjson.String {
					items = schemasBelow(schemas, func(s *jsonschema.Schema) *jsonschema.Schema {
						additional, _ := s.AdditionalProperties.(*jsonschema.Schema)
						return cmp.Or(s.Properties[name.Str], additional)
					})
				}
				visit(member, items)
				return true
			})
		case value.Type == gjson.Number:
			whole, fraction, found := strings.Cut(value.Raw, ".")
			if found && strings.Trim(fraction, "0") == "" && allows(schemas, "integer") && !allows(schemas, "number") {
				out = append(out, args[copied:value.Index+len(whole)]...)
				copied = value.Index + len(value.Raw)
			}
		}
	}
	visit(gjson.ParseBytes(args), withBranches(nil, s.compiled))
	if out == nil {
		return args
	}
	return append(out, args[copied:]...)
}

func schemasBelow(
	schemas []*jsonschema.Schema,
	pick func(*jsonschema.Schema) *jsonschema.Schema,
) (below []*jsonschema.Schema) {
	for _, s := range schemas {
		below = withBranches(below, pick(s))
	}
	return below
}

// withBranches appends schemas and all that describe the same value, each once.
func withBranches(all []*jsonschema.Schema, schemas ...*jsonschema.Schema) []*jsonschema.Schema {
	for _, s := range schemas {
		if s != nil && !slices.Contains(all, s) {
			all = withBranches(
				append(all, s),
				slices.Concat([]*jsonschema.Schema{s.Ref}, s.AllOf, anyOf(s), s.OneOf)...)
		}
	}
	return all
}

func allows(schemas []*jsonschema.Schema, name string) bool {
	return slices.ContainsFunc(
		schemas,
		func(s *jsonschema.Schema) bool { return s.Types != nil && slices.Contains(s.Types.ToStrings(), name) },
	)
}
