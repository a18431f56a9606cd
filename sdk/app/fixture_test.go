package app_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/sdk/app"
	"github.com/toolmill/toolmill/sdk/app/setting"
	"github.com/toolmill/toolmill/sdk/sdktest"
)

// shop is a server whose key, a credential, lists the user's grants.
type shop struct {
	app.Server
	ran, asked atomic.Int32
}

type note struct {
	Text string `json:"text,omitzero" desc:"What to say."`
	N    uint64 `json:"n,omitzero"`
}

func newShop() *shop {
	s := new(shop)
	tool := func(name, collection string, effect sdk.Effect, grant string, slices ...string) *sdk.Tool {
		t := sdk.Tool{
			Name:        name,
			Aliases:     []string{"old-" + name},
			Description: "Does " + name + ". More follows.",
			Collection:  collection,
			Effect:      effect,
			Slices:      slices,
		}
		if grant != "" {
			t.Requires = [][]string{{grant}}
		}
		return sdk.Func(t, func(_ context.Context, in note) (note, error) {
			s.ran.Add(1)
			if in.Text == "fail" {
				return in, errors.New("it broke")
			}
			return in, nil
		})
	}
	s.Server = app.Server{
		Name:         "shop-mcp",
		Version:      "1.2.3",
		Summary:      "Runs a shop.",
		Prefix:       "shop",
		PrefixFlags:  true,
		Instructions: "Be kind.",
		Workflows: []app.Workflow{
			{Title: "Look", Steps: []app.WorkflowStep{{Tool: "get-status", How: "look."}}},
			{
				Title: "Tidy",
				Steps: []app.WorkflowStep{{Tool: "get-order", How: "check."}, {Tool: "delete-order", How: "remove."}},
			},
		},
		Catalog: sdk.Catalog{
			Modes: []sdk.Mode{
				{Name: "sales", Collections: []string{"order", "item"}},
				{Name: "system", Collections: []string{"status"}},
			},
			Tools: []*sdk.Tool{
				tool("get-status", "status", sdk.Read, "", "read"),
				tool("get-order", "order", sdk.Read, "orders", "read"),
				tool("find-orders", "order", sdk.Read, "orders", "list", "search"),
				tool("delete-order", "order", sdk.Delete, "admin", "delete"),
				tool("get-item", "item", sdk.Read, "", "read"),
				tool("create-item", "item", sdk.Create, "items", "create"),
				tool("launch-item", "item", sdk.Update, "items", "update", "publish"),
			},
		},
		Features: []app.Feature{app.Standard, s.backEnd},
	}
	return s
}

func (s *shop) backEnd(a *app.App) {
	a.Settings.String(setting.Spec{Name: "url", Trust: setting.OwnCredentials})
	key := a.Settings.String(setting.Spec{Name: "key", Credential: true})
	a.OnConnect(func(context.Context) error {
		if !key.Given() {
			return fmt.Errorf("%w: give --key", app.ErrNotConfigured)
		}
		return nil
	})
	a.OnIdentify(func(ctx context.Context) (app.Access, error) {
		s.asked.Add(1)
		switch key.Get() {
		case "hang":
			<-ctx.Done()
			return app.Access{}, ctx.Err()
		case "refused-key":
			return app.Access{}, errors.New("the shop does not know refused-key")
		default:
			return app.Access{Restricted: true, Grants: strings.Split(key.Get(), "+")}, nil
		}
	})
}

const owner = "SHOP_KEY=orders+items+admin"

func (s *shop) run(t *testing.T, args ...string) sdktest.Output {
	t.Helper()
	return sdktest.Run(t, s.Server, sdktest.Options{Args: args, Env: []string{owner}})
}

// folder returns a new folder that holds one file.
func folder(t *testing.T, name, content string) string {
	t.Helper()
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return dir
}

func wantAll(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("want %q in:\n%s", part, text)
		}
	}
}

func wantNone(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			t.Errorf("do not want %q in:\n%s", part, text)
		}
	}
}
