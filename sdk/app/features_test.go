package app_test

import (
	"slices"
	"testing"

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
	client := b.startWith(t, func(a *app.App) { a.Approval = "elicit" })
	if result := client.Call("pay", nil); len(b.written()) > 0 {
		t.Errorf("a write ran unasked: %s", result.JSON)
	}
}
