package tools

import (
	"context"
	"fmt"
	"net/http"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/sync/errgroup"

	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/sdk/rest"
	"github.com/toolmill/toolmill/servers/umbraco-mcp/internal/api"
)

// uploadsAtOnce is how many files of a batch are under way together.
const uploadsAtOnce = 4

type uploadArgs struct {
	Name     string `json:"name" min:"1" desc:"The media item's name."`
	FilePath string `json:"filePath,omitzero" role:"path" desc:"On the server's machine, in a folder that the user has allowed."`
	FileURL  string `json:"fileUrl,omitzero" desc:"A public link to the file itself."`
	File     struct {
		DownloadURL string `json:"download_url"`
		FileID      string `json:"file_id,omitzero"`
		MIMEType    string `json:"mime_type,omitzero"`
		FileName    string `json:"file_name,omitzero"`
		// The host writes this object, and may add to it.
		Others jsontext.Value `json:",embed"`
	} `json:"file,omitzero" desc:"An attachment of the chat. The host fills it in."`
}

type inFolderArgs struct {
	ParentID string `json:"parentId,omitzero" format:"uuid" role:"id" desc:"A media folder. Omit for the top level."`
}

type createMediaArgs struct {
	SourceType string `json:"sourceType" enum:"filePath,url,file,base64"`
	uploadArgs
	FileAsBase64  string `json:"fileAsBase64,omitzero" desc:"Only for a small file whose every byte you have."`
	MediaTypeName string `json:"mediaTypeName" desc:"Image, SVG, Video, Audio, Article (documents), File, or the name of another media type."`
	inFolderArgs
}

type createMediaMultipleArgs struct {
	SourceType string `json:"sourceType" enum:"filePath,url,file"`
	Files      []struct {
		uploadArgs
		MediaTypeName string `json:"mediaTypeName,omitzero" desc:"As for create-media. Default: File."`
	} `json:"files" min:"1" max:"20"`
	inFolderArgs
}

type createMediaFolderArgs struct {
	Name string `json:"name" min:"1"`
	inFolderArgs
}

type createTemporaryFileArgs struct {
	ID           string `json:"id" format:"uuid" role:"id" desc:"A new UUID."`
	FileName     string `json:"fileName" min:"1"`
	FileAsBase64 string `json:"fileAsBase64" min:"1"`
}

func mediaTools() []*sdk.Tool {
	return []*sdk.Tool{
		sdk.Planned(sdk.Tool{
			Name:        "create-media",
			Description: "Upload a file to the media library and get the item's id. sourceType says which of filePath, fileUrl, file and fileAsBase64 holds it.",
			Collection:  "media",
			Slices:      []string{"create"},
			Effect:      sdk.Create,
			OpenWorld:   true,
			Requires:    allOf(inMedia),
			Versions:    api.PostMedia.Op.Versions,
			Meta:        `{"openai/fileParams":["file"]}`,
		}, func(ctx context.Context, in createMediaArgs) (sdk.Action, error) {
			return prepareUpload(ctx, in.SourceType, in.uploadArgs, in.FileAsBase64, in.MediaTypeName, in.ParentID)
		}),
		sdk.Planned(sdk.Tool{
			Name:        "create-media-multiple",
			Description: "Upload up to 20 files to one media folder. Each file has its own result. If any fails the call is an error, and the others stay.",
			Collection:  "media",
			Slices:      []string{"create"},
			Effect:      sdk.Create,
			OpenWorld:   true,
			Requires:    allOf(inMedia),
			Versions:    api.PostMedia.Op.Versions,
			Meta:        `{"openai/fileParams":["files"]}`,
		}, createMediaMultiple),
		sdk.Planned(sdk.Tool{
			Name:        "create-media-folder",
			Description: "Create a folder in the media library and get its id.",
			Collection:  "media", Slices: []string{"create", "folders"}, Effect: sdk.Create,
			Requires: allOf(inMedia), Versions: api.PostMedia.Op.Versions,
		}, func(ctx context.Context, in createMediaFolderArgs) (sdk.Action, error) {
			return rest.Prepare(ctx, api.PostMedia, api.PostMediaArgs{
				MediaType: api.ReferenceByIDModel{
					ID: folderType,
				},
				Parent:   reference(in.ParentID),
				Variants: []api.MediaVariantRequestModel{{Name: in.Name}},
			})
		}),
		sdk.Planned(sdk.Tool{
			Name:        "create-temporary-file",
			Description: "Store a small file for a day, so that a property value can take it by its temporaryFileId. For a new media item use create-media.",
			Collection:  "temporary-file",
			Slices:      []string{"create"},
			Effect:      sdk.Create,
			Versions:    api.PostTemporaryFile.Op.Versions,
		}, func(ctx context.Context, in createTemporaryFileArgs) (sdk.Action, error) {
			content, err := localSource(ctx, in.FileName, rest.File{Base64: in.FileAsBase64})
			if err != nil {
				return nil, err
			}
			return rest.Prepare(ctx, api.PostTemporaryFile, api.PostTemporaryFileArgs{ID: in.ID, File: content.File})
		}),
	}
}

