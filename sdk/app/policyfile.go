package app

import (
	"context"
	"fmt"
	"path/filepath"

	"github.com/toolmill/toolmill/internal/text/textfile"
	"github.com/toolmill/toolmill/sdk/app/setting"
)

const maxPolicyFile = 1 << 20

// PolicyFile offers --policy, a file that has the other settings as its keys.
// List it after [EnvFile], which may name the file.
func PolicyFile(a *App) {
	file := a.Settings.String(setting.Spec{
		Name:        "policy",
		Placeholder: "FILE",
		Group:       setting.GroupGuard,
		Guard:       true,
		Usage:       "Read settings from this JSON, YAML or TOML file, whose keys are the flags. Flags and variables override it.",
	})
	a.OnLoad(func(context.Context) error {
		if !file.Given() {
			return nil
		}
		path, err := filepath.Abs(a.Path(file.Get()))
		var text []byte
		if err == nil {
			text, err = textfile.Read(path, maxPolicyFile)
		}
		if err != nil {
			return fmt.Errorf("loading the policy: %w", err)
		}
		return a.Settings.AddPolicy(file.Entry, filepath.Dir(path), text)
	})
}
