package app_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/sdk/sdktest"
)

// errand names the tool that a parent is to invoke.
type errand struct {
	Tool     string `json:"tool"`
	ThenFail bool   `json:"thenFail,omitzero"`
}

// invoker returns a tool that invokes another as it runs, without declaring it.
func invoker(name string, effect sdk.Effect) *sdk.Tool {
	return sdk.Func(sdk.Tool{Name: name, Effect: effect}, func(ctx context.Context, in errand) (*sdk.Result, error) {
		result, err := sdk.Invoke(ctx, in.Tool, payment{To: "Ann", PIN: "a-secret-pin"})
		if err == nil && in.ThenFail {
			return nil, errors.New("the parent broke")
		}
		return result, err
	})
}

// declarer returns a tool that declares two calls of another.
func declarer() *sdk.Tool {
	return sdk.Planned(
		sdk.Tool{Name: "twice", Effect: sdk.Delete},
		func(ctx context.Context, in errand) (sdk.Action, error) {
			first, err := sdk.PrepareTool(ctx, in.Tool, payment{To: "Ann"})
			if err != nil {
				return nil, err
			}
			second, err := sdk.PrepareTool(ctx, in.Tool, payment{To: "Bob"})
			if err != nil {
				return nil, err
			}
			return sdk.Plan(sdk.Join(first, second), func(ctx context.Context) (*sdk.Result, error) {
				if _, err := first.Run(ctx); err != nil {
					return nil, err
				}
				return second.Run(ctx)
			}), nil
		},
	)
}

func newBankWithParents(t *testing.T) *bank {
	b := newBank(t)
	whilePreparing := sdk.Planned(
		sdk.Tool{Name: "while-preparing", Effect: sdk.Delete},
		func(ctx context.Context, in errand) (sdk.Action, error) {
			_, err := sdk.Invoke(ctx, in.Tool, payment{})
			return nil, err
		},
	)
	beyondItsPlan := sdk.Planned(
		sdk.Tool{Name: "beyond-its-plan", Effect: sdk.Delete},
		func(ctx context.Context, in errand) (sdk.Action, error) {
			declared, err := sdk.PrepareTool(ctx, in.Tool, payment{To: "Ann"})
			if err != nil {
				return nil, err
			}
			return sdk.Plan(declared.Preview(), func(ctx context.Context) (*sdk.Result, error) {
				return sdk.Invoke(ctx, in.Tool, payment{To: "Bob"})
			}), nil
		},
	)
	endless := sdk.Func(
		sdk.Tool{Name: "endless", Effect: sdk.Read},
		func(ctx context.Context, _ payment) (*sdk.Result, error) {
			return sdk.Invoke(ctx, "endless", payment{})
		},
	)
	b.Catalog = b.Catalog.With(
		invoker("reader", sdk.Read), invoker("creator", sdk.Create), invoker("deleter", sdk.Delete),
		declarer(), whilePreparing, beyondItsPlan, endless,
	)
	return b
}

func TestAChildCanDoNoMoreThanItsParent(t *testing.T) {
	for _, c := range []struct {
		parent, child, flags, answer string
		writes                       int
	}{
		{"deleter", "undo", "", `"pin":"` + sdk.Mask, 1},
		{"reader", "look", "", `"pin":"` + sdk.Mask, 0},
		{"reader", "undo", "", "reader is declared to read, but this call would delete", 0},
		{"creator", "undo", "", "creator is declared to create, but this call would delete", 0},
		{"deleter", "undo", "--exclude-tools=undo", "switched off by name", 0},
		{"deleter", "undo", "--dry-run", `"dryRun":true`, 0},
		{"while-preparing", "undo", "", "had not declared", 0},
		{"while-preparing", "undo", "--dry-run", "had not declared", 0},
		{"beyond-its-plan", "undo", "", "had not declared", 0},
		{"twice", "undo", "", `"pin"`, 2},
		{"twice", "undo", "--dry-run", `"to":"Bob"`, 0},
		{"reader", "endless", "", "more than 16 deep", 0},
	} {
		t.Run(c.parent+" "+c.child+" "+c.flags, func(t *testing.T) {
			b := newBankWithParents(t)
			client := sdktest.Start(t, b.Server, sdktest.Options{Args: strings.Fields(c.flags)})
			wantAll(t, client.Call(c.parent, errand{Tool: c.child}).JSON, c.answer)
			if got := b.written(); len(got) != c.writes {
				t.Errorf("the bank got %q, want %d writes", got, c.writes)
			}
		})
	}
}

