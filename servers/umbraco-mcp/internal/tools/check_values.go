package tools

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/toolmill/toolmill/internal/text/suggest"
	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/sdk/rest"
	"github.com/toolmill/toolmill/servers/umbraco-mcp/internal/api"
	"github.com/toolmill/toolmill/servers/umbraco-mcp/internal/values"
)

// contentWrite finds what Umbraco would accept in a write and then lose. It judges
// only what the write changes, so an old flaw never stands in the way of an edit.
type contentWrite struct {
	kind          contentKind
	before, after itemState
	stored        values.Index
	types         typeReader
	// editors holds the editor of each data type that was looked up.
	editors map[string]string

	faults []sdk.FieldError
	// uploads holds the new values that name a temporary file.
	uploads []*values.Place
	// unchecked holds the new values whose editor is not known.
	unchecked []*values.Place
	// hidden describes the new blocks and translations that the call's own expose leaves out.
	hidden []string
	// sensitive says that a new value is one that only some users may set.
	sensitive bool
}

func (k contentKind) newWrite(before, after itemState) *contentWrite {
	return &contentWrite{
		kind: k, before: before, after: after, stored: values.NewIndex(before.Values),
		types: typeReader{}, editors: map[string]string{},
	}
}

// guard refuses the write, or returns its action with what it needs as it runs.
func (w *contentWrite) guard(ctx context.Context, action sdk.Action, busy *claims) (sdk.Action, error) {
	if err := w.check(ctx); err != nil {
		return nil, err
	}
	if len(w.hidden) > 0 {
		action = noted(action, strings.Join(w.hidden, " "))
	}
	return w.holdingUploads(action, busy), nil
}

func (w *contentWrite) check(ctx context.Context) error {
	err := values.Walk(w.after.Values, func(place *values.Place) error { return w.checkValue(ctx, place) })
	if err != nil {
		return err
	}
	if w.kind.savesInSteps && w.after.variesByCulture() {
		w.faults = append(w.faults, sdk.FieldError{Field: "variants", Message: "must have no culture"})
	}
	if len(w.faults) > 0 {
		return sdk.Invalid(w.faults[:min(len(w.faults), maxFaults)]...)
	}
	if err := w.checkUploads(ctx); err != nil {
		return err
	}
	return w.checkAccess(ctx)
}

func (w *contentWrite) fail(place *values.Place, format string, args ...any) {
	w.faults = append(w.faults, sdk.FieldError{Field: place.Path(), Message: fmt.Sprintf(format, args...)})
}

func (w *contentWrite) checkValue(ctx context.Context, place *values.Place) error {
	old := w.stored.At(place)
	if old != nil && !sameProperty(old, place) {
		old = nil
	}
	if len(w.faults) >= maxFaults || old != nil && values.Equal(old.JSON, place.JSON) {
		return values.ErrSkipBlocks
	}
	editor, err := w.editorOf(ctx, place, old)
	if err != nil || place.IsEmpty() {
		return err
	}
	w.noteUpload(place, old, editor)
	shape, known := values.ShapeOf(editor)
	switch {
	case !known:
		w.unchecked = append(w.unchecked, place)
	case !shape.Fits(place.Value):
		w.fail(place, "must be %s, because its editor is %s", shape.Description, editor)
	case values.HoldsBlocks(editor):
		return w.checkBlocks(ctx, place, old, editor, shape)
	case editor == values.MediaPicker:
		if err := w.checkPickedMedia(ctx, place, old); err != nil {
			return err
		}
	}
	return values.ErrSkipBlocks
}

// editorOf returns the editor of a value's property, or "" if that cannot be told.
// What a caller sends as editorAlias is not trusted.
func (w *contentWrite) editorOf(ctx context.Context, place, old *values.Place) (string, error) {
	if old != nil && old.Editor != "" {
		return old.Editor, nil
	}
	kind := w.kind.types
	typeID := w.before.typeID()
	if place.Block != nil {
		kind = documentTypes()
		typeID = place.Block.TypeID
	}
	properties, err := w.types.properties(ctx, kind, typeID)
	if hasStatus(err, http.StatusForbidden) {
		// A user of the Media section, for one, may not read the types of blocks.
		return "", nil
	}
	if err != nil {
		return "", err
	}
	i := slices.IndexFunc(properties, func(p property) bool { return p.Alias == place.Alias })
	// Umbraco drops a stray value in a block, and refuses a member's only after it has
	// changed the account. For any other item its own refusal comes in time.
	strict := place.Block != nil || w.kind.savesInSteps
	if i < 0 {
		if strict {
			aliases := convert(properties, func(p property) string { return p.Alias })
			w.fail(place, "is no property of the type%s", suggest.DidYouMean(place.Alias, aliases))
		}
		return "", nil
	}
	if strict {
		w.checkVariance(place, properties[i])
	}
	w.sensitive = w.sensitive || properties[i].IsSensitive
	return w.editorOfDataType(ctx, properties[i].DataType.ID, properties)
}

// sameProperty tells apart two values at one path. Letter case counts in an alias.
func sameProperty(a, b *values.Place) bool {
	return a.Alias == b.Alias && (a.Block == nil || strings.EqualFold(a.Block.TypeID, b.Block.TypeID))
}

func (w *contentWrite) checkVariance(place *values.Place, p property) {
	switch {
	case place.Culture != "" && !p.VariesByCulture:
		w.fail(place, "must have no culture, because %s does not vary by culture", p.Alias)
	case place.Culture == "" && p.VariesByCulture && w.after.variesByCulture():
		w.fail(place, "needs a culture, because %s varies by culture", p.Alias)
	case place.Segment != "" && !p.VariesBySegment:
		w.fail(place, "must have no segment, because %s does not vary by segment", p.Alias)
	}
}

// idsAtOnce is how many ids fit in a query that Umbraco's web server accepts.
const idsAtOnce = 40

// editorOfDataType looks up a data type, and in the same request those of the
// type's other properties, which the write is likely to need next.
func (w *contentWrite) editorOfDataType(ctx context.Context, id string, others []property) (string, error) {
	if editor, known := w.editors[id]; known {
		return editor, nil
	}
	ids := []string{id}
	for _, p := range others {
		_, known := w.editors[p.DataType.ID]
		if !known && len(ids) < idsAtOnce && !slices.Contains(ids, p.DataType.ID) {
			ids = append(ids, p.DataType.ID)
		}
	}
	dataTypes, err := rest.Do(ctx, api.GetItemDataType, api.GetItemDataTypeArgs{ID: ids})
	if err != nil {
		return "", err
	}
	for _, asked := range ids {
		w.editors[asked] = ""
	}
	for _, dataType := range dataTypes {
		w.editors[dataType.ID] = dataType.EditorAlias
	}
	return w.editors[id], nil
}
