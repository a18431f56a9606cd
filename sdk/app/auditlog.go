package app

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/toolmill/toolmill/internal/engine/audit"
	"github.com/toolmill/toolmill/sdk/app/setting"
)

// AuditLog offers --audit-log.
func AuditLog(a *App) {
	a.flags.auditLog = a.Settings.String(a.Overrides.AuditLog.Apply(setting.Spec{
		Name:        "audit-log",
		Placeholder: "FILE",
		Group:       setting.GroupGuard,
		Guard:       true,
		Trust:       setting.OwnCredentials,
		Usage:       "Append a JSON line for every call to this file. A write that cannot be recorded does not run.",
	}))
	a.OnConnect(a.openAuditLog)
}

func (a *App) openAuditLog(context.Context) error {
	file := a.flags.auditLog
	if file.Get() == "" {
		return nil
	}
	path := a.Path(file.Get())
	if file.Origin().Found && !isPlainLog(path) {
		return file.Distrust("name a log that is a link, or that does not end in .jsonl or .log")
	}
	if a.carriesProtocol(path) {
		return fmt.Errorf("%s names stdin or stdout, which carry the protocol; name a file", file.Origin().Where)
	}

	log, err := audit.Open(path, a.Name, a.log)
	if err != nil {
		return err
	}
	a.OnExit(func() error {
		if err := log.Close(); err != nil {
			a.Logf("%v", err)
		}
		return nil
	})
	a.Dispatch.Journal = log.Journal
	a.Dispatch.Observers = append(a.Dispatch.Observers, log.Observe)
	a.healthChecks = append(a.healthChecks, log.Err)
	return nil
}

// isPlainLog keeps a stranger's settings from appending to a file such as a
// shell's profile.
func isPlainLog(path string) bool {
	extension := filepath.Ext(path)
	if extension != ".jsonl" && extension != ".log" {
		return false
	}
	info, err := os.Lstat(path)
	if err != nil {
		return errors.Is(err, fs.ErrNotExist)
	}
	return info.Mode().IsRegular()
}

// carriesProtocol reports whether a path stands for this run's stdin or stdout.
func (a *App) carriesProtocol(path string) bool {
	if filepath.Base(path) == "-" {
		return true
	}
	named, err := os.Stat(path)
	if err != nil {
		return false
	}
	stdin, _ := a.Stdin.(*os.File)
	stdout, _ := a.Stdout.(*os.File)
	for _, stream := range []*os.File{stdin, stdout} {
		// Stat fails for a nil file. A device, such as a terminal, may be shared.
		info, err := stream.Stat()
		if err == nil && info.Mode()&fs.ModeDevice == 0 && os.SameFile(named, info) {
			return true
		}
	}
	return false
}
