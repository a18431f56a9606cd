// Package version tells which version of a program is running.
package version

import (
	"cmp"
	"runtime/debug"
	"strings"
)

// Toolmill is the release that this source states, for the generator and for the
// servers that come with it. See [Built] for the version of a built program.
const Toolmill = "0.1.0"

// packaged is the version that "toolmill package" links in. Nothing else sets it.
var packaged string

// untagged starts the version that Go gives a commit before the first tag.
const untagged = "0.0.0-"

// Built returns the version of the running program, whose source states
// the given one or "". It is the first of:
//
//   - the version that "toolmill package" was given;
//   - the tag or pseudo-version that Go recorded, in which the stated version
//     stands for the 0.0.0 of a repository without tags;
//   - the stated version;
//   - 0.0.0-devel.
func Built(stated string) string {
	if packaged != "" {
		return packaged
	}
	recorded := recordedVersion()
	if commit, ok := strings.CutPrefix(recorded, untagged); ok && stated != "" {
		return stated + "-" + commit
	}
	return cmp.Or(recorded, stated, untagged+"devel")
}

func recordedVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok && strings.HasPrefix(info.Main.Version, "v") {
		return info.Main.Version[1:]
	}
	return ""
}
