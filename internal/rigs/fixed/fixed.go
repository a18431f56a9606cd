// Package fixed gives a test's engine a back end that is the same for every call.
package fixed

import (
	"context"

	"github.com/toolmill/toolmill/sdk"
)

// Backend returns back ends of which value is the only one.
func Backend[T any](value T) *sdk.Backends {
	backends := new(sdk.Backends)
	// Only a second back end of one type and name is an error.
	_ = sdk.Provide(backends, "", func(context.Context) (T, error) { return value, nil })
	return backends
}
