package rest

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/toolmill/toolmill/internal/engine/check"
	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/sdk/merge"
)

// update is the action of an operation with a [Merge].
type update struct {
	client *Client
	op     *Operation
	// params are the arguments that are no part of the body.
	params arguments
	// read is nil if the arguments do not name the item, and unnamed says why.
	read    *Request
	unnamed error
	// identity holds the members of the body by which the item is read. A read
	// need not repeat them.
	identity arguments
	replaces bool
	patch    *merge.Patch
	// first is the item as it was at Prepare.
	first *snapshot
	// planned is the write as it would have been at Prepare.
	planned *write
}

// RestoresMasks reports whether a call with these arguments is a merging update.
// Such a call puts the item's own value in place of each [sdk.Mask], and is
// refused where it cannot.
func (op *Operation) RestoresMasks(args jsontext.Value) bool {
	if op.Merge == nil {
		return false
	}
	return !slices.ContainsFunc(op.Merge.Replace, func(name string) bool {
		return gjson.GetBytes(args, gjson.Escape(name)).Bool()
	})
}

// prepareUpdate is Prepare for an operation with a [Merge].
func (op *Operation) prepareUpdate(ctx context.Context, object jsontext.Value) (sdk.Action, error) {
	m := op.Merge
	object = object.Clone()
	if err := object.Compact(); err != nil {
		return nil, fmt.Errorf("reading the arguments: %w", err)
	}
	args := members(gjson.ParseBytes(object))
	asked := merge.Update{SetArg: op.Body.Arg, RemoveArg: m.Remove, Secrets: m.Secrets}
	for _, name := range m.Replace {
		asked.Replace = args.take(name, "").Bool() || asked.Replace
	}
	if m.Remove != "" {
		asked.Remove = jsontext.Value(args.take(m.Remove, "").Raw)
	}
	u, err := op.newUpdate(ctx, args)
	if err != nil {
		return nil, err
	}
	asGiven := args.object()
	for _, param := range u.params {
		args.take(param.name, "")
	}
	asked.Set = op.Body.sparse().value(args)
	namesNothing := len(asked.Set) <= len("{}") && len(asked.Remove) <= len("{}")
	switch {
	case len(asked.Set) > 0 && asked.Set.Kind() != '{':
		// A body that may be any JSON was given as a list or a scalar.
		return op.prepareUnmerged(ctx, asGiven)
	case namesNothing && !asked.Replace && !m.Inferred && op.Effect != sdk.Read:
		return nil, sdk.Invalidf("arguments", "name nothing to change")
	}
	u.replaces = asked.Replace
	if u.first, err = u.start(ctx); err != nil {
		return nil, err
	}
	if asked.Set, err = m.mapped(ctx, u.client, asked.Set, false); err != nil {
		return nil, err
	}
	return u.plan(ctx, &m.Shape, asked)
}

// prepareUnmerged prepares a write that goes as it is given.
func (op *Operation) prepareUnmerged(ctx context.Context, args jsontext.Value) (sdk.Action, error) {
	if merge.HoldsMask(string(args)) {
		return nil, maskedArgument("arguments")
	}
	return op.prepare(ctx, args)
}

func maskedArgument(name string) error {
	return sdk.Invalidf(name, "holds %s, which only stands for a secret; give the real value", sdk.Mask)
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
	m := op.Op.Merge
	if m == nil {
		return nil, fmt.Errorf("%s %s cannot be edited; give it a merge in toolmill.yaml", op.Op.Method, op.Op.Path)
	}
	object, err := json.Marshal(args)
	if err != nil {
		return nil, fmt.Errorf("encoding the arguments of %s %s: %w", op.Op.Method, op.Op.Path, err)
	}
	u, err := op.Op.newUpdate(ctx, members(gjson.ParseBytes(object)))
	if err != nil {
		return nil, err
	}
	if u.first, err = u.current(ctx); err != nil {
		return nil, unread(err)
	}
	var item Item
	if err := json.Unmarshal(u.first.item, &item); err != nil {
		return nil, fmt.Errorf(
			"the answer to %s %s is not what the spec describes, so nothing was written: %w",
			u.read.method,
			u.read.url,
			err,
		)
	}
	set, err := change(item)
	if err != nil {
		return nil, err
	}
	asked := merge.Update{Secrets: m.Secrets}
	if asked.Set, err = json.Marshal(set, json.Deterministic(true)); err != nil {
		return nil, fmt.Errorf("encoding the change: %w", err)
	}
	if shape == nil {
		shape = &m.Shape
	}
	return u.plan(ctx, shape, asked)
}

