package engine

import (
	"context"
	"errors"
	"fmt"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolmill/toolmill/sdk"
)

// newChild starts a call on behalf of c.
func (c *call) newChild(name string, args jsontext.Value) *call {
	child := c.engine.begin(&sdk.Call{Name: name, Input: args, Caller: c.Caller, Client: c.Client, Parent: c.Call})
	child.parent = c
	return child
}

func (c *call) depth() int {
	if c.parent == nil {
		return 0
	}
	return c.parent.depth() + 1
}

// PrepareChild implements [sdk.Path].
func (c *call) PrepareChild(ctx context.Context, name string, args jsontext.Value) (sdk.Action, error) {
	if c.depth() == maxDepth {
		return nil, fault(fmt.Sprintf("Tools invoked each other more than %d deep.", maxDepth))
	}
	child := c.newChild(name, args)
	ctx = child.Context(ctx)
	err := child.recovering(func() error {
		tool, err := c.engine.options.Selection.Find(name)
		if err != nil {
			return err
		}
		if err := child.choose(tool, args); err != nil {
			return err
		}
		if err := child.prepare(ctx); err != nil {
			return err
		}
		return child.guard(ctx)
	})
	if err != nil {
		return nil, child.finish(ctx, nil, err).Problem
	}
	return &childAction{name: name, input: args, prepared: child.prepared()}, nil
}

// childAction is a prepared call of another tool.
type childAction struct {
	name     string
	input    jsontext.Value
	prepared prepared
}

// Preview implements [sdk.Action].
func (a *childAction) Preview() sdk.Preview {
	if a.prepared.dryRun {
		return sdk.Preview{Steps: []sdk.Step{{Effect: sdk.Read, Note: "previews " + a.name}}}
	}
	preview := a.prepared.preview
	preview.Steps = declaredSteps(a.prepared.tool, preview)
	return preview
}

// Run implements [sdk.Action]. The parent is the call that is running now, which
// after an approval is not the one in which the child was prepared.
func (a *childAction) Run(ctx context.Context) (*sdk.Result, error) {
	parent, ok := sdk.CallFrom(ctx).Path.(*call)
	if !ok {
		return nil, errors.New("a tool can be invoked only during a call")
	}
	child := parent.newChild(a.name, a.input)
	child.takeOver(a.prepared)
	ctx = child.Context(ctx)

	var result *sdk.Result
	err := child.recovering(func() (err error) {
		result, err = child.run(ctx)
		return err
	})
	result = child.finish(ctx, result, err)
	if result.Problem != nil {
		return nil, result.Problem
	}
	return result, nil
}
