package register

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"strings"

	"github.com/go-json-experiment/json"
)

// Launch returns the words that start a program again from any folder. A file
// that npx or "go run" made lies in a cache and may be gone tomorrow, so those
// are started as they were this time. An empty program is the running one, and
// dir is the working folder.
func Launch(program, dir, command, version string) ([]string, error) {
	if program == "" {
		running, err := os.Executable()
		if err != nil {
			return nil, fmt.Errorf("finding this program's file: %w", err)
		}
		program = running
	}
	install, _, inPackage := strings.Cut(filepath.ToSlash(program), "/node_modules/")
	if inPackage && filepath.Base(filepath.Dir(install)) == "_npx" {
		return throughNPX(filepath.FromSlash(install), program, command, version)
	}
	info, hasInfo := debug.ReadBuildInfo()
	if hasInfo && madeByGoRun(program) {
		return throughGo(info, dir)
	}
	return []string{program}, nil
}

// throughNPX reads what npx was asked for from the manifest of its cache entry.
func throughNPX(install, program, command, version string) ([]string, error) {
	var manifest struct {
		Dependencies map[string]string `json:"dependencies"`
	}
	data, err := os.ReadFile(filepath.Join(install, "package.json"))
	if err == nil {
		err = json.Unmarshal(data, &manifest)
	}
	if err != nil {
		return nil, fmt.Errorf("finding the package that npx runs: %w", err)
	}
	for name, source := range manifest.Dependencies {
		// A platform's package has the name of the main one, and then the platform.
		if !strings.HasPrefix(program, filepath.Join(install, "node_modules", filepath.FromSlash(name))) {
			continue
		}
		path, isLocal := strings.CutPrefix(source, "file:")
		switch {
		case isLocal && filepath.IsAbs(path):
			source = path
		case isLocal:
			source = filepath.Join(install, path)
		case !strings.Contains(source, "://"):
			source = name + "@" + version
		}
		// Without --package, npx would try to execute a tarball's absolute path.
		words := []string{"npx", "--yes", "--package=" + source, "--", command}
		if runtime.GOOS == "windows" {
			words = append([]string{"cmd", "/c"}, words...) // npx is a batch file there
		}
		return words, nil
	}
	return []string{program}, nil
}

// madeByGoRun knows Go's two places: WORK/b001/exe, and HASH-d in its build cache.
func madeByGoRun(program string) bool {
	dir := filepath.Dir(program)
	name := filepath.Base(dir)
	inWorkFolder := name == "exe" && strings.Contains(dir, "go-build")
	hash, hasSuffix := strings.CutSuffix(name, "-d")
	inBuildCache := hasSuffix && len(hash) == 64
	return inWorkFolder || inBuildCache
}

func throughGo(info *debug.BuildInfo, dir string) ([]string, error) {
	tool, err := exec.LookPath("go")
	if err != nil || info.Path == "command-line-arguments" {
		return nil, errors.New(`this program is a temporary file of "go run"; ` +
			`build it with "go build", and ask that one`)
	}
	if info.Main.Sum != "" {
		return []string{tool, "run", info.Path + "@" + info.Main.Version}, nil
	}
	return []string{tool, "-C", dir, "run", info.Path}, nil
}
