package command

import (
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// Find returns the absolute path of the first program of that name in the
// folders, such as those of [filepath.SplitList] on PATH. Relative folders are
// passed over, so that a stranger's checkout cannot supply the program.
func Find(name string, folders ...string) (string, bool) {
	for _, folder := range folders {
		if !filepath.IsAbs(folder) {
			continue
		}
		if path, err := exec.LookPath(filepath.Join(folder, name)); err == nil {
			return path, true
		}
	}
	return "", false
}

// Keep returns the pairs of env with these names, in any letter case.
func Keep(env []string, names ...string) []string {
	return slices.DeleteFunc(slices.Clone(env), func(pair string) bool {
		name, _, _ := strings.Cut(pair, "=")
		isWanted := func(wanted string) bool { return strings.EqualFold(name, wanted) }
		return !slices.ContainsFunc(names, isWanted)
	})
}
