package pack

import (
	"fmt"
	"runtime"
	"slices"
	"strings"

	"github.com/toolmill/toolmill/internal/text/suggest"
)

// Target is a system to build for, as Go names it.
type Target struct{ OS, Arch string }

func allTargets() (all []Target) {
	for _, os := range []string{"darwin", "linux", "windows"} {
		all = append(all, Target{os, "amd64"}, Target{os, "arm64"})
	}
	return all
}

func host() Target { return Target{runtime.GOOS, runtime.GOARCH} }

// Targets returns the targets that the words name, or all for no words. A word
// is a list of OS/ARCH, OS, ARCH or "host", with commas between.
func Targets(words []string) ([]Target, error) {
	if len(words) == 0 {
		return allTargets(), nil
	}
	chosen := map[Target]bool{}
	for word := range strings.SplitSeq(strings.Join(words, ","), ",") {
		named, err := targetsNamed(word)
		if err != nil {
			return nil, err
		}
		for _, target := range named {
			chosen[target] = true
		}
	}
	return slices.DeleteFunc(allTargets(), func(t Target) bool { return !chosen[t] }), nil
}

func targetsNamed(word string) ([]Target, error) {
	// Node's and the makers' own names are as well known as Go's.
	spelling := strings.NewReplacer(
		"-", "/",
		"macos", "darwin", "win32", "windows",
		"x86_64", "amd64", "x64", "amd64", "aarch64", "arm64",
	)
	name := spelling.Replace(strings.ToLower(strings.TrimSpace(word)))
	if name == "host" && slices.Contains(allTargets(), host()) {
		return []Target{host()}, nil
	}
	var named []Target
	known := []string{"host"}
	for _, t := range allTargets() {
		if name == t.OS+"/"+t.Arch || name == t.OS || name == t.Arch {
			named = append(named, t)
		}
		known = append(known, t.OS+"/"+t.Arch, t.OS)
	}
	if named == nil {
		return nil, fmt.Errorf("%q is no target; there are darwin, linux and windows, each on amd64 and arm64%s",
			word, suggest.DidYouMean(name, known))
	}
	return named, nil
}

func (t Target) isWindows() bool { return t.OS == "windows" }

func (t Target) String() string { return t.OS + "-" + t.Arch }

// file returns the name of a command's program.
func (t Target) file(command string) string {
	if t.isWindows() {
		return command + ".exe"
	}
	return command
}

// platform and cpu are Node's process.platform and process.arch, and node is both.
func (t Target) platform() string { return strings.Replace(t.OS, "windows", "win32", 1) }
func (t Target) cpu() string      { return strings.Replace(t.Arch, "amd64", "x64", 1) }
func (t Target) node() string     { return t.platform() + "-" + t.cpu() }
