package manual_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/sdk/app"
	"github.com/toolmill/toolmill/sdk/app/httpapp"
	"github.com/toolmill/toolmill/sdk/app/restapp"
	"github.com/toolmill/toolmill/sdk/app/setting"
	"github.com/toolmill/toolmill/sdk/auth"
	"github.com/toolmill/toolmill/sdk/command"
	"github.com/toolmill/toolmill/sdk/rest"
	"github.com/toolmill/toolmill/sdk/sdktest"

	"example.com/shelf/internal/api"
)

type greetArgs struct {
	Name  string `json:"name" desc:"Whom to greet."`
	Times int    `json:"times,omitzero" min:"1" max:"3"`
}

func helloMain() {
	greet := sdk.Func(
		sdk.Tool{Name: "greet", Description: "Greets someone.", Effect: sdk.Read},
		func(ctx context.Context, in greetArgs) (string, error) {
			return strings.Repeat("Hello, "+in.Name+"! ", max(in.Times, 1)), nil
		},
	)
	app.Server{Name: "hello-mcp", Prefix: "hello", Catalog: sdk.Catalog{}.With(greet), Features: []app.Feature{app.Standard}}.Main()
}

func TestAToolThatReadsTakesItsSchemaFromAStruct(t *testing.T) {
	greet := func(args string) string { return runAs(t, "hello-mcp", nil, "--call", "greet", "--call-args", args) }
	wantAll(t, greet(`{"name":"Ann","times":2}`), "Hello, Ann! Hello, Ann! ")
	wantAll(t, greet(`{"times":4}`), `"name"`, `"times"`, "the call failed")
}

type noteArgs struct {
	ID string `json:"id" role:"id"`
}

type notebook struct{ deleted []string }

func (n *notebook) Delete(id string) map[string]string {
	n.deleted = append(n.deleted, id)
	return map[string]string{"deleted": id}
}

func deleteNote(notes *notebook) *sdk.Tool {
	return sdk.Planned(
		sdk.Tool{Name: "delete-note", Description: "Deletes a note.", Effect: sdk.Delete},
		func(ctx context.Context, in noteArgs) (sdk.Action, error) {
			preview := sdk.Preview{Steps: []sdk.Step{{Effect: sdk.Delete, Note: "deletes the note " + in.ID}}}
			return sdk.Plan(preview, func(ctx context.Context) (*sdk.Result, error) {
				return sdk.NewResult(notes.Delete(in.ID))
			}), nil
		},
	)
}

func TestAToolThatWritesRunsOnlyOutsideADryRun(t *testing.T) {
	notes := new(notebook)
	server := plainServer(deleteNote(notes))
	dryRun := sdktest.Start(t, server, withFlags("--dry-run"))
	wantAll(t, dryRun.MustCall("delete-note", `{"id":"7"}`).JSON, "deletes the note 7")

	client := sdktest.Start(t, server, withFlags())
	wantEqual(t, client.Call("delete-note", `{"id":"../7"}`).IsError, true)
	wantEqual(t, client.MustCall("delete-note", `{"id":"8"}`).Get("deleted").Str, "8")
	wantEqual(t, strings.Join(notes.deleted, ","), "8")
}

func TestAnErrorBecomesAFailedResult(t *testing.T) {
	check := sdk.Func(tool("check", sdk.Read), func(_ context.Context, in noteArgs) (string, error) {
		if in.ID == "0" {
			return "", sdk.Invalidf("id", "must be above %d", 0)
		}
		return "", errors.New("the notebook is closed")
	})
	client := sdktest.Start(t, plainServer(check), withFlags())
	wantAll(t, client.Call("check", `{"id":"0"}`).Get("errors").Raw, "id", "must be above 0")
	wantAll(t, client.Call("check", `{"id":"1"}`).JSON, "the notebook is closed")
}

type logArgs struct {
	Message string   `json:"message,omitzero"`
	Paths   []string `json:"paths,omitzero"`
}

func TestAProgramGetsACallersValuesAsArguments(t *testing.T) {
	git := &command.Program{Env: append(command.Keep(os.Environ(), "SystemRoot"), "RUN_AS=git")}
	path, found := command.Find(filepath.Base(self(t)), filepath.Dir(self(t)))
	wantEqual(t, found, true)
	git.Path = path
	log := command.Tool[logArgs](sdk.Tool{Name: "log", Description: "Lists commits."}, git, command.Verb{
		Effect: sdk.Read,
		Words:  []string{"log", "--max-count=50"},
		Params: []command.Param{{Arg: "message", Flag: "--grep="}, {Flag: "--"}, {Arg: "paths"}},
	})
	result := sdktest.Start(t, plainServer(log), withFlags()).MustCall("log", `{"message":"fix it","paths":["a","b"]}`)
	wantAll(t, result.Raw, "log|--max-count=50|--grep=fix it|--|a|b")
}

