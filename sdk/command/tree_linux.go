package command

import (
	"bytes"
	"fmt"
	"os"
	"strconv"
	"syscall"
)

func dieWithParent(attributes *syscall.SysProcAttr) { attributes.Pdeathsig = syscall.SIGKILL }

// sessionProcesses returns the processes of a session and their descendants, some of
// which may have left its process group.
func sessionProcesses(session int) []int {
	entries, _ := os.ReadDir("/proc")
	children := map[int][]int{}
	var found []int
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err != nil {
			continue
		}
		parent, itsSession, ok := readStat(pid)
		switch {
		case !ok:
		case itsSession == session:
			found = append(found, pid)
		default:
			children[parent] = append(children[parent], pid)
		}
	}
	// The list grows as it is walked, until it has all descendants.
	for i := 0; i < len(found); i++ {
		found = append(found, children[found[i]]...)
	}
	return found
}

// readStat returns the parent and the session of a process, unless it is gone.
func readStat(pid int) (parent, session int, ok bool) {
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	if err != nil {
		return 0, 0, false
	}
	// The name in brackets may hold anything, so the fields are counted from its end.
	afterName := string(stat[bytes.LastIndexByte(stat, ')')+1:])
	var state string
	var group int
	_, err = fmt.Sscan(afterName, &state, &parent, &group, &session)
	return parent, session, err == nil
}
