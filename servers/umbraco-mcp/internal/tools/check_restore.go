package tools

import (
	"context"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/toolmill/toolmill/internal/text/rawjson"
	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/sdk/rest"
)

// toOriginalParent fills in a target that was left out, which Umbraco would take for the top level.
func toOriginalParent(originalParent *rest.Operation) check {
	return func(ctx context.Context, args jsontext.Value, inner sdk.Handler) (sdk.Action, error) {
		if gjson.GetBytes(args, "target").Exists() {
			return inner.Prepare(ctx, args)
		}
		// The parent is nil for an item that was at the top level.
		parent, err := readByID[*idRef](ctx, originalParent, idOf(args))
		if isNotFound(err) && operationStatus(sdk.Failure(err)) != "NotFound" {
			return nil, sdk.Invalidf("target", "is required, because the item's original parent is deleted or "+
				"in the recycle bin too. Restore that first, name another parent, or pass null for the top level")
		}
		if err != nil {
			return nil, err
		}
		target, err := json.Marshal(parent)
		if err != nil {
			return nil, err
		}
		return inner.Prepare(ctx, rawjson.Set(args, []string{"target"}, target))
	}
}
