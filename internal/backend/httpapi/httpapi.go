// Package httpapi holds the conventions for HTTP APIs that the generator, the
// SDK and the servers share.
package httpapi

import (
	"net/http"
	"time"

	"github.com/toolmill/toolmill/sdk"
)

// CursorArg is the argument that stands for an operation's paging parameters.
const CursorArg = "cursor"

// DefaultTimeout bounds one request, unless the user sets another limit.
const DefaultTimeout = 60 * time.Second

// EffectOf returns the effect that an HTTP method implies. An unknown method
// counts as a delete.
func EffectOf(method string) sdk.Effect {
	switch method {
	case http.MethodGet, http.MethodHead, http.MethodOptions, http.MethodTrace, "QUERY":
		return sdk.Read
	case http.MethodPost:
		return sdk.Create
	case http.MethodPut, http.MethodPatch:
		return sdk.Update
	default:
		return sdk.Delete
	}
}
