package rest

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/toolmill/toolmill/sdk"
)

// splitServer takes a spec's server URL apart. The origin, which is empty for a
// relative URL, is not checked, since specs put placeholders such as <tenant> there.
func splitServer(server string) (origin, path string) {
	server, _, _ = strings.Cut(server, "#")
	server, _, _ = strings.Cut(server, "?")
	if scheme, after, found := strings.Cut(server, "//"); found && !strings.Contains(scheme, "/") {
		host, below, _ := strings.Cut(after, "/")
		origin = strings.ToLower(cmp.Or(scheme, "https:") + "//" + host)
		server = below
		if u, err := url.Parse(origin); err == nil {
			origin = originOf(u)
		}
	}
	u, err := url.Parse("/" + strings.TrimLeft(server, "/"))
	if err != nil {
		return origin, ""
	}
	return origin, rooted(u.ResolveReference(u).EscapedPath())
}

// originOf spells a URL's origin so that equal ones compare equal.
func originOf(u *url.URL) string {
	usual := ":80"
	if u.Scheme == "https" {
		usual = ":443"
	}
	return u.Scheme + "://" + strings.TrimSuffix(strings.ToLower(u.Host), usual)
}

// ours reports whether a URL has an origin that the user configured.
func (c *Client) ours(u *url.URL) bool {
	return u.Scheme == c.origin.Scheme && u.Host == c.origin.Host || slices.Contains(c.origins, originOf(u))
}

// Route is where the operations of one of a spec's servers are sent.
type Route struct {
	// Base is the URL that their paths are appended to.
	Base string
	// Notice tells the user of a choice that they may not expect.
	Notice string
}

// Route decides where an [Operation.Server] is. In order:
//
//   - where [Config.Servers] says;
//   - on another host, without credentials, if the spec names one and the base
//     URL is the spec's own, so that the spec describes this very deployment;
//   - on the base URL's origin, with the server's path.
func (c *Client) Route(server string) (Route, error) {
	if server == "" {
		return Route{Base: c.base}, nil
	}
	origin, path := splitServer(server)
	if named, ok := c.named[server]; ok {
		return Route{Base: named}, nil
	}
	var route Route
	if origin != "" && origin != c.specOrigin && origin != c.origins[0] {
		if u, err := ParseBaseURL(origin); err == nil && c.specOrigin == c.origins[0] {
			route.Base = origin + path
			if !c.ours(u) {
				route.Notice = fmt.Sprintf(
					"requests to %s go without credentials; to send them there too, pass --server-url %s",
					server,
					server,
				)
			}
			return route, nil
		}
		route.Notice = fmt.Sprintf(
			"what the spec sends to %s goes to %s; to send it elsewhere, pass --server-url %s=URL",
			server,
			c.origin,
			server,
		)
	}
	mounted, ok := c.mount(path)
	if !ok {
		return Route{}, &sdk.Problem{
			Type:   "server_unknown",
			Title:  "Server Unknown",
			Status: 500,
			Detail: fmt.Sprintf(
				"the spec has operations at %s, and the base URL %s does not tell where that is",
				server,
				c.base,
			),
			Hint: fmt.Sprintf("The person who runs this server can pass --server-url %s=URL.", server),
		}
	}
	route.Base = c.origin.String() + mounted
	return route, nil
}

// mount moves a path of the spec as the base URL moved the spec's base path:
// with /proxy/v1 for /v1, /v2 becomes /proxy/v2.
func (c *Client) mount(path string) (string, bool) {
	own := strings.TrimPrefix(c.base, c.origin.String())
	if path == own {
		return path, true
	}
	if prefix, ok := strings.CutSuffix(
		own,
		c.specPath,
	); ok &&
		(c.specPath != "" || path == "" || !strings.HasSuffix(own, path)) {
		return prefix + path, true
	}
	if below, ok := strings.CutPrefix(path+"/", c.specPath+"/"); ok && c.specPath != "" {
		return own + rooted(below), true
	}
	return own, c.specPath == ""
}

// TokenURL returns where a spec's token URL is for this client. It is false if
// that is an origin that the user has not configured.
func (c *Client) TokenURL(declared string) (string, bool) {
	reference, err := url.Parse(declared)
	if err == nil && reference.Host == "" && !strings.HasPrefix(declared, "/") {
		base, _ := url.Parse(c.base + "/") // NewClient has parsed it
		target := base.ResolveReference(reference)
		return target.String(), c.ours(target)
	}
	if err == nil && reference.User == nil && reference.Host != "" && c.ours(reference) {
		return declared, true
	}
	origin, path := splitServer(declared)
	if origin != "" && origin != c.specOrigin {
		return "", false
	}
	if mounted, ok := c.mount(path); ok {
		path = mounted
	}
	// A login follows no redirect, so a closing slash matters.
	place, query, hasQuery := strings.Cut(declared, "?")
	if strings.HasSuffix(place, "/") {
		path += "/"
	}
	if hasQuery {
		path += "?" + query
	}
	return c.origin.String() + path, true
}

// ServerNotice tells the user where the requests for an [Operation.Server] go, if
// that may surprise them. It returns an error if they cannot be sent at all.
func (c *Client) ServerNotice(server string) (string, error) {
	route, err := c.Route(server)
	return route.Notice, err
}
