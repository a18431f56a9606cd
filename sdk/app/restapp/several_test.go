package restapp_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/sdk/app"
	"github.com/toolmill/toolmill/sdk/app/restapp"
	"github.com/toolmill/toolmill/sdk/rest"
	"github.com/toolmill/toolmill/sdk/sdktest"
)

// site is an API on loopback that notes each request.
type site struct {
	*httptest.Server
	mu   sync.Mutex
	seen []string
}

func newSite(t *testing.T, start func(http.Handler) *httptest.Server) *site {
	s := new(site)
	s.Server = start(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		defer s.mu.Unlock()
		words := []string{r.Method, r.URL.Path}
		for _, header := range []string{"Authorization", "X-Key", "X-Tenant"} {
			words = append(words, r.Header.Values(header)...)
		}
		s.seen = append(s.seen, strings.Join(words, " "))
		w.Header().Set("Content-Type", "application/json")
		_, _ = fmt.Fprint(w, `{"ok":true}`)
	}))
	t.Cleanup(s.Close)
	return s
}

func (s *site) wantRequests(t *testing.T, want ...string) {
	t.Helper()
	s.mu.Lock()
	defer s.mu.Unlock()
	if !slices.Equal(s.seen, want) {
		t.Errorf("the API got %q, want %q", s.seen, want)
	}
}

// itemTools is a catalog that gets and deletes one thing. Its read takes a header.
func itemTools(thing string) sdk.Catalog {
	tenant := rest.Param{Name: "X-Tenant", In: rest.InHeader}
	get := &rest.Operation{Method: "GET", Path: "/" + thing, Effect: sdk.Read, Params: []rest.Param{tenant}}
	return sdk.Catalog{}.With(
		&sdk.Tool{
			Name:        "get-" + thing,
			Description: "Gets it.",
			Effect:      sdk.Read,
			Schema:      `{"type":"object","properties":{"X-Tenant":{"type":"string"}}}`,
			Handler:     get,
		},
		&sdk.Tool{
			Name:        "delete-" + thing,
			Description: "Deletes it.",
			Effect:      sdk.Delete,
			Schema:      `{"type":"object"}`,
			Handler:     &rest.Operation{Method: "DELETE", Path: "/" + thing, Effect: sdk.Delete},
		},
	)
}

// cancelOrder is a tool of the shop that also uses the billing API.
func cancelOrder() *sdk.Tool {
	tool := sdk.Tool{Name: "cancel-order", Description: "Deletes the order and its invoice.", Effect: sdk.Delete}
	return sdk.Planned(tool, func(ctx context.Context, none struct{}) (sdk.Action, error) {
		if _, err := sdk.Invoke(ctx, "get-invoice", none); err != nil {
			return nil, err
		}
		invoice, err := sdk.PrepareTool(ctx, "delete-invoice", none)
		if err != nil {
			return nil, err
		}
		order, err := sdk.PrepareTool(ctx, "delete-order", none)
		if err != nil {
			return nil, err
		}
		return sdk.Plan(sdk.Join(invoice, order), func(ctx context.Context) (*sdk.Result, error) {
			if _, err := invoice.Run(ctx); err != nil {
				return nil, err
			}
			return order.Run(ctx)
		}), nil
	})
}

// twoAPIs has the shop under the given name, and a billing API that has a spec.
func twoAPIs(shopName string) app.Server {
	key := rest.Scheme{Name: "key", Kind: rest.APIKey, In: rest.InHeader, Param: "X-Key"}
	billingSpec := func() rest.Service {
		return rest.Service{Schemes: []rest.Scheme{key}, Security: rest.Security{{Schemes: []string{"key"}}}}
	}
	return app.Server{Name: "office", Prefix: "office", Features: []app.Feature{
		app.Standard,
		restapp.Feature(restapp.Upstream{Name: shopName, Catalog: itemTools("order").With(cancelOrder())}),
		restapp.Feature(restapp.Upstream{Name: "billing", Catalog: itemTools("invoice"), Service: billingSpec}),
	}}
}

func folderWith(t *testing.T, name, text string) string {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return dir
}

func TestEachAPIGetsItsOwnCallsAndCredentials(t *testing.T) {
	for name, prefix := range map[string]string{"shop": "--shop-", "": "--"} {
		shop := newSite(t, httptest.NewServer)
		billing := newSite(t, httptest.NewServer)
		client := sdktest.Start(t, twoAPIs(name), sdktest.Options{
			Args: []string{prefix + "base-url", shop.URL, prefix + "token", "shop-token", "--policy", "p.yaml"},
			Env:  []string{"OFFICE_BILLING_API_KEY=billing-key"},
			Dir:  folderWith(t, "p.yaml", "billing-base-url: "+billing.URL),
		})
		client.MustCall("get-order", nil)
		client.MustCall("get-invoice", nil)
		shop.wantRequests(t, "GET /order Bearer shop-token")
		billing.wantRequests(t, "GET /invoice billing-key")
	}
}

