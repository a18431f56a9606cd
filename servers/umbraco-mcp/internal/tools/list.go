package tools

import (
	"context"
	_ "embed"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/sync/errgroup"

	"github.com/toolmill/toolmill/internal/text/rawjson"
	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/sdk/rest"
	"github.com/toolmill/toolmill/servers/umbraco-mcp/internal/api"
)

// iconNames holds the names that the icon picker of @umbraco-cms/backoffice
// 18.2.0 offers, without "icon-". The Management API does not list them.
//
//go:embed icons.txt
var iconNames string

const (
	// treePage is how many items of a tree are asked for at once.
	treePage = 10000
	// readsAtOnce bounds the requests that one call has in flight.
	readsAtOnce = 8
)

type idsArgs struct {
	IDs []string `json:"ids" role:"id" max:"200"`
}

type iconList struct {
	Icons []string `json:"icons"`
}

func listTools() []*sdk.Tool {
	return []*sdk.Tool{
		sdk.Func(sdk.Tool{
			Name:        "get-all-data-types",
			Description: "List every data type and folder of them, at any depth. To look for one use find-data-type.",
			Collection:  "data-type",
			Slices:      []string{"list"},
			Effect:      sdk.Read,
			Requires:    allOf(inSettings),
			Outline:     "{items:[{id,name,editorUiAlias,isFolder,parent:{id}}]}",
			Versions:    api.GetTreeDataTypeRoot.Op.Versions,
		}, allDataTypes),
		sdk.Func(sdk.Tool{
			Name:        "get-all-document-types",
			Description: "List every document type, element type and folder of them, at any depth. To look for one use search-document-type-items.",
			Collection:  "document-type",
			Slices:      []string{"list"},
			Effect:      sdk.Read,
			Requires:    allOf(inSettings),
			Outline:     "{items:[{id,name,icon,isElement,isFolder,parent:{id}}]}",
			Versions:    api.GetTreeDocumentTypeRoot.Op.Versions,
		}, allDocumentTypes),
		sdk.Func(sdk.Tool{
			Name:        "get-media-type-by-ids",
			Description: "Get several media types in full, in the order given. It fails if one does not exist.",
			Collection:  "media-type",
			Slices:      []string{"list"},
			Effect:      sdk.Read,
			Requires:    [][]string{{inMedia, inSettings}},
			Outline:     "{items:[{id,alias,name,properties,containers,allowedMediaTypes}]}",
			Versions:    api.GetMediaTypeByID.Op.Versions,
		}, mediaTypesByID),
		sdk.Func(sdk.Tool{
			Name:        "get-icons",
			Description: "List the names of the built-in icons that a document, element, media or member type can have.",
			Collection:  "document-type",
			Slices:      []string{"list"},
			Effect:      sdk.Read,
			Requires:    allOf(inSettings),
			Outline:     "{icons}",
		}, func(context.Context, struct{}) (iconList, error) {
			return iconList{convert(strings.Fields(iconNames), func(name string) string { return "icon-" + name })}, nil
		}),
	}
}

func allDataTypes(ctx context.Context, _ struct{}) ([]api.DataTypeTreeItemResponseModel, error) {
	return walkTree(func(parentID string, skip int64) ([]api.DataTypeTreeItemResponseModel, int64, error) {
		if parentID == "" {
			page, err := rest.Do(
				ctx,
				api.GetTreeDataTypeRoot,
				api.GetTreeDataTypeRootArgs{Skip: skip, Take: new(int64(treePage))},
			)
			return page.Items, page.Total, err
		}
		page, err := rest.Do(
			ctx,
			api.GetTreeDataTypeChildren,
			api.GetTreeDataTypeChildrenArgs{ParentID: parentID, Skip: skip, Take: new(int64(treePage))},
		)
		return page.Items, page.Total, err
	}, func(item api.DataTypeTreeItemResponseModel) (string, bool) { return item.ID, item.HasChildren })
}

func allDocumentTypes(ctx context.Context, _ struct{}) ([]api.DocumentTypeTreeItemResponseModel, error) {
	return walkTree(func(parentID string, skip int64) ([]api.DocumentTypeTreeItemResponseModel, int64, error) {
		if parentID == "" {
			page, err := rest.Do(
				ctx,
				api.GetTreeDocumentTypeRoot,
				api.GetTreeDocumentTypeRootArgs{Skip: skip, Take: new(int64(treePage))},
			)
			return page.Items, page.Total, err
		}
		page, err := rest.Do(
			ctx,
			api.GetTreeDocumentTypeChildren,
			api.GetTreeDocumentTypeChildrenArgs{ParentID: parentID, Skip: skip, Take: new(int64(treePage))},
		)
		return page.Items, page.Total, err
	}, func(item api.DocumentTypeTreeItemResponseModel) (string, bool) { return item.ID, item.HasChildren })
}

// walkTree returns every item of a tree once, level by level. Umbraco serves a level
// by page number, so skip must stay a multiple of the page size.
func walkTree[Item any](
	page func(parentID string, skip int64) (items []Item, total int64, err error),
	identify func(Item) (id string, hasChildren bool),
) ([]Item, error) {
	var all []Item
	seen := map[string]bool{}
	for parents := []string{""}; len(parents) > 0; parents = parents[1:] {
		for skip := int64(0); ; skip += treePage {
			items, total, err := page(parents[0], skip)
			if err != nil {
				return nil, err
			}
			for _, item := range items {
				id, hasChildren := identify(item)
				if seen[id] {
					continue
				}
				seen[id] = true
				all = append(all, item)
				if hasChildren {
					parents = append(parents, id)
				}
			}
			// Umbraco takes the items that it hid on this page off the total too, so
			// this holds on the last page alone, however short an earlier one is.
			if skip+int64(len(items)) >= total {
				break
			}
		}
	}
	return all, nil
}

func mediaTypesByID(ctx context.Context, in idsArgs) ([]jsontext.Value, error) {
	asSent := rest.Typed[api.GetMediaTypeByIDArgs, jsontext.Value](api.GetMediaTypeByID)
	types := make([]jsontext.Value, len(in.IDs))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(readsAtOnce)
	for i, id := range in.IDs {
		group.Go(func() (err error) {
			if types[i], err = rest.Do(ctx, asSent, api.GetMediaTypeByIDArgs{ID: id}); err != nil {
				problem := sdk.Failure(err)
				problem.Extra = rawjson.AppendMember(problem.Extra, "id", rawjson.Quote(id))
				return problem
			}
			return nil
		})
	}
	return types, group.Wait()
}
