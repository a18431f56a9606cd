package app

import (
	"context"
	"slices"

	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/sdk/app/setting"
)

// Filters offers the settings that select tools by mode, collection, slice and name.
func Filters(a *App) {
	list := func(into *[]string, name, usage string, addsUp bool) *setting.Entry {
		value := a.Settings.List(
			setting.Spec{
				Name:        name,
				Usage:       usage,
				Placeholder: "A,B",
				Group:       setting.GroupSelect,
				Guard:       true,
				AddsUp:      addsUp,
			},
		)
		a.OnConfigure(func(context.Context) error {
			switch {
			case !value.Given():
			case addsUp:
				// What a feature has excluded stays excluded.
				*into = slices.Concat(*into, value.Get())
			default:
				*into = value.Get()
			}
			return nil
		})
		return value.Entry
	}
	f := &a.Filter
	modes := list(&f.Modes, "tool-modes", "Serve the collections of these modes.", false)
	collections := list(
		&f.IncludeCollections,
		"include-tool-collections",
		"Serve these collections, and those of the modes given.",
		false,
	)
	list(&f.ExcludeCollections, "exclude-tool-collections", "Hide these collections.", true)
	list(
		&f.IncludeSlices,
		"include-slices",
		"Serve only tools with these slices, such as read, list, search, tree, create, update, delete, publish, move and copy.",
		false,
	)
	list(&f.ExcludeSlices, "exclude-slices", "Hide tools with any of these slices.", true)
	list(
		&f.IncludeTools,
		"include-tools",
		"Serve only these tools, if the other filters let them pass. Globs such as get-* work in every filter.",
		false,
	)
	list(&f.ExcludeTools, "exclude-tools", "Hide these tools.", true)

	a.OnConfigure(func(context.Context) error {
		// Modes and collections add up, so each could widen the other.
		for _, pair := range [][2]*setting.Entry{{modes, collections}, {collections, modes}} {
			if found, own := pair[0], pair[1]; found.Origin().Found && own.Given() && !own.Origin().Found {
				return setting.Distrust(found, "add to the tools chosen by "+own.Origin().Where)
			}
		}
		return nil
	})
}

// Readonly offers --readonly.
func Readonly(a *App) {
	readonly := a.Settings.Bool(setting.Spec{
		Name: "readonly", Group: setting.GroupGuard, Guard: true,
		Usage: "Serve only tools that read. The others are not listed and cannot be called.",
	})
	a.OnConfigure(func(context.Context) error {
		if readonly.Get() {
			a.Limit(sdk.Read)
		}
		return nil
	})
}

// DryRun offers --dry-run.
func DryRun(a *App) {
	dryRun := a.Settings.Bool(setting.Spec{
		Name: "dry-run", Group: setting.GroupGuard, Guard: true,
		Usage: "Answer each write with a preview of its requests instead of sending them. Reads still run.",
	})
	a.OnConfigure(func(context.Context) error {
		a.DryRun = a.DryRun || dryRun.Get()
		return nil
	})
}
