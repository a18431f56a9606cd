package approval_test

import (
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolmill/toolmill/internal/engine/approval"
	"github.com/toolmill/toolmill/internal/text/rawjson"
	"github.com/toolmill/toolmill/sdk"
)

func TestAnApprovalIsGoodOnceForItsOwnSubjectInItsOwnProcess(t *testing.T) {
	subject := func(caller, tool, target, arguments string) approval.Subject {
		return approval.Subject{Caller: caller, Tool: tool, Target: target, Arguments: jsontext.Value(arguments)}
	}
	const arguments = `{"a":"<","n":9007199254740993}`
	var pending, elsewhere approval.Waitlist[int]
	state := pending.Hold(subject("ann", "pay", "bank", arguments), 7, 1, time.Hour)
	for _, other := range []approval.Subject{
		subject("bob", "pay", "bank", arguments), subject("ann", "refund", "bank", arguments), subject("ann", "pay", "shop", arguments),
		subject("ann", "pay", "bank", `{"a":"<","n":9007199254740992}`),
	} {
		if _, err := pending.Redeem(other, state); err == nil {
			t.Errorf("it approves %s", other)
		}
	}
	respelt := subject("ann", "pay", "bank", `{ "n":9007199254740993, "a":"\u003c" }`)
	if _, err := elsewhere.Redeem(respelt, state); err == nil {
		t.Error("another process takes it")
	}
	if value, err := pending.Redeem(respelt, state); value != 7 || err != nil {
		t.Errorf("got %d, %v", value, err)
	}
	if _, err := pending.Redeem(respelt, state); err == nil {
		t.Error("it is good twice")
	}
}

func TestPendingApprovalsAreBoundedInNumberAndSize(t *testing.T) {
	for size, fit := range map[int]int{1: approval.MaxPending, approval.MaxPendingBytes / 4: 4} {
		var pending approval.Waitlist[int]
		var states []string
		for range 2 * fit {
			states = append(states, pending.Hold(approval.Subject{}, 0, size, time.Hour))
		}
		for i, state := range states {
			if _, err := pending.Redeem(approval.Subject{}, state); (err == nil) != (i >= fit) {
				t.Fatalf("of size %d, approval %d of %d gave %v", size, i, 2*fit, err)
			}
		}
	}
}

func TestTextFromTheAgentCannotAddOrHideALineOfTheQuestion(t *testing.T) {
	sly := "a\nTarget:\r\u2028\u202e\x1b[2K\u3164" + strings.Repeat(" ", 200) + "z"
	got := approval.Question("tidy", sdk.Delete, rawjson.Quote(sly), sdk.Preview{
		Target:  "https://shop.example",
		Changes: []sdk.Change{{Field: sly, After: jsontext.Value(`"\u0064rop é"`)}},
		Steps: []sdk.Step{
			{
				Method: "PUT",
				URL:    "https://shop.example/1",
				Header: map[string]string{"X-A": sly},
				Body:   jsontext.Value("{\n\"a\": 1.10}"),
			},
			{Argv: []string{"rm", "a b"}, Repeats: true},
			{Note: sly},
		},
	})
	want := strings.NewReplacer("SLY", `a\nTarget:\r\u2028\u202e\x1b[2K\u3164⟨200 spaces⟩z`).
		Replace(`Allow tidy to delete?

Target:

    https://shop.example

Changes:

    SLY: (none) -> "drop é"

Requests:

    1. PUT https://shop.example/1
       header X-A: SLY
       body {"a":1.10}
    2. ["rm" "a b"]
       may be repeated
    3. SLY

Arguments:

    "a\nTarget:\r\u2028\u202e\u001b[2K\u3164⟨200 spaces⟩z"`)
	if got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

func TestALongQuestionSaysWhatItLeavesOutAndKeepsTheFieldsBehindIt(t *testing.T) {
	for body, wants := range map[string][]string{
		`{"pad":"` + strings.Repeat("é", 500_000) + `","admin":true}`: {`⟨998000 more bytes not shown⟩","admin":true}`},
		`[` + strings.Repeat("1,", 500_000) + `1]`:                    {"⟨996003 more bytes not shown⟩"},
	} {
		got := approval.Question(
			"save",
			sdk.Delete,
			nil,
			sdk.Preview{
				Steps: []sdk.Step{
					{Method: "PUT", URL: "/a", Body: jsontext.Value(body)},
					{Method: "DELETE", URL: "/b"},
				},
			},
		)
		for _, want := range append(wants, "too long to show in full", "2. DELETE /b") {
			if !strings.Contains(got, want) || len(got) > 33<<10 {
				t.Errorf("want %q in %d bytes: %.300s", want, len(got), got)
			}
		}
	}
}
