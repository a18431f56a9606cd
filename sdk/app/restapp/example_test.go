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

// Each API has a name, which starts its flags and variables, and tools of its own.
func ExampleUpstream_twoAPIs() {
	serve := func(answer string) *httptest.Server {
		return httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "application/json")
			_, _ = fmt.Fprint(w, answer)
		}))
	}
	shop := serve(`{"openOrders": 3}`)
	defer shop.Close()
	billing := serve(`{"unpaidInvoices": 1}`)
	defer billing.Close()

	// A generated package gives such a catalog with Catalog().
	statusTool := func(name string) sdk.Catalog {
		return sdk.Catalog{}.With(&sdk.Tool{
			Name:        name,
			Description: "Says what is waiting.",
			Effect:      sdk.Read,
			Schema:      `{"type":"object"}`,
			Handler:     &rest.Operation{Method: "GET", Path: "/status", Effect: sdk.Read},
		})
	}
	server := app.Server{
		Name:   "office-mcp",
		Prefix: "office",
		Features: []app.Feature{
			app.Standard,
			restapp.Feature(restapp.Upstream{Name: "shop", Catalog: statusTool("get-shop-status")}),
			restapp.Feature(restapp.Upstream{Name: "billing", Catalog: statusTool("get-billing-status")}),
		},
	}

	for _, tool := range []string{"get-shop-status", "get-billing-status"} {
		server.Run(context.Background(), app.Process{
			Args:   []string{"--shop-base-url", shop.URL, "--call", tool},
			Env:    []string{"OFFICE_BILLING_BASE_URL=" + billing.URL},
			Stdout: os.Stdout,
			Stderr: os.Stderr,
		})
	}
	// Output:
	// {
	//   "openOrders": 3
	// }
	// {
	//   "unpaidInvoices": 1
	// }
}
