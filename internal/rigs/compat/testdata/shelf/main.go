// Command shelf serves an API as MCP tools.
package main

import (
	"github.com/toolmill/toolmill/sdk/app"
	"github.com/toolmill/toolmill/sdk/app/specapp"

	"example.com/shelf/internal/api"
)

//go:generate go tool toolmill generate

func main() { server().Main() }

func server() app.Server {
	return app.Server{
		Name:    "shelf",
		Summary: "Gives an agent the operations of Shelf as MCP tools.",
		// Each flag has a variable too, such as SHELF_BASE_URL.
		Prefix: "shelf",
		// Add your own tools with api.Catalog().With(...).
		Catalog:  api.Catalog().With(lendBook()),
		Features: specapp.Features(api.Service),
	}
}
