package app_test

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/toolmill/toolmill/sdk/sdktest"
)

// logged returns the values at a gjson path in each line of an audit log.
func logged(t *testing.T, path, fields string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	var values []string
	for line := range strings.Lines(string(text)) {
		if !gjson.Valid(line) || gjson.Get(line, "format").Int() != 1 {
			t.Fatalf("this is no line of the log: %.200s", line)
		}
		values = append(values, gjson.Get(line, fields).Raw)
	}
	return strings.Join(values, "\n")
}

func TestEveryCallIsLoggedWithItsOutcomeAndNoSecret(t *testing.T) {
	b := newBank(t)
	path := filepath.Join(t.TempDir(), "audit.jsonl")
	client := sdktest.Start(t, b.Server, sdktest.Options{Args: []string{"--audit-log", path, "--max-effect", "update"}})
	for _, tool := range []string{"look", "pay", "undo", "no\nsuch"} {
		client.Call(tool, payment{To: "ann\u2028", PIN: "pin-4711"})
	}
	client.Call("pay", `{"to":1}`)
	sdktest.Run(t, b.Server, sdktest.Options{Args: []string{"--audit-log", path, "--dry-run", "--call", "undo"}})
	call(t, b.connect(t, stateless, false, says("decline"), "--audit-log", path, "--approval", "auto"), pay("ann"))
	call(t, b.connect(t, handshake, false, says("accept"), "--audit-log", path, "--approval", "auto"), pay("ann"))
	want := `["look","succeeded",["GET"],["succeeded"],[200]]
["pay","started",["POST"],["planned"],[]]
["pay","succeeded",["POST"],["succeeded"],[200]]
["undo","refused",[],[],[],"unknown_tool"]
["no\nsuch","refused",[],[],[],"unknown_tool"]
["pay","refused",[],[],[],"invalid_arguments"]
["undo","dry-run",["DELETE"],["planned"],[]]
["pay","asked",["POST"],["planned"],[],"approval_pending"]
["pay","declined",["POST"],["planned"],[],"declined"]
["pay","started",["POST"],["planned"],[],true]
["pay","succeeded",["POST"],["succeeded"],[200],true]`
	got := logged(t, path, "[tool,outcome,requests.#.method,requests.#.outcome,requests.#.status,approved,error.type]")
	if got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
	if ids := strings.Fields(logged(t, path, "id")); ids[1] != ids[2] || ids[0] == ids[1] {
		t.Errorf("the ids are %s", ids)
	}
	all := logged(t, path, "@this")
	wantNone(t, all, `4711"`, "\u2028")
	wantAll(t, all, `"arguments":{"to":"ann\u2028","pin":"[toolmill:masked]"}`, `"server":"bank-mcp"`, `"time":"20`)
}

func TestTheLogIsPrivateAndItsLinesStayWholeAmongServers(t *testing.T) {
	b := newBank(t)
	path := filepath.Join(t.TempDir(), "audit.jsonl")
	const torn = `{"format":1,"ti`
	if err := os.WriteFile(path, []byte(torn), 0o644); err != nil {
		t.Fatal(err)
	}
	var calls sync.WaitGroup
	for range 4 {
		client := sdktest.Start(t, b.Server, sdktest.Options{Args: []string{"--audit-log", path}})
		for range 10 {
			calls.Go(func() { client.Call("look", payment{To: strings.Repeat("x", 100_000)}) })
		}
	}
	calls.Wait()
	if info, _ := os.Stat(path); runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("the mode is %s", info.Mode())
	}
	text, _ := os.ReadFile(path)
	rest := filepath.Join(folder(t, "rest", strings.TrimPrefix(string(text), torn+"\n")), "rest")
	if got := strings.Count(logged(t, rest, "outcome"), "succeeded"); got != 40 {
		t.Errorf("%d of 40 calls are logged", got)
	}
}

func TestAWriteIsInTheLogBeforeItIsSentAndTheLogCanBeRotated(t *testing.T) {
	b := newBank(t)
	path := filepath.Join(t.TempDir(), "audit.jsonl")
	b.onWrite = func() { _ = os.Rename(path, path+".1") }
	sdktest.Start(t, b.Server, sdktest.Options{Args: []string{"--audit-log", path}}).MustCall("pay", nil)
	before := logged(t, path+".1", "outcome")
	after := logged(t, path, "outcome")
	if before != `"started"` || after != `"succeeded"` {
		t.Errorf("the logs hold %s and %s", before, after)
	}
}

func TestAWriteThatCannotBeRecordedDoesNotRun(t *testing.T) {
	dir := t.TempDir()
	paths := []string{filepath.Join(dir, "audit.jsonl")}
	if runtime.GOOS == "linux" {
		paths = append(paths, "/dev/full")
	}
	for _, path := range paths {
		b := newBank(t)
		client := sdktest.Start(t, b.Server, sdktest.Options{Args: []string{"--audit-log", path}})
		_ = os.RemoveAll(dir)
		wantAll(t, client.Call("pay", nil).JSON, "cannot be recorded")
		client.MustCall("look", nil)
		wantAll(t, client.Close().Stderr, "audit log cannot be written", "missing from the audit log")
		if len(b.written()) > 0 {
			t.Errorf("with %s, %q was sent", path, b.written())
		}
	}
}

func TestALogThatCannotServeStopsStartUp(t *testing.T) {
	for want, options := range map[string]sdktest.Options{
		"opening the audit log": {Args: []string{"--audit-log", "missing/audit.jsonl"}},
		"carry the protocol":    {Args: []string{"--audit-log", "-"}},
		"merely found":          {Dir: folder(t, ".env", "BANK_AUDIT_LOG=.profile")},
	} {
		out := sdktest.Run(t, newBank(t).Server, options)
		wantAll(t, out.Stderr, want)
		if out.Code != 2 {
			t.Errorf("%s: exit code %d", want, out.Code)
		}
	}
}
