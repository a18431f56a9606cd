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
	r := integerRewriter{args: args}
	r.visit(gjson.ParseBytes(args), withBranches(nil, s.compiled))
	if r.out == nil {
		return args
	}
	return append(r.out, args[r.copied:]...)
}

// integerRewriter copies arguments without the fractions of their integers.
type integerRewriter struct {
	args, out jsontext.Value
	// copied is how much of args has been dealt with.
	copied int
}

// visit takes a value, and all the schemas that describe it.
func (r *integerRewriter) visit(value gjson.Result, schemas []*jsonschema.Schema) {
	switch {
	case len(schemas) == 0:
	case value.IsArray():
		ofItems := itemSchemas(schemas)
		for _, item := range value.ForEach {
			r.visit(item, ofItems)
		}
	case value.IsObject():
		for name, member := range value.ForEach {
			r.visit(member, memberSchemas(schemas, name.Str))
		}
	case value.Type == gjson.Number:
		whole, fraction, found := strings.Cut(value.Raw, ".")
		hasZeroFraction := found && strings.Trim(fraction, "0") == ""
		if hasZeroFraction && allows(schemas, "integer") && !allows(schemas, "number") {
			r.out = append(r.out, r.args[r.copied:value.Index+len(whole)]...)
			r.copied = value.Index + len(value.Raw)
		}
	}
}

func itemSchemas(lists []*jsonschema.Schema) (found []*jsonschema.Schema) {
	for _, list := range lists {
		found = withBranches(found, list.Items2020)
	}
	return found
}

func memberSchemas(objects []*jsonschema.Schema, name string) (found []*jsonschema.Schema) {
	for _, object := range objects {
		additional, _ := object.AdditionalProperties.(*jsonschema.Schema)
		found = withBranches(found, cmp.Or(object.Properties[name], additional))
	}
	return found
}

// withBranches appends schemas and all that describe the same value, each once.
func withBranches(all []*jsonschema.Schema, schemas ...*jsonschema.Schema) []*jsonschema.Schema {
	for _, s := range schemas {
		if s != nil && !slices.Contains(all, s) {
			parts := slices.Concat([]*jsonschema.Schema{s.Ref}, s.AllOf, anyOf(s), s.OneOf)
			all = withBranches(append(all, s), parts...)
		}
	}
	return all
}

// allows reports whether any of the schemas names a JSON type.
func allows(schemas []*jsonschema.Schema, jsonType string) bool {
	return slices.ContainsFunc(schemas, func(s *jsonschema.Schema) bool {
		return s.Types != nil && slices.Contains(s.Types.ToStrings(), jsonType)
	})
}
