package command

import "slices"

// Drop goes once nothing uses it.
func Drop(env []string, names ...string) []string {
	return slices.DeleteFunc(slices.Clone(env), func(pair string) bool { return len(Keep([]string{pair}, names...)) > 0 })
}
