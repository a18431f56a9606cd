package app_test

import (
	"context"
	"path/filepath"
	"slices"
	"testing"

	"github.com/toolmill/toolmill/internal/engine"
	"github.com/toolmill/toolmill/internal/engine/approval"
	"github.com/toolmill/toolmill/sdk/app"
	"github.com/toolmill/toolmill/sdk/sdktest"
)

// startWith runs the bank with one more feature, which comes before the others.
func (b *bank) startWith(t *testing.T, feature app.Feature, args ...string) *sdktest.Client {
	b.Features = slices.Insert(slices.Clone(b.Features), 0, feature)
	return sdktest.Start(t, b.Server, sdktest.Options{Args: args})
}

func TestAFlagAddsToWhatAFeatureExcludes(t *testing.T) {
	exclude := func(a *app.App) { a.Filter.ExcludeTools = []string{"undo"} }
	client := newBank(t).startWith(t, exclude, "--exclude-tools", "pay")
	client.MustCall("look", nil)
	for _, tool := range []string{"undo", "pay"} {
		wantAll(t, client.Call(tool, nil).JSON, "unknown_tool")
	}
}

func TestADefaultDoesNotUndoTheApprovalOfAFeature(t *testing.T) {
	b := newBank(t)
	client := b.startWith(t, func(a *app.App) { a.Dispatch.Approval = approval.ApproveElicit })
	if result := client.Call("pay", nil); len(b.written()) > 0 {
		t.Errorf("a write ran unasked: %s", result.JSON)
	}
}

func TestTheHooksOfAFeatureRunBesideTheApps(t *testing.T) {
	var ran []string
	path := filepath.Join(t.TempDir(), "audit.jsonl")
	client := newBank(t).startWith(t, func(a *app.App) {
		a.Dispatch.Bind = func(ctx context.Context) (context.Context, error) {
			ran = append(ran, "bind")
			return ctx, nil
		}
		a.Dispatch.Journal = func(context.Context, *engine.Record) error {
			ran = append(ran, "journal")
			return nil
		}
		a.Dispatch.Secrets = func() []string { return []string{"a-features-secret"} }
	}, "--audit-log", path)
	client.MustCall("pay", payment{To: "to a-features-secret"})
	client.Close()
	if !slices.Equal(ran, []string{"bind", "journal"}) {
		t.Errorf("ran %q", ran)
	}
	wantAll(t, logged(t, path, "[outcome,arguments.to]"), `["started","to [toolmill:masked]"]`)
}
