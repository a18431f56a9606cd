package rawjson

import (
	"bytes"

	"github.com/go-json-experiment/json/jsontext"
)

// ReplaceStrings offers each string of a value, member names too, to replace,
// along with the decoder that has just read it. A result that is not nil takes
// the string's place, and every other byte is kept.
func ReplaceStrings(
	text jsontext.Value,
	replace func(d *jsontext.Decoder, quoted jsontext.Value) jsontext.Value,
) jsontext.Value {
	var out jsontext.Value
	copied := 0
	d := jsontext.NewDecoder(bytes.NewBuffer(text),
		jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	for {
		if d.PeekKind() != '"' {
			if _, err := d.ReadToken(); err != nil {
				break
			}
			continue
		}
		quoted, err := d.ReadValue()
		if err != nil {
			break
		}
		if value := replace(d, quoted); value != nil {
			end := int(d.InputOffset())
			out = append(out, text[copied:end-len(quoted)]...)
			out = append(out, value...)
			copied = end
		}
	}
	return append(out, text[copied:]...)
}

// AtName reports whether the string that d has just read is a member's name.
func AtName(d *jsontext.Decoder) bool {
	parent, count := d.StackIndex(d.StackDepth())
	return parent == '{' && count%2 == 1
}

// DeleteEverywhere returns a value, made compact, without the members at any
// depth whose names unwanted reports.
func DeleteEverywhere(text jsontext.Value, unwanted func(name string) bool) jsontext.Value {
	var out bytes.Buffer
	e := jsontext.NewEncoder(&out, jsontext.PreserveRawStrings(true))
	d := jsontext.NewDecoder(bytes.NewBuffer(text))
	for {
		token, err := d.ReadToken()
		if err != nil {
			return bytes.TrimSpace(out.Bytes())
		}
		// The text is valid, so neither skipping nor writing can fail.
		if token.Kind() == '"' && AtName(d) && unwanted(token.String()) {
			_ = d.SkipValue()
		} else {
			_ = e.WriteToken(token)
		}
	}
}
