package engine_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolmill/toolmill/internal/engine"
	"github.com/toolmill/toolmill/sdk"
)

// listOf returns a list of documents that each have one further member.
func listOf(count int, member string) *sdk.Result {
	const item = `{"id":"0c5e8b7a-94d2-4a6f-b318-%012x","parent":{"id":"7d1f6a52-3c0b-4e8e-9a41-5b2f0c6d8e10"},` +
		`"flags":[],"hasChildren":false,"isProtected":false,"noAccess":false,"isTrashed":false,` +
		`"createDate":"2026-03-02T09:30:00+00:00",%s,` +
		`"documentType":{"id":"b4c2e9a0-61d7-4f35-8c1e-2a9d7f3b5c04","icon":"icon-document","collection":null},` +
		`"variants":[{"id":"0c5e8b7a-94d2-4a6f-b318-%012[1]x","flags":[],"state":"Published","culture":null,` +
		`"name":"Café news %[1]d"}]}`
	items := make([]string, count)
	for i := range items {
		items[i] = fmt.Sprintf(item, i, member)
	}
	return &sdk.Result{JSON: jsontext.Value(`{"items":[` + strings.Join(items, ",") + `]}`)}
}

// BenchmarkCall is the engine's share of a read, with masking on and no guard.
func BenchmarkCall(b *testing.B) {
	credentials := []string{"the-secret-of-the-client", "f3Zq8Lm2Xw7Rt5Yb9Nc4Vd6Hs1Kj0Pg3Ua8Ie2Oo7Wx"}
	options := engine.Options{Secrets: func() []string { return credentials }}
	for _, c := range []struct {
		name   string
		result *sdk.Result
	}{
		{"small", listOf(1, `"ancestors":[]`)},
		{"40 KB", listOf(86, `"ancestors":[]`)},
		{"40 KB with look-alikes", listOf(86, `"key":"a.b","token_type":"x"`)},
		{"40 KB with prose", listOf(86, `"note":"the key to it"`)},
	} {
		action := sdk.Plan(sdk.Preview{}, func(context.Context) (*sdk.Result, error) { return c.result, nil })
		prepare := func(context.Context, jsontext.Value) (sdk.Action, error) { return action, nil }
		e := newEngine(b, options, &sdk.Tool{
			Name: "get", Effect: sdk.Read, Schema: pageSchema, Handler: sdk.HandlerFunc(prepare),
			Secrets: []string{"password", "oldPassword", "newPassword"},
		})
		b.Run(c.name, func(b *testing.B) {
			args := jsontext.Value(`{` + id + `}`)
			b.ReportAllocs()
			for b.Loop() {
				e.Call(b.Context(), "get", args)
			}
		})
	}
}
