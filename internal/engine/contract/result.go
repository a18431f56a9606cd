package contract

import (
	"bytes"
	"slices"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
)

// AsObject returns a valid, compact JSON value as a result holds it. An array is
// wrapped as {"items":[...]}, and any other value that is no object as {"value":...}.
func AsObject(value jsontext.Value) jsontext.Value {
	if !utf8.Valid(value) {
		value = bytes.ToValidUTF8(value, []byte("\uFFFD"))
	}
	switch value.Kind() {
	case '{':
		return value
	case '[':
		return slices.Concat([]byte(`{"items":`), value, []byte("}"))
	default:
		return slices.Concat([]byte(`{"value":`), value, []byte("}"))
	}
}

// Page lets a list that is cut for its size go on at the first item left out.
type Page struct {
	// Items points at the list within the result.
	Items jsontext.Pointer
	// Resume returns the cursor of what follows the first items of the list.
	Resume func(shown int) string
	// Next names the member that leads to the next page, if not [NextCursor].
	// Where Resume gives "", it is shown only along with the list's last item.
	Next string
}
