package engine

import (
	"context"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolmill/toolmill/sdk"
)

// dryRunAnswer is the answer that stands in for a write.
type dryRunAnswer struct {
	DryRun        bool            `json:"dryRun"`
	ToolName      string          `json:"toolName"`
	WouldExecute  bool            `json:"wouldExecute"`
	InputReceived jsontext.Value  `json:"inputReceived"`
	Annotations   sdk.Annotations `json:"annotations"`
	Requests      []sdk.Step      `json:"requests"`
	Changes       []sdk.Change    `json:"changes,omitempty"`
}

// dryRun answers with the call's preview.
func (c *call) dryRun(ctx context.Context) (*sdk.Result, error) {
	masker := c.masker(forPreview)
	preview := masker.Preview(c.Preview)
	return sdk.NewResult(dryRunAnswer{
		DryRun:        true,
		ToolName:      c.Tool.Name,
		WouldExecute:  !c.asRead || c.checkLimits(ctx) == nil,
		InputReceived: masker.JSON(c.Args),
		Annotations:   c.Tool.Annotations(),
		Requests:      preview.Steps,
		Changes:       preview.Changes,
	})
}
