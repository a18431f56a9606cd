// Package patch goes once nothing uses it.
package patch

import (
	"github.com/toolmill/toolmill/internal/updates"
	"github.com/toolmill/toolmill/sdk/merge"
)

type (
	Merged = merge.Outcome
	Update = merge.Update
	Loss   = updates.Loss
)

var New = merge.New
