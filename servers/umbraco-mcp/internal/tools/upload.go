package tools

import (
	"cmp"
	"context"
	"io"
	"net/http"
	"path"
	"strconv"
	"strings"

	"github.com/google/uuid"

	"github.com/toolmill/toolmill/internal/text/rawjson"
	"github.com/toolmill/toolmill/internal/text/suggest"
	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/sdk/fetch"
	"github.com/toolmill/toolmill/sdk/rest"
	"github.com/toolmill/toolmill/servers/umbraco-mcp/internal/api"
)

// The media types that Umbraco installs, whose ids are the same on every site.
const (
	folderType = "f38bd2d7-65d0-48e6-95dc-87ce06ec2d3d"
	imageType  = "cc07b313-0843-4aa8-bbda-871c8da728c8"
	svgType    = "c4b1efcf-a9d5-41c4-9621-e9d273b52a9c"
)

// mediaTypeID finds a media type by its name. No name means File.
func mediaTypeID(ctx context.Context, name string) (string, error) {
	switch strings.ToLower(name) {
	case "folder":
		return "", sdk.Invalidf("mediaTypeName", "is Folder, which holds no file; use create-media-folder")
	case "image":
		return imageType, nil
	case "svg", "vectorgraphics":
		return svgType, nil
	case "file", "":
		return "4c52d8ab-54e6-40cd-999c-7a5f24903e4d", nil
	case "video":
		return "f6c515bb-653c-4bdc-821c-987729ebe327", nil
	case "audio":
		return "a5ddeee0-8fd8-4cee-a658-6f1fcdb00de3", nil
	case "article":
		return "a43e3414-9599-4230-a7d3-943a21b20122", nil
	}
	found, err := rest.Do(ctx, api.GetItemMediaTypeSearch, api.GetItemMediaTypeSearchArgs{Query: name})
	if err != nil {
		return "", err
	}
	names := []string{"Image", "SVG", "File", "Video", "Audio", "Article"}
	for _, item := range found.Items {
		if strings.EqualFold(item.Name, name) {
			return item.ID, nil
		}
		names = append(names, item.Name)
	}
	return "", sdk.Invalidf("mediaTypeName", "is not the name of a media type%s", suggest.DidYouMean(name, names))
}

// upload is one media item in the making. Umbraco takes it in two steps: the
// file goes to temporary storage, and the item is created with its id.
type upload struct {
	name, typeID, parentID, temporaryID string
	// local is nil for a URL, whose content is not known before Run.
	local          *source
	url, knownName string
	preview        sdk.Preview
}

// prepareUpload checks all that can be checked without fetching anything.
func prepareUpload(
	ctx context.Context,
	sourceType string,
	in uploadArgs,
	base64, typeName, parentID string,
) (*upload, error) {
	u := &upload{name: in.Name, parentID: parentID, temporaryID: uuid.NewString()}
	first, err := u.locate(ctx, sourceType, in, base64)
	if err != nil {
		return nil, err
	}
	if u.typeID, err = mediaTypeID(ctx, typeName); err != nil {
		return nil, err
	}
	file := rest.File{
		Name: u.name + "." + sdk.Later("extension"),
		Size: -1,
		Open: func(context.Context) (io.ReadCloser, error) { return http.NoBody, nil },
	}
	if u.local != nil {
		file = u.local.File
	}
	store, create, err := u.requests(ctx, file)
	if err != nil {
		return nil, err
	}
	u.preview = sdk.Join(store, create)
	for i := range u.preview.Steps {
		u.preview.Steps[i].Provisional = u.local == nil
	}
	u.preview.Steps = append(first, u.preview.Steps...)
	return u, nil
}

// locate finds the content, and returns the steps that show where it comes from.
func (u *upload) locate(
	ctx context.Context,
	sourceType string,
	in uploadArgs,
	base64 string,
) (steps []sdk.Step, err error) {
	var field, value string
	switch sourceType {
	case "filePath":
		field = "filePath"
		value = in.FilePath
	case "base64":
		field = "fileAsBase64"
		value = base64
	case "url":
		field = "fileUrl"
		value = in.FileURL
	default:
		field = "file"
		value = in.File.DownloadURL
		u.knownName = in.File.FileName
	}
	switch {
	case value == "":
		return nil, sdk.Invalidf(field, "is required when sourceType is %s", sourceType)
	case sourceType == "filePath":
		u.local, err = localSource(ctx, in.Name, rest.File{Path: value})
		return []sdk.Step{{Effect: sdk.Read, Note: "reads the local file " + value}}, err
	case sourceType == "base64":
		u.local, err = localSource(ctx, in.Name, rest.File{Base64: value})
		return nil, err
	}
	u.url = value
	_, err = fetch.From(ctx).Check(value)
	return []sdk.Step{fetch.Step(value)}, err
}

func (u *upload) requests(ctx context.Context, file rest.File) (store, create *rest.Action, err error) {
	if store, err = rest.Prepare(
		ctx,
		api.PostTemporaryFile,
		api.PostTemporaryFileArgs{ID: u.temporaryID, File: file},
	); err != nil {
		return nil, nil, err
	}
	typeID := u.typeID
	if typeID == imageType && strings.EqualFold(path.Ext(file.Name), ".svg") {
		typeID = svgType // An Image is cropped, which a vector drawing cannot be.
	}
	create, err = rest.Prepare(ctx, api.PostMedia, api.PostMediaArgs{
		MediaType: api.ReferenceByIDModel{
			ID: typeID,
		},
		Parent:   reference(u.parentID),
		Variants: []api.MediaVariantRequestModel{{Name: u.name}},
		Values: []api.MediaValueModel{
			{Alias: "umbracoFile", Value: rawjson.AppendMember(nil, "temporaryFileId", rawjson.Quote(u.temporaryID))},
		},
	})
	return store, create, err
}

// Preview implements [sdk.Action].
func (u *upload) Preview() sdk.Preview { return u.preview }

// Run implements [sdk.Action].
func (u *upload) Run(ctx context.Context) (_ *sdk.Result, err error) {
	content := u.local
	if content == nil {
		if content, err = remoteSource(ctx, u.name, u.url, u.knownName); err != nil {
			return nil, err
		}
	}
	defer content.release()
	store, create, err := u.requests(ctx, content.reporting(ctx))
	if err != nil {
		return nil, err
	}
	if _, err = store.Send(ctx); err != nil {
		return nil, err
	}
	result, err := create.Run(ctx)
	if err != nil {
		problem := sdk.Failure(err)
		if problem.Status < http.StatusInternalServerError {
			problem.Detail = cmp.Or(
				problem.Detail,
				problem.Title,
			) + " (no media item was created; the temporary file expires by itself)"
		}
		return nil, problem
	}
	result.Add("name", rawjson.Quote(u.name))
	result.Add("fileName", rawjson.Quote(content.Name))
	result.Add("size", strconv.AppendInt(nil, content.Size, 10))
	return result, nil
}