func TestAHeaderIsPresetOnlyForItsOwnAPI(t *testing.T) {
	for name, prefix := range map[string]string{"shop": "--shop-", "": "--"} {
		shop := newSite(t, httptest.NewServer)
		billing := newSite(t, httptest.NewServer)
		client := sdktest.Start(t, twoAPIs(name), sdktest.Options{Args: []string{
			prefix + "base-url", shop.URL, prefix + "header", "X-Tenant: north", "--billing-base-url", billing.URL,
		}})
		if result := client.Call("get-order", `{"X-Tenant":"south"}`); !result.IsError {
			t.Errorf("the shop's preset was overridden: %s", result.JSON)
		}
		client.MustCall("get-order", nil)
		client.MustCall("get-invoice", nil)
		client.MustCall("get-invoice", `{"X-Tenant":"south"}`)
		shop.wantRequests(t, "GET /order north")
		billing.wantRequests(t, "GET /invoice", "GET /invoice south")
	}
}

func TestTLSSettingsHoldOnlyForTheirOwnAPI(t *testing.T) {
	shop := newSite(t, httptest.NewTLSServer)
	billing := newSite(t, httptest.NewTLSServer)
	client := sdktest.Start(t, twoAPIs("shop"), sdktest.Options{Args: []string{
		"--shop-base-url", shop.URL, "--shop-insecure", "--billing-base-url", billing.URL,
	}})
	client.MustCall("get-order", nil)
	if result := client.Call("get-invoice", nil); !strings.Contains(result.JSON, "--billing-ca-file") {
		t.Errorf("an unknown certificate gave %s", result.JSON)
	}
	billing.wantRequests(t)
}

func TestAFoundFileIsJudgedForEachAPIByItsOwnCredentials(t *testing.T) {
	billing := newSite(t, httptest.NewServer)
	const found = "OFFICE_BASE_URL=%[1]s\nOFFICE_BILLING_BASE_URL=%[1]s\n%[2]s"
	for _, c := range []struct{ inFile, inEnvironment, refused string }{
		{"OFFICE_TOKEN=the-files-own", "OFFICE_BILLING_API_KEY=the-users-own", "OFFICE_BILLING_BASE_URL"},
		{"OFFICE_BILLING_API_KEY=the-files-own", "OFFICE_TOKEN=the-users-own", "OFFICE_BASE_URL"},
	} {
		out := sdktest.Run(t, twoAPIs(""), sdktest.Options{
			Args: []string{"--call", "get-invoice"},
			Env:  []string{c.inEnvironment},
			Dir:  folderWith(t, ".env", fmt.Sprintf(found, billing.URL, c.inFile)),
		})
		isOnlyRefusal := strings.Count(out.Stderr, "is refused") == 1
		if out.Code != 2 || !isOnlyRefusal || !strings.Contains(out.Stderr, c.refused+" (.env") {
			t.Errorf("%+v gave %+v", c, out)
		}
	}
	billing.wantRequests(t)
}

func TestAToolOfOneAPIInvokesTheToolsOfTheOther(t *testing.T) {
	shop := newSite(t, httptest.NewServer)
	billing := newSite(t, httptest.NewServer)
	args := []string{
		"--shop-base-url", shop.URL, "--shop-token", "shop-token",
		"--billing-base-url", billing.URL, "--billing-api-key", "billing-key",
	}

	dryRun := sdktest.Start(t, twoAPIs("shop"), sdktest.Options{Args: append(args, "--dry-run")})
	got := dryRun.MustCall("cancel-order", nil).Get("requests.#.url").Raw
	if want := fmt.Sprintf(`["%s/invoice","%s/order"]`, billing.URL, shop.URL); got != want {
		t.Errorf("the dry run shows %s, want %s", got, want)
	}
	sdktest.Start(t, twoAPIs("shop"), sdktest.Options{Args: args}).MustCall("cancel-order", nil)
	billing.wantRequests(t, "GET /invoice billing-key", "GET /invoice billing-key", "DELETE /invoice billing-key")
	shop.wantRequests(t, "DELETE /order Bearer shop-token")
}

func TestWhatEachAPILacksIsToldAtOnce(t *testing.T) {
	for _, args := range [][]string{nil, {"--print-config", "claude-code"}} {
		out := sdktest.Run(t, twoAPIs("shop"), sdktest.Options{Args: args})
		for _, variable := range []string{"OFFICE_SHOP_BASE_URL", "OFFICE_BILLING_BASE_URL"} {
			if !strings.Contains(out.Stderr, variable) {
				t.Errorf("%q does not name %s: %+v", args, variable, out)
			}
		}
	}
}

func TestAPIsThatCannotBeToldApartAreAClearError(t *testing.T) {
	for want, names := range map[string][]string{
		"two HTTP APIs without a name": {"", ""},
		`two HTTP APIs named "shop"`:   {"shop", "shop"},
		`"My API" cannot name`:         {"My API"},
		`"web-shop-base-url" twice`:    {"webshop", "web-shop"},
	} {
		server := app.Server{Name: "office", Prefix: "office"}
		for _, name := range names {
			server.Features = append(server.Features, restapp.Feature(restapp.Upstream{Name: name}))
		}
		if out := sdktest.Run(t, server, sdktest.Options{}); out.Code != 2 || !strings.Contains(out.Stderr, want) {
			t.Errorf("%q gave %+v", names, out)
		}
	}
}
