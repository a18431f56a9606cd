//go:build unix

package command

import (
	"os"
	"os/exec"
	"syscall"
)

// processTree is a process and all that it starts.
type processTree struct{ root *os.Process }

// start gives the program a session of its own, which groups its children and
// leaves it no terminal to prompt on.
func start(cmd *exec.Cmd) (processTree, error) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	dieWithParent(cmd.SysProcAttr)
	err := cmd.Start()
	return processTree{cmd.Process}, err
}

func (t processTree) kill() {
	group := -t.root.Pid
	// Stopped processes start no more while those outside the group are looked
	// for. If there is no group, nothing is left.
	if syscall.Kill(group, syscall.SIGSTOP) != nil {
		return
	}
	for _, pid := range sessionProcesses(t.root.Pid) {
		_ = syscall.Kill(pid, syscall.SIGKILL)
	}
	_ = syscall.Kill(group, syscall.SIGKILL)
}
