// Package need finds what a test needs from outside the checkout. When a
// thing is missing the test is skipped with the reason, or fails if CI=true.
package need

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// Missing ends a test that cannot run here.
func Missing(t testing.TB, format string, args ...any) {
	t.Helper()
	if os.Getenv("CI") == "true" {
		t.Fatalf(format, args...)
	}
	t.Skipf(format, args...)
}

// Root returns the folder that holds go.mod.
func Root(t testing.TB) string {
	t.Helper()
	dir, err := os.Getwd()
	for err == nil && dir != filepath.Dir(dir) {
		if _, missing := os.Stat(filepath.Join(dir, "go.mod")); missing == nil {
			return dir
		}
		dir = filepath.Dir(dir)
	}
	t.Fatalf("no go.mod above the working folder: %v", err)
	return ""
}

// Shared returns the path of a reference file in the folder "shared" beside
// the checkout, which holds third-party specs and recordings.
func Shared(t testing.TB, name string) string {
	t.Helper()
	path := filepath.Join(Root(t), "..", "shared", filepath.FromSlash(name))
	if _, err := os.Stat(path); err != nil {
		Missing(t, "needs ../shared/%s, third-party material that is not in the repository", name)
	}
	return path
}

// Program returns the path of a program on PATH.
func Program(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		Missing(t, "needs %s on PATH; .ci/install installs it", name)
	}
	return path
}

// NPM returns the node_modules folder that holds the named packages, which
// .ci/install puts in the folder that TOOLMILL_NPM names.
func NPM(t testing.TB, packages ...string) string {
	t.Helper()
	Program(t, "node")
	modules := filepath.Join(os.Getenv("TOOLMILL_NPM"), "node_modules")
	for _, name := range packages {
		if _, err := os.Stat(filepath.Join(modules, name, "package.json")); err != nil {
			Missing(t, "needs the npm package %s under $TOOLMILL_NPM; .ci/install installs it", name)
		}
	}
	return modules
}

// Binary builds a main package of this module, such as "./servers/umbraco-mcp",
// and returns the path of the program.
func Binary(t testing.TB, pkg string) string {
	t.Helper()
	// The extension lets Windows run the file, and means nothing elsewhere.
	path := filepath.Join(t.TempDir(), filepath.Base(pkg)+".exe")
	build := exec.Command("go", "build", "-ldflags=-s -w", "-o", path, pkg)
	build.Dir = Root(t)
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("building %s: %v\n%s", pkg, err, out)
	}
	return path
}
