package restapp

import (
	"cmp"
	"context"
	"net/http"

	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/sdk/app"
	"github.com/toolmill/toolmill/sdk/rest"
)

// withholdPresets takes from the tools each argument that the operator's
// headers set. Any feature may still change the headers or the catalog in its
// own hook, so this one is added once all features have added theirs.
func withholdPresets(a *app.App, u *Upstream) {
	withhold := func(context.Context) error {
		if len(u.Config.Header) == 0 {
			return nil
		}
		// This client sends nothing. It tells which operations get the headers,
		// also for a listing that has no base URL.
		config := u.Config
		config.BaseURL = cmp.Or(config.BaseURL, "http://localhost/unset")
		config.Transport = http.DefaultTransport
		client, err := rest.NewClient(config)
		if err != nil {
			return err
		}
		tools := make([]*sdk.Tool, len(a.Catalog.Tools))
		for i, tool := range a.Catalog.Tools {
			tools[i] = client.WithoutPresets(tool)
		}
		a.Catalog.Tools = tools
		return nil
	}
	a.OnLoad(func(context.Context) error {
		a.OnConfigure(withhold)
		return nil
	})
}
