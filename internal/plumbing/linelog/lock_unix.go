//go:build !windows

package linelog

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

const canRenameOpenFiles = true

// tryLockDescriptor takes the exclusive lock if it is free.
func tryLockDescriptor(fd uintptr) (bool, error) {
	err := unix.Flock(int(fd), unix.LOCK_EX|unix.LOCK_NB)
	if errors.Is(err, unix.EWOULDBLOCK) || errors.Is(err, unix.EINTR) {
		return false, nil
	}
	return err == nil, os.NewSyscallError("flock", err)
}

func unlockDescriptor(fd uintptr) error {
	return os.NewSyscallError("flock", unix.Flock(int(fd), unix.LOCK_UN))
}
