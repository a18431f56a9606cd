package rest_test

import (
	"context"
	"net/http"
	"testing"

	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/sdk/dispatch"
	"github.com/toolmill/toolmill/sdk/rest"
)

// writeOf calls an operation, and returns the one write in the call's record.
func (r *rig) writeOf(op rest.Operation, args string) sdk.Taken {
	r.t.Helper()
	var writes []sdk.Taken
	observe := func(_ context.Context, record *dispatch.Record) {
		for _, taken := range record.Taken {
			if taken.Effect != sdk.Read {
				writes = append(writes, taken)
			}
		}
	}
	r.options.Hooks = []dispatch.Hooks{{Observers: []func(context.Context, *dispatch.Record){observe}}}
	result := r.call(op, args)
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

func TestTheRecordOfACreateHasTheIDThatTheBodyGives(t *testing.T) {
	const uuid = "7d444840-9dc0-11d1-b245-5ffdce74fad2"
	for _, c := range []struct {
		rule, path string
		status     int
		body, want string
	}{
		{"a member", "/notes", 201, `{"owner":{"id":"o"},"id":"n7"}`, "n7"},
		{"a number keeps its digits", "/notes", 200, `{"ID":9007199254740993}`, "9007199254740993"},
		{"named after the collection", "/v1/categories", 201, `{"user_id":1,"category_id":2}`, "2"},
		{"id goes before uuid", "/notes", 201, `{"uuid":"u","_id":"n7"}`, "n7"},
		{"in an envelope", "/notes", 200, `{"ok":true,"data":{"id":"n7"}}`, "n7"},
		{"under its own noun", "/notes", 200, `{"author":{"id":"a"},"note":{"id":"n7"}}`, "n7"},
		{"in the only member", "/x", 201, `{"ticket":{"uuid":"u"}}`, "u"},
		{"alone", "/notes", 201, `"` + uuid + `"`, uuid},
		{"a message is no id", "/notes", 201, `"Created"`, ""},
		{"nor is that of another item", "/notes", 201, `{"text":"a","author":{"id":"a"},"userId":3}`, ""},
		{"nor that of the item acted on", "/notes/n7/archive", 200, `{"id":"n7"}`, ""},
		{"nor that of a job", "/notes", 202, `{"id":"job"}`, ""},
	} {
		r := newRig(t, answer(c.status, "application/json", c.body))
		if got := r.writeOf(rest.Operation{Method: "POST", Path: c.path}, `{}`).CreatedID; got != c.want {
			t.Errorf("%s: the created id is %q, want %q", c.rule, got, c.want)
		}
	}
	update := newRig(t, ok(`{"id":"n7"}`)).writeOf(rest.Operation{Method: "PUT", Path: "/me"}, `{}`)
	if update.CreatedID != "" {
		t.Errorf("an update created %q", update.CreatedID)
	}
}

func TestTheItemAfterAnUpdateIsTheAnswerWithoutWhatTheResultAdds(t *testing.T) {
	const stored = `{"a":2,"b":1,"kind":"plain"}`
	before := ok(`{"a":1,"b":1,"kind":"plain"}`)
	write := newRig(t, before, before, ok(stored)).writeOf(mergingPut(), `{"id":"n","a":2}`)
	if string(write.After) != stored {
		t.Errorf("after is %s", write.After)
	}
}

func TestADeclaredStepNamesItsTarget(t *testing.T) {
	r := newRig(t)
	op := rest.Operation{Method: "DELETE", Path: "/notes/{id}", Effect: sdk.Delete}
	step, err := op.Declare(sdk.WithBackend(t.Context(), r.client()))
	if err != nil || step.Target != r.URL {
		t.Errorf("got %+v, %v", step, err)
	}
}
