package check

import (
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"

	"github.com/toolmill/toolmill/internal/text/rawjson"
	"github.com/toolmill/toolmill/sdk"
)

// mend corrects the faults that have only one reading. It returns nil if there are none.
func mend(args jsontext.Value, tree any, faults []*fault, tool *sdk.Tool) (mended jsontext.Value) {
	if meant := jsonInStrings(tree, faults, &tool.Roles); len(meant) > 0 {
		mended = rawjson.ReplaceStrings(args, func(d *jsontext.Decoder, _ jsontext.Value) jsontext.Value {
			if rawjson.AtName(d) {
				return nil
			}
			return meant[d.StackPointer()]
		})
		args = mended
	}
	object, _ := tree.(map[string]any)
	for _, wrong := range faults {
		if len(wrong.InstanceLocation) != 1 {
			continue
		}
		name := wrong.InstanceLocation[0]
		value, given := object[name]
		if given && value == nil && nullMeansAbsent(tool, name) {
			delete(object, name)
			mended = rawjson.Delete(args, name)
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

// jsonInStrings finds the strings that hold the JSON that the schema wants in
// their place, which is how some clients send it, or that stand for a file.
func jsonInStrings(tree any, faults []*fault, roles *sdk.Roles) map[jsontext.Pointer]jsontext.Value {
	var found map[jsontext.Pointer]jsontext.Value
	for _, wrong := range faults {
		k, ok := wrong.ErrorKind.(*kind.Type)
		if !ok || k.Got != "string" {
			continue
		}
		node := tree
		pointer := jsontext.Pointer("")
		path := ""
		for _, token := range wrong.InstanceLocation {
			if _, isList := node.([]any); !isList {
				path += token + "."
			}
			node = child(node, token)
			pointer = pointer.AppendToken(token)
		}
		text, _ := node.(string)
		value := jsontext.Value(strings.TrimSpace(text))
		wanted := hasOneOfTypes(value, k.Want)
		wantsFile := slices.Contains(k.Want, "object") && slices.Contains(roles.LocalPath, path+"path")
		if !wanted && wantsFile {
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

// hasOneOfTypes reports whether JSON text starts as a value of one of the types.
func hasOneOfTypes(value jsontext.Value, types []string) bool {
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
		isWhole := !slices.Contains(value, '.')
		return slices.Contains(types, "number") || isWhole && slices.Contains(types, "integer")
	default:
		return false
	}
}

// child returns a member or an item of decoded JSON, or nil.
func child(node any, token string) any {
	switch n := node.(type) {
	case map[string]any:
		return n[token]
	case []any:
		if i, err := strconv.Atoi(token); err == nil && i >= 0 && i < len(n) {
			return n[i]
		}
	}
	return nil
}
