package app

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/toolmill/toolmill/internal/engine/shape"
	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/sdk/app/setting"
)

// MaxOutput offers --max-output.
func MaxOutput(a *App) {
	limit := a.Settings.Int(setting.Spec{
		Name:        "max-output",
		Placeholder: "BYTES",
		Group:       setting.GroupPresent,
		Default:     strconv.Itoa(shape.DefaultLimit),
		Usage:       "Cut a result that is larger than this, and say how to get the rest. --call prints whole results unless this is given.",
		Check: func(value string) error {
			if n, err := strconv.Atoi(value); err == nil && n < shape.MinLimit {
				return fmt.Errorf("must be at least %d", shape.MinLimit)
			}
			return nil
		},
	})
	a.OnConfigure(func(context.Context) error {
		if call := a.Settings.Lookup("call"); limit.Given() || call == nil || !call.Active() {
			a.engine.MaxOutput = limit.Get()
		}
		return nil
	})
}

// instructions are the server's own and, if its tools list _fields, what holds
// for all of them, which is said here once instead of in each.
func (a *App) instructions() string {
	if !slices.ContainsFunc(a.Catalog.Tools, func(t *sdk.Tool) bool { return t.Effect == sdk.Read && !t.HideFields }) {
		return a.Instructions
	}
	return strings.TrimSpace(a.Instructions + "\n\n" + shape.Conventions)
}
