package demo_test

import (
	"context"
	"os"
	"strings"
	"testing"

	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/sdk/app"
	"github.com/toolmill/toolmill/sdk/rest"
	"github.com/toolmill/toolmill/sdk/sdktest"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/activity"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/demo"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/session"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/tenant"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/tenant/tenanttest"
)

func TestTheDemoSaysWhatItIsAndLeavesTheUsersTenantAndFilesAlone(t *testing.T) {
	own := tenanttest.New(tenant.Options{})
	host, stop, err := own.Listen()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(stop)
	pump := sdk.Planned(
		sdk.Tool{Name: "pump", Description: "Reads.", Collection: "c8y", Slices: []string{"read"}, Effect: sdk.Read},
		func(ctx context.Context, _ struct{}) (sdk.Action, error) {
			client, err := rest.ClientFrom(ctx)
			if err != nil {
				return nil, err
			}
			return client.Action(
				client.NewRequest("GET", "/inventory/managedObjects/"+tenant.PumpID, rest.Content{}),
			), nil
		},
	)
	sessions := func(a *app.App) {
		session.Feature(session.Options{Fixed: demo.Offer(a), FirstLog: activity.Offer(a)})(a)
	}
	home := t.TempDir()
	client := sdktest.Start(
		t,
		app.Server{Name: "demo", Prefix: "demo", Catalog: sdk.Catalog{}.With(pump), Features: []app.Feature{sessions}},
		sdktest.Options{
			Args: []string{"--demo"},
			Env:  []string{"HOME=" + home, "C8Y_HOST=" + host, "C8Y_USER=me", "C8Y_PASSWORD=my-own-password"},
		},
	)
	client.Call("pump", `{"unknown":1}`)
	got := client.MustCall("pump", nil)
	if got.Get("name").Str != "Pump 1" ||
		!strings.Contains(client.Instructions, "not a real tenant") {
		t.Errorf("got %s, with the instructions %q", got.JSON, client.Instructions)
	}
	if files, _ := os.ReadDir(home); len(files) > 0 || len(own.Requests()) > 0 {
		t.Errorf("the home has %v, and the user's tenant got %v", files, own.Requests())
	}
}
