package main

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

// launcherSuite is the launch of [umbracoSuite] again, with umbraco-mcp behind
// the script that its npm package starts it with. Both sides then pay for Node.
func launcherSuite(s setup) (*suite, error) {
	direct, err := umbracoSuite(s)
	if err != nil {
		return nil, err
	}
	script, err := s.install(direct.ours.argv[0])
	if err != nil {
		direct.close()
		return nil, err
	}
	direct.ours.name = "umbraco-mcp from npm"
	direct.ours.argv = []string{"node", script}
	direct.measures = []measure{launch("Launch to tool list, npm launcher included", umbracoTools)}
	return direct, nil
}

// install makes the working folder an npm package that starts a built program
// by the name "packaged", and returns its launcher.
func (s setup) install(binary string) (string, error) {
	platform := strings.NewReplacer("windows", "win32", "amd64", "x64").Replace(runtime.GOOS + "-" + runtime.GOARCH)
	script, err := os.ReadFile(filepath.Join(s.root, "generator", "internal", "pack", "launch.cjs"))
	if err != nil {
		return "", err
	}
	manifest := fmt.Sprintf(
		`{"name":"packaged","version":"1.0.0","bin":{"packaged":"launch.cjs"},"binaries":{%q:%q}}`,
		platform,
		"./"+filepath.Base(binary),
	)
	if _, err := s.write("package.json", manifest); err != nil {
		return "", err
	}
	return s.write("launch.cjs", string(script))
}
