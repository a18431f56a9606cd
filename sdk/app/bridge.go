package app

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/toolmill/toolmill/internal/engine/policy"
	"github.com/toolmill/toolmill/internal/wiring"
	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/sdk/app/setting"
)

type (
	holder           = wiring.Holder
	Endpoint         = wiring.Endpoint
	Description      = wiring.Description
	DescribedSetting = wiring.DescribedSetting
	Access           = policy.Access
)

const DescribeFlag = wiring.DescribeFlag

func (a *App) override() {
	o := a.Overrides
	for name, override := range map[string]setting.Override{
		"allow-path": o.AllowPath, "deny-path": o.DenyPath, "max-output": o.MaxOutput, "approval": o.Approval,
	} {
		if entry := a.Settings.Lookup(name); entry != nil {
			entry.Spec = override.Apply(entry.Spec)
		}
	}
}

func (a *App) text(name string) string {
	if entry := a.Settings.Lookup(name); entry != nil {
		return strings.Join(entry.Values(), "")
	}
	return ""
}

func (a *App) OnIdentify(identify func(context.Context) (Access, error)) { a.Identify = identify }
func (a *App) OnHangup(hangup func())                                    { a.Serve.OnHangup = hangup }
func (a *App) IsDryRun() bool                                            { return a.DryRun }
func (a *App) ApprovalMode() string                                      { return a.Approval }
func (a *App) EffectLimit() sdk.Effect                                   { return a.Filter.MaxEffect }
func (a *App) EnvFilePath() string {
	if a.text("env") == "" {
		return ""
	}
	return a.Path(a.text("env"))
}
func (a *App) Connect(ctx context.Context) error { return Usage(a.runHooks(ctx, a.connect...)) }
func (a *App) OutputLimit() int {
	limit, _ := strconv.Atoi(a.text("max-output"))
	return limit
}

func (a *App) Missing(err error, _ ...*setting.Entry) error {
	return fmt.Errorf("%w: %w", ErrNotConfigured, err)
}
