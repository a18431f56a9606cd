package command_test

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/toolmill/toolmill/generator/internal/command"
	"github.com/toolmill/toolmill/generator/internal/naming"
	"github.com/toolmill/toolmill/internal/rigs/need"
)

func toolmill(t *testing.T, args ...string) string {
	t.Helper()
	var stdout, stderr bytes.Buffer
	if command.Run(append([]string{"toolmill"}, args...), nil, &stdout, &stderr) != 0 {
		t.Fatalf("toolmill %v: %s", args, &stderr)
	}
	return stdout.String()
}

// offline runs a program with no way to download a module, and returns its stdout.
func offline(t *testing.T, dir string, argv ...string) string {
	t.Helper()
	var stderr bytes.Buffer
	cmd := exec.CommandContext(t.Context(), argv[0], argv[1:]...)
	cmd.Dir = dir
	cmd.Env = append(os.Environ(), "GOPROXY=off", "GOWORK=off")
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%v: %v\n%s%s", argv, err, out, &stderr)
	}
	return string(out)
}

func TestANewProjectPassesItsTestsAndRegeneratesItself(t *testing.T) {
	t.Parallel()
	dir := filepath.Join(t.TempDir(), "My Server")
	toolmill(t, "new", dir, "--spec", "testdata/golden/hostile/spec.json")
	offline(t, dir, "go", "test", "./...")
	if out := offline(t, dir, "go", "generate"); !strings.Contains(out, "0 written, 0 removed") {
		t.Errorf("go generate changed the project: %s", out)
	}
}

func TestTheProjectOfARealSpecListsWhatServeLists(t *testing.T) {
	t.Parallel()
	for _, name := range strings.Fields(`github stripe.yaml discord.json twilio.json gitea.json keycloak.json qdrant.json meilisearch.json hydra.json
		etcd.json prometheus-3.1.yaml prometheus-3.2.yaml alertmanager.yaml museum.yaml petstore3.yaml matrix/api/client-server/sync.yaml`) {
		t.Run(naming.Kebab(name), func(t *testing.T) {
			t.Parallel()
			var location string
			if name == "github" {
				location = filepath.Join(
					need.NPM(t, "@octokit/openapi"),
					"@octokit/openapi/generated/api.github.com.json",
				)
			} else {
				location = need.Shared(t, "specs/"+name)
			}
			dir := t.TempDir()
			toolmill(t, "new", dir, "--spec", location)
			// Without debug information, it compiles and links in much less time.
			offline(
				t,
				dir,
				"go",
				"build",
				"-gcflags=example.com/...=-dwarf=false",
				"-ldflags=-s -w",
				"-o",
				"server.exe",
			)
			built := offline(t, dir, filepath.Join(dir, "server.exe"), "--list-tools", "--json")
			if served := toolmill(t, "serve", "--spec", location, "--list-tools", "--json"); built != served {
				t.Errorf("the project's list of %d bytes differs from serve's of %d", len(built), len(served))
			}
		})
	}
}
