package streamable

import (
	"net"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// emptyAcceptQueue prepares a listener to be closed.
//
// Closing resets the connections that wait to be accepted, and a proxy that has
// already written to one cannot know that its request was never read. So the
// listener first ignores new attempts to connect, while the server accepts what
// is queued. Those attempts are repeated a second later, and cleanly refused.
func emptyAcceptQueue(listener net.Listener) {
	const timeToAccept = 100 * time.Millisecond
	socket, ok := listener.(syscall.Conn)
	if !ok {
		return
	}
	raw, err := socket.SyscallConn()
	if err != nil {
		return
	}
	_ = raw.Control(func(fd uintptr) { err = dropSYNPackets(int(fd)) })
	if err == nil {
		time.Sleep(timeToAccept)
	}
}

// dropSYNPackets attaches a filter that drops the first packet of a TCP connection.
func dropSYNPackets(socket int) error {
	const (
		tcpFlagsOffset = 13
		flagSYN        = 0x02
		dropPacket     = 0
		keepPacket     = ^uint32(0)
	)
	filter := []unix.SockFilter{
		{Code: unix.BPF_LD | unix.BPF_B | unix.BPF_ABS, K: tcpFlagsOffset},
		// Unless SYN is set, skip one instruction.
		{Code: unix.BPF_JMP | unix.BPF_JSET | unix.BPF_K, K: flagSYN, Jf: 1},
		{Code: unix.BPF_RET | unix.BPF_K, K: dropPacket},
		{Code: unix.BPF_RET | unix.BPF_K, K: keepPacket},
	}
	program := &unix.SockFprog{Len: uint16(len(filter)), Filter: &filter[0]}
	return unix.SetsockoptSockFprog(socket, unix.SOL_SOCKET, unix.SO_ATTACH_FILTER, program)
}
