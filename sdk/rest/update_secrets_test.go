package rest_test

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolmill/toolmill/internal/text/rawjson"
	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/sdk/rest"
)

// doorPut has the secret "knock", which only its declaration shows to be one.
func doorPut() *rest.Operation {
	return &rest.Operation{
		Method: "PUT", Path: "/door", Effect: sdk.Update, Body: &rest.Body{},
		Merge: &rest.Merge{Read: &rest.Operation{Method: "GET", Path: "/door"}, Secrets: []string{"knock"}},
	}
}

// editOf returns a hand-written tool that merges a fixed change, and lists no secrets.
func editOf(op *rest.Operation, change string) *sdk.Tool {
	typed := rest.Typed[struct{}, struct{}]{Op: op}
	tool := sdk.Tool{Name: "op", Effect: sdk.Update}
	return sdk.Planned(tool, func(ctx context.Context, _ struct{}) (sdk.Action, error) {
		return rest.Edit(ctx, typed, struct{}{}, nil, func(jsontext.Value) (jsontext.Value, error) {
			return jsontext.Value(change), nil
		})
	})
}

func TestAnUpdateShowsADeclaredSecretOnlyIfItIsRevealed(t *testing.T) {
	for _, c := range []struct{ rule, form, stored, member string }{
		{"a member", `{"knock":%s}`, "2222", `"changed"`},
		{"within an object", `{"back":{"knock":%s}}`, "2222", `"changed"`},
		{"within a list", `{"doors":[{"knock":%s}]}`, "2222", `"changed"`},
		{"an object of secrets", `{"knock":{"first":%s}}`, "2222", `"changed"`},
		{"one that was not kept", `{"knock":%s}`, "3333", `"notKept"`},
	} {
		for _, mode := range []string{"generated", "hand-written", "dry run"} {
			call := func(reveal ...string) string {
				before := ok(fmt.Sprintf(c.form, "1111"))
				r := newRig(t, before, before, ok(""), ok(fmt.Sprintf(c.form, c.stored)))
				r.options.Reveal = reveal
				r.options.DryRun = mode == "dry run"
				change := fmt.Sprintf(c.form, "2222")
				tool := toolOf(doorPut())
				args := change
				if mode != "generated" {
					tool = editOf(doorPut(), change)
					args = `{}`
				}
				result := r.dispatcher(tool).Call(t.Context(), "op", []byte(args))
				// The upstream's port could hold the digits by chance.
				return strings.ReplaceAll(string(result.JSON), r.URL, "")
			}
			revealed := call("knock")
			isListed := mode == "dry run" || strings.Contains(revealed, c.member)
			if !isListed || !strings.Contains(revealed, "2222") || strings.Contains(revealed, sdk.Mask) {
				t.Errorf("%s, %s, revealed: %s", c.rule, mode, revealed)
			}
			masked := call()
			for _, secret := range []string{"1111", "2222", "3333"} {
				if strings.Contains(masked, secret) {
					t.Errorf("%s, %s, masked: %s", c.rule, mode, masked)
				}
			}
		}
	}
}

func TestASecretUnderAVeryLongNameIsNotShownAmongTheChanges(t *testing.T) {
	for length := 185; length < 205; length++ {
		form := `{"` + strings.Repeat("x", length) + `":{"knock":%d}}`
		before := ok(fmt.Sprintf(form, 1111))
		after := fmt.Sprintf(form, 2222)
		result := newRig(t, before, before, ok(""), ok(after)).call(*doorPut(), after)
		expect(t, result, `.knock","before":`)
		if strings.Contains(string(result.JSON), "1111") {
			t.Errorf("got %s", result.JSON)
		}
	}
}

func TestAResultWithOurOwnMembersCanBeWrittenBackWhole(t *testing.T) {
	const item = `{"name":"front","password":"a-long-password","size":1.0}`
	stored := answer(http.StatusOK, "application/json", item, "ETag", `"v1"`, "Link", `</door?at=2>; rel="next"`)
	r := newRig(t, stored)
	put := doorPut()
	put.Merge.Shape.Members = []string{"name", "password", "size"}
	read := toolOf(put.Merge.Read)
	read.Name = "read"
	d := r.dispatcher(read, toolOf(put))

	result := d.Call(t.Context(), "read", []byte(`{}`))
	expect(t, result, `"toolmill:headers"`, `"toolmill:more"`, `"toolmill:masked"`, `"password":"`+sdk.Mask)
	d.Call(t.Context(), "op", rawjson.Set(result.JSON, []string{"name"}, rawjson.Quote("back")))
	want := `PUT /door {"name":"back","password":"a-long-password","size":1.0}`
	if sent := r.requests(); len(sent) < 4 || sent[3] != want {
		t.Errorf("sent %q, want %s", sent, want)
	}
}
