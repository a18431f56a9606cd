// Package guide tells an agent how Umbraco is worked.
package guide

import (
	_ "embed"
	"slices"
	"strings"

	"github.com/toolmill/toolmill/sdk/app"
)

//go:embed instructions.md
var instructions string

// Instructions returns what is sent in the handshake. Clients cut it at 2 KB.
func Instructions() string {
	// A checkout on Windows may have changed the line ends.
	return strings.TrimSpace(strings.ReplaceAll(instructions, "\r", ""))
}

// Workflows returns the recipes of the context file.
func Workflows() []app.Workflow {
	return slices.Concat(editingWorkflows(), lifecycleWorkflows(), settingsWorkflows())
}

func workflow(title string, steps ...app.WorkflowStep) app.Workflow {
	return app.Workflow{Title: title, Steps: steps}
}

func step(tool, how string) app.WorkflowStep { return app.WorkflowStep{Tool: tool, How: how} }

func editingWorkflows() []app.Workflow {
	return []app.Workflow{
		workflow("Find and read a page",
			step("search-document", "pass words of its name as `query`, and take the `id` of the match."),
			step("get-document-by-id",
				"gives the draft: `values`, and the name and state of each culture in `variants`."),
			step("get-document-urls", "pass the id in a list, to see where the published page is served."),
		),
		workflow("Walk the content tree",
			step("get-document-root", "lists the top pages."),
			step("get-document-children",
				"pass the `id` of each item with `hasChildren` as `parentId`, and follow `nextCursor`."),
		),
		workflow("Change a page and publish it",
			step("get-document-by-id", "shows the `alias`, `culture` and shape of each value."),
			step("update-and-publish-document",
				"send only the values that change in `data.values`, and name the cultures to publish in "+
					"`culturesToPublish` (`[]` if the page does not vary)."),
			step("get-document-publish", "confirms what visitors now get."),
		),
		workflow("Change the text in one block",
			step("get-document-by-id", "find the block's `key` in the `contentData` of the property's value."),
			step("update-block-property",
				"pass that key as `contentKey`, with the block's new values. The other blocks are kept."),
			step("publish-document",
				"makes it live. If the page has several cultures, name them in `data.publishSchedules`."),
		),
		workflow("Translate a page",
			step("update-document",
				"send the new culture's name in `data.variants` and its values in `data.values`. The "+
					"other cultures are kept."),
			step("publish-document", "name the new culture in `data.publishSchedules`."),
		),
		workflow("Make a page from a similar one",
			step("copy-document", "saves a draft with the same type and values, and returns its `id`."),
			step("get-document-by-id", "read the copy."),
			step("update-and-publish-document", "send its own name in `data.variants`, and the values that differ."),
		),
	}
}

func lifecycleWorkflows() []app.Workflow {
	return []app.Workflow{
		workflow("Publish a draft",
			step("get-document-by-id", "`variants` shows which cultures have unpublished changes."),
			step("publish-document",
				"give `data.publishSchedules` an entry for each culture; the culture is null if the type "+
					"does not vary."),
		),
		workflow("Remove a page safely",
			step("get-document-by-id-referenced-by", "shows what links to the page."),
			step("move-document-to-recycle-bin",
				"unpublishes it and takes it out of the tree, with all pages below it."),
		),
		workflow("Bring back a removed page",
			step("get-recycle-bin-document-root", "find the page in the bin."),
			step("restore-document-from-recycle-bin", "puts it back under its original parent, unpublished."),
		),
		workflow("Go back to an earlier version",
			step("get-document-version", "pass the page's id as `documentId`, and `culture` if it varies."),
			step("get-document-version-by-id", "check that the version holds what you want."),
			step("create-document-version-rollback", "pass the version's `id`, not the page's. It becomes the draft."),
			step("publish-document",
				"makes it live. If the page has several cultures, name them in `data.publishSchedules`."),
		),
	}
}

func settingsWorkflows() []app.Workflow {
	return []app.Workflow{
		workflow("Add a property to a document type",
			step("find-data-type", "choose the editor by `name`, and take its `id`."),
			step("get-document-type-by-id",
				"choose one of its `containers`. A new one must be sent with the property, since Umbraco "+
					"drops an empty one."),
			step("update-document-type",
				"send only the new property in `data.properties`: a new GUID as `id`, `alias`, `name`, "+
					"`dataType` and `container`."),
		),
		workflow("Edit a template",
			step("get-template-search", "find it by `query`."),
			step("get-template", "gives its Razor source in `content`."),
			step("update-template",
				"send the whole new source as `data.content`. It is live at once: templates have no draft."),
		),
		workflow("Translate a dictionary item",
			step("get-language", "lists the site's ISO codes."),
			step("find-dictionary", "find the item by `filter`."),
			step("update-dictionary-item", "send the new one in `data.translations`. The others are kept."),
		),
		workflow("Look into an error on the site",
			step("get-log-viewer-level-count", "counts entries between `startDate` and `endDate`."),
			step("get-log-viewer-log", "pass the same dates, and `logLevel` Error and Fatal."),
		),
	}
}
