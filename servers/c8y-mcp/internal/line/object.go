package line

import (
	"slices"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/toolmill/toolmill/internal/text/rawjson"
)

// Nest returns an object that has the value at a path.
func Nest(path []string, value jsontext.Value) jsontext.Value {
	for _, name := range slices.Backward(path) {
		value = rawjson.AppendMember(nil, name, value)
	}
	return value
}

// Merge lays one JSON value over another. Objects are merged at every depth
// and keep their order; anything else is replaced. Either may be empty.
func Merge(under, over jsontext.Value) jsontext.Value {
	if len(over) == 0 {
		return under
	}
	if under.Kind() != '{' || over.Kind() != '{' {
		return over
	}
	top := gjson.ParseBytes(over)
	pending := top.Map()
	merged := jsontext.Value("{}")
	for name, value := range gjson.ParseBytes(under).ForEach {
		merged = rawjson.AppendMember(
			merged,
			name.Str,
			Merge(jsontext.Value(value.Raw), jsontext.Value(pending[name.Str].Raw)),
		)
		delete(pending, name.Str)
	}
	for name, value := range top.ForEach {
		if pending[name.Str].Exists() {
			merged = rawjson.AppendMember(merged, name.Str, jsontext.Value(value.Raw))
		}
	}
	return merged
}

// Array returns a JSON array of the values.
func Array(values ...jsontext.Value) jsontext.Value {
	array := jsontext.Value("[")
	for i, value := range values {
		if i > 0 {
			array = append(array, ',')
		}
		array = append(array, value...)
	}
	return append(array, ']')
}
