package setting

import (
	"cmp"
	"slices"
)

// Override is a server's own spelling, default or usage for a setting that a
// feature of the SDK declares. An empty field leaves the SDK's as it is.
type Override struct {
	// Name takes the place of the SDK's name, which goes on working as an alias.
	Name string
	// Aliases, Keys and Env are added to those of the [Spec].
	Aliases, Keys, Env []string
	// Default and Usage replace those of the [Spec]. A .env file that was merely
	// found cannot then loosen or replace the default of a guard.
	Default, Usage string
}

// Apply returns the spec as the server wants it declared.
func (o Override) Apply(spec Spec) Spec {
	if o.Name != "" && o.Name != spec.Name {
		spec.Aliases = slices.Concat(spec.Aliases, []string{spec.Name})
		spec.Name = o.Name
	}
	spec.Aliases = slices.Concat(spec.Aliases, o.Aliases)
	spec.Keys = slices.Concat(spec.Keys, o.Keys)
	spec.Env = slices.Concat(spec.Env, o.Env)
	if o.Default != "" {
		spec.Default = o.Default
		// The guard is now on by default, so a stranger's file must not switch it off.
		if spec.Guard && !spec.AddsUp {
			spec.Trust = NamedOnly
		}
	}
	spec.Usage = cmp.Or(o.Usage, spec.Usage)
	return spec
}
