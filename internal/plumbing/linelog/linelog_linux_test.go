package linelog_test

import (
	"bufio"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/toolmill/toolmill/internal/plumbing/linelog"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// eventually waits until the log has recovered, and the file holds that text.
func eventually(t *testing.T, log *linelog.Log, path, want string) {
	t.Helper()
	var text []byte
	for end := time.Now().Add(30 * time.Second); time.Now().Before(end); time.Sleep(10 * time.Millisecond) {
		text, _ = os.ReadFile(path)
		if string(text) == want && log.Err() == nil {
			return
		}
	}
	t.Fatalf("the file holds %q, and the log says %v", text, log.Err())
}

func TestAFullDiskLeavesWholeLinesAndLosesNone(t *testing.T) {
	path := filepath.Join(t.TempDir(), "log")
	must(t, os.WriteFile(path, []byte("torn"), 0o600))
	log := linelog.New(path, linelog.Options{})
	defer log.Close()
	must(t, log.Append([]byte("one\n")))

	var usual syscall.Rlimit
	must(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &usual))
	must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 12, Max: usual.Max}))
	appended := log.Append([]byte("a long line\n"))
	committed := log.Commit([]byte("never\n"))
	text, _ := os.ReadFile(path)
	must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &usual))
	if appended == nil || committed == nil || string(text) != "torn\none\n" {
		t.Fatalf("got %v, %v and %q", appended, committed, text)
	}
	eventually(t, log, path, "torn\none\na long line\n")
}

func TestALockThatIsHeldEndsTheWaitAndLinesFollowLater(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "log")
	log := linelog.New(path, linelog.Options{})
	defer log.Close()
	must(t, log.Open())
	reader, err := os.Open(path)
	must(t, err)
	must(t, syscall.Flock(int(reader.Fd()), syscall.LOCK_SH))
	for range 100 {
		if err := log.Append([]byte("line\n")); !errors.Is(err, linelog.ErrLocked) {
			t.Fatalf("got %v", err)
		}
	}
	must(t, reader.Close())
	eventually(t, log, path, strings.Repeat("line\n", 100))
}

func TestAPipeThatNobodyReadsEndsTheWaitAndKeepsItsLinesWhole(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "pipe")
	must(t, syscall.Mkfifo(path, 0o600))
	pipe, err := os.OpenFile(path, os.O_RDWR, 0)
	must(t, err)
	defer pipe.Close()
	log := linelog.New(path, linelog.Options{})
	defer log.Close()
	want := []string{strings.Repeat("x", 1<<20) + "\n", "next\n"}
	for _, line := range want {
		if err := log.Append([]byte(line)); !errors.Is(err, linelog.ErrStuck) {
			t.Fatalf("got %v", err)
		}
	}
	must(t, pipe.SetReadDeadline(time.Now().Add(30*time.Second)))
	lines := bufio.NewReader(pipe)
	for _, line := range want {
		if got, err := lines.ReadString('\n'); got != line {
			t.Fatalf("read %.20q, %v", got, err)
		}
	}
}
