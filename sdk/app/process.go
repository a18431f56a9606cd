package app

import (
	"io"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// Process is all that a run takes from the operating system.
type Process struct {
	// Program is the program's file. Empty means that of this process.
	Program string
	// Args leaves out the program's name.
	Args []string
	// Env holds NAME=VALUE pairs.
	Env []string
	// Dir is the folder that relative paths start from. Empty means the
	// working folder.
	Dir            string
	Stdin          io.Reader
	Stdout, Stderr io.Writer
}

// Getenv returns a variable of [Process.Env].
func (a *App) Getenv(name string) string {
	for _, pair := range slices.Backward(a.Env) {
		if value, ok := strings.CutPrefix(pair, name+"="); ok {
			return value
		}
	}
	return ""
}

// Path returns the file that a setting names, starting from [Process.Dir]. A
// leading "~/" is the user's home, since a client starts a server with no shell.
func (a *App) Path(name string) string {
	home := a.home()
	if home != "" && strings.HasPrefix(filepath.ToSlash(name), "~/") {
		return filepath.Join(home, name[len("~/"):])
	}
	if a.Dir == "" || filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(a.Dir, name)
}

func (a *App) home() string {
	if runtime.GOOS == "windows" {
		return a.Getenv("USERPROFILE")
	}
	return a.Getenv("HOME")
}
