package app_test

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/sdk/app"
	"github.com/toolmill/toolmill/sdk/dispatch"
	"github.com/toolmill/toolmill/sdk/sdktest"
)

func TestTheHooksOfFeaturesAddUp(t *testing.T) {
	var heard []string
	set := func(a *app.App, name string, ceiling sdk.Effect) {
		a.Dispatch.Ceiling = func(context.Context) sdk.Effect { return ceiling }
		a.Dispatch.Journal = func(context.Context, *dispatch.Record) error {
			heard = append(heard, name+" journal")
			return nil
		}
		a.Dispatch.Gate = func(context.Context, sdk.Step) error {
			heard = append(heard, name+" gate")
			return nil
		}
	}
	first := func(a *app.App) { set(a, "first", sdk.Create) }
	second := func(a *app.App) {
		a.OnConfigure(func(context.Context) error {
			set(a, "second", sdk.Delete)
			return nil
		})
	}
	b := newBank(t)
	b.Features = append([]app.Feature{first, second}, b.Features...)
	log := filepath.Join(t.TempDir(), "audit.jsonl")
	client := sdktest.Start(t, b.Server, sdktest.Options{Args: []string{"--audit-log", log}})

	client.MustCall("pay", nil)
	if want := []string{"first journal", "second journal", "first gate", "second gate"}; !slices.Equal(heard, want) {
		t.Errorf("the hooks heard %q, want %q", heard, want)
	}
	wantAll(t, client.Call("undo", nil).JSON, "the most that this server may do is create")
	text, err := os.ReadFile(log)
	if err != nil {
		t.Fatal(err)
	}
	wantAll(t, string(text), `"outcome":"started"`)
}

func TestAPromptIsMaskedAndLoggedAndCannotWrite(t *testing.T) {
	const token = "the-servers-own-token"
	b := newBank(t)
	b.Prompts = []sdk.Prompt{
		{
			Name: "leaky",
			Text: func(context.Context, map[string]string) (string, error) { return "Use " + token + ".", nil },
		},
		{Name: "broken", Text: func(context.Context, map[string]string) (string, error) { panic(token) }},
		{Name: "writing", Text: func(ctx context.Context, _ map[string]string) (string, error) {
			_, err := sdk.Invoke(ctx, "undo", payment{})
			return "done", err
		}},
	}
	log := filepath.Join(t.TempDir(), "audit.jsonl")
	session := b.connect(t, "2025-11-25", false, nil, "--token", token, "--audit-log", log)

	got, err := session.GetPrompt(t.Context(), &mcp.GetPromptParams{Name: "leaky"})
	if err != nil {
		t.Fatal(err)
	}
	if text := got.Messages[0].Content.(*mcp.TextContent).Text; text != "Use "+sdk.Mask+"." {
		t.Errorf("the prompt is %q", text)
	}
	for name, want := range map[string]string{"broken": "failed unexpectedly", "writing": "is declared to read"} {
		_, err := session.GetPrompt(t.Context(), &mcp.GetPromptParams{Name: name})
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), token) {
			t.Errorf("%s gave %v", name, err)
		}
	}
	if len(b.written()) > 0 {
		t.Errorf("a prompt wrote %q", b.written())
	}

	text, err := os.ReadFile(log)
	if err != nil {
		t.Fatal(err)
	}
	line := gjson.GetBytes(text, `..#(tool=="leaky")`)
	if !line.Get("prompt").Bool() || line.Get("outcome").Str != "succeeded" {
		t.Errorf("the log has no line for the prompt:\n%s", text)
	}
}

func TestACallerWhoMayOnlyReadIsOfferedNoWriteInAnyList(t *testing.T) {
	search := `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"search-tools","arguments":{"collection":"order"}}}`
	list := `{"jsonrpc":"2.0","id":1,"method":"tools/list"}`
	for request, flags := range map[string]string{search: "--discovery", list: ""} {
		offered := func(most sdk.Effect) bool {
			var out, log strings.Builder
			process := app.Process{
				Args: strings.Fields(flags), Env: []string{owner}, Dir: t.TempDir(),
				Stdin: strings.NewReader(request), Stdout: &out, Stderr: &log,
			}
			newShop().Run(dispatch.WithCaller(t.Context(), dispatch.Caller{Name: "ann", MaxEffect: most}), process)
			wantAll(t, out.String(), "get-order")
			return strings.Contains(out.String(), "delete-order")
		}
		if !offered(sdk.Delete) || offered(sdk.Read) {
			t.Errorf("%s is not answered by the caller's limit", request)
		}
	}
}

func TestABackendIsOpenedOnceForEachCallThatUsesItAndKnowsTheCaller(t *testing.T) {
	type account struct{ name string }
	opened := 0
	whose := sdk.Func(sdk.Tool{Name: "whose", Effect: sdk.Read}, func(ctx context.Context, _ struct{}) (string, error) {
		if _, err := sdk.Use[*account](ctx); err != nil {
			return "", err
		}
		used, err := sdk.Use[*account](ctx)
		return used.name, err
	})
	accounts := func(a *app.App) {
		a.OnCall(func(ctx context.Context) (context.Context, error) {
			return dispatch.WithCaller(ctx, dispatch.Caller{Name: "ann"}), nil
		})
		a.OnConnect(func(context.Context) error {
			return sdk.Provide(a.Backends, "bank", func(ctx context.Context) (*account, error) {
				opened++
				return &account{sdk.CallFrom(ctx).Caller.Name}, nil
			})
		})
	}
	s := newShop()
	s.Features = append(s.Features, accounts)
	unbound := s.Catalog
	s.Catalog = unbound.Join(sdk.Catalog{}.With(whose).On("bank"))
	client := sdktest.Start(t, s.Server, sdktest.Options{Env: []string{owner}})
	client.MustCall("get-status", nil)
	if name := client.MustCall("whose", nil).Get("value").Str; name != "ann" || opened != 1 {
		t.Errorf("the account is %q's, and was opened %d times", name, opened)
	}

	s.Catalog = unbound.Join(sdk.Catalog{}.With(whose).On("bnak"))
	wantAll(t, s.run(t, "--call", "whose").Stderr, `bound to the back end "bnak", which no feature provides`)
}
