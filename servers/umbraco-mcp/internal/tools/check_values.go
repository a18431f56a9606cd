package tools

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/servers/umbraco-mcp/internal/values"
)

// contentWrite finds what Umbraco would accept in a write and then lose. It judges
// only what the write changes, so an old flaw never stands in the way of an edit.
type contentWrite struct {
	site          *Site
	kind          contentKind
	before, after itemState
	// stored is the index of the values in before.
	stored values.Index
	types  typeReader
	// properties holds what was found in the type of each block, and of the item under nil.
	properties map[*values.Block][]property
	// editors holds the editor of each data type that was read for this write.
	editors map[string]string
	// usedRemembered says that an answer from an earlier call took the place of a read.
	usedRemembered bool

	faults []sdk.FieldError
	// uploads holds the new values that name a temporary file.
	uploads []*values.Place
	// notes describes the new blocks and translations that the call's own expose leaves out.
	notes []string
	// hasUnknownEditor says that the shape of a new value could not be checked.
	hasUnknownEditor bool
	// hasSensitive says that a new value is one that only some users may set.
	hasSensitive bool
}

// checkWrite checks the change from one state of an item to another. A remembered
// answer may let a write pass, but a refusal always rests on new reads.
func (k contentKind) checkWrite(ctx context.Context, before, after itemState) (*contentWrite, error) {
	site, err := sdk.Use[*Site](ctx)
	if err != nil {
		return nil, err
	}
	attempt := func() (*contentWrite, error) {
		write := &contentWrite{
			site:       site,
			kind:       k,
			before:     before,
			after:      after,
			stored:     values.NewIndex(before.Values),
			types:      typeReader{},
			properties: map[*values.Block][]property{},
			editors:    map[string]string{},
		}
		return write, write.check(ctx)
	}
	write, err := attempt()
	if write.usedRemembered && isRefusal(err) {
		site.forget()
		return attempt()
	}
	return write, err
}

// isRefusal tells a check's verdict from a failure to reach Umbraco.
func isRefusal(err error) bool {
	problem, ok := errors.AsType[*sdk.Problem](err)
	return ok && problem.Status < http.StatusInternalServerError
}

// guarded returns the action with the check's notes, and with its temporary files reserved.
func (w *contentWrite) guarded(action sdk.Action) sdk.Action {
	if len(w.notes) > 0 {
		action = withNote(action, strings.Join(w.notes, " "))
	}
	return w.reservingUploads(action)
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
		return sdk.Invalid(firstFew(w.faults)...)
	}
	if err := w.checkUploads(ctx); err != nil {
		return err
	}
	return w.checkAccess(ctx)
}

func (w *contentWrite) fail(place *values.Place, format string, args ...any) {
	w.faults = append(w.faults, sdk.FieldError{Field: place.Path(), Message: fmt.Sprintf(format, args...)})
}

// checkValue is the visitor of [values.Walk] for the values that would be written.
func (w *contentWrite) checkValue(ctx context.Context, place *values.Place) error {
	old := w.storedAt(place)
	if len(w.faults) >= maxFaults || isUnchanged(old, place) {
		return values.ErrSkipBlocks
	}
	editor, err := w.editorOf(ctx, place, old)
	if err != nil {
		return err
	}
	if place.IsEmpty() {
		return nil
	}
	w.noteUpload(place, old, editor)
	shape, known := values.ShapeOf(editor)
	switch {
	case !known:
		w.hasUnknownEditor = true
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

// storedAt returns the value that the same property has at a place now, or nil.
// Two values at one path can be of different properties, because letter case
// counts in an alias and a block may have been given another type.
func (w *contentWrite) storedAt(place *values.Place) *values.Place {
	old := w.stored.At(place)
	if old == nil || old.Alias != place.Alias {
		return nil
	}
	if old.Block != nil && !strings.EqualFold(old.Block.TypeID, place.Block.TypeID) {
		return nil
	}
	return old
}

func isUnchanged(old, now *values.Place) bool {
	return old != nil && values.Equal(old.JSON, now.JSON)
}
