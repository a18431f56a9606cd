package tools

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/servers/umbraco-mcp/internal/values"
)

// itemState is an item of any kind, as it is stored or as a write would leave it.
type itemState struct {
	typeLink
	Values   []values.Value `json:"values"`
	Variants []itemVariant  `json:"variants"`
}

type itemVariant struct {
	Culture string `json:"culture"`
	Segment string `json:"segment"`
	Name    string `json:"name"`
}

func (s *itemState) variesByCulture() bool {
	return slices.ContainsFunc(s.Variants, func(v itemVariant) bool { return v.Culture != "" })
}

func (k contentKind) checkCreate(busy *claims) check {
	return func(ctx context.Context, args jsontext.Value, inner sdk.Handler) (sdk.Action, error) {
		action, err := inner.Prepare(ctx, args)
		if err != nil {
			return nil, err
		}
		after, err := decode[itemState](bodyOf(action))
		if err != nil {
			return nil, err
		}
		w := k.newWrite(itemState{typeLink: after.typeLink}, after)
		if action, err = w.guard(ctx, action, busy); err != nil {
			return nil, err
		}
		return w.readingBack(action, ""), nil
	}
}

// checkUpdate needs no reading back of its own, because every merge does that.
func (k contentKind) checkUpdate(busy *claims) check {
	return func(ctx context.Context, args jsontext.Value, inner sdk.Handler) (sdk.Action, error) {
		action, err := inner.Prepare(ctx, args)
		if err != nil || !changesContent(action.Preview()) {
			return action, err
		}
		after, err := decode[itemState](bodyOf(action))
		if err != nil {
			return nil, err
		}
		before, err := readByID[itemState](ctx, k.read, idOf(args))
		if err != nil {
			return nil, err
		}
		return k.newWrite(before, after).guard(ctx, action, busy)
	}
}

func changesContent(preview sdk.Preview) bool {
	return slices.ContainsFunc(preview.Changes, func(change sdk.Change) bool {
		return strings.HasPrefix(change.Field, "values") || strings.HasPrefix(change.Field, "variants")
	})
}

// checkPatch applies the operations to a copy of the item, and checks the outcome.
func (k contentKind) checkPatch(busy *claims) check {
	return func(ctx context.Context, args jsontext.Value, inner sdk.Handler) (sdk.Action, error) {
		action, err := inner.Prepare(ctx, args)
		if err != nil {
			return nil, err
		}
		stored, err := readByID[jsontext.Value](ctx, k.read, idOf(args))
		if err != nil {
			return nil, err
		}
		before, err := decode[itemState](stored)
		if err != nil {
			return nil, err
		}
		after, err := patched(stored, bodyOf(action))
		if err != nil {
			return nil, err
		}
		w := k.newWrite(before, after)
		if action, err = w.guard(ctx, action, busy); err != nil {
			return nil, err
		}
		return w.readingBack(action, idOf(args)), nil
	}
}

func patched(item, request jsontext.Value) (itemState, error) {
	patch, err := decode[struct {
		Operations []values.Operation `json:"operations"`
	}](request)
	if err != nil {
		return itemState{}, err
	}
	for i, operation := range patch.Operations {
		if item, err = operation.Apply(item); err != nil {
			return itemState{}, sdk.Invalidf(fmt.Sprintf("operations.%d", i), "%v", err)
		}
	}
	after, err := decode[itemState](item)
	if err != nil {
		return after, sdk.Invalidf("operations", "would leave values or variants in a form that Umbraco cannot read")
	}
	return after, nil
}

// lostValue is a value that Umbraco accepted and did not store.
type lostValue struct {
	Field string `json:"field"`
}

// readingBack returns an action whose result lists the values of unknown editors
// that Umbraco left empty. A create has no id yet, and takes it from the result.
func (w *contentWrite) readingBack(action sdk.Action, id string) sdk.Action {
	if len(w.unchecked) == 0 {
		return action
	}
	return sdk.Plan(action.Preview(), func(ctx context.Context) (*sdk.Result, error) {
		result, err := action.Run(ctx)
		if err != nil {
			return nil, err
		}
		if id == "" {
			id = gjson.GetBytes(result.JSON, "id").Str
		}
		stored, err := readByID[itemState](ctx, w.kind.read, id)
		if err != nil {
			// The write has happened, so the call must not look like one to repeat.
			addList(result, "unconfirmed", convert(w.unchecked, (*values.Place).Path))
			return result, nil
		}
		index := values.NewIndex(stored.Values)
		var lost []lostValue
		for _, sent := range w.unchecked {
			if now := index.At(sent); now == nil || now.IsEmpty() {
				lost = append(lost, lostValue{sent.Path()})
			}
		}
		addList(result, "notKept", lost)
		return result, nil
	})
}

// addList adds a member to a result, unless the list is empty.
func addList[T any](result *sdk.Result, name string, list []T) {
	text, err := json.Marshal(list)
	if err == nil && len(list) > 0 {
		result.Add(name, text)
	}
}
