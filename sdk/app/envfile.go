package app

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/toolmill/toolmill/internal/text/textfile"
	"github.com/toolmill/toolmill/sdk/app/setting"
)

const maxEnvFile = 1 << 20

// EnvFile reads settings from the file that --env names, or else from a .env
// in the working folder, which is trusted less: see [setting.Trust].
func EnvFile(a *App) {
	NamedEnvFile(a)
	named := a.Settings.Lookup("env")
	named.Usage = "Read settings from this file instead of a .env in the working folder."
	a.OnLoad(func(context.Context) error {
		// A folder of that name is a Python environment.
		info, err := os.Stat(a.Path(".env"))
		if named.Given() || errors.Is(err, fs.ErrNotExist) || err == nil && info.IsDir() {
			return nil
		}
		return a.readEnvFile(".env", true)
	})
}

// NamedEnvFile reads settings from the file that --env names, and looks for none.
func NamedEnvFile(a *App) {
	file := a.Settings.String(setting.Spec{
		Name: "env", Placeholder: "FILE", Group: setting.GroupSources, FlagOnly: true,
		Usage: "Read settings from this file of NAME=value lines.",
	})
	a.OnLoad(func(context.Context) error {
		if !file.Given() {
			return nil
		}
		return a.readEnvFile(file.Get(), false)
	})
}

func (a *App) readEnvFile(name string, found bool) error {
	text, err := textfile.Read(a.Path(name), maxEnvFile)
	if err != nil {
		return fmt.Errorf("loading the settings file: %w", err)
	}
	return a.Settings.AddEnvFile(name, string(text), found)
}
