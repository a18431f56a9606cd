package rest

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolmill/toolmill/internal/text/rawjson"
	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/sdk/merge"
)

// Do calls an operation and decodes its JSON response; without a body it
// returns the zero value. Use it freely for reads. A write passes only inside
// the Run of an action that declared it, which [Prepare] is the easy way to get.
func Do[A, R any](ctx context.Context, op Typed[A, R], args A) (R, error) {
	var decoded R
	action, err := Prepare(ctx, op, args)
	if err != nil {
		return decoded, err
	}
	response, err := action.Send(ctx)
	if err != nil {
		return decoded, err
	}
	if response.Cut != "" {
		return decoded, fmt.Errorf("the answer to %s had not ended, and was cut off %s", op.Op.line(), response.Cut)
	}
	if response.isEmpty() {
		return decoded, nil
	}
	if err := json.Unmarshal(response.Body, &decoded, jsontext.AllowInvalidUTF8(true)); err != nil {
		return decoded, fmt.Errorf("the answer to %s is not what the spec describes: %w", op.Op.line(), err)
	}
	return decoded, nil
}

// Prepare returns the action of one call of an operation, and sends nothing.
// A function given to [sdk.Planned] can return it as it is.
func Prepare[A, R any](ctx context.Context, op Typed[A, R], args A) (*Action, error) {
	var streamed streamedFiles
	options := json.Deterministic(true)
	if op.Op.Body.takesFiles() {
		options = json.JoinOptions(options, json.WithMarshalers(json.MarshalToFunc(streamed.marshal)))
	}
	object, err := json.Marshal(args, options)
	if err != nil {
		return nil, fmt.Errorf("encoding the arguments of %s: %w", op.Op.line(), err)
	}
	if streamed != nil {
		ctx = context.WithValue(ctx, streamedFilesKey{}, streamed)
	}
	return op.Op.prepare(ctx, object)
}

// Edit prepares an update for a hand-written tool, through an operation that
// has a [Merge]. Only the parameters of args count. Change gets the item as it
// is now and returns what to merge into it, which is encoded as JSON. A shape
// that is not nil takes the place of the operation's.
func Edit[A, R, Item, Set any](
	ctx context.Context,
	op Typed[A, R],
	args A,
	shape *merge.Shape,
	change func(Item) (Set, error),
) (sdk.Action, error) {
	if op.Op.Merge == nil {
		return nil, fmt.Errorf("%s cannot be edited; give it a merge in toolmill.yaml", op.Op.line())
	}
	object, err := json.Marshal(args)
	if err != nil {
		return nil, fmt.Errorf("encoding the arguments of %s: %w", op.Op.line(), err)
	}
	u, err := op.Op.newUpdate(ctx, rawjson.Parse(object))
	if err != nil {
		return nil, err
	}
	u.first, err = u.readItem(ctx)
	if err != nil {
		return nil, readFailed(err)
	}
	var item Item
	if err := json.Unmarshal(u.first.item, &item); err != nil {
		const format = "the answer to %s is not what the spec describes, so nothing was written: %w"
		return nil, fmt.Errorf(format, u.read.line(), err)
	}
	set, err := change(item)
	if err != nil {
		return nil, err
	}
	encoded, err := json.Marshal(set, json.Deterministic(true))
	if err != nil {
		return nil, fmt.Errorf("encoding the change: %w", err)
	}
	return u.plan(ctx, cmp.Or(shape, &op.Op.Merge.Shape), merge.Update{Set: encoded})
}

// Declare returns the step of a call whose arguments are not known yet. Its
// URL has a placeholder for each path parameter, and no query.
func (op *Operation) Declare(ctx context.Context) (sdk.Step, error) {
	client, err := ClientFrom(ctx)
	if err != nil {
		return sdk.Step{}, err
	}
	route, err := client.routeTo(op.Server)
	if err != nil {
		return sdk.Step{}, err
	}
	path, _, _ := strings.Cut(op.Path, "?")
	return sdk.Step{
		Effect:      op.Effect,
		Target:      route.base,
		Method:      op.Method,
		URL:         route.base + escapeExcept(path, legalInURL+"{}"),
		Provisional: true,
	}, nil
}

// line returns the method and the path, for a message.
func (op *Operation) line() string { return op.Method + " " + op.Path }
