package rest

import (
	"context"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/toolmill/toolmill/internal/engine/check"
	"github.com/toolmill/toolmill/sdk"
)

// setByOperator is what a caller is told who gives a value that is not theirs to give.
const setByOperator = "is set by the server's operator, so a call cannot choose it; leave it out"

// preset is the [Config.Header] that a request will get.
type preset http.Header

// presetAt returns the headers for a route. An origin that the user did not name gets none.
func (c *Client) presetAt(route Route) preset {
	if len(c.config.Header) > 0 && route.Base != c.base {
		if base, err := url.Parse(route.Base); err != nil || !c.ours(base) {
			return nil
		}
	}
	return preset(c.config.Header)
}

// valueOf returns the value that the headers give a header or cookie parameter.
func (h preset) valueOf(p *Param) (value string, found bool) {
	if p.In == InCookie {
		return h.cookie(p.Name)
	}
	// A caller's cookies are added to the operator's, so that header is shared.
	if p.In == InHeader && !strings.EqualFold(p.Name, "Cookie") {
		for name, values := range h {
			if strings.EqualFold(name, p.Name) {
				return strings.Join(values, ", "), true
			}
		}
	}
	return "", false
}

func (h preset) cookie(name string) (value string, found bool) {
	for _, line := range h["Cookie"] {
		for pair := range strings.SplitSeq(line, ";") {
			key, value, _ := strings.Cut(pair, "=")
			if strings.TrimSpace(key) == name {
				return strings.TrimSpace(value), true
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
	route, err := c.Route(op.Server)
	if err != nil {
		return tool // No call of it can be sent.
	}
	headers := c.presetAt(route)
	for i := range op.Params {
		if _, isPreset := headers.valueOf(&op.Params[i]); isPreset {
			tool = check.Withhold(tool, op.Params[i].arg(), setByOperator)
		}
	}
	return tool
}

// authorize adds credentials to an outgoing request. It refuses the request if
// they take the place of one of its own values. The query of a redirect is not
// the request's own.
func (r *Request) authorize(ctx context.Context, out *http.Request, credentials Credentials, ownQuery bool) error {
	query := out.URL.RawQuery
	var before http.Header
	if len(r.Header) > 0 {
		before = out.Header.Clone()
	}
	if err := credentials.Authorize(ctx, out); err != nil {
		return err
	}
	replaced := ""
	if ownQuery {
		replaced = replacedInQuery(query, out.URL.RawQuery)
	}
	for name, values := range r.Header {
		switch {
		case name == "Cookie":
			if cookie := replacedCookie(strings.Join(values, "; "), out.Header.Get(name)); cookie != "" {
				replaced = cookie
			}
		case before.Get(name) != "" && before.Get(name) != out.Header.Get(name):
			replaced = name
		}
	}
	if replaced != "" {
		return sdk.Invalidf("arguments", "set %q, which holds a credential and %s", replaced, setByOperator)
	}
	return nil
}

// replacedInQuery names a parameter that had a value before, and has it no longer.
func replacedInQuery(before, after string) string {
	added, kept := strings.CutPrefix(after, before)
	if before == "" || kept && (added == "" || added[0] == '&') {
		return ""
	}
	// What can be read of a query is enough to compare.
	had, _ := url.ParseQuery(before)
	has, _ := url.ParseQuery(after)
	for name, values := range had {
		if values[0] != "" && !slices.Equal(values, has[name]) {
			return name
		}
	}
	return ""
}

// replacedCookie is replacedInQuery for a Cookie header.
func replacedCookie(before, after string) string {
	if strings.Contains("; "+after+"; ", "; "+before+"; ") {
		return ""
	}
	has := map[string]bool{}
	for pair := range strings.SplitSeq(after, "; ") {
		has[pair] = true
	}
	for pair := range strings.SplitSeq(before, "; ") {
		if name, value, _ := strings.Cut(pair, "="); value != "" && !has[pair] {
			return name
		}
	}
	return ""
}
