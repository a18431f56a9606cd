// Package tools is the closed inventory of csy-mcp: four reads, and a proposal
// that is only text.
package tools

import (
	"context"

	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/servers/csy-mcp/internal/csy"
)

type tagsArgs struct {
	Instance string `json:"instance" role:"argument" max:"200" desc:"The device instance."`
}

type alarmsArgs struct {
	Site     string  `json:"site" role:"argument" max:"200"`
	Instance *string `json:"instance,omitzero" role:"argument" max:"200" desc:"Only this device instance's alarms."`
}

type auditArgs struct {
	Instance *string `json:"instance,omitzero" role:"argument" max:"200" desc:"A device instance. Give this or site."`
	Site     *string `json:"site,omitzero" role:"argument" max:"200" desc:"A whole site. Give this or instance."`
}

// All returns the five tools.
func All(cli *csy.CLI) []*sdk.Tool {
	read := reader{cli}
	return []*sdk.Tool{
		sdk.Planned(readOnlyTool("read_tags",
			"Read the current tag values of a device instance, with their quality. "+
				"Trust a value only if its quality is good. For history use read_trend.",
		), read.tags),
		sdk.Planned(readOnlyTool("read_trend",
			"Read the history of a device instance's tags over a bounded window: "+
				"the period given by last (default 1h), or from and to.",
		), read.trend),
		sdk.Planned(readOnlyTool("read_alarms",
			"Read the active alarms of a site, or of one device instance in it.",
		), read.alarms),
		sdk.Planned(readOnlyTool("read_command_audit",
			"Read the ledger of commands that operators issued, for one device instance or a whole site.",
		), read.commandAudit),
		sdk.Func(readOnlyTool("propose_command",
			"Write out the lines with which an operator can run a device action, for them to review. "+
				"It executes nothing, and does not check that the instance or action exists.",
		), propose),
	}
}

func readOnlyTool(name, description string) sdk.Tool {
	return sdk.Tool{
		Name:        name,
		Description: description,
		Collection:  "plant",
		Slices:      []string{"read"},
		Effect:      sdk.Read,
		HideFields:  true,
	}
}

// reader prepares the tools that run csy.
type reader struct{ cli *csy.CLI }

func (r reader) tags(_ context.Context, in tagsArgs) (sdk.Action, error) {
	return csy.Prepare(r.cli, csy.Tags, in)
}

func (r reader) trend(_ context.Context, in trendArgs) (sdk.Action, error) {
	if err := in.bound(); err != nil {
		return nil, err
	}
	return csy.Prepare(r.cli, csy.Trend, in)
}

func (r reader) alarms(_ context.Context, in alarmsArgs) (sdk.Action, error) {
	return csy.Prepare(r.cli, csy.Alarms, in)
}

func (r reader) commandAudit(_ context.Context, in auditArgs) (sdk.Action, error) {
	switch {
	case in.Site != nil && in.Instance == nil:
		return csy.Prepare(r.cli, csy.SiteCommands, in)
	case in.Instance != nil && in.Site == nil:
		return csy.Prepare(r.cli, csy.InstanceCommands, in)
	default:
		return nil, sdk.Invalidf("instance, site", "give exactly one of them")
	}
}
