package tools

import (
	"context"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/sdk/rest"
	"github.com/toolmill/toolmill/servers/umbraco-mcp/internal/api"
	"github.com/toolmill/toolmill/servers/umbraco-mcp/internal/values"
)

func temporaryFileOf(place *values.Place) string {
	return strings.ToLower(gjson.GetBytes(place.JSON, "temporaryFileId").Str)
}

// noteUpload remembers a value that takes a temporary file.
func (w *contentWrite) noteUpload(place, old *values.Place, editor string) {
	id := temporaryFileOf(place)
	if id == "" {
		return
	}
	source := func(of *values.Place) string { return gjson.GetBytes(of.JSON, "src").Str }
	hasSameFile := func(other *values.Place) bool { return temporaryFileOf(other) == id }
	dropsSource := old != nil && source(old) != "" && source(place) == ""
	switch {
	case slices.ContainsFunc(w.uploads, hasSameFile):
		w.fail(place, "has the temporaryFileId of another value, and a temporary file can be used only once")
	case editor == values.UploadField && dropsSource:
		w.fail(place, "must keep its present src beside temporaryFileId, or Umbraco deletes the file and stores none")
	}
	w.uploads = append(w.uploads, place)
}

// checkUploads refuses a temporary file that does not exist. Umbraco would empty
// the property's file in its place.
func (w *contentWrite) checkUploads(ctx context.Context) error {
	for _, place := range w.uploads {
		exists, err := temporaryFileExists(ctx, temporaryFileOf(place))
		if err != nil {
			return err
		}
		if !exists {
			return sdk.Invalidf(place.Path(), "has a temporaryFileId that is unknown, expired or used already. "+
				"If this call is a repeat, the item has the file; otherwise store it with create-temporary-file")
		}
	}
	return nil
}

func temporaryFileExists(ctx context.Context, id string) (bool, error) {
	_, err := readByID[jsontext.Value](ctx, api.GetTemporaryFileByID.Op, id)
	if isNotFound(err) {
		return false, nil
	}
	return err == nil, err
}

// reservingUploads returns an action that looks for its temporary files again as it
// runs. Another call may have used them, or they may have expired during an approval.
func (w *contentWrite) reservingUploads(action sdk.Action) sdk.Action {
	if len(w.uploads) == 0 || onlyValidates(action) {
		return action
	}
	files := convert(w.uploads, func(place *values.Place) string {
		return "the temporary file " + temporaryFileOf(place)
	})
	return w.site.exclusive(action, files, w.checkUploads)
}

// checkPickedMedia refuses a newly picked item that is neither media nor a
// temporary file, since Umbraco would leave it out of the value.
func (w *contentWrite) checkPickedMedia(ctx context.Context, place, old *values.Place) error {
	found := map[string]bool{}
	if old != nil {
		found = setOf(pickedMedia(old))
	}
	added := slices.DeleteFunc(pickedMedia(place), func(id string) bool { return found[id] })
	for ids := range slices.Chunk(added, idsAtOnce) {
		items, err := rest.Do(ctx, api.GetItemMedia, api.GetItemMediaArgs{ID: ids})
		if err != nil {
			return err
		}
		for _, item := range items {
			found[strings.ToLower(item.ID)] = true
		}
	}
	for _, id := range added {
		if found[id] {
			continue
		}
		exists, err := temporaryFileExists(ctx, id)
		if err != nil {
			return err
		}
		if !exists {
			w.fail(place, "has the mediaKey %s, which is the id of no media item", id)
			break
		}
	}
	return nil
}

func pickedMedia(place *values.Place) []string {
	keys := gjson.GetBytes(place.JSON, "#.mediaKey").Array()
	return convert(keys, func(key gjson.Result) string { return strings.ToLower(key.Str) })
}
