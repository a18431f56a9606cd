package shape

import (
	"slices"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/toolmill/toolmill/internal/text/rawjson"
)

// child returns a member of an object or an item of a list, with its offset in the text.
func child(value gjson.Result, token string) gjson.Result {
	for key, inner := range value.ForEach {
		if key.String() == token {
			return inner
		}
	}
	return gjson.Result{}
}

// splice returns an object with other text in the place of one of its values.
func splice(object jsontext.Value, old gjson.Result, text jsontext.Value) jsontext.Value {
	return slices.Concat(object[:old.Index], text, object[old.Index+len(old.Raw):])
}

// withMember returns a compact object with a value at a path of names. It may
// reuse the object's storage.
func withMember(object jsontext.Value, path []string, value string) jsontext.Value {
	name, below := path[0], path[1:]
	old := child(gjson.ParseBytes(object), name)
	switch {
	case len(below) == 0 && old.Exists():
		return splice(object, old, jsontext.Value(value))
	case len(below) == 0:
		return rawjson.AppendMember(object, name, jsontext.Value(value))
	case !old.Exists():
		return rawjson.AppendMember(object, name, withMember(nil, below, value))
	case old.IsObject():
		return splice(object, old, withMember(jsontext.Value(old.Raw), below, value))
	default:
		// The object that held it has been cut to a mark, so it stands beside that.
		return withMember(object, below, value)
	}
}

// withoutMember returns a compact object without the value at a path of names.
func withoutMember(object jsontext.Value, path []string) jsontext.Value {
	if len(path) == 1 {
		rest, _ := rawjson.Take(object, path[0])
		return rest
	}
	old := child(gjson.ParseBytes(object), path[0])
	if !old.IsObject() {
		return object
	}
	return splice(object, old, withoutMember(jsontext.Value(old.Raw), path[1:]))
}
