package tools

import (
	"context"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/sdk/rest"
	"github.com/toolmill/toolmill/servers/umbraco-mcp/internal/api"
)

// restoreCheckFor returns the check of a tool that restores from a recycle bin, or nil.
func restoreCheckFor(name string) check {
	switch name {
	case "restore-document-from-recycle-bin":
		return toOriginalParent(api.GetRecycleBinDocumentByIDOriginalParent.Op)
	case "restore-element-from-recycle-bin":
		return toOriginalParent(api.GetRecycleBinElementByIDOriginalParent.Op)
	case "restore-element-folder":
		return toOriginalParent(api.GetRecycleBinElementFolderByIDOriginalParent.Op)
	case "restore-media-from-recycle-bin":
		return toOriginalParent(api.GetRecycleBinMediaByIDOriginalParent.Op)
	default:
		return nil
	}
}

// toOriginalParent fills in a target that was left out, which Umbraco would take for the top level.
func toOriginalParent(originalParent *rest.Operation) check {
	return func(ctx context.Context, args jsontext.Value, inner sdk.Handler) (sdk.Action, error) {
		if gjson.GetBytes(args, "target").Exists() {
			return inner.Prepare(ctx, args)
		}
		// The parent is nil for an item that was at the top level.
		parent, err := readByID[*idArgs](ctx, originalParent, idOf(args))
		if isNotFound(err) && gjson.GetBytes(sdk.Failure(err).Upstream, "operationStatus").Str != "NotFound" {
			return nil, sdk.Invalidf("target", "is required, because the item's original parent is deleted or "+
				"in the recycle bin too. Restore that first, name another parent, or pass null for the top level")
		}
		if err != nil {
			return nil, err
		}
		args, err = json.Marshal(struct {
			Target *idArgs        `json:"target"`
			Given  jsontext.Value `json:",embed"`
		}{parent, args})
		if err != nil {
			return nil, err
		}
		return inner.Prepare(ctx, args)
	}
}
