package manual_test

import (
	"context"
	"fmt"
	"io"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/sdk/app"
	"github.com/toolmill/toolmill/sdk/dispatch"
	"github.com/toolmill/toolmill/sdk/rest"
	"github.com/toolmill/toolmill/sdk/sdktest"

	"example.com/shelf/internal/api"
)

// events is what the hooks of a test saw, in order.
type events struct {
	mu    sync.Mutex
	lines []string
}

func (e *events) add(format string, args ...any) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.lines = append(e.lines, fmt.Sprintf(format, args...))
}

func (e *events) String() string {
	e.mu.Lock()
	defer e.mu.Unlock()
	return strings.Join(e.lines, "; ")
}

func with(server app.Server, feature app.Feature) app.Server {
	server.Features = append(server.Features, feature)
	return server
}

func TestEachHookIsCalledAtItsPointOfACall(t *testing.T) {
	seen := new(events)
	hooks := func(a *app.App) {
		a.Dispatch.Guards = append(a.Dispatch.Guards, func(_ context.Context, call *dispatch.Call) error {
			seen.add("guard %s %s %d %t", call.Name, call.Tool.Effect, len(call.Preview.Steps), call.DryRun)
			return nil
		})
		a.Dispatch.Confirm = append(a.Dispatch.Confirm, func(_ context.Context, call *dispatch.Call) error {
			seen.add("confirm %s", call.Args)
			return nil
		})
		a.Dispatch.Gate = func(_ context.Context, step sdk.Step) error {
			seen.add("gate %s", step.Method)
			return nil
		}
		a.Dispatch.Observers = append(a.Dispatch.Observers, func(_ context.Context, record *dispatch.Record) {
			seen.add("observe %s %t %d", record.Tool, record.Outcome == dispatch.Succeeded, len(record.Taken))
		})
	}
	newShelf(t).start(t, with(server(), hooks)).MustCall("lend-book", `{"title":"Odes","reader":"Room 4"}`)
	wantAll(t, seen.String(),
		"gate GET; guard lend-book create 1 false",
		`confirm {"title":"Odes","reader":"Room 4"}`,
		"gate POST; observe lend-book true 2",
	)
}

func TestEachHookCanStopAWrite(t *testing.T) {
	refuse := func(context.Context, *dispatch.Call) error { return sdk.Refusedf("not today") }
	decline := func(context.Context, *dispatch.Call) error { return dispatch.Declinedf("not today") }
	for _, hook := range []app.Feature{
		func(a *app.App) { a.Dispatch.Guards = []dispatch.Guard{refuse} },
		func(a *app.App) { a.Dispatch.Confirm = []dispatch.Guard{decline} },
		func(a *app.App) {
			a.Dispatch.Gate = func(context.Context, sdk.Step) error { return sdk.Refusedf("not today") }
		},
	} {
		shelf := newShelf(t)
		wantAll(t, shelf.start(t, with(server(), hook)).Call("delete-book", `{"id":2}`).JSON, "not today")
		shelf.wantWrites(t)
	}
}

func TestACeilingMayChangeWhileTheServerRuns(t *testing.T) {
	var open atomic.Bool
	ceiling := func(a *app.App) {
		a.Dispatch.Ceiling = func(context.Context) sdk.Effect {
			if open.Load() {
				return sdk.Delete
			}
			return sdk.Read
		}
	}
	shelf := newShelf(t)
	client := shelf.start(t, with(server(), ceiling))
	wantEqual(t, client.Call("delete-book", `{"id":1}`).IsError, true)
	open.Store(true)
	client.MustCall("delete-book", `{"id":2}`)
	shelf.wantWrites(t, "DELETE /v1/books/2")
}

func TestAllGuardsApplyToTheToolThatIsDelegatedTo(t *testing.T) {
	discard := sdk.Planned(tool("discard", sdk.Delete), func(context.Context, struct{}) (sdk.Action, error) {
		return &sdk.Delegation{Name: "delete-book", Args: jsontext.Value(`{"id":2}`)}, nil
	})
	shelf := newShelf(t)
	server := shelfServer(discard)
	wantEqual(t, shelf.start(t, server, "--exclude-tools", "delete-book").Call("discard", nil).IsError, true)
	wantAll(t, shelf.start(t, server, "--dry-run").MustCall("discard", nil).JSON, "DELETE")
	shelf.start(t, server).MustCall("discard", nil)
	shelf.wantWrites(t, "DELETE /v1/books/2")
}

func TestDryMakesOneCallADryRun(t *testing.T) {
	try := sdk.Planned(tool("try", sdk.Delete), func(ctx context.Context, _ struct{}) (sdk.Action, error) {
		action, err := rest.Prepare(ctx, api.DeleteBook, api.DeleteBookArgs{ID: 2})
		if err != nil {
			return nil, err
		}
		return sdk.Dry{Action: action}, nil
	})
	shelf := newShelf(t)
	wantEqual(t, shelf.start(t, shelfServer(try)).MustCall("try", nil).Get("requests.0.method").Str, "DELETE")
	shelf.wantWrites(t)
}

func TestSecretsAreMaskedByTextAndByName(t *testing.T) {
	secrets := tool("secrets", sdk.Read)
	secrets.Secrets = []string{"pin"}
	server := plainServer(sdk.Func(secrets, func(ctx context.Context, _ struct{}) (map[string]string, error) {
		sdk.Conceal(ctx, "hidden-by-text")
		return map[string]string{
			"note": "it is hidden-by-text", "pin": "hidden-by-tool", "door": "hidden-by-catalog", "open": "shown",
		}, nil
	}))
	server.Catalog.Secrets = []string{"door"}
	result := sdktest.Start(t, server, withFlags()).MustCall("secrets", nil)
	wantAll(t, result.JSON, "it is ", "shown")
	if strings.Contains(result.JSON, "hidden-by") {
		t.Errorf("a secret shows in %s", result.JSON)
	}
}

func TestWithCallerGivesACallerANameAndALimit(t *testing.T) {
	seen := new(events)
	server := with(server(), func(a *app.App) {
		a.Dispatch.Observers = append(a.Dispatch.Observers, func(_ context.Context, record *dispatch.Record) {
			seen.add("%s %s %s", record.Caller, record.Tool, record.Outcome)
		})
	})
	shelf := newShelf(t)
	ctx := dispatch.WithCaller(t.Context(), dispatch.Caller{Name: "ann", MaxEffect: sdk.Read})
	for _, name := range []string{"get-book-by-id", "delete-book"} {
		args := []string{"--base-url", shelf.URL, "--call", name, "--call-args", `{"id":2}`}
		server.Run(ctx, app.Process{Args: args, Dir: t.TempDir(), Stdout: io.Discard, Stderr: io.Discard})
	}
	wantEqual(t, seen.String(), "ann get-book-by-id succeeded; ann delete-book refused")
	shelf.wantWrites(t)
}
