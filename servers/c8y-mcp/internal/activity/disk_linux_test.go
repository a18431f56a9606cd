package activity_test

import (
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
)

func TestAFullDiskLeavesNoHalfLine(t *testing.T) {
	// The limit below holds for every file of a process, and so also for the log that
	// go test keeps. The test therefore runs in a process of its own.
	const inChild = "ACTIVITY_TEST_FULL_DISK"
	if os.Getenv(inChild) == "" {
		child := exec.CommandContext(t.Context(), os.Args[0], "-test.v", "-test.run=^"+t.Name()+"$")
		child.Env = append(os.Environ(), inChild+"=1")
		output, err := child.CombinedOutput()
		if err != nil || !strings.Contains(string(output), "--- PASS") {
			t.Fatalf("%v: %s", err, output)
		}
		return
	}

	client, file, logged := start(t)
	client.Call("c8y_write", args{Command: "GET /user/currentUser"})
	logged()
	info, err := os.Stat(file)
	if err != nil {
		t.Fatal(err)
	}
	var usual syscall.Rlimit
	if err := syscall.Getrlimit(syscall.RLIMIT_FSIZE, &usual); err != nil {
		t.Fatal(err)
	}
	full := syscall.Rlimit{Cur: uint64(info.Size()) + 20, Max: usual.Max}
	for _, limit := range []*syscall.Rlimit{&full, &usual} {
		if err := syscall.Setrlimit(syscall.RLIMIT_FSIZE, limit); err != nil {
			t.Fatal(err)
		}
		client.Call("c8y_write", args{Command: "denied"})
	}
	if stderr := client.Close().Stderr; !strings.Contains(stderr, "missing from the activity log") {
		t.Errorf("the disk was not full: %s", stderr)
	}
	if lines := logged(); len(lines) != 2 {
		t.Errorf("logged %v", lines)
	}
}
