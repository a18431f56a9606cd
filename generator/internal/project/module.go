package project

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/toolmill/toolmill/internal/plumbing/version"
)

const (
	sdkModule = "github.com/toolmill/toolmill"
	generator = sdkModule + "/generator/cmd/toolmill"
	// jsonModule is the only other module that generated code imports.
	jsonModule = "github.com/go-json-experiment/json"
	// goVersion is for a project without a checkout; "go mod tidy" raises it if need be.
	goVersion = "1.26.0"
)

// FindCheckout returns the checkout that this program was built in, lies in
// or is run in, or "" if there is none.
func FindCheckout() string {
	_, source, _, _ := runtime.Caller(0)
	program, _ := os.Executable() // a place that is unknown is not searched
	here, _ := filepath.Abs("go.mod")
	for _, path := range []string{source, program, here} {
		if dir := checkoutAround(path); dir != "" {
			return dir
		}
	}
	return ""
}

// checkoutAround returns the checkout that holds a file, or "".
func checkoutAround(path string) string {
	isInModuleCache := strings.Contains(path, "toolmill@v") // That is a release, and no checkout.
	if !filepath.IsAbs(path) || isInModuleCache {
		return ""
	}
	for path != filepath.Dir(path) {
		path = filepath.Dir(path)
		if _, err := readCheckout(path); err == nil {
			return path
		}
	}
	return ""
}

func readCheckout(dir string) (*modfile.File, error) {
	path := filepath.Join(dir, "go.mod")
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	if modfile.ModulePath(data) != sdkModule {
		return nil, errors.New("its go.mod is another module's")
	}
	return modfile.Parse(path, data, nil)
}

// moduleFiles returns go.mod and, if the SDK's source is at hand, go.sum. The
// project takes the SDK's own versions and sums, so it builds as it is.
func moduleFiles(path, checkout string, release Release) (map[string][]byte, error) {
	files := map[string][]byte{}
	mod := &modfile.File{}
	err := errors.Join(
		mod.AddModuleStmt(path),
		mod.AddGoStmt(goVersion),
		mod.AddTool(generator),
		mod.AddRequire(sdkModule, cmp.Or(release.Version, "v"+version.Toolmill)),
	)
	if err != nil {
		return nil, err
	}
	switch {
	case checkout != "":
		if files["go.sum"], err = useCheckout(mod, checkout); err != nil {
			return nil, fmt.Errorf("%s is not a checkout of Toolmill: %w", checkout, err)
		}
	case release.Dir != "":
		files["go.sum"], err = useVersions(mod, release.Dir)
		files["go.sum"] = append(files["go.sum"], release.sums()...)
	}
	if err != nil {
		return nil, err
	}
	mod.Cleanup()
	files["go.mod"], err = mod.Format()
	return files, err
}

func useCheckout(mod *modfile.File, dir string) (sums []byte, err error) {
	if dir, err = filepath.Abs(dir); err != nil {
		return nil, err
	}
	if sums, err = useVersions(mod, dir); err != nil {
		return nil, err
	}
	return sums, mod.AddReplace(sdkModule, "", filepath.ToSlash(dir), "")
}

// useVersions requires what the SDK in dir requires, and returns its sums.
func useVersions(mod *modfile.File, dir string) (sums []byte, err error) {
	own, err := readCheckout(dir)
	if err != nil {
		return nil, err
	}
	requires := []*modfile.Require{{Mod: mod.Require[0].Mod}}
	for _, require := range own.Require {
		requires = append(requires, &modfile.Require{Mod: require.Mod, Indirect: require.Mod.Path != jsonModule})
	}
	mod.SetRequireSeparateIndirect(requires)
	if own.Go != nil {
		if err := mod.AddGoStmt(own.Go.Version); err != nil {
			return nil, err
		}
	}
	return os.ReadFile(filepath.Join(dir, "go.sum"))
}
