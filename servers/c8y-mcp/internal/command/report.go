package command

import (
	"context"
	"net/url"

	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/mode"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/session"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/shell"
)

// report is the answer of c8y_session.
type report struct {
	Host               string     `json:"host"`
	Tenant             string     `json:"tenant"`
	User               string     `json:"user"`
	Session            string     `json:"session"`
	SessionMode        mode.Mode  `json:"sessionMode"`
	Mode               mode.Mode  `json:"mode"`
	Approval           string     `json:"approval"`
	Confirm            bool       `json:"confirm,omitzero"`
	DryRun             bool       `json:"dryRun,omitzero"`
	MaxJobs            int        `json:"maxJobs,omitzero"`
	QueryParams        url.Values `json:"customQueryParam,omitempty"`
	DeviceShell        bool       `json:"deviceShell"`
	ConfirmDeviceShell bool       `json:"confirmDeviceShell"`
	Allow              []string   `json:"allow"`
	Deny               []string   `json:"deny"`
	ReadCommands       []string   `json:"readCommands"`
	TimeoutSeconds     float64    `json:"timeoutSeconds"`
	MaxTimeoutSeconds  float64    `json:"maxTimeoutSeconds"`
}

func (c *Commands) sessionTool() *sdk.Tool {
	return sdk.Func(sdk.Tool{
		Name:       "c8y_session",
		Collection: "session",
		Slices:     []string{"read"},
		Effect:     sdk.Read,
		HideFields: true,
		Description: "Tells which Cumulocity tenant and user the commands run as, " +
			"the mode that is in effect (prod reads, qual also creates and updates, dev also deletes), " +
			"and which commands are allowed or denied. " +
			"If no session is chosen yet, it waits while the user picks one in the browser.",
		Schema: `{"type":"object","properties":{}}`,
	}, c.report)
}

func (c *Commands) report(ctx context.Context, _ struct{}) (report, error) {
	current, err := session.Open(ctx)
	if err != nil {
		return report{}, err
	}
	shellAllowed, shellConfirmed := shell.Enabled(ctx)
	return report{
		Host:               current.Host,
		Tenant:             current.Tenant,
		User:               current.User,
		Session:            current.Name,
		SessionMode:        current.OwnMode,
		Mode:               current.Mode,
		Approval:           c.app.ApprovalMode(),
		Confirm:            current.Limits.Confirm,
		DryRun:             c.app.IsDryRun() || current.Limits.HasDry(),
		MaxJobs:            current.Limits.MaxJobs,
		QueryParams:        current.Limits.QueryParams,
		DeviceShell:        shellAllowed && current.Mode >= mode.Qual,
		ConfirmDeviceShell: shellConfirmed,
		Allow:              c.rules.Allow,
		Deny:               c.rules.Deny,
		ReadCommands:       c.rules.Read,
		TimeoutSeconds:     c.timeout.Seconds(),
		MaxTimeoutSeconds:  c.maxTimeout.Seconds(),
	}, nil
}
