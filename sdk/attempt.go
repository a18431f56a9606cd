package sdk

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/go-json-experiment/json/jsontext"
)

// Taken is a step that a back end began, and what came of it. Failures and the
// audit log are made from a call's taken steps.
type Taken struct {
	Step
	Outcome Outcome `json:"outcome"`
	// Status is the HTTP status or the exit code.
	Status int `json:"status,omitzero"`
	// CreatedID is the id of what the step created, if the back end told it.
	CreatedID string `json:"createdId,omitzero"`
	// Before and After are the item that the step changed, where the back end read it.
	Before jsontext.Value `json:"-"`
	After  jsontext.Value `json:"-"`

	Began    time.Time     `json:"-"`
	Duration time.Duration `json:"-"`
}

// Outcome is what became of a step.
type Outcome string

// A step's outcome is unknown until its back end reports otherwise.
const (
	Unknown   Outcome = "unknown"
	Succeeded Outcome = "succeeded"
	Failed    Outcome = "failed"
)

// Attempt is how a back end reports on a step that it has begun.
type Attempt struct {
	mu    sync.Mutex
	taken Taken
	// renew, if not nil, lets the call take the step once more.
	renew func()
}

// Begin asks whether a back end may take a step now. Reads pass, and a write
// passes only if the running action declared it. The back end then takes the
// step and calls [Attempt.End]. Only the author of a back end needs this.
func Begin(ctx context.Context, step Step) (*Attempt, error) {
	call := CallFrom(ctx)
	attempt := new(Attempt)
	if call.Path != nil {
		var err error
		if attempt.renew, err = call.Path.Permit(ctx, step); err != nil {
			return nil, err
		}
	} else if step.Effect != Read {
		return nil, Refusedf("A write outside a call was not sent: %s", step.String())
	}
	attempt.taken = Taken{Step: step, Outcome: Unknown, Began: time.Now()}
	for ; call != nil; call = call.Parent {
		call.mu.Lock()
		call.attempts = append(call.attempts, attempt)
		call.mu.Unlock()
	}
	return attempt, nil
}

// End records the step's outcome, with its HTTP status or exit code.
func (a *Attempt) End(outcome Outcome, status int) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.taken.Outcome = outcome
	a.taken.Status = status
	a.taken.Duration = time.Since(a.taken.Began)

	// A write that was refused as out of date changed nothing, so it may be made anew.
	const conflict, preconditionFailed = 409, 412
	if a.renew != nil && outcome == Failed && (status == conflict || status == preconditionFailed) {
		a.renew()
		a.renew = nil
	}
}

// Created records the id of what the step created.
func (a *Attempt) Created(id string) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.taken.CreatedID = id
}

// Changed records the item before and after the step. A side that is not known is nil.
func (a *Attempt) Changed(before, after jsontext.Value) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.taken.Before = before
	a.taken.After = after
}

// Taken returns the steps that the call and its children have begun, in order.
func (c *Call) Taken() []Taken {
	c.mu.Lock()
	attempts := slices.Clip(c.attempts)
	c.mu.Unlock()

	var steps []Taken
	for _, attempt := range attempts {
		attempt.mu.Lock()
		steps = append(steps, attempt.taken)
		attempt.mu.Unlock()
	}
	return steps
}

// Lock waits until no other call of this server holds an item of a target, such
// as a URL of an API. A back end holds an item from reading it to writing it.
func Lock(ctx context.Context, target, item string) (unlock func(), err error) {
	path := CallFrom(ctx).Path
	if path == nil {
		// Nothing can be written outside a call.
		return func() {}, nil
	}
	return path.Lock(ctx, target, item)
}
