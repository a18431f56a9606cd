//go:build unix

package gitea_test

import (
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/toolmill/toolmill/internal/rigs/need"
)

const settings = `RUN_USER = %s
RUN_MODE = prod
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = %d
ROOT_URL = %s/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
[security]
INSTALL_LOCK = true
[indexer]
ISSUE_INDEXER_TYPE = db
[cron.update_checker]
ENABLED = false
[log]
LEVEL = error
`

const password = "a long: pass word"

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// startGitea starts an empty instance on loopback, with the administrator ada.
func startGitea(t *testing.T) (url, token string) {
	program := need.Program(t, "gitea")
	need.Program(t, "git")
	// Another user cannot enter t.TempDir.
	dir, err := os.MkdirTemp("", "gitea")
	must(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	account, credential := runAs(t)

	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	url = "http://" + listener.Addr().String()
	config := filepath.Join(dir, "app.ini")
	must(t, os.WriteFile(config, fmt.Appendf(nil, settings, account, listener.Addr().(*net.TCPAddr).Port, url), 0o600))
	if credential != nil {
		must(t, os.Chown(dir, int(credential.Uid), int(credential.Gid)))
		must(t, os.Chown(config, int(credential.Uid), int(credential.Gid)))
	}
	gitea := func(args ...string) *exec.Cmd {
		cmd := exec.Command(program, append([]string{"--config", config, "--work-path", dir}, args...)...)
		cmd.Dir = dir
		cmd.SysProcAttr = &syscall.SysProcAttr{Credential: credential}
		cmd.Env = []string{"HOME=" + dir, "USER=" + account, "PATH=" + os.Getenv("PATH")}
		return cmd
	}
	for _, args := range [][]string{
		{"migrate"},
		{"admin", "user", "create", "--admin", "--username", "ada", "--email", "ada@example.invalid", "--password", password},
		{"admin", "user", "generate-access-token", "--username", "ada", "--scopes", "all", "--raw"},
	} {
		out, err := gitea(args...).CombinedOutput()
		token = strings.TrimSpace(string(out))
		if err != nil {
			t.Fatalf("gitea %s: %v\n%s", args, err, out)
		}
	}

	web := gitea("web")
	web.Stdout = t.Output()
	web.Stderr = t.Output()
	must(t, listener.Close())
	must(t, web.Start())
	t.Cleanup(func() {
		_ = web.Process.Kill()
		_ = web.Wait()
	})
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(50 * time.Millisecond) {
		response, err := http.Get(url + "/api/healthz")
		if err == nil {
			must(t, response.Body.Close())
			return url, token
		}
		if time.Now().After(deadline) {
			t.Fatalf("Gitea did not start: %v", err)
		}
	}
}

// runAs chooses the user that Gitea runs as, since it refuses to be root.
func runAs(t *testing.T) (name string, credential *syscall.Credential) {
	account, err := user.Current()
	must(t, err)
	if os.Getuid() != 0 {
		return account.Username, nil
	}
	account, err = user.Lookup("nobody")
	must(t, err)
	uid, _ := strconv.Atoi(account.Uid)
	gid, _ := strconv.Atoi(account.Gid)
	return account.Username, &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}
}
