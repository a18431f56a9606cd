package project

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// CheckEmpty refuses a folder that holds anything but a Git repository's own data.
func CheckEmpty(dir string) error {
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%s cannot be the project's folder: %w", dir, err)
	}
	if slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return entry.Name() != ".git" }) {
		return fmt.Errorf("%s is not empty; name a new folder, or run toolmill generate to update a project", dir)
	}
	return nil
}

// Write writes the project to an empty or new folder. If it fails, the folder
// is left empty, so that the command can be run again.
func (p *Project) Write(dir string) error {
	if err := CheckEmpty(dir); err != nil {
		return err
	}
	for name, content := range p.files {
		if err := writeFile(filepath.Join(dir, filepath.FromSlash(name)), content); err != nil {
			p.removeFrom(dir)
			return fmt.Errorf("writing the project: %w", err)
		}
	}
	return nil
}

func writeFile(path string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return os.WriteFile(path, content, 0o666)
}

func (p *Project) removeFrom(dir string) {
	for name := range p.files {
		top, _, _ := strings.Cut(name, "/")
		_ = os.RemoveAll(filepath.Join(dir, top)) // The error to report is that of writing.
	}
}
