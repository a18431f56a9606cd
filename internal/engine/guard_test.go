package engine_test

import (
	"context"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolmill/toolmill/internal/engine"
	"github.com/toolmill/toolmill/internal/engine/approval"
	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/sdk/dispatch"
)

// trail is the things that happened during a call, in order.
type trail []string

func (tr *trail) note(event string) dispatch.Guard {
	return func(context.Context, *dispatch.Call) error {
		*tr = append(*tr, event)
		return nil
	}
}

func (*trail) CanAsk() bool                      { return true }
func (*trail) Stateless() bool                   { return false }
func (*trail) Resumed() (bool, string, bool)     { return false, "", false }
func (*trail) Progress(float64, float64, string) {}
func (tr *trail) Approve(context.Context, string, string) (bool, error) {
	*tr = append(*tr, "ask")
	return true, nil
}

// request is a tool that can do anything, and does what its argument says.
func (tr *trail) request() *sdk.Tool {
	type args struct {
		Effect   sdk.Effect `json:"effect"`
		Password string     `json:"password,omitzero"`
		Dry      bool       `json:"dry,omitzero"`
	}
	return sdk.Planned(
		sdk.Tool{Name: "request", Effect: sdk.Delete, Secrets: []string{"password"}},
		func(_ context.Context, in args) (sdk.Action, error) {
			step := sdk.Step{Effect: in.Effect, Method: "DO", URL: "/thing"}
			action := sdk.Plan(sdk.Preview{Steps: []sdk.Step{step}}, func(ctx context.Context) (*sdk.Result, error) {
				attempt, err := sdk.Begin(ctx, step)
				if err != nil {
					return nil, err
				}
				*tr = append(*tr, "run")
				attempt.End(sdk.Succeeded, 204)
				return sdk.NewResult(map[string]bool{"approved": sdk.CallFrom(ctx).Approved})
			})
			if in.Dry {
				return sdk.Dry{Action: action}, nil
			}
			return action, nil
		},
	)
}

// meta hands its line to the tool named "request".
func meta(name string, effect sdk.Effect) *sdk.Tool {
	return sdk.Planned(sdk.Tool{Name: name, Effect: effect}, func(_ context.Context, in struct {
		Line string `json:"line"`
	}) (sdk.Action, error) {
		return &sdk.Delegation{Name: "request", Args: jsontext.Value(in.Line)}, nil
	})
}

func TestAWriteIsJudgedBeforeAnyoneIsAskedAndAgainBeforeItRuns(t *testing.T) {
	for _, c := range []struct {
		name, tool, args string
		ceiling, caller  sdk.Effect
		want, answer     string
	}{
		{"write", "request", `{"effect":"delete"}`, 0, 0, "guard ask confirm guard started gate run succeeded", `"approved":true`},
		{"read through a write tool", "request", `{"effect":"read"}`, sdk.Read, sdk.Read, "guard gate run succeeded", `"approved":false`},
		{"at the ceiling", "request", `{"effect":"update"}`, sdk.Update, 0, "guard ask confirm guard started gate run succeeded", "true"},
		{"above the ceiling", "request", `{"effect":"delete"}`, sdk.Update, 0, "refused", "this server may do is update"},
		{"above the caller's", "request", `{"effect":"create"}`, sdk.Delete, sdk.Read, "refused", "this caller may do is read"},
		{"dry by its arguments", "request", `{"effect":"read","dry":true}`, 0, 0, "guard dry-run", `"dryRun":true`},
		{"delegated", "write", `{"line":"{\"effect\":\"create\"}"}`, 0, 0, "guard ask confirm guard started gate run succeeded", "true"},
		{"delegated read", "read", `{"line":"{\"effect\":\"read\"}"}`, 0, 0, "guard gate run succeeded", "false"},
		{"delegated by a read tool", "read", `{"line":"{\"effect\":\"create\"}"}`, 0, 0, "refused", "read is declared to read"},
		{"delegated with bad arguments", "write", `{"line":"{\"efect\":1}"}`, 0, 0, "refused", "invalid_arguments"},
	} {
		t.Run(c.name, func(t *testing.T) {
			tr := new(trail)
			outcome := func(_ context.Context, r *dispatch.Record) { *tr = append(*tr, string(r.Outcome)) }
			d := newEngine(t, engine.Options{
				Approval: approval.ApproveElicit, Hooks: []dispatch.Hooks{{
					Guards: []dispatch.Guard{tr.note("guard")}, Confirm: []dispatch.Guard{tr.note("confirm")},
					Ceiling:   func(context.Context) sdk.Effect { return c.ceiling },
					Gate:      func(ctx context.Context, _ sdk.Step) error { return tr.note("gate")(ctx, nil) },
					Journal:   func(ctx context.Context, r *dispatch.Record) error { outcome(ctx, r); return nil },
					Observers: []func(context.Context, *dispatch.Record){outcome},
				}},
			}, tr.request(), meta("read", sdk.Read), meta("write", sdk.Delete))
			call := &sdk.Call{
				Name:   c.tool,
				Input:  jsontext.Value(c.args),
				Caller: sdk.Caller{MaxEffect: c.caller},
				Client: tr,
			}
			contains(t, d.Answer(t.Context(), call), c.answer)
			if got := strings.Join(*tr, " "); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestACeilingThatFallsWhileThePersonDecidesStopsTheWrite(t *testing.T) {
	tr := new(trail)
	d := newEngine(
		t,
		engine.Options{
			Approval: approval.ApproveAuto,
			Hooks: []dispatch.Hooks{{Ceiling: func(context.Context) sdk.Effect {
				if slices.Contains(*tr, "ask") {
					return sdk.Read
				}
				return sdk.Delete
			}}},
		},
		tr.request(),
	)
	contains(
		t,
		d.Answer(t.Context(), &sdk.Call{Name: "request", Input: jsontext.Value(`{"effect":"delete"}`), Client: tr}),
		`"refused"`,
	)
	if slices.Contains(*tr, "run") {
		t.Error("it ran")
	}
}

func TestTheRecordOfADelegatedCallNamesBothToolsAndHidesTheInnerSecret(t *testing.T) {
	var r *dispatch.Record
	d := newEngine(t, engine.Options{Hooks: observing(func(_ context.Context, last *dispatch.Record) { r = last })},
		new(trail).request(), meta("write", sdk.Delete))
	d.Call(
		dispatch.WithCaller(t.Context(), dispatch.Caller{Name: "ann"}),
		"write",
		jsontext.Value(`{"line":"{\"effect\":\"create\",\"password\":\"pw1\"}"}`),
	)
	if r.Caller != "ann" || r.Via != "write" || r.Tool != "request" || r.Effect != sdk.Create || len(r.Taken) != 1 ||
		r.Taken[0].Status != 204 ||
		strings.Contains(string(r.Arguments)+string(r.ViaArguments), "pw1") {
		t.Errorf("got %+v", r)
	}
}

func observing(observe func(context.Context, *dispatch.Record)) []dispatch.Hooks {
	return []dispatch.Hooks{{Observers: []func(context.Context, *dispatch.Record){observe}}}
}
