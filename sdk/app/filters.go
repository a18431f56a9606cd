package app

import (
	"cmp"
	"context"

	"github.com/toolmill/toolmill/sdk/app/setting"
)

// Filters offers the settings that select tools by mode, collection, slice and name.
func Filters(a *App) {
	declare := func(override setting.Override, spec setting.Spec) setting.Value[[]string] {
		spec.Placeholder = "A,B"
		spec.Group = setting.GroupSelect
		spec.Guard = true
		return a.Settings.List(override.Apply(spec))
	}
	modes := declare(a.Overrides.ToolModes, setting.Spec{
		Name:  "tool-modes",
		Usage: "Serve the collections of these modes.",
	})
	includeCollections := declare(a.Overrides.IncludeToolCollections, setting.Spec{
		Name:  "include-tool-collections",
		Usage: "Serve these collections, and those of the modes given.",
	})
	excludeCollections := declare(a.Overrides.ExcludeToolCollections, setting.Spec{
		Name:   "exclude-tool-collections",
		AddsUp: true,
		Usage:  "Hide these collections.",
	})
	includeSlices := declare(a.Overrides.IncludeSlices, setting.Spec{
		Name: "include-slices",
		Usage: "Serve only tools with these slices, such as read, list, search, tree, " +
			"create, update, delete, publish, move and copy.",
	})
	excludeSlices := declare(a.Overrides.ExcludeSlices, setting.Spec{
		Name:   "exclude-slices",
		AddsUp: true,
		Usage:  "Hide tools with any of these slices.",
	})
	includeTools := declare(a.Overrides.IncludeTools, setting.Spec{
		Name: "include-tools",
		Usage: "Serve only these tools, if the other filters let them pass. " +
			"Globs such as get-* work in every filter.",
	})
	excludeTools := declare(a.Overrides.ExcludeTools, setting.Spec{
		Name:   "exclude-tools",
		AddsUp: true,
		Usage:  "Hide these tools.",
	})

	a.beforeConfigure(func(context.Context) error {
		a.filter.Modes = modes.Get()
		a.filter.IncludeCollections = includeCollections.Get()
		a.filter.ExcludeCollections = excludeCollections.Get()
		a.filter.IncludeSlices = includeSlices.Get()
		a.filter.ExcludeSlices = excludeSlices.Get()
		a.filter.IncludeTools = includeTools.Get()
		a.filter.ExcludeTools = excludeTools.Get()

		// Modes and collections add up, so each could widen the other.
		return cmp.Or(
			checkNotWidened(modes.Entry, includeCollections.Entry),
			checkNotWidened(includeCollections.Entry, modes.Entry),
		)
	})
}

// checkNotWidened keeps a found file from adding to the tools that the user or the server chose.
func checkNotWidened(added, chosen *setting.Entry) error {
	isChosen := len(chosen.Values()) > 0 && !chosen.Origin().Found
	if added.Origin().Found && isChosen {
		return added.Distrust("add to the tools chosen by " + chosen.Origin().Where)
	}
	return nil
}
