package engine

import (
	"context"
	"crypto/rand"
	"time"

	"github.com/toolmill/toolmill/internal/engine/problemtype"
	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/sdk/dispatch"
)

// startRecord notes when the call began, if some hook will get its record.
func (c *call) startRecord() {
	if hooks := &c.engine.hooks; len(hooks.journals)+len(hooks.observers) > 0 {
		c.id = rand.Text()
		c.began = time.Now()
	}
}

// journal tells the journals of a write that is about to run.
func (c *call) journal(ctx context.Context) error {
	journals := c.engine.hooks.journals
	if len(journals) == 0 {
		return nil
	}
	record := c.record(dispatch.Started, nil)
	for _, journal := range journals {
		if err := journal(ctx, record); err != nil {
			return err
		}
	}
	return nil
}

// observe tells the observers of a call that has ended.
func (c *call) observe(ctx context.Context, result *sdk.Result) {
	observers := c.engine.hooks.observers
	if len(observers) == 0 {
		return
	}
	record := c.record(c.outcome(result), result.Problem)
	for _, observe := range observers {
		observe(ctx, record)
	}
}

func (c *call) outcome(result *sdk.Result) dispatch.Outcome {
	p := result.Problem
	switch {
	case p == nil && c.DryRun:
		return dispatch.DryRun
	case p == nil:
		return dispatch.Succeeded
	case p.OutcomeUnknown:
		return dispatch.Unknown
	case len(p.Applied) > 0:
		return dispatch.Failed
	}
	switch p.Type {
	case problemtype.Refused, problemtype.UnknownTool, problemtype.InvalidArguments:
		return dispatch.Refused
	case problemtype.Declined:
		return dispatch.Declined
	case problemtype.ApprovalPending:
		return dispatch.Asked
	default:
		return dispatch.Failed
	}
}

// record returns the masked account of the call as it stands.
func (c *call) record(outcome dispatch.Outcome, problem *sdk.Problem) *dispatch.Record {
	m := c.masker(forLog)
	if problem != nil {
		m.Fields = withMisspelt(m.Fields, problem.Errors)
		// The caller may have been shown a field that is revealed.
		problem = m.Problem(problem)
	}
	r := &dispatch.Record{
		ID:        c.id,
		Began:     c.began,
		Duration:  time.Since(c.began),
		Caller:    c.Caller.Name,
		Tool:      m.Text(c.Name),
		Arguments: m.JSON(c.Args),
		Prompt:    c.prompt,
		Preview:   m.Preview(c.Preview),
		Taken:     c.Taken(),
		Approved:  c.Approved,
		Ran:       c.ran,
		Outcome:   outcome,
		Problem:   problem,
	}
	if c.parent != nil {
		r.ParentID = c.parent.id
	}
	if c.Tool != nil {
		r.Tool = c.Tool.Name
	}
	if len(c.Via) > 0 {
		r.Via = c.Via[0].Name
		r.ViaArguments = m.JSON(c.Input)
	}
	if c.Action != nil {
		r.Effect = c.effect()
	}
	for i := range r.Taken {
		taken := &r.Taken[i]
		taken.Step = m.Step(taken.Step)
		taken.CreatedID = m.Text(taken.CreatedID)
		taken.Before = m.JSON(taken.Before)
		taken.After = m.JSON(taken.After)
	}
	return r
}
