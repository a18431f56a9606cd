package rest_test

import (
	"context"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/toolmill/toolmill/internal/engine/approval"
	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/sdk/merge"
	"github.com/toolmill/toolmill/sdk/rest"
)

func mergingPut() rest.Operation {
	id := []rest.Param{{Name: "id", In: rest.InPath}}
	return rest.Operation{
		Method: "PUT", Path: "/notes/{id}", Params: id,
		Body: &rest.Body{Fields: []rest.Field{{Name: "id", Arg: "id_body"}, {Name: "kind", Default: `"plain"`}}},
		Merge: &rest.Merge{
			Read:    &rest.Operation{Method: "GET", Path: "/notes/{id}", Params: id},
			Shape:   merge.Shape{Members: []string{"id", "a", "b", "kind"}},
			Check:   `{"type":"object","required":["a","b","kind"]}`,
			Replace: []string{"replace"},
		},
	}
}

func TestAnUpdateReadsAgainBeforeItWrites(t *testing.T) {
	for _, c := range []struct{ rule, item, args, sent string }{
		{"a default yields to the item", `{"a":1,"b":1,"kind":"rich"}`, `{"id":"n", "a": 2}`, `{"a":2,"b":1,"kind":"rich"}`},
		{"and fills what the item lacks", `{"a":1,"b":1}`, `{"id":"n","id_body":"m"}`, `{"a":1,"b":1,"id":"m","kind":"plain"}`},
		{"a replacement keeps nothing", `{"a":1,"b":1,"c":1}`, `{"id":"n","a":2,"b":2,"replace":true}`, `{"a":2,"b":2,"kind":"plain"}`},
	} {
		r := newRig(t, ok(c.item), ok(c.item), ok(`{"changed":true}`), ok(c.sent))
		expect(t, r.call(mergingPut(), c.args), `{"response":{"changed":true},"changed":[{"field":`)
		want := []string{"GET /notes/n", "GET /notes/n", "PUT /notes/n " + c.sent, "GET /notes/n"}
		if got := r.requests(); !slices.Equal(got, want) {
			t.Errorf("%s: sent %q, want %q", c.rule, got, want)
		}
	}
}

func TestNothingIsWrittenWithoutAGoodRead(t *testing.T) {
	good := ok(`{"a":1,"b":1}`)
	for want, handlers := range map[string][]http.HandlerFunc{
		"could not be read":        {answer(500, "text/plain", "down")},
		"an HTML page":             {answer(200, "text/html", "<html>")},
		"without the item as JSON": {ok("")},
		"without the item":         {ok("null")},
		"an empty object":          {ok("{}")},
		`"status":404`:             {good, answer(404, "text/plain", "gone")},
	} {
		r := newRig(t, handlers...)
		expect(t, r.call(mergingPut(), `{"id":"n","a":2}`), want)
		if sent := strings.Join(r.requests(), "\n"); strings.Contains(sent, "PUT") {
			t.Errorf("%s: sent %s", want, sent)
		}
	}
	expect(t, newRig(t, good).call(mergingPut(), `{"id":"n"}`), "nothing to change")
}

// approver says yes to every question, once it has done something else.
type approver struct{ meanwhile func() }

func (approver) CanAsk() bool                  { return true }
func (approver) Stateless() bool               { return false }
func (approver) Resumed() (bool, string, bool) { return false, "", false }

func (approver) Progress(float64, float64, string) {}

func (a approver) Approve(context.Context, string, string) (bool, error) {
	a.meanwhile()
	return true, nil
}

func TestWhatWasApprovedIsTheChange(t *testing.T) {
	for _, c := range []struct{ rule, later, result, last string }{
		{"another field may change meanwhile", `{"a":1,"b":7}`, `"changed"`, `PUT /notes/n {"a":2,"b":7,"kind":"plain"}`},
		{"the approved field may not", `{"a":7,"b":1}`, "someone else changed a.", "GET /notes/n"},
	} {
		before := ok(`{"a":1,"b":1}`)
		r := newRig(t, before, before, before, ok(`{"a":1,"b":7,"kind":"plain"}`), ok(c.later), ok(`{"a":2,"b":7}`))
		op := mergingPut()
		r.options.Approval = approval.ApproveAuto
		d := r.dispatcher(toolOf(&op))
		// This update of the same item would wait for ever if the question held its lock.
		asker := approver{func() { expect(t, d.Call(t.Context(), "op", []byte(`{"id":"n","b":7}`)), `"changed"`) }}
		expect(
			t,
			d.Answer(t.Context(), &sdk.Call{Name: "op", Input: []byte(`{"id":"n","a":2,"b":1}`), Client: asker}),
			c.result,
		)
		if sent := r.requests(); sent[len(sent)-1] != c.last {
			t.Errorf("%s: sent %q", c.rule, sent)
		}
	}
}

func TestAnItemMayBeReadAsTheOnlyEntryOfAList(t *testing.T) {
	const item = `{"a":1,"b":1}`
	for _, c := range []struct{ envelope, answer, want string }{
		{"", `[` + item + `]`, `"before":1`},
		{"notes", `{"notes":[` + item + `]}`, `"before":1`},
		{"", `[]`, "with a list, and not with the item"},
		{"", `[` + item + `,` + item + `]`, "with a list, and not with the item"},
	} {
		op := mergingPut()
		op.Merge.InList = true
		op.Merge.Envelope = c.envelope
		r := newRig(t, ok(c.answer))
		r.options.DryRun = true
		expect(t, r.call(op, `{"id":"n","a":2}`), c.want)
	}
}
