// Package tools holds the Umbraco tools that toolmill.yaml cannot express,
// written by hand on the generated types of package api.
package tools

import (
	"slices"

	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/servers/umbraco-mcp/internal/api"
)

// Catalog returns the generated tools with the hand-written ones, and with a
// check around each tool whose request Umbraco may accept and then get wrong.
func Catalog() sdk.Catalog {
	catalog := api.Catalog().With(slices.Concat(
		createTools(),
		copyTools(),
		publishTools(),
		typeTools(),
		listTools(),
		settingTools(),
		codeTools(),
		mediaTools(),
		updateTools(),
	)...)
	busy := new(claims)
	for i, tool := range catalog.Tools {
		if check := checkFor(tool.Name, busy); check != nil {
			wrapped := *tool
			wrapped.Handler = checked{tool.Handler, check}
			wrapped.MayDelete = updatesType(tool.Name)
			catalog.Tools[i] = &wrapped
		}
	}
	return catalog
}

// The sections of the backoffice, as Umbraco reports them for the API user.
const (
	inContent     = "Umb.Section.Content"
	inLibrary     = "Umb.Section.Library"
	inMedia       = "Umb.Section.Media"
	inSettings    = "Umb.Section.Settings"
	inTranslation = "Umb.Section.Translation"
)

// allOf requires each of the grants.
func allOf(grants ...string) [][]string {
	return slices.Collect(slices.Chunk(grants, 1))
}

// reference is nil for no id, which Umbraco reads as the top level or as none.
func reference(id string) *api.ReferenceByIDModel {
	if id == "" {
		return nil
	}
	return &api.ReferenceByIDModel{ID: id}
}

// optional is nil for no text.
func optional(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}

// text is empty for nil.
func text(optional *string) string {
	if optional == nil {
		return ""
	}
	return *optional
}

// convert returns the list that f makes of each item.
func convert[From, To any](items []From, f func(From) To) []To {
	out := make([]To, len(items))
	for i, item := range items {
		out[i] = f(item)
	}
	return out
}
