package rest_test

import (
	"context"
	"net/http"
	"testing"

	"github.com/toolmill/toolmill/internal/engine"
	"github.com/toolmill/toolmill/internal/engine/policy"
	"github.com/toolmill/toolmill/internal/rigs/fixed"
	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/sdk/dispatch"
	"github.com/toolmill/toolmill/sdk/rest"
)

// writeOf calls an operation, and returns the one write in the call's record.
func (r *rig) writeOf(op rest.Operation, args string) sdk.Taken {
	r.t.Helper()
	client, err := rest.NewClient(r.config)
	if err != nil {
		r.t.Fatal(err)
	}
	selection, err := policy.Select(sdk.Catalog{}.With(toolOf(&op)), policy.Filter{}, policy.Access{})
	if err != nil {
		r.t.Fatal(err)
	}
	var writes []sdk.Taken
	observe := func(_ context.Context, record *dispatch.Record) {
		for _, taken := range record.Taken {
			if taken.Effect != sdk.Read {
				writes = append(writes, taken)
			}
		}
	}
	hooks := []dispatch.Hooks{{Observers: []func(context.Context, *dispatch.Record){observe}}}
	options := engine.Options{Selection: selection, Backends: fixed.Backend(client), Hooks: hooks}
	result := engine.New(options).Call(r.t.Context(), "op", []byte(args))
	if len(writes) != 1 {
		r.t.Fatalf("the record has the writes %v: %s", writes, result.JSON)
	}
	return writes[0]
}

func TestTheRecordOfAnUpdateHasItsTargetAndTheMaskedItemBeforeAndAfter(t *testing.T) {
	before := ok(`{"a":1,"b":1,"kind":"plain","password":"a-long-password"}`)
	r := newRig(t, before, before, ok(""), ok(`{"a":2,"b":1,"kind":"plain"}`))
	write := r.writeOf(mergingPut(), `{"id":"n","a":2}`)
	if want := `{"a":1,"b":1,"kind":"plain","password":"` + sdk.Mask + `"}`; string(write.Before) != want {
		t.Errorf("before is %s, want %s", write.Before, want)
	}
	if want := `{"a":2,"b":1,"kind":"plain"}`; string(write.After) != want {
		t.Errorf("after is %s, want %s", write.After, want)
	}
	if write.Target != r.config.BaseURL {
		t.Errorf("the target is %q, want %q", write.Target, r.config.BaseURL)
	}
}

func TestTheRecordOfACreateHasTheNewID(t *testing.T) {
	r := newRig(t, answer(http.StatusCreated, "application/json", "", "Location", "/notes/n7"))
	if write := r.writeOf(rest.Operation{Method: "POST", Path: "/notes"}, `{}`); write.CreatedID != "n7" {
		t.Errorf("the created id is %q", write.CreatedID)
	}
}
