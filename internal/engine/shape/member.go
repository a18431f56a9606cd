package shape

import (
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

// withMember returns an object with a value at a path of names. Where an object
// on the way has been cut to a mark, the value stands beside that mark.
func withMember(object jsontext.Value, path []string, value string) jsontext.Value {
	var kept []string
	node := rawjson.Parse(object)
	for _, name := range path[:len(path)-1] {
		inner := node.Member(name)
		if inner == nil || inner.IsObject() {
			kept = append(kept, name)
			node = inner
		}
	}
	return rawjson.Set(object, append(kept, path[len(path)-1]), jsontext.Value(value))
}
