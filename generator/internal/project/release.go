package project

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"runtime/debug"

	"github.com/go-json-experiment/json"
	"golang.org/x/mod/semver"

	"github.com/toolmill/toolmill/internal/plumbing/version"
)

// Release is the version of the SDK that goes with this program's generator.
type Release struct {
	Version string
	// Dir is its source in Go's module cache, or "" if it is not there.
	Dir           string
	Sum, GoModSum string
}

// FindRelease returns the version that this program was installed or packaged
// as. It looks in the module cache alone, and downloads nothing.
func FindRelease(ctx context.Context) Release {
	release := Release{Version: semver.Canonical("v" + version.Built(version.Toolmill))}
	if info, ok := debug.ReadBuildInfo(); ok {
		// As the tool of a project, this program is a dependency.
		for _, module := range append(info.Deps, &info.Main) {
			if module.Path == sdkModule && module.Sum != "" {
				release.Version = module.Version
			}
		}
	}
	cmd := exec.CommandContext(ctx, "go", "mod", "download", "-json", sdkModule+"@"+release.Version)
	cmd.Env = append(cmd.Environ(), "GO111MODULE=on", "GOWORK=off", "GOTOOLCHAIN=local")
	// GONOPROXY=none keeps a private module from being fetched past the proxy.
	cmd.Env = append(cmd.Env, "GOPROXY=off", "GONOPROXY=none")
	cmd.Dir = os.TempDir() // inside a module, Go would add to its go.sum
	if out, err := cmd.Output(); err == nil {
		_ = json.Unmarshal(out, &release) // Without the folder, the user is told to run "go mod tidy".
	}
	return release
}

// sums returns the release's two lines of a go.sum.
func (r Release) sums() string {
	return fmt.Sprintf("%s %s %s\n%[1]s %[2]s/go.mod %[4]s\n", sdkModule, r.Version, r.Sum, r.GoModSum)
}
