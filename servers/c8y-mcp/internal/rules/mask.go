package rules

import (
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/toolmill/toolmill/internal/mask"
)

// Mask hides the secrets in an answer before its fields are selected or
// renamed, which would take away the names that they are known by.
func (r *Rules) Mask(answer jsontext.Value) jsontext.Value {
	m := mask.Masker{Reveal: r.Reveal}
	// A category of options is one object, in which this prefix marks what the tenant encrypts.
	for name := range gjson.ParseBytes(answer).ForEach {
		if strings.HasPrefix(strings.ToLower(name.Str), "credentials.") {
			m.Fields = append(m.Fields, name.Str)
		}
	}
	return m.Value(answer)
}
