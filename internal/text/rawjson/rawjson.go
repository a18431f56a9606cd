// Package rawjson edits JSON as text, so that digits, escapes and the order
// of members survive.
package rawjson

import (
	"bytes"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"
)

// ReplaceStrings offers each string of valid JSON, member names too, to
// replace, along with the decoder that has just read it. A result that is not
// nil takes the string's place; every other byte is kept.
func ReplaceStrings(
	text jsontext.Value,
	replace func(d *jsontext.Decoder, quoted jsontext.Value) jsontext.Value,
) jsontext.Value {
	var out jsontext.Value
	copied := 0
	d := jsontext.NewDecoder(bytes.NewBuffer(text), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	for {
		if d.PeekKind() != '"' {
			if _, err := d.ReadToken(); err != nil {
				return append(out, text[copied:]...)
			}
			continue
		}
		quoted, err := d.ReadValue()
		if err != nil {
			return append(out, text[copied:]...)
		}
		if value := replace(d, quoted); value != nil {
			end := int(d.InputOffset())
			out = append(append(out, text[copied:end-len(quoted)]...), value...)
			copied = end
		}
	}
}

// AtName reports whether the string that d has just read is a member's name.
func AtName(d *jsontext.Decoder) bool {
	parent, count := d.StackIndex(d.StackDepth())
	return parent == '{' && count%2 == 1
}

// Take returns a valid JSON object without the member of that name, and the
// member's value.
func Take(object jsontext.Value, name string) (rest jsontext.Value, value gjson.Result) {
	rest = jsontext.Value("{}")
	for key, member := range gjson.ParseBytes(object).ForEach {
		if key.Str == name {
			value = member
		} else {
			rest = AppendMember(rest, key.Str, jsontext.Value(member.Raw))
		}
	}
	return rest, value
}

// AppendMember appends a member to a compact JSON object, which may be empty
// or nil. Like append, it may reuse the object's storage.
func AppendMember(object jsontext.Value, name string, value jsontext.Value) jsontext.Value {
	if len(object) <= len("{}") {
		object = append(object[:0:0], '{')
	} else {
		object[len(object)-1] = ','
	}
	// Invalid UTF-8 is the only error, and is replaced in the output.
	object, _ = jsontext.AppendQuote(object, name)
	return append(append(append(object, ':'), value...), '}')
}

// Quote returns text as a JSON string. Invalid UTF-8 is replaced.
func Quote(text string) jsontext.Value {
	quoted, _ := jsontext.AppendQuote(nil, text)
	return quoted
}
