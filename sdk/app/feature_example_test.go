package app_test

import (
	"context"
	"os"

	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/sdk/app"
	"github.com/toolmill/toolmill/sdk/app/setting"
)

func ExampleFeature() {
	region := func(a *app.App) {
		name := a.Settings.String(
			setting.Spec{
				Name:    "region",
				Default: "eu",
				Choices: []string{"eu", "us"},
				Usage:   "Where the data is kept.",
			},
		)
		a.Catalog = a.Catalog.With(sdk.Func(
			sdk.Tool{Name: "get-region", Description: "Says where the data is kept.", Effect: sdk.Read},
			func(context.Context, struct{}) (string, error) { return name.Get(), nil },
		))
	}
	server := app.Server{Name: "shop-mcp", Prefix: "shop", Features: []app.Feature{app.Standard, region}}

	server.Run(
		context.Background(),
		app.Process{
			Args:   []string{"--call", "get-region"},
			Env:    []string{"SHOP_REGION=US"},
			Stdout: os.Stdout,
			Stderr: os.Stderr,
		},
	)
	// Output:
	// {
	//   "value": "us"
	// }
}
