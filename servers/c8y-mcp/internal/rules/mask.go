package rules

import (
	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolmill/toolmill/internal/mask"
)

// Mask hides the secrets in an answer before its fields are selected or
// renamed, which would take away the names that they are known by.
func (r *Rules) Mask(_ string, answer jsontext.Value) jsontext.Value {
	if r.NoDefaultDeny {
		return answer
	}
	var m mask.Masker
	return m.Value(answer)
}
