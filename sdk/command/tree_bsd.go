//go:build unix && !linux

package command

import "syscall"

// These systems have no death signal and no /proc, so the process group is
// all that is ended.

func dieWithParent(*syscall.SysProcAttr) {}

func sessionProcesses(int) []int { return nil }
