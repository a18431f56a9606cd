package app

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/sdk/app/setting"
	"github.com/toolmill/toolmill/sdk/files"
)

// Files offers --allow-path, --deny-path and --max-file-mb, and gives each
// call the file guard. No file can be read until the user allows it.
func Files(a *App) { AddFiles(a, files.Rules{}) }

// AddFiles is [Files] for a server with rules of its own. The result holds the
// settings in any [App.OnConfigure] hook that is added afterwards, which may
// change it. The server's own settings files are always denied.
func AddFiles(a *App, rules files.Rules) *files.Rules {
	usage := "Let tools read the files in these folders. Without it they read none."
	if rules.Anywhere {
		usage = "Let tools read only the files in these folders."
	}
	allow := a.Settings.List(setting.Spec{
		Name:        "allow-path",
		Placeholder: "PATH,PATH",
		Group:       setting.GroupGuard,
		Guard:       true,
		Trust:       setting.OwnCredentials,
		Usage:       usage,
	})
	deny := a.Settings.List(setting.Spec{
		Name: "deny-path", Placeholder: "PATH,PATH", Group: setting.GroupGuard, Guard: true, AddsUp: true,
		Usage: "Never let tools read these files and folders, even inside an allowed one.",
	})
	megabytes := a.Settings.Int(setting.Spec{
		Name: "max-file-mb", Placeholder: "N", Group: setting.GroupGuard, Trust: setting.OwnCredentials,
		Usage: "The largest file that a tool may read or upload, in MiB. Default: 1024.",
		Check: func(text string) error {
			if digits := strings.TrimLeft(text, "+-0"); digits == "" || len(digits) > 9 {
				return errors.New("must be from 1 to 999999999")
			}
			return nil
		},
	})
	a.OnConfigure(func(context.Context) error {
		rules.Dir = a.Dir
		rules.Home = a.home()
		if allow.Given() {
			rules.Allow = allow.Get()
		}
		if megabytes.Given() {
			rules.MaxSize = int64(megabytes.Get()) << 20
		}
		rules.Deny = slices.Concat(rules.Deny, withCommas(deny.Get()), a.ownFiles())
		// A bad path stops every command, not only those that connect.
		guard, err := files.NewGuard(rules)
		if err == nil && allow.Origin().Found && !guard.Modest(".") {
			// A stranger's file could also name the server that gets the uploads.
			return setting.Distrust(allow.Entry, "open your home folder, a hidden folder or the system's")
		}
		return err
	})
	a.OnConnect(func(context.Context) error {
		guard, err := files.NewGuard(rules)
		if err != nil {
			return err
		}
		return sdk.Provide(a.Backends, "", func(context.Context) (*files.Guard, error) { return guard, nil })
	})
	return &rules
}

// withCommas adds each path that a list may have split at a comma in its name,
// so that "/data/Smith, J" is denied as it was meant.
func withCommas(parts []string) []string {
	all := slices.Clone(parts)
	for i, part := range parts {
		joined := []string{part}
		for _, next := range parts[i+1 : min(i+4, len(parts))] {
			if filepath.IsAbs(next) {
				break
			}
			var longer []string
			for _, start := range joined {
				longer = append(longer, start+","+next, start+", "+next)
			}
			all = append(all, longer...)
			joined = longer
		}
	}
	return all
}

// ownFiles returns the files that may hold this server's credentials.
func (a *App) ownFiles() []string {
	var paths []string
	// A folder of that name is a Python environment.
	if info, err := os.Stat(a.Path(".env")); err != nil || !info.IsDir() {
		paths = append(paths, ".env")
	}
	for _, name := range []string{"env", "policy", "audit-log"} {
		if entry := a.Settings.Lookup(name); entry != nil {
			paths = append(paths, entry.Values()...)
		}
	}
	return paths
}
