package app

import (
	"context"

	"github.com/toolmill/toolmill/sdk/app/setting"
)

// Reveal offers --reveal.
func Reveal(a *App) {
	names := a.Settings.List(setting.Spec{
		Name:        "reveal",
		Placeholder: "NAME",
		Group:       setting.GroupGuard,
		Trust:       setting.NamedOnly,
		Usage:       "Show these secret fields to the agent, or with * all of them. Logs and the server's own credentials stay masked.",
	})
	a.OnConfigure(func(context.Context) error {
		a.Reveal = append(a.Reveal, names.Get()...)
		return nil
	})
}
