package check

import (
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"

	"github.com/toolmill/toolmill/internal/text/rawjson"
	"github.com/toolmill/toolmill/sdk"
)

// mend corrects the faults that have only one reading. It returns nil if there are none.
func mend(args jsontext.Value, tree any, faults []*jsonschema.ValidationError, tool *sdk.Tool) (mended jsontext.Value) {
	if meant := stringified(tree, faults, &tool.Roles); len(meant) > 0 {
		mended = rawjson.ReplaceStrings(args, func(d *jsontext.Decoder, _ jsontext.Value) jsontext.Value {
			if rawjson.AtName(d) {
				return nil
			}
			return meant[d.StackPointer()]
		})
		args = mended
	}
	object, _ := tree.(map[string]any)
	for _, fault := range faults {
		if len(fault.InstanceLocation) != 1 {
			continue
		}
		name := fault.InstanceLocation[0]
		if value, given := object[name]; given && value == nil && nullMeansAbsent(tool, name) {
			delete(object, name)
			mended, _ = rawjson.Take(args, name)
			args = mended
		}
	}
	return mended
}

// nullMeansAbsent reports whether null for an argument can only mean that it is
// not given. In the body of a write it could also mean that a value is to be cleared.
func nullMeansAbsent(tool *sdk.Tool, arg string) bool {
	handler, hasParameters := tool.Handler.(interface{ IsParameter(arg string) bool })
	return tool.Effect == sdk.Read || hasParameters && handler.IsParameter(arg)
}

// stringified finds the strings that hold the JSON that the schema wants in
// their place, which is how some clients send it, or that stand for a file.
func stringified(tree any, faults []*jsonschema.ValidationError, roles *sdk.Roles) map[jsontext.Pointer]jsontext.Value {
	var found map[jsontext.Pointer]jsontext.Value
	for _, fault := range faults {
		k, ok := fault.ErrorKind.(*kind.Type)
		if !ok || k.Got != "string" {
			continue
		}
		node := tree
		pointer := jsontext.Pointer("")
		path := ""
		for _, token := range fault.InstanceLocation {
			if _, isList := node.([]any); !isList {
				path += token + "."
			}
			node = child(node, token)
			pointer = pointer.AppendToken(token)
		}
		text, _ := node.(string)
		value := jsontext.Value(strings.TrimSpace(text))
		wanted := isOneOf(value, k.Want)
		if !wanted && slices.Contains(k.Want, "object") && roles != nil &&
			slices.Contains(roles.LocalPath, path+"path") {
			value = fileOf(text)
			wanted = true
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

// isOneOf reports whether JSON text starts as a value of one of the types.
func isOneOf(value jsontext.Value, types []string) bool {
	switch value.Kind() {
	case '{':
		return slices.Contains(types, "object")
	case '[':
		return slices.Contains(types, "array")
	case 't', 'f':
		return slices.Contains(types, "boolean")
	case '0':
		// Digits with an exponent are as likely to be part of a hash.
		if strings.ContainsAny(string(value), "eE") {
			return false
		}
		return slices.Contains(types, "number") || slices.Contains(types, "integer") && !slices.Contains(value, '.')
	default:
		return false
	}
}
