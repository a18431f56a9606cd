package rest_test

import (
	"context"
	"encoding/base64"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/sdk/rest"
)

const otherQuery = "repeat all the arguments of the call that gave it"

func filteredOp(kind rest.PagingKind) *rest.Operation {
	op := pagedOp(rest.Paging{Kind: kind, Items: "rows", Total: "total"})
	if kind == rest.ByToken {
		op.Paging.Next = "next"
	}
	op.Params = append(op.Params, rest.Param{Name: "locked"}, rest.Param{Name: "name"})
	return op
}

func TestACursorIsRefusedWithOtherArgumentsOrByAnotherTool(t *testing.T) {
	for _, kind := range []rest.PagingKind{rest.ByOffset, rest.ByPage, rest.ByToken, rest.ByLink} {
		r := newRig(
			t,
			answer(200, "application/json", `{"rows":[1],"total":9,"next":"b"}`, "Link", `</t?at=b>; rel=next`),
		)
		twin := toolOf(filteredOp(kind))
		twin.Name = "twin"
		d := r.limited(0, toolOf(filteredOp(kind)), twin)
		first := d.Call(t.Context(), "op", []byte(`{"locked":true,"name":"private"}`))
		cursor := gjson.GetBytes(first.JSON, "nextCursor")
		if text, _ := base64.RawURLEncoding.DecodeString(cursor.Str); strings.Contains(string(text), "private") {
			t.Errorf("the cursor holds an argument: %s", text)
		}
		call := func(tool, others string) *sdk.Result {
			return d.Call(t.Context(), tool, []byte(`{"cursor":`+cursor.Raw+others+`}`))
		}
		for _, others := range []string{``, `,"locked":true`, `,"locked":false,"name":"private"`, `,"locked":"private","name":true`} {
			expect(t, call("op", others), otherQuery)
		}
		expect(t, call("twin", `,"locked":true,"name":"private"`), otherQuery)
		if sent := r.requests(); len(sent) != 1 {
			t.Errorf("sent %v", sent)
		}
		// Order, a null and the choice of fields do not make it another query.
		expect(t, call("op", `,"name":"private","other":null,"_fields":["rows"],"locked":true`), `"rows":[1]`)
		if sent := r.requests(); len(sent) != 2 || !strings.HasSuffix(sent[1], "&locked=true&name=private") {
			t.Errorf("sent %v", sent)
		}
	}
}

func TestACursorThatIsPassedOnBelongsToTheHandWrittenCall(t *testing.T) {
	type toolArgs struct {
		// Only is not sent, as by a tool that filters a page itself.
		Only  string `json:"only,omitzero"`
		After string `json:"after,omitzero"`
	}
	type opArgs struct {
		Clock  int    `json:"name"`
		Cursor string `json:"cursor,omitzero"`
	}
	op := rest.Typed[opArgs, jsontext.Value]{Op: filteredOp(rest.ByOffset)}
	op.Op.Effect = sdk.Read
	clock := 0
	tool := sdk.Planned(
		sdk.Tool{Name: "recent", Effect: sdk.Read},
		func(ctx context.Context, in toolArgs) (sdk.Action, error) {
			clock++
			return rest.Prepare(ctx, op, opArgs{Clock: clock, Cursor: in.After})
		},
	)
	d := newRig(t, ok(`{"rows":[1],"total":9}`)).limited(0, tool)
	cursor := gjson.GetBytes(d.Call(t.Context(), "recent", []byte(`{"only":"red"}`)).JSON, "nextCursor").Raw
	expect(t, d.Call(t.Context(), "recent", []byte(`{"after":`+cursor+`}`)), otherQuery)
	expect(t, d.Call(t.Context(), "recent", []byte(`{"after":`+cursor+`,"only":"red"}`)), `"rows":[1]`)
}

func TestACursorCannotCarryWhatSanitizingRefuses(t *testing.T) {
	r := newRig(t, ok(`{"rows":[1],"next":"b"}`))
	op := filteredOp(rest.ByToken)
	text, _ := base64.RawURLEncoding.DecodeString(gjson.GetBytes(r.call(*op, `{}`).JSON, "nextCursor").Str)
	changed := strings.Replace(string(text), `"b"`, `"b\u0000"`, 1)
	expect(t, r.call(*op, `{"cursor":"`+base64.RawURLEncoding.EncodeToString([]byte(changed))+`"}`), "is not a cursor")
}

func TestTheRestOfAResultIsRefusedForAnotherCall(t *testing.T) {
	r := newRig(t, ok("["+strings.Repeat(`"word",`, 500)+`"end"]`))
	op := func() *rest.Operation {
		return &rest.Operation{Method: "GET", Path: "/t", Params: []rest.Param{{Name: "q"}}}
	}
	twin := toolOf(op())
	twin.Name = "twin"
	d := r.limited(2500, toolOf(op()), twin)
	part := gjson.GetBytes(d.Call(t.Context(), "op", []byte(`{"q":"a"}`)).JSON, "_truncated.parts.0.rest").Raw
	call := func(tool, others string) *sdk.Result {
		return d.Call(t.Context(), tool, []byte(`{"_fields":[`+part+`]`+others+`}`))
	}
	expect(t, call("op", `,"q":"a"`), `"end"`)
	for _, refused := range []*sdk.Result{call("op", ``), call("op", `,"q":"b"`), call("twin", `,"q":"a"`)} {
		expect(t, refused, "of another call")
	}
}

func TestABareOffsetIsAcceptedOnlyByAServerThatAsksForIt(t *testing.T) {
	withCursor := func(position string) string {
		return `{"name":"x","cursor":"` + base64.RawURLEncoding.EncodeToString([]byte(position)) + `"}`
	}
	r := newRig(t, ok(`{"rows":[1],"total":9}`))
	op := *filteredOp(rest.ByOffset)
	expect(t, r.call(op, withCursor(`{"s":2,"t":2}`)), otherQuery)

	r.config.BareOffsets = true
	expect(t, r.call(op, withCursor(`{"s":2,"t":2}`)), `"rows":[1]`)
	// One of our own cursors does not become a bare offset by losing its checksum.
	expect(t, r.call(op, withCursor(`{"s":2,"t":2,"o":1}`)), otherQuery)
	if sent := r.requests(); len(sent) != 1 {
		t.Errorf("sent %v", sent)
	}
}
