package app

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/toolmill/toolmill/internal/engine"
	"github.com/toolmill/toolmill/internal/engine/approval"
	"github.com/toolmill/toolmill/internal/engine/audit"
	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/sdk/app/setting"
)

// MaxEffect offers --max-effect.
func MaxEffect(a *App) {
	most := a.Settings.String(setting.Spec{
		Name:    "max-effect",
		Choices: []string{"read", "update", "delete"},
		Group:   setting.GroupGuard,
		Guard:   true,
		Usage:   "The most that a call may do; update includes create. Tools above it are not listed and cannot be called.",
	})
	a.OnConfigure(func(context.Context) error {
		if most.Get() == "" {
			return nil
		}
		var effect sdk.Effect
		err := effect.UnmarshalText([]byte(most.Get()))
		a.Limit(effect)
		return err
	})
}

// Approval offers --approval and --approval-timeout. A server chooses another
// default in a later feature:
//
//	a.Settings.Spec("approval").Default = "auto"
func Approval(a *App) {
	mode := a.Settings.String(setting.Spec{
		Name: "approval", Choices: []string{"auto", "elicit", "client", "none"}, Default: "client",
		Group: setting.GroupGuard, Guard: true, Trust: setting.NamedOnly,
		Usage: "How writes are approved: elicit asks the user and refuses if the client cannot, auto asks if it can, " +
			"client relies on the client's own permission prompt, and none is for trusted automation.",
	})
	mode.Loosens = func(value string) bool {
		strictness := []approval.Approval{approval.ApproveAuto, approval.ApproveElicit}
		return slices.Index(
			strictness,
			approval.Approval(value),
		) < slices.Index(
			strictness,
			approval.Approval(mode.Default),
		)
	}
	life := a.Settings.Duration(setting.Spec{
		Name:    "approval-timeout",
		Default: fmt.Sprintf("%.0fm", engine.DefaultApprovalLife.Minutes()),
		Group:   setting.GroupGuard,
		Usage:   "How long the user has to approve a write.",
	})
	a.OnConfigure(func(context.Context) error {
		// The default does not undo what an earlier feature has set.
		if mode.Given() || a.Approval == "" {
			a.Approval = mode.Get()
		}
		a.engine.ApprovalLife = life.Get()
		return nil
	})
}

// AuditLog offers --audit-log.
func AuditLog(a *App) {
	file := a.Settings.String(setting.Spec{
		Name: "audit-log", Placeholder: "FILE", Group: setting.GroupGuard, Guard: true, Trust: setting.OwnCredentials,
		Usage: "Append a JSON line for every call to this file. A write that cannot be recorded does not run.",
	})
	a.OnConnect(func(context.Context) error {
		if file.Get() == "" {
			return nil
		}
		path := a.Path(file.Get())
		if file.Origin().Found && !plainLog(path) {
			return setting.Distrust(file.Entry, "name a log that is a link, or that does not end in .jsonl or .log")
		}
		if a.isStream(path) {
			return fmt.Errorf("%s names stdin or stdout, which carry the protocol; name a file", file.Origin().Where)
		}
		log, err := audit.Open(path, a.Name, a.engine.Log)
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
		a.Serve.Health = append(a.Serve.Health, log.Err)
		return nil
	})
}

// plainLog keeps a stranger's settings from appending to a file such as a
// shell's profile.
func plainLog(path string) bool {
	info, err := os.Lstat(path)
	return slices.Contains([]string{".jsonl", ".log"}, filepath.Ext(path)) &&
		(errors.Is(err, fs.ErrNotExist) || err == nil && info.Mode().IsRegular())
}

func (a *App) isStream(path string) bool {
	named, err := os.Stat(path)
	return filepath.Base(path) == "-" ||
		err == nil && slices.ContainsFunc([]any{a.Stdin, a.Stdout}, func(stream any) bool {
			file, ok := stream.(*os.File)
			if !ok {
				return false
			}
			info, err := file.Stat()
			return err == nil && info.Mode()&fs.ModeDevice == 0 && os.SameFile(named, info)
		})
}
