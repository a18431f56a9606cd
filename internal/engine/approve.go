package engine

import (
	"cmp"
	"context"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolmill/toolmill/internal/engine/approval"
	"github.com/toolmill/toolmill/sdk"
)

// DefaultApprovalLife is how long a question may go unanswered.
const DefaultApprovalLife = 15 * time.Minute

type askerKey struct{}

// WithAsker gives a call the client that can put questions to its user.
func WithAsker(ctx context.Context, asker approval.Asker) context.Context {
	return context.WithValue(ctx, askerKey{}, asker)
}

// shown is the part of a call that a person was asked about. Preparing the
// call again may invent other ids or read other values, so it is kept.
type shown struct {
	tool    *sdk.Tool
	args    jsontext.Value
	action  sdk.Action
	preview sdk.Preview
}

// approve returns nil if the write may go on.
func (d *Dispatcher) approve(ctx context.Context, c *Call) error {
	asker, _ := ctx.Value(askerKey{}).(approval.Asker)
	subject := approval.Subject{Caller: CallerOf(ctx).Name, Tool: c.Name, Target: c.Preview.Target, Arguments: c.Input}
	var spoilt error
	if asker != nil {
		if accepted, state, ok := asker.Resumed(); ok {
			var s shown
			if s, spoilt = d.pending.Redeem(subject, state); spoilt == nil {
				c.Tool, c.Args, c.Action, c.Preview = s.tool, s.args, s.action, s.preview
			}
			if spoilt == nil || !accepted {
				return c.answered(accepted)
			}
		}
	}
	switch {
	case asker != nil && asker.CanAsk() && asker.Stateless():
		return d.askLater(ctx, c, asker, subject, spoilt)
	case asker != nil && asker.CanAsk():
		return d.askNow(ctx, c, asker)
	case spoilt != nil:
		return sdk.Refusedf("the answer that came with the call approves nothing: %v", spoilt)
	case d.options.Approval == approval.ApproveElicit:
		return sdk.Refusedf("a person must approve each write (--approval elicit), and only an MCP client that supports elicitation can ask one")
	default:
		return nil
	}
}

func (c *Call) answered(accepted bool) error {
	if c.approved = accepted; !accepted {
		return Declinedf("the user did not approve the call")
	}
	return nil
}

func (d *Dispatcher) askNow(ctx context.Context, c *Call, asker approval.Asker) error {
	// Waiting calls must not fill the room that the transport has for calls.
	size := int64(c.size())
	calls, bytes := d.waiting.Add(1), d.waitingBytes.Add(size)
	defer func() { _, _ = d.waiting.Add(-1), d.waitingBytes.Add(-size) }()
	if calls > approval.MaxPending || calls > 1 && bytes > approval.MaxPendingBytes {
		problem := sdk.Refusedf("too many calls are waiting for the user's approval")
		problem.Status, problem.Hint = 429, "Nothing was changed. Call again when the user has answered."
		return problem
	}
	// By the wall clock too, which goes on while the machine sleeps.
	expires := time.Now().Round(0).Add(d.approvalLife())
	asking, cancel := context.WithTimeout(ctx, d.approvalLife())
	defer cancel()
	accepted, err := asker.Ask(asking, d.question(c), "")
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case asking.Err() != nil || time.Now().After(expires):
		return Declinedf("the user did not answer within %s", d.approvalLife())
	case err != nil:
		return Declinedf("%v", err)
	default:
		return c.answered(accepted)
	}
}

// askLater ends the call with a question. Spoilt is why the answer that it
// came with, if any, was no good.
func (d *Dispatcher) askLater(ctx context.Context, c *Call, asker approval.Asker, subject approval.Subject, spoilt error) error {
	state := d.pending.Hold(subject, shown{c.Tool, c.Args, c.Action, c.Preview}, c.size(), d.approvalLife())
	if _, err := asker.Ask(ctx, d.question(c), state); err != nil {
		return Declinedf("%v", err)
	}
	problem := &sdk.Problem{Type: "approval_pending", Title: "Approval Pending", Status: 428}
	if spoilt != nil {
		problem.Detail = "the answer that came with the call approves nothing: " + spoilt.Error()
	}
	return problem
}

func (d *Dispatcher) approvalLife() time.Duration {
	return cmp.Or(d.options.ApprovalLife, DefaultApprovalLife)
}

func (d *Dispatcher) question(c *Call) string {
	m := d.masker(c, forPreview)
	return approval.Question(c.Tool.Name, c.effect(), m.JSON(c.Args), m.Preview(c.Preview))
}

// size estimates the memory that a prepared call holds.
func (c *Call) size() int {
	size := len(c.Args)
	for i := range c.Preview.Steps {
		size += len(c.Preview.Steps[i].URL) + len(c.Preview.Steps[i].Body)
	}
	for _, change := range c.Preview.Changes {
		size += len(change.Before) + len(change.After)
	}
	return size
}
