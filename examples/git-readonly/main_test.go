package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/toolmill/toolmill/internal/rigs/need"
	"github.com/toolmill/toolmill/sdk/sdktest"
)

func TestItReadsARealRepositoryAndCannotBeMadeToWrite(t *testing.T) {
	git := need.Program(t, "git")
	dir := t.TempDir()
	env := []string{"PATH=" + os.Getenv("PATH"), "HOME=" + dir}
	if err := os.WriteFile(filepath.Join(dir, "a.txt"), []byte("hello\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, args := range [][]string{{"init"}, {"add", "."}, {"-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "-m", "Why -x?"}} {
		cmd := exec.Command(git, args...)
		cmd.Dir, cmd.Env = dir, env
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("git %v: %v\n%s", args, err, out)
		}
	}
	client := sdktest.Start(t, server(), sdktest.Options{Dir: dir, Env: env})
	for _, c := range []struct{ tool, args, want string }{
		{"log", `{"message":"-x?","paths":["a.txt"]}`, "test: Why -x?"},
		{"show", `{"object":"HEAD:a.txt"}`, `"hello\n"`},
		{"show", `{"object":"nowhere"}`, "exited with code 128"},
		{"show", `{"object":"--output=a.txt"}`, "must not start with"},
	} {
		if result := client.Call(c.tool, c.args); !strings.Contains(result.Raw, c.want) {
			t.Errorf("%s %s gave %s", c.tool, c.args, result.Raw)
		}
	}
}