func TestAChildsStepsCountAsItsParents(t *testing.T) {
	b := newBankWithParents(t)
	log := filepath.Join(t.TempDir(), "audit.jsonl")
	client := sdktest.Start(t, b.Server, sdktest.Options{Args: []string{"--audit-log", log}})
	result := client.Call("deleter", errand{Tool: "undo", ThenFail: true})
	if applied := result.Get("applied.#.method").Raw; applied != `["DELETE"]` {
		t.Errorf("the failure lists %s as applied: %s", applied, result.JSON)
	}

	text, err := os.ReadFile(log)
	if err != nil {
		t.Fatal(err)
	}
	wantNone(t, string(text), "a-secret-pin")
	parent := gjson.GetBytes(text, `..#(outcome=="failed")`)
	child := gjson.GetBytes(text, `..#(outcome=="succeeded")`)
	if parent.Get("tool").Str != "deleter" || parent.Get("requests.0.outcome").Str != "succeeded" {
		t.Errorf("the parent's line lacks the child's step: %s", parent.Raw)
	}
	if child.Get("tool").Str != "undo" || child.Get("parent").Str != parent.Get("id").Str {
		t.Errorf("the child's line does not name its parent: %s", child.Raw)
	}
}

func TestAPersonSeesEachWriteOfAChildOnce(t *testing.T) {
	for _, c := range []struct {
		version, parent   string
		questions, writes int
	}{
		{"2025-11-25", "twice", 1, 2},
		{"2026-07-28", "twice", 1, 2},
		// The parent's question does not show the request, so the child has one of its own.
		{"2025-11-25", "deleter", 2, 1},
		{"2026-07-28", "deleter", 1, 0},
	} {
		t.Run(c.version+" "+c.parent, func(t *testing.T) {
			b := newBankWithParents(t)
			var questions []string
			accept := func(_ context.Context, question string) string {
				questions = append(questions, question)
				return "accept"
			}
			session := b.connect(t, c.version, false, accept, "--approval", "elicit")
			answer, _ := call(t, session, mcp.CallToolParams{Name: c.parent, Arguments: errand{Tool: "undo"}})
			if len(questions) != c.questions || len(b.written()) != c.writes {
				t.Fatalf("asked %q and wrote %q: %s", questions, b.written(), answer)
			}
			for _, write := range b.written() {
				path, _, _ := strings.Cut(write, " ")
				wantAll(t, strings.Join(questions, "\n"), path)
			}
		})
	}
}

func TestADelegationMayBeDelegatedAgain(t *testing.T) {
	standIn := func(name string, effect sdk.Effect, inner string) *sdk.Tool {
		return sdk.Planned(sdk.Tool{Name: name, Effect: effect}, func(context.Context, struct{}) (sdk.Action, error) {
			return &sdk.Delegation{Name: inner, Args: jsontext.Value("{}")}, nil
		})
	}
	b := newBank(t)
	b.Catalog = b.Catalog.With(
		standIn("outer", sdk.Delete, "middle"), standIn("middle", sdk.Delete, "undo"),
		standIn("outer-of-reader", sdk.Delete, "reader"), standIn("reader", sdk.Read, "undo"),
		standIn("circle", sdk.Read, "circle"),
	)
	client := sdktest.Start(t, b.Server, sdktest.Options{Args: []string{"--discovery"}})
	client.MustCall("call-write-tool", `{"name": "outer", "arguments": {}}`)
	wantAll(
		t,
		client.Call("call-write-tool", `{"name": "outer-of-reader", "arguments": {}}`).JSON,
		"reader is declared to read",
	)
	wantAll(t, client.Call("call-read-tool", `{"name": "circle", "arguments": {}}`).JSON, "more than 16 times")
	if got := b.written(); len(got) != 1 {
		t.Errorf("the bank got %q, want one write", got)
	}
}
