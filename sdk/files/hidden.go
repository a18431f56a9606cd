package files

import (
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/toolmill/toolmill/sdk"
)

// hides reports whether a path leads through a hidden file or folder under
// home, which is where programs keep their credentials. An allowed place lifts
// that for its own path, but not for what is hidden further down.
func (g *Guard) hides(path string) bool {
	home := g.homeIdentity()
	allowed := identities(g.rules.Allow)
	passedHidden := false
	child := ""
	for at := range upwards(path) {
		info, err := os.Stat(at)
		if err == nil && home != nil && os.SameFile(info, home) {
			return passedHidden || strings.EqualFold(child, settingsFolder())
		}
		if err == nil && !passedHidden && among(info, allowed) {
			return false
		}
		child = filepath.Base(at)
		passedHidden = passedHidden || strings.HasPrefix(child, ".")
	}
	// If home is unknown, any hidden place may be under it.
	return passedHidden && home == nil
}

// settingsFolder is the folder in home that the system hides although its name
// has no dot. Where there is none, it is a name that no file can have.
func settingsFolder() string {
	switch runtime.GOOS {
	case "darwin":
		return "Library"
	case "windows":
		return "AppData"
	}
	return "/"
}

// homeIdentity returns nil if there is no home folder.
func (g *Guard) homeIdentity() fs.FileInfo {
	home, err := g.absolute("~")
	if err != nil {
		return nil
	}
	info, err := os.Stat(home)
	if err != nil {
		return nil
	}
	return info
}

func hiddenPlace(path string) *sdk.Problem {
	return sdk.Refusedf("%s is hidden or in a hidden folder, so it is in a place that this server "+
		"may not read unless --allow-path names that place", path)
}
