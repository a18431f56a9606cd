package engine_test

import (
	"context"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolmill/toolmill/internal/engine"
	"github.com/toolmill/toolmill/internal/engine/approval"
	"github.com/toolmill/toolmill/sdk"
)

// questions is a user who agrees to everything, and remembers what was asked last.
type questions struct {
	trail
	last string
}

func (q *questions) Approve(_ context.Context, question, _ string) (bool, error) {
	q.last = question
	return true, nil
}

func TestACallOfAnUpdateToolThatDeletesIsJudgedAsADelete(t *testing.T) {
	for _, c := range []struct {
		name, effect  string
		mayDelete     bool
		caller        sdk.Effect
		answer, asked string
	}{
		{"undeclared", "delete", false, 0, "is declared to update", ""},
		{"declared", "delete", true, 0, `"approved":true`, "Allow request to delete?"},
		{"above the caller's limit", "delete", true, sdk.Update, "this caller may do is update", ""},
		{"a plain update at that limit", "update", true, sdk.Update, `"approved":true`, "Allow request to update?"},
	} {
		t.Run(c.name, func(t *testing.T) {
			user := new(questions)
			tool := user.request()
			tool.Effect = sdk.Update
			tool.MayDelete = c.mayDelete
			d := newEngine(t, engine.Options{Approval: approval.ApproveElicit}, tool)
			call := &sdk.Call{
				Name: "request", Input: jsontext.Value(`{"effect":"` + c.effect + `"}`),
				Caller: sdk.Caller{MaxEffect: c.caller}, Client: user,
			}
			contains(t, d.Answer(t.Context(), call), c.answer)
			if first, _, _ := strings.Cut(user.last, "\n"); first != c.asked {
				t.Errorf("the question was %q, want %q", first, c.asked)
			}
		})
	}
}
