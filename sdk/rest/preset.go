package rest

import (
	"net/http"
	"strings"

	"github.com/toolmill/toolmill/internal/engine/check"
	"github.com/toolmill/toolmill/sdk"
)

// setByOperator is the refusal of a value that is not the caller's to give.
const setByOperator = "is set by the server's operator, so a call cannot choose it; leave it out"

// presets is the [Config.Header] that a request will get.
type presets http.Header

// presetsAt returns the headers for a route. An origin that the user did not name gets none.
func (c *Client) presetsAt(r route) presets {
	if len(c.config.Header) == 0 || !c.isConfiguredRoute(r) {
		return nil
	}
	return presets(c.config.Header)
}

// valueOf returns the value that the headers give a header or cookie parameter.
func (h presets) valueOf(p *Param) (value string, found bool) {
	if p.In == InCookie {
		return h.cookie(p.Name)
	}
	// A caller's cookies are added to the operator's, so that header is shared.
	if p.In != InHeader || strings.EqualFold(p.Name, "Cookie") {
		return "", false
	}
	for name, values := range h {
		if strings.EqualFold(name, p.Name) {
			return strings.Join(values, ", "), true
		}
	}
	return "", false
}

func (h presets) cookie(wanted string) (value string, found bool) {
	for _, line := range h["Cookie"] {
		for name, value := range splitPairs(line, ";") {
			if name == wanted {
				return value, true
			}
		}
	}
	return "", false
}

// WithoutPresets returns a tool without the arguments for the headers and
// cookies that [Config.Header] sets. A call that gives one is told why it may
// not. A tool that has no such argument is returned as it is.
func (c *Client) WithoutPresets(tool *sdk.Tool) *sdk.Tool {
	op, isOperation := tool.Handler.(*Operation)
	if !isOperation {
		return tool
	}
	route, err := c.routeTo(op.Server)
	if err != nil {
		return tool // No call of it can be sent.
	}
	headers := c.presetsAt(route)
	for i := range op.Params {
		if _, isPreset := headers.valueOf(&op.Params[i]); isPreset {
			tool = check.Withhold(tool, op.Params[i].arg(), setByOperator)
		}
	}
	return tool
}
