package rest

import (
	"net/http"
	"testing"

	"github.com/toolmill/toolmill/sdk"
)

// BenchmarkHeadersThatAreNotShown is what a result pays for having none to show.
func BenchmarkHeadersThatAreNotShown(b *testing.B) {
	action := &Action{client: new(Client), request: new(Request), op: &Operation{Method: http.MethodGet}}
	for name, names := range map[string][]string{
		"bare":  {"Content-Type", "Content-Length", "Date"},
		"usual": {"Content-Type", "Content-Length", "Date", "Cache-Control", "Vary", "X-Request-Id", "X-Frame-Options"},
	} {
		response := &Response{Status: http.StatusOK, Header: http.Header{}, Body: []byte("{}"), request: action.request}
		for _, header := range names {
			response.Header.Set(header, "a")
		}
		b.Run(name, func(b *testing.B) {
			result := new(sdk.Result)
			b.ReportAllocs()
			for b.Loop() {
				action.addHeaders(response, result)
			}
		})
	}
}
