package app

import "github.com/toolmill/toolmill/internal/version"

// packaged is the version that "toolmill package" links in. Nothing else sets it.
var packaged string

// BuildVersion returns the version of the running program, whose source states
// the given one or "". It is the first of:
//
//   - the version that "toolmill package" was given;
//   - the tag or pseudo-version that Go recorded, in which the stated version
//     stands for the 0.0.0 of a repository without tags;
//   - the stated version;
//   - 0.0.0-devel.
func BuildVersion(stated string) string {
	if packaged != "" {
		return packaged
	}
	return version.Built(stated)
}
