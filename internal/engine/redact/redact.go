// Package redact has moved into package mask.
package redact

import "github.com/toolmill/toolmill/internal/engine/mask"

// These have moved to package mask.
const (
	MinSecret = mask.MinSecret
	Ellipsis  = mask.Ellipsis
)

// Text is [mask.Known].
func Text(text, secret string) string { return mask.Known(text, secret) }
