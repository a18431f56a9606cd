package rest

import (
	"context"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/toolmill/toolmill/internal/engine/continuation"
	"github.com/toolmill/toolmill/sdk"
)

// Action is one request that is ready to be sent. It is an [sdk.Action].
type Action struct {
	client  *Client
	request *Request
	op      *Operation
	// tool is the tool whose call prepared the action, if any did.
	tool *sdk.Tool
	// page and query are set for an operation with [Paging].
	page  position
	query continuation.Query
}

// Prepare makes an operation the [sdk.Handler] of its tool.
func (op *Operation) Prepare(ctx context.Context, args jsontext.Value) (sdk.Action, error) {
	if op.Merge != nil {
		return op.prepareUpdate(ctx, args)
	}
	return op.prepare(ctx, args)
}

func (op *Operation) prepare(ctx context.Context, object jsontext.Value) (*Action, error) {
	client, err := ClientFrom(ctx)
	if err != nil {
		return nil, err
	}
	a := &Action{client: client, op: op}
	a.tool = sdk.CallFrom(ctx).Tool
	args := members(gjson.ParseBytes(object))
	if op.Paging != nil {
		a.query = op.queryOf(ctx, object)
		if a.page, err = op.openPage(&args, &a.query); err != nil {
			return nil, err
		}
	}
	if a.request, err = op.build(ctx, client, args); err != nil {
		return nil, err
	}
	return a, nil
}

// Action returns the action that sends a request of [Client.NewRequest].
func (c *Client) Action(r *Request) *Action {
	return &Action{client: c, request: r, op: new(Operation)}
}

// Preview implements [sdk.Action].
func (a *Action) Preview() sdk.Preview {
	return sdk.Preview{Target: a.request.route.Base, Steps: []sdk.Step{a.request.Step()}}
}

// Send sends the request and returns the response as it came.
func (a *Action) Send(ctx context.Context) (*Response, error) {
	done, err := a.awaitTurn(ctx)
	if err != nil {
		return nil, err
	}
	defer done()
	return a.client.Send(ctx, a.request)
}

// Run implements [sdk.Action].
func (a *Action) Run(ctx context.Context) (*sdk.Result, error) {
	response, err := a.Send(ctx)
	if err != nil {
		return nil, err
	}
	return a.result(response)
}

// result turns the action's response into a tool's result.
func (a *Action) result(response *Response) (result *sdk.Result, err error) {
	if a.op.Paging == nil || !response.JSON {
		result = response.result(a.op.ResultKey)
	} else if result, err = a.op.pageResult(a.page, a.query, response); err != nil {
		return nil, err
	}
	a.addHeaders(response, result)
	if annotate := a.client.config.Annotate; annotate != nil {
		annotate(response, result)
	}
	return result, nil
}
