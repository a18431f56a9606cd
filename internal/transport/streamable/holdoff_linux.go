package streamable

import (
	"net"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// holdOff empties the queue of a listener that is about to close. Closing
// resets the connections in that queue, and a proxy that has already written to
// one cannot know that its request was never read. So the listener first ignores
// attempts to connect; they are repeated a second later, and cleanly refused.
func holdOff(listener net.Listener) {
	const flagsOffset, syn = 13, 0x02
	socket, ok := listener.(syscall.Conn)
	if !ok {
		return
	}
	raw, err := socket.SyscallConn()
	if err != nil {
		return
	}
	dropSYN := []unix.SockFilter{
		{Code: unix.BPF_LD | unix.BPF_B | unix.BPF_ABS, K: flagsOffset},
		{Code: unix.BPF_JMP | unix.BPF_JSET | unix.BPF_K, K: syn, Jf: 1},
		{Code: unix.BPF_RET | unix.BPF_K, K: 0},
		{Code: unix.BPF_RET | unix.BPF_K, K: ^uint32(0)},
	}
	program := &unix.SockFprog{Len: uint16(len(dropSYN)), Filter: &dropSYN[0]}
	if raw.Control(func(fd uintptr) {
		err = unix.SetsockoptSockFprog(int(fd), unix.SOL_SOCKET, unix.SO_ATTACH_FILTER, program)
	}) == nil && err == nil {
		time.Sleep(100 * time.Millisecond)
	}
}
