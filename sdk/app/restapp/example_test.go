package restapp_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"

	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/sdk/app"
	"github.com/toolmill/toolmill/sdk/app/restapp"
	"github.com/toolmill/toolmill/sdk/rest"
)

func ExampleFeature() {
	api := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		_, _ = fmt.Fprintf(w, `{"loggedIn": %t}`, r.Header.Get("Authorization") == "Bearer an-api-token")
	}))
	defer api.Close()

	server := app.Server{
		Name: "status-mcp", Prefix: "status",
		Catalog: sdk.Catalog{}.With(&sdk.Tool{
			Name:        "get-status",
			Description: "Says whether the login works.",
			Effect:      sdk.Read,
			Schema:      `{"type":"object"}`,
			Handler:     &rest.Operation{Method: "GET", Path: "/status", Effect: sdk.Read},
		}),
		Features: []app.Feature{app.Standard, restapp.Feature(restapp.Upstream{NeedsCredentials: true})},
	}

	server.Run(context.Background(), app.Process{
		Args: []string{"--base-url", api.URL, "--call", "get-status"}, Env: []string{"STATUS_TOKEN=an-api-token"},
		Stdout: os.Stdout, Stderr: os.Stderr,
	})
	// Output:
	// {
	//   "loggedIn": true
	// }
}
