// Package connect links the server to an Umbraco site, or to the demo.
package connect

import (
	"context"
	"fmt"
	"sync/atomic"

	"github.com/toolmill/toolmill/internal/demokit"
	"github.com/toolmill/toolmill/internal/engine/policy"
	"github.com/toolmill/toolmill/sdk/app"
	"github.com/toolmill/toolmill/sdk/app/restapp"
	"github.com/toolmill/toolmill/sdk/app/setting"
	"github.com/toolmill/toolmill/sdk/auth"
	"github.com/toolmill/toolmill/sdk/rest"
	"github.com/toolmill/toolmill/servers/umbraco-mcp/internal/demo"
	"github.com/toolmill/toolmill/servers/umbraco-mcp/internal/tools"
)

const managementAPI = "/umbraco/management/api/v1"

// Feature offers the settings for the site and for uploads, and --demo, logs in as an API user, and
// hides the tools that the user may not use.
func Feature(a *app.App) {
	upstream := restapp.Add(a, restapp.Upstream{
		Config:           rest.Config{IDHeader: "Umb-Generated-Resource", Annotate: addNotifications},
		OAuth:            oauth("", ""),
		NeedsCredentials: true,
	})
	adaptToSite(a)
	restapp.Downloads(a)
	offerMediaPaths(a)
	offerStructuredOnly(a)
	offerNodeTLS(a, upstream)
	offerDemo(a, upstream)
}

// adaptToSite fits the tools to the API user and to the site's version.
func adaptToSite(a *app.App) {
	expected := offerExpectedMajor(a)
	var noLibrary atomic.Bool
	a.Identify = func(ctx context.Context) (policy.Access, error) {
		access, err := identify(ctx, expected.Get(), a.Logf)
		noLibrary.Store(access.Version == "17")
		return access, err
	}
	a.OnCall(func(ctx context.Context) (context.Context, error) {
		if noLibrary.Load() {
			ctx = tools.WithoutLibrary(ctx)
		}
		return ctx, nil
	})
}

func oauth(id, secret string) auth.OAuthClient {
	return auth.OAuthClient{
		TokenURL: managementAPI + "/security/back-office/token",
		InForm:   true,
		ID:       id,
		Secret:   secret,
	}
}

func offerDemo(a *app.App, upstream *restapp.Upstream) {
	flag := a.Settings.Bool(setting.Spec{
		Name:     "demo",
		Group:    setting.GroupUpstream,
		FlagOnly: true,
		Usage:    "Use a built-in sample site instead of a real Umbraco. It needs no credentials, and forgets changes on exit.",
	})
	a.OnConfigure(func(context.Context) error {
		if !flag.Get() {
			return nil
		}
		if site := a.Settings.Lookup("base-url").Origin(); site.Rank == setting.RankFlag {
			return fmt.Errorf("--demo and %s cannot be used together", site.Where)
		}
		baseURL, stop, err := demokit.Listen(demo.New(demo.Options{}))
		if err != nil {
			return err
		}
		a.OnExit(func() error {
			stop()
			return nil
		})
		// Nothing that was meant for a real site is used.
		upstream.Config.BaseURL = baseURL
		upstream.Config.Credentials = nil
		upstream.Config.Header = nil
		upstream.OAuth = oauth(demo.ClientID, demo.ClientSecret)
		upstream.TLS = rest.TLS{}
		a.Instructions = "This is a demo with sample data, not a real site. " + a.Instructions
		a.Logf("demo: a built-in sample site, not a real Umbraco; changes last until exit")
		return nil
	})
}
