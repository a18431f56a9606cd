package command

import (
	"errors"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/toolmill/toolmill/generator/internal/config"
	"github.com/toolmill/toolmill/internal/lock"
)

// lockBeside returns the path of the lock that belongs to a configuration.
func lockBeside(configPath string) string {
	return strings.TrimSuffix(configPath, filepath.Ext(configPath)) + filepath.Ext(lock.DefaultName)
}

// useLockedNames makes the tools keep the names that the lock at path has for
// them. A lock that does not exist has none.
func useLockedNames(file *config.File, path string) error {
	requests, err := lock.ReadRequests(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	file.Locked = requests
	return err
}
