package tools

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/servers/umbraco-mcp/internal/api"
	"github.com/toolmill/toolmill/servers/umbraco-mcp/internal/values"
)

// Umbraco converts no values when a property gets another editor. What the new
// editor cannot read shows as empty, and is gone once the item is saved again.

// checkDataTypeUpdate makes a change of editor that loses values a delete.
func checkDataTypeUpdate(ctx context.Context, args jsontext.Value, inner sdk.Handler) (sdk.Action, error) {
	type dataType struct {
		Editor string `json:"editorAlias"`
	}
	type references struct {
		Total int `json:"total"`
	}
	action, err := inner.Prepare(ctx, args)
	if err != nil {
		return nil, err
	}
	before, after, err := beforeAndAfter[dataType](action)
	if err != nil {
		return nil, err
	}
	if !values.CanRead(after.Editor, before.Editor) {
		// Umbraco's is-used would not do here, because it overlooks the values in blocks.
		users, err := readByID[references](ctx, api.GetDataTypeByIDReferencedBy.Op, idOf(args))
		if err != nil {
			return nil, err
		}
		if users.Total > 0 {
			note := fmt.Sprintf("This erases, in every property that has the data type and with no undo, "+
				"the values that %s stored and %s cannot read.", before.Editor, after.Editor)
			action = withNote(asDelete(action), note)
		}
	}
	return thenForget(ctx, action)
}

// erasedByNewEditors describes the values that content loses when properties of
// its type get other data types.
func erasedByNewEditors(ctx context.Context, before, after *contentType) ([]string, error) {
	type change struct{ alias, from, to string }
	var changes []change
	var dataTypeIDs []string
	for _, old := range before.Properties {
		now := after.property(old.Alias)
		if now == nil || strings.EqualFold(old.DataType.ID, now.DataType.ID) {
			continue
		}
		from := strings.ToLower(old.DataType.ID)
		to := strings.ToLower(now.DataType.ID)
		changes = append(changes, change{old.Alias, from, to})
		dataTypeIDs = append(dataTypeIDs, from, to)
	}
	slices.Sort(dataTypeIDs)
	editors, err := readEditors(ctx, slices.Compact(dataTypeIDs))
	if err != nil {
		return nil, err
	}
	var erased []string
	for _, change := range changes {
		newEditor, exists := editors[change.to]
		// Umbraco itself refuses a data type that does not exist.
		if exists && !values.CanRead(newEditor, editors[change.from]) {
			erased = append(erased, fmt.Sprintf("the values of %s that %s cannot read", change.alias, newEditor))
		}
	}
	return erased, nil
}