func (op *Operation) newUpdate(ctx context.Context, args arguments) (*update, error) {
	client, err := ClientFrom(ctx)
	if err != nil {
		return nil, err
	}
	u := &update{client: client, op: op}
	for _, arg := range args {
		switch takes := func(p Param) bool { return p.arg() == arg.name }; {
		case slices.ContainsFunc(op.Params, takes):
			u.params = append(u.params, arg)
		case slices.ContainsFunc(op.Merge.Read.Params, takes):
			u.identity = append(u.identity, arg)
		}
	}
	for _, arg := range slices.Concat(u.params, u.identity) {
		if merge.HoldsMask(arg.value.Raw) || merge.HoldsMask(arg.value.Str) {
			return nil, maskedArgument(arg.name)
		}
	}
	u.read, u.unnamed = op.Merge.Read.build(ctx, client, slices.Clone(args))
	return u, nil
}

// sparse returns the body without its defaults. A default is for a member that
// the item lacks too, so it comes after the merge.
func (b *Body) sparse() *Body {
	sparse := &Body{Arg: b.Arg}
	for _, field := range b.Fields {
		sparse.Fields = append(sparse.Fields, Field{Name: field.Name, Arg: field.Arg})
	}
	return sparse
}

func (u *update) plan(ctx context.Context, shape *merge.Shape, asked merge.Update) (sdk.Action, error) {
	u.patch = merge.New(shape, asked)
	var err error
	if u.planned, err = u.apply(ctx, u.first); err != nil {
		return nil, err
	}
	return u, nil
}

// apply merges the patch into an item, and validates what would be sent.
func (u *update) apply(ctx context.Context, from *snapshot) (*write, error) {
	outcome, err := u.merge(from.item)
	if err != nil {
		return nil, err
	}
	op, body := *u.op, *u.op.Body
	op.Body = &body
	body.Arg = "the whole body" // No argument's name has a space.
	args := append(slices.Clone(u.params), argument{body.Arg, gjson.ParseBytes(outcome.Body)})
	request, err := op.build(ctx, u.client, args)
	if err != nil {
		return nil, err
	}
	if err := u.validate(request.content.Shown, outcome, from); err != nil {
		return nil, err
	}
	w := &write{Outcome: outcome, from: from, action: &Action{client: u.client, request: request, op: u.op}}
	return w, u.addCondition(w)
}

// validate refuses a body that the update makes invalid. Real items often miss
// their own spec, so a fault that the item had already is left to the API.
func (u *update) validate(body jsontext.Value, outcome *merge.Outcome, from *snapshot) error {
	m := u.op.Merge
	faults, err := m.faults(body, outcome)
	if err != nil || len(faults) == 0 {
		return err
	}
	if from.missing == nil && !u.replaces && !from.bare {
		unchanged := outcome.Unchanged()
		old, _ := m.faults(unchanged.Body, unchanged) // The schema has just compiled.
		excused := make(map[sdk.FieldError]bool, len(old))
		for _, fault := range old {
			excused[fault] = !m.Shape.IsWriteOnly(fault.Field)
		}
		faults = slices.DeleteFunc(faults, func(fault sdk.FieldError) bool { return excused[fault] })
	}
	if len(faults) == 0 {
		return nil
	}
	for i := range faults {
		faults[i].Field = strings.TrimPrefix(u.op.Body.Arg+"."+faults[i].Field, ".")
	}
	problem := check.Problem(faults)
	problem.Hint = "Nothing was changed. The item would be invalid after this update: a new entry, " +
		"a replacement and whatever the read does not give must be complete."
	if from.missing != nil && !u.replaces {
		notFound := sdk.Failure(from.missing)
		notFound.Errors = problem.Errors
		notFound.Hint = "There is no such item, so nothing was written. " + notFound.Hint +
			" To create it, give the whole body."
		return notFound
	}
	return problem
}

// faults validates a body, and names its fields as the caller knows them.
func (m *Merge) faults(body jsontext.Value, outcome *merge.Outcome) ([]sdk.FieldError, error) {
	faults, err := m.validate(body)
	for i := range faults {
		faults[i].Field = outcome.Field(faults[i].Field)
	}
	return faults, err
}

func (u *update) merge(item jsontext.Value) (*merge.Outcome, error) {
	if len(item) > partSize {
		u.client.merging.Lock()
		defer u.client.merging.Unlock()
	}
	return u.patch.Apply(item)
}

// Preview implements [sdk.Action].
func (u *update) Preview() sdk.Preview {
	preview := u.planned.action.Preview()
	// Run merges again, into the item as it is by then.
	preview.Changes = u.planned.Changes
	preview.Steps[0].Provisional = true
	switch {
	case u.first.isAbsent():
		preview.Steps[0].Note = "There is no such item yet, so this creates it."
	case u.first.missing != nil:
		preview.Steps[0].Note = "The item could not be read, so what this replaces is not shown."
	}
	return preview
}

// Item returns the item as Prepare read it, so that a handler around this one can
// judge the update without reading the item again.
func (u *update) Item() jsontext.Value { return u.first.item }
