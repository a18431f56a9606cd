package model

import (
	"slices"
	"strings"
)

// chooseHeaders lists the declared response headers that a result shows.
func (d *draft) chooseHeaders() {
	for _, name := range d.op.ResponseHeaders {
		isName := func(other string) bool { return strings.EqualFold(other, name) }
		isIgnored := isTransportHeader(name) || slices.ContainsFunc(d.file.IgnoreHeaders, isName)
		if !isIgnored && !slices.ContainsFunc(d.request.Headers, isName) {
			d.request.Headers = append(d.request.Headers, name)
		}
	}
}

// isTransportHeader knows the headers that are meant for a connection or a browser, and
// say nothing of the answer.
func isTransportHeader(name string) bool {
	name = strings.ToLower(name)
	switch name {
	case "content-type", "content-length", "content-encoding", "transfer-encoding", "connection", "keep-alive",
		"date", "server", "via", "vary", "pragma", "x-powered-by", "set-cookie", "strict-transport-security",
		"content-security-policy", "referrer-policy", "x-content-type-options", "x-frame-options", "x-xss-protection":
		return true
	}
	return strings.HasPrefix(name, "access-control-") || strings.HasPrefix(name, "cross-origin-")
}