func Region(a *app.App) {
	region := a.Settings.String(setting.Spec{Name: "region", Choices: []string{"eu", "us"}, Default: "eu", Usage: "Where the shop is."})
	a.OnConfigure(func(context.Context) error {
		a.Instructions += " The shop is in region " + region.Get() + "."
		return nil
	})
}

func catalog() sdk.Catalog {
	getOrder := sdk.Func(tool("get-order", sdk.Read), func(context.Context, noteArgs) (map[string]map[string]string, error) {
		return map[string]map[string]string{"customer": {"name": "Ann"}}, nil
	})
	return sdk.Catalog{}.With(getOrder, deleteNote(new(notebook)))
}

func shopMain() {
	app.Server{Name: "shop-mcp", Prefix: "shop", Catalog: catalog(), Features: []app.Feature{app.Standard, Region}}.Main()
}

func TestAFeatureGivesAFlagAVariableHelpAndADebugEntry(t *testing.T) {
	wantAll(t, runAs(t, "shop-mcp", nil, "--help"), "--region eu|us", "SHOP_REGION", "Where the shop is.")
	wantAll(t, runAs(t, "shop-mcp", []string{"SHOP_REGION=us"}, "--debug-config"), `"region"`, "SHOP_REGION")
	wantAll(t, runAs(t, "shop-mcp", nil, "--region", "us", "--generate-context"), "The shop is in region us.")

	server := app.Server{Name: "shop-mcp", Prefix: "shop", Catalog: catalog(), Features: []app.Feature{app.Standard, Region}}
	client := sdktest.Start(t, server, sdktest.Options{Args: []string{"--readonly"}})
	name := client.MustCall("get-order", `{"id": "7"}`).Get("customer.name").String()
	wantEqual(t, name, "Ann")
	wantEqual(t, strings.Join(client.Names(), ","), "get-order")
}

func TestEachStandardFeatureIsAFeatureOfItsOwn(t *testing.T) {
	for flag, feature := range map[string]app.Feature{
		"--env": app.EnvFile, "--policy": app.PolicyFile, "--include-tools": app.Filters,
		"--readonly": app.Readonly, "--dry-run": app.DryRun, "--max-effect": app.MaxEffect,
		"--approval": app.Approval, "--audit-log": app.AuditLog,
		"--discovery": app.Discovery, "--max-output": app.MaxOutput, "--list-tools": app.Introspection,
		"--call": app.Call, "--debug-config": app.DebugConfig,
		"--allow-path": app.Files, "--http": httpapp.Feature, "--base-url": restapp.Feature(restapp.Upstream{}),
	} {
		server := app.Server{Name: "one", Features: []app.Feature{feature}}
		wantAll(t, sdktest.Run(t, server, withFlags("--help")).Stdout, "  "+flag, "--print-config")
	}
}

func TestAServerStatesItsVersion(t *testing.T) {
	out := sdktest.Run(t, app.Server{Name: "shop-mcp", Version: "1.4.0"}, withFlags("--version"))
	wantAll(t, out.Stdout, "shop-mcp 1.4.0")
	wantEqual(t, out.Code, 0)
}

func TestAServerThatCannotConnectStillListsItsTools(t *testing.T) {
	server := plainServer()
	server.Features = append(server.Features, func(a *app.App) {
		a.Catalog = a.Catalog.With(deleteNote(new(notebook)))
		a.OnConnect(func(context.Context) error {
			if a.Getenv("NOTEBOOK") == "" && a.Dir != "" && len(a.Env) == 0 {
				return app.ErrNotConfigured
			}
			return nil
		})
	})
	wantAll(t, sdktest.Run(t, server, withFlags("--list-tools")).Stdout, "delete-note")
	wantEqual(t, sdktest.Run(t, server, withFlags()).Code, 2)
}

func TestAnAPIWithoutASpecTakesCredentialsFromPackageAuth(t *testing.T) {
	shelf := newShelf(t)
	upstream := restapp.Upstream{Config: rest.Config{Credentials: auth.Bearer("a-token")}, NeedsCredentials: true}
	server := app.Server{Name: "shelf", Catalog: api.Catalog(), Features: []app.Feature{restapp.Feature(upstream)}}
	wantEqual(t, shelf.start(t, server).MustCall("list-books", nil).Get("items.0.title").Str, "Odes")
}

func TestPinAndManualWriteTheirFilesAndThenAcceptThem(t *testing.T) {
	lock := filepath.Join(t.TempDir(), "tools.lock")
	page := writeFile(t, "README.md", "<!-- generated: flags -->\n<!-- end -->\n")
	for _, update := range []string{"1", ""} {
		t.Setenv("TOOLMILL_UPDATE_LOCK", update)
		t.Setenv("TOOLMILL_UPDATE_DOCS", update)
		sdktest.Pin(t, shelfServer().Catalog, lock)
		sdktest.Manual(t, page, "flags", shelfServer().Settings().Markdown())
	}
	for path, want := range map[string]string{lock: "delete-book", page: "SHELF_BASE_URL"} {
		text, _ := os.ReadFile(path)
		wantAll(t, string(text), want)
	}
}
