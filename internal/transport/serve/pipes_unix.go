//go:build unix

package serve

import (
	"io"
	"os"
	"os/signal"
	"runtime"
	"syscall"

	"golang.org/x/sys/unix"
)

// tune prepares a process's standard streams. It returns what to read in place
// of in, and a function that undoes the changes.
func tune(in io.Reader, out io.Writer) (io.Reader, func()) {
	if in != os.Stdin || out != os.Stdout {
		return in, func() {}
	}
	// Without this, a client that goes away kills the process with writes in flight.
	broken := make(chan os.Signal, 1)
	signal.Notify(broken, syscall.SIGPIPE)
	polled, restore := pollStdin()
	// One client's calls mostly wait. On a second core, each hand-off between
	// their goroutines wakes a thread, which costs more than the work it takes on.
	cores := 0
	if os.Getenv("GOMAXPROCS") == "" {
		cores = runtime.GOMAXPROCS(1)
	}
	return polled, func() {
		runtime.GOMAXPROCS(cores)
		restore()
		signal.Stop(broken)
	}
}

// pollStdin puts a pipe or a socket under the runtime's poller. A blocking read
// would keep its thread, so that each call had to wake another to run on.
func pollStdin() (*os.File, func()) {
	unchanged := func() {}
	pollable := os.ModeSocket
	if runtime.GOOS == "linux" {
		// kqueue on macOS does not report the end of a named pipe.
		pollable |= os.ModeNamedPipe
	}
	info, err := os.Stdin.Stat()
	if err != nil || info.Mode()&pollable == 0 {
		return os.Stdin, unchanged
	}
	// The mode belongs to the open file, and os.Stdout does not expect it.
	for _, stream := range []*os.File{os.Stdout, os.Stderr} {
		if other, err := stream.Stat(); err != nil || os.SameFile(info, other) {
			return os.Stdin, unchanged
		}
	}
	if flags, err := unix.FcntlInt(0, unix.F_GETFL, 0); err != nil || flags&unix.O_NONBLOCK != 0 {
		return os.Stdin, unchanged
	}
	fd, err := unix.FcntlInt(0, unix.F_DUPFD_CLOEXEC, 3)
	if err != nil {
		return os.Stdin, unchanged
	}
	// If this fails, reads block as they did before.
	_ = unix.SetNonblock(fd, true)
	polled := os.NewFile(uintptr(fd), os.Stdin.Name())
	return polled, func() {
		polled.Close()
		_ = unix.SetNonblock(0, false)
	}
}
