package tools

import (
	"context"
	"path"
	"strings"

	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/sdk/rest"
	"github.com/toolmill/toolmill/servers/umbraco-mcp/internal/api"
)

type createCodeArgs struct {
	Name    string `json:"name" role:"id" desc:"The extension is added if it is missing."`
	Path    string `json:"path,omitzero" role:"id" desc:"An existing folder. Omit for the top level."`
	Content string `json:"content"`
}

type renameScriptArgs struct {
	Name       string `json:"name" role:"id" desc:"The present file name."`
	FolderPath string `json:"folderPath,omitzero" role:"id" desc:"Omit for the top level."`
	NewName    string `json:"newName" role:"id"`
}

func codeTools() []*sdk.Tool {
	return []*sdk.Tool{
		createCodeTool("partial-view", ".cshtml", api.PostPartialView,
			"Create a Razor partial view, which templates can render. Its id in the result is its path."),
		createCodeTool("script", ".js", api.PostScript,
			"Create a JavaScript file of the site. Its id in the result is its path."),
		createCodeTool("stylesheet", ".css", api.PostStylesheet,
			"Create a CSS file of the site. Its id in the result is its path."),
		sdk.Planned(sdk.Tool{
			Name: "rename-script",
			Description: "Rename a script within its folder. Templates that load it by the old name " +
				"are not updated.",
			Collection: "script",
			Slices:     []string{"rename"},
			Effect:     sdk.Update,
			Idempotent: true,
			Requires:   allOf(inSettings),
			Versions:   api.PutScriptByPathRename.Op.Versions,
		}, renameScript),
	}
}

func renameScript(ctx context.Context, in renameScriptArgs) (sdk.Action, error) {
	return rest.Prepare(ctx, api.PutScriptByPathRename, api.PutScriptByPathRenameArgs{
		Path: path.Join("/", in.FolderPath, withExtension(in.Name, ".js")),
		Name: withExtension(in.NewName, ".js"),
	})
}

// codeFile is any of the requests that create a file of code. All have the same fields.
type codeFile interface {
	api.PostPartialViewArgs | api.PostScriptArgs | api.PostStylesheetArgs
}

func createCodeTool[Args codeFile, Response any](
	collection, extension string,
	op rest.Typed[Args, Response],
	description string,
) *sdk.Tool {
	return sdk.Planned(sdk.Tool{
		Name:        "create-" + collection,
		Description: description,
		Collection:  collection,
		Slices:      []string{"create"},
		Effect:      sdk.Create,
		Requires:    allOf(inSettings),
		Versions:    op.Op.Versions,
	}, func(ctx context.Context, in createCodeArgs) (sdk.Action, error) {
		body := api.PostScriptArgs{Name: withExtension(in.Name, extension), Content: in.Content}
		folder := path.Join("/", in.Path)
		if folder != "/" {
			body.Parent = &api.FileSystemFolderModel{Path: folder}
		}
		return rest.Prepare(ctx, op, Args(body))
	})
}

func withExtension(name, extension string) string {
	if strings.EqualFold(path.Ext(name), extension) {
		return name
	}
	return name + extension
}
