package tools

import (
	"context"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/sdk/rest"
	"github.com/toolmill/toolmill/servers/umbraco-mcp/internal/api"
)

// The values of sourceType, each of which names the argument that has the file.
const (
	fromPath   = "filePath"
	fromURL    = "url"
	fromBase64 = "base64"
)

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
			Name: "create-media",
			Description: "Upload a file to the media library and get the item's id. sourceType says " +
				"which of filePath, fileUrl, file and fileAsBase64 holds it.",
			Collection: "media",
			Slices:     []string{"create"},
			Effect:     sdk.Create,
			OpenWorld:  true,
			Requires:   allOf(inMedia),
			Versions:   api.PostMedia.Op.Versions,
			Meta:       `{"openai/fileParams":["file"]}`,
		}, createMedia),
		sdk.Planned(sdk.Tool{
			Name: "create-media-multiple",
			Description: "Upload up to 20 files to one media folder. Each file has its own result. " +
				"If any fails the call is an error, and the others stay.",
			Collection: "media",
			Slices:     []string{"create"},
			Effect:     sdk.Create,
			OpenWorld:  true,
			Requires:   allOf(inMedia),
			Versions:   api.PostMedia.Op.Versions,
			Meta:       `{"openai/fileParams":["files"]}`,
		}, createMediaMultiple),
		sdk.Planned(sdk.Tool{
			Name:        "create-media-folder",
			Description: "Create a folder in the media library and get its id.",
			Collection:  "media",
			Slices:      []string{"create", "folders"},
			Effect:      sdk.Create,
			Requires:    allOf(inMedia),
			Versions:    api.PostMedia.Op.Versions,
		}, createMediaFolder),
		sdk.Planned(sdk.Tool{
			Name: "create-temporary-file",
			Description: "Store a small file for a day, so that a property value can take it by its " +
				"temporaryFileId. For a new media item use create-media.",
			Collection: "temporary-file",
			Slices:     []string{"create"},
			Effect:     sdk.Create,
			Versions:   api.PostTemporaryFile.Op.Versions,
		}, createTemporaryFile),
	}
}

func createMedia(ctx context.Context, in createMediaArgs) (sdk.Action, error) {
	return prepareUpload(ctx, in)
}

func createMediaFolder(ctx context.Context, in createMediaFolderArgs) (sdk.Action, error) {
	return rest.Prepare(ctx, api.PostMedia, api.PostMediaArgs{
		MediaType: api.ReferenceByIDModel{ID: folderType},
		Parent:    reference(in.ParentID),
		Variants:  []api.MediaVariantRequestModel{{Name: in.Name}},
	})
}

func createTemporaryFile(ctx context.Context, in createTemporaryFileArgs) (sdk.Action, error) {
	content, err := localSource(ctx, in.FileName, rest.File{Base64: in.FileAsBase64})
	if err != nil {
		return nil, err
	}
	return rest.Prepare(ctx, api.PostTemporaryFile, api.PostTemporaryFileArgs{ID: in.ID, File: content.File})
}
