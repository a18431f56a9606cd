package rest

import (
	"context"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolmill/toolmill/sdk"
)

// Do calls an operation and decodes its JSON response; without a body it
// returns the zero value. Use it freely for reads. A write passes only inside
// the Run of an action that declared it, which [Prepare] is the easy way to get.
func Do[A, R any](ctx context.Context, op Typed[A, R], args A) (R, error) {
	var out R
	action, err := Prepare(ctx, op, args)
	if err != nil {
		return out, err
	}
	response, err := action.Send(ctx)
	if err == nil && response.Cut != "" {
		err = fmt.Errorf(
			"the answer to %s %s had not ended, and was cut off %s",
			op.Op.Method,
			op.Op.Path,
			response.Cut,
		)
	}
	if err != nil || len(response.Body) == 0 {
		return out, err
	}
	if err := json.Unmarshal(response.Body, &out, jsontext.AllowInvalidUTF8(true)); err != nil {
		return out, fmt.Errorf("the answer to %s %s is not what the spec describes: %w", op.Op.Method, op.Op.Path, err)
	}
	return out, nil
}

// Prepare returns the action of one call of an operation, and sends nothing.
// A function given to [sdk.Planned] can return it as it is.
func Prepare[A, R any](ctx context.Context, op Typed[A, R], args A) (*Action, error) {
	var supplied streams
	options := json.Deterministic(true)
	if op.Op.Body.takesFiles() {
		options = json.JoinOptions(options, json.WithMarshalers(json.MarshalToFunc(supplied.marshal)))
	}
	object, err := json.Marshal(args, options)
	if err != nil {
		return nil, fmt.Errorf("encoding the arguments of %s %s: %w", op.Op.Method, op.Op.Path, err)
	}
	if supplied != nil {
		ctx = context.WithValue(ctx, streamsKey{}, supplied)
	}
	return op.Op.prepare(ctx, object)
}

// Declare returns the step of a call whose arguments are not known yet. Its
// URL has a placeholder for each path parameter, and no query.
func (op *Operation) Declare(ctx context.Context) (sdk.Step, error) {
	client, err := ClientFrom(ctx)
	if err != nil {
		return sdk.Step{}, err
	}
	route, err := client.Route(op.Server)
	if err != nil {
		return sdk.Step{}, err
	}
	path, _, _ := strings.Cut(op.Path, "?")
	return sdk.Step{
		Effect:      op.Effect,
		Method:      op.Method,
		URL:         route.Base + escapeBut(path, legalInURL+"{}"),
		Provisional: true,
	}, nil
}
