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

// BenchmarkCall is the path with no guard on, for a tool with and without secret fields.
func BenchmarkCall(b *testing.B) {
	const item = `{"id":"0000000a-0000-0000-0000-000000000001","name":"What we do with flour","isPublished":true,"parent":null},`
	for _, secrets := range [][]string{nil, {"password", "oldPassword", "newPassword"}} {
		for _, items := range []int{1, 360} {
			result := &sdk.Result{JSON: jsontext.Value(`{"items":[` + strings.Repeat(item, items) + `{}]}`)}
			action := sdk.Plan(sdk.Preview{}, func(context.Context) (*sdk.Result, error) { return result, nil })
			d := dispatcher(
				b,
				engine.Options{},
				&sdk.Tool{
					Name:    "get",
					Effect:  sdk.Read,
					Schema:  pageSchema,
					Secrets: secrets,
					Handler: sdk.HandlerFunc(
						func(context.Context, jsontext.Value) (sdk.Action, error) { return action, nil },
					),
				},
			)
			b.Run(fmt.Sprintf("%d secrets, %d bytes", len(secrets), len(result.JSON)), func(b *testing.B) {
				args := jsontext.Value(`{` + id + `}`)
				b.ReportAllocs()
				for b.Loop() {
					d.Call(b.Context(), "get", args)
				}
			})
		}
	}
}
