package check

import (
	"bytes"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"

	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/sdk/internal/rawjson"
)

// maxUnwrapping is how many levels of JSON inside strings are opened.
const maxUnwrapping = 3

// Arguments validates and sanitizes the arguments of a call, and returns them
// as its handler gets them. The error is an [sdk.Problem] that lists every
// bad field.
func (s *Schema) Arguments(args jsontext.Value, roles *sdk.Roles) (jsontext.Value, error) {
	if kind := args.Kind(); kind == 'n' || len(bytes.TrimSpace(args)) == 0 {
		args = jsontext.Value("{}")
	}
	for round := 0; ; round++ {
		tree, err := decode(args)
		if err != nil {
			return nil, sdk.Invalidf("arguments", "cannot be read as JSON: %v", err)
		}
		faults := s.faults(tree)
		if wrapped := stringified(tree, faults, roles); len(wrapped) > 0 && round < maxUnwrapping {
			args = rawjson.ReplaceStrings(args, func(d *jsontext.Decoder, _ jsontext.Value) jsontext.Value {
				if rawjson.AtName(d) {
					return nil
				}
				return wrapped[d.StackPointer()]
			})
			continue
		}
		object, ok := tree.(map[string]any)
		if !ok {
			return nil, sdk.Invalidf("arguments", "must be a JSON object")
		}
		errs := slices.Concat(s.unknown(object), s.explain(faults, ""), sanitize(object, roles))
		if len(errs) > 0 {
			return nil, Problem(errs)
		}
		return s.withPlainIntegers(args), nil
	}
}

// unknown reports the arguments that the schema does not name, unless it says
// itself what becomes of them.
func (s *Schema) unknown(args map[string]any) []sdk.FieldError {
	if s.compiled.AdditionalProperties != nil {
		return nil
	}
	var names []string
	for name := range args {
		if s.compiled.Properties[name] == nil {
			names = append(names, name)
		}
	}
	if names == nil {
		return nil
	}
	known := slices.Sorted(maps.Keys(s.compiled.Properties))
	known = slices.DeleteFunc(known, func(name string) bool { return whyWithheld(s.compiled.Properties[name]) != "" })
	return appendUnknown(nil, "", names, known)
}

// stringified finds the strings that hold the object or array that the schema
// wants in their place, which is how some clients send them, or stand for a file.
func stringified(tree any, faults []*jsonschema.ValidationError, roles *sdk.Roles) map[jsontext.Pointer]jsontext.Value {
	var found map[jsontext.Pointer]jsontext.Value
	for _, fault := range faults {
		k, ok := fault.ErrorKind.(*kind.Type)
		if !ok || k.Got != "string" {
			continue
		}
		node, pointer, path := tree, jsontext.Pointer(""), ""
		for _, token := range fault.InstanceLocation {
			if _, isList := node.([]any); !isList {
				path += token + "."
			}
			node, pointer = child(node, token), pointer.AppendToken(token)
		}
		text, _ := node.(string)
		value := jsontext.Value(strings.TrimSpace(text))
		wanted := value.Kind() == '{' && slices.Contains(k.Want, "object") || value.Kind() == '[' && slices.Contains(k.Want, "array")
		if !wanted && slices.Contains(k.Want, "object") && roles != nil && slices.Contains(roles.LocalPath, path+"path") {
			value, wanted = fileOf(text), true
		}
		if wanted && value.IsValid() {
			if found == nil {
				found = map[jsontext.Pointer]jsontext.Value{}
			}
			found[pointer] = value
		}
	}
	return found
}
