package engine

import (
	"context"
	"crypto/rand"
	"fmt"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolmill/toolmill/sdk"
)

// Record is the account of one call, with every secret masked.
type Record struct {
	// ID is the same in the journal's record of a write and in its last.
	ID       string
	Began    time.Time
	Duration time.Duration
	Caller   string
	// Tool did the work with Arguments, or was asked to.
	Tool      string
	Arguments jsontext.Value
	// Via is the tool that the client called, with ViaArguments, if that one delegated.
	Via          string
	ViaArguments jsontext.Value

	// Effect and Preview are zero unless the call got as far as an action.
	Effect  sdk.Effect
	Preview sdk.Preview
	// Taken is every step that was begun, those of Prepare included.
	Taken []sdk.Taken
	// Approved says that a person agreed to the preview.
	Approved bool
	// Ran says that the action was run, with whatever outcome.
	Ran     bool
	Outcome Outcome
	Problem *sdk.Problem
}

// Outcome is what became of a call.
type Outcome string

// The outcomes. Their spelling is part of the audit log's format.
const (
	// Started is a write that is about to run. Only the journal sees it.
	Started   Outcome = "started"
	Succeeded Outcome = "succeeded"
	Failed    Outcome = "failed"
	// Unknown is a failure in which a write may have been applied.
	Unknown Outcome = "unknown"
	// Refused is a call that a filter, a check of its arguments or a guard stopped.
	Refused  Outcome = "refused"
	Declined Outcome = "declined"
	// Asked is a call that a stateless client is to repeat with a person's answer.
	Asked  Outcome = "asked"
	DryRun Outcome = "dry-run"
)

func (c *Call) outcome(result *sdk.Result) Outcome {
	p := result.Problem
	switch {
	case p == nil && c.DryRun:
		return DryRun
	case p == nil:
		return Succeeded
	case p.OutcomeUnknown:
		return Unknown
	case len(p.Applied) > 0:
		return Failed
	}
	switch p.Type {
	case "refused", "unknown_tool", "invalid_arguments":
		return Refused
	case "declined":
		return Declined
	case "approval_pending":
		return Asked
	default:
		return Failed
	}
}

// Declinedf is the problem of a call that a person did not agree to.
func Declinedf(format string, args ...any) *sdk.Problem {
	return &sdk.Problem{
		Type: "declined", Title: "Declined", Status: 403, Detail: fmt.Sprintf(format, args...),
		Hint: "Nothing was changed. Do not try again, or by another route, unless the user asks for it.",
	}
}

func (d *Dispatcher) record(ctx context.Context, c *Call, outcome Outcome, problem *sdk.Problem) *Record {
	if c.id == "" {
		c.id = rand.Text()
	}
	m := d.masker(c, forLog)
	if problem != nil {
		m.Fields = withMisspelt(m.Fields, problem.Errors)
		// The caller may have been shown a field that is revealed.
		problem = m.Problem(problem)
	}
	r := &Record{
		ID: c.id, Began: c.began, Duration: time.Since(c.began), Caller: CallerOf(ctx).Name,
		Tool: m.Text(c.Name), Arguments: m.JSON(c.Args), Preview: m.Preview(c.Preview), Taken: c.permit.Taken(),
		Approved: c.approved, Ran: c.ran, Outcome: outcome, Problem: problem,
	}
	if c.Tool != nil {
		r.Tool = c.Tool.Name
	}
	if c.outer != nil {
		r.Via, r.ViaArguments = c.outer.Name, m.JSON(c.Input)
	}
	if c.Action != nil && c.Tool != nil {
		r.Effect = c.effect()
	}
	for i := range r.Taken {
		r.Taken[i].Step = m.Step(r.Taken[i].Step)
	}
	return r
}
