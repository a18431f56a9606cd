package engine

import (
	"context"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolmill/toolmill/sdk"
)

// dryRun is the answer that stands in for a write.
func (c *call) dryRun(ctx context.Context) (*sdk.Result, error) {
	wouldExecute := !c.asRead || c.checkLimits(ctx) == nil
	m := c.masker(forPreview)
	preview := m.Preview(c.Preview)
	return sdk.NewResult(struct {
		DryRun        bool            `json:"dryRun"`
		ToolName      string          `json:"toolName"`
		WouldExecute  bool            `json:"wouldExecute"`
		InputReceived jsontext.Value  `json:"inputReceived"`
		Annotations   sdk.Annotations `json:"annotations"`
		Requests      []sdk.Step      `json:"requests"`
		Changes       []sdk.Change    `json:"changes,omitempty"`
	}{true, c.Tool.Name, wouldExecute, m.JSON(c.Args), c.Tool.Annotations(), preview.Steps, preview.Changes})
}
