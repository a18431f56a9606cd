package main

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"strings"
)

// page is the manual's page that shows the tables.
const page = "docs/performance.md"

// refresh replaces the block of that name in a Markdown file.
func refresh(path, name, text string) error {
	old, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	const end = "<!-- end -->"
	start := "<!-- bench: " + name + " -->"
	before, rest, _ := strings.Cut(string(old), start)
	_, after, found := strings.Cut(rest, end)
	if !found {
		return fmt.Errorf("%s has no block from %s to %s", path, start, end)
	}
	return os.WriteFile(path, []byte(before+start+"\n\n"+text+"\n"+end+after), 0o600)
}

// machine says what the figures were taken on.
func machine(_ setup, out io.Writer) error {
	node, err := exec.Command("node", "--version").Output()
	if err != nil {
		return fmt.Errorf("running Node: %w", err)
	}
	processor := runtime.GOARCH
	cpus, _ := os.ReadFile("/proc/cpuinfo") // Only Linux has it.
	if _, rest, found := strings.Cut(string(cpus), "model name\t: "); found {
		processor, _, _ = strings.Cut(rest, "\n")
	}
	_, err = fmt.Fprintf(out, "Measured on %s with %d cores (%s), %s and Node %s.\n",
		runtime.GOOS, runtime.NumCPU(), processor, runtime.Version(), strings.TrimSpace(string(node)))
	return err
}