// batch is several uploads, each of which stands or falls alone.
type batch []batchItem

// batchItem encodes as the report of one file.
type batchItem struct {
	Success bool         `json:"success"`
	Name    string       `json:"name,omitzero"`
	Error   *sdk.Problem `json:"error,omitzero"`
	// Created is the result of create-media, which has the name.
	Created jsontext.Value `json:",embed"`

	upload *upload
}

func createMediaMultiple(ctx context.Context, in createMediaMultipleArgs) (sdk.Action, error) {
	items := make(batch, len(in.Files))
	var ready []sdk.Action
	var skipped []sdk.Step
	for i, file := range in.Files {
		u, err := prepareUpload(ctx, in.SourceType, file.uploadArgs, "", file.MediaTypeName, in.ParentID)
		if err != nil {
			items[i] = batchItem{Name: file.Name, Error: sdk.Failure(err)}
			skipped = append(
				skipped,
				sdk.Step{Effect: sdk.Read, Note: fmt.Sprintf("cannot upload %q: %v", file.Name, err)},
			)
			continue
		}
		items[i].upload = u
		ready = append(ready, u)
	}
	if len(ready) == 0 {
		_, err := items.report()
		return nil, err
	}
	preview := sdk.Join(ready...)
	preview.Steps = append(skipped, preview.Steps...)
	return sdk.Plan(preview, items.run), nil
}

func (b batch) run(ctx context.Context) (*sdk.Result, error) {
	// Progress counts files, so the bytes of single uploads are not reported.
	quiet := sdk.Quiet(ctx)
	var group errgroup.Group
	var counting sync.Mutex
	var done float64
	group.SetLimit(uploadsAtOnce)
	for i := range b {
		group.Go(func() error {
			name := b[i].run(quiet)
			counting.Lock()
			defer counting.Unlock()
			done++
			sdk.Progress(ctx, done, float64(len(b)), name)
			return nil
		})
	}
	_ = group.Wait() // Each item holds its own error.
	return b.report()
}

func (item *batchItem) run(ctx context.Context) (name string) {
	if item.upload == nil {
		return item.Name
	}
	if result, err := item.upload.Run(ctx); err != nil {
		item.Name = item.upload.name
		item.Error = sdk.Failure(err)
	} else {
		item.Success = true
		item.Created = result.JSON
	}
	return item.upload.name
}

func (b batch) report() (*sdk.Result, error) {
	uploaded := 0
	for _, item := range b {
		if item.Success {
			uploaded++
		}
	}
	summary := fmt.Sprintf("%d of %d files were uploaded", uploaded, len(b))
	report, err := json.Marshal(struct {
		Summary string `json:"summary"`
		Results batch  `json:"results"`
	}{summary, b}, jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
	switch {
	case err != nil:
		return nil, fmt.Errorf("%s, but the report could not be encoded: %w", summary, err)
	case uploaded == len(b):
		return sdk.WrapResult(report), nil
	}
	return nil, &sdk.Problem{
		Type:      "batch_failed",
		Title:     "Not Every File Was Uploaded",
		Status:    http.StatusUnprocessableEntity,
		Extra:     report,
		Aftermath: "Each result says what went wrong. Call again with only the files that failed.",
	}
}
