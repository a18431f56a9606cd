package rules

import (
	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolmill/toolmill/internal/engine/mask"
)

// Mask hides the secrets in an answer before its fields are selected or
// renamed, which would take away the names that they are known by.
func (r *Rules) Mask(answer jsontext.Value) jsontext.Value {
	m := mask.Masker{Reveal: r.Reveal}
	return m.Value(answer)
}
