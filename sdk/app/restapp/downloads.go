package restapp

import (
	"context"

	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/sdk/app"
	"github.com/toolmill/toolmill/sdk/app/setting"
	"github.com/toolmill/toolmill/sdk/fetch"
)

// Downloads offers --allow-host, and gives each call the guard of [fetch.From].
func Downloads(a *app.App) {
	guard := &fetch.Guard{Flag: "--allow-host"}
	allow := a.Settings.List(setting.Spec{
		Name:        "allow-host",
		Placeholder: "HOST,HOST",
		Group:       setting.GroupGuard,
		Trust:       setting.NamedOnly,
		Usage:       "Let tools download from these names, addresses or networks although they are local or private. A port may follow.",
		Check: func(text string) error {
			_, err := fetch.ParseHost(text)
			return err
		},
	})
	a.OnConfigure(func(context.Context) error {
		for _, text := range allow.Get() {
			host, _ := fetch.ParseHost(text) // Check has seen it.
			guard.Allow = append(guard.Allow, host)
		}
		return sdk.Provide(a.Backends, "", func(context.Context) (*fetch.Guard, error) { return guard, nil })
	})
}
