package spec

import (
	"net"
	"net/url"
	"slices"
	"strings"

	"github.com/toolmill/toolmill/internal/text/tree"
)

func (d *Document) readServer() {
	if !d.isSwagger {
		d.Server = strings.TrimSuffix(d.serverURL(d.root), "/")
		return
	}
	server := d.root.Get("basePath").Text()
	if host := d.root.Get("host").Text(); host != "" {
		scheme := "https"
		schemes := d.root.Get("schemes").Texts()
		if len(schemes) > 0 && !slices.Contains(schemes, scheme) {
			scheme = "http"
		}
		server = scheme + "://" + host + "/" + strings.TrimPrefix(server, "/")
	}
	d.Server = strings.TrimSuffix(server, "/")
}

// serverURL returns the first server of a document, path or operation.
func (d *Document) serverURL(owner *tree.Node) string {
	node := d.Resolve(d.Resolve(owner.Get("servers")).Step("0"))
	server := node.Get("url").Text()
	for _, variable := range node.Get("variables").Members() {
		value := variable.Get("default")
		if value == nil {
			value = variable.Get("enum").Step("0")
		}
		if value != nil {
			server = strings.ReplaceAll(server, "{"+variable.Key()+"}", value.Text())
		}
	}
	server = d.fromSpecsPlace(withScheme(strings.TrimSpace(server)))
	if server == "/" {
		return server // an operation that leaves the document's base path
	}
	return strings.TrimSuffix(server, "/")
}

// fromSpecsPlace resolves a relative server, such as "v1" or "../api", against the
// URL of the spec, and returns the path. It leaves any other server as it is.
func (d *Document) fromSpecsPlace(server string) string {
	if server == "" || !IsURL(d.files.home) {
		return server
	}
	relative, err := url.Parse(server)
	if err != nil || relative.IsAbs() || relative.Host != "" {
		return server
	}
	home, err := url.Parse(d.files.home)
	if err != nil {
		return server
	}
	return home.ResolveReference(relative).EscapedPath()
}

// withScheme mends a server that starts with its host, as api.example.com/v1,
// localhost:8080 and {baseUrl}/v1 do, which would pass for a path.
func withScheme(server string) string {
	first, _, _ := strings.Cut(server, "/")
	switch {
	case strings.HasPrefix(server[len(first):], "//"):
		return server // It has a scheme, or takes that of the spec.
	case strings.HasPrefix(first, "localhost") || strings.HasPrefix(first, "127."):
		return "http://" + server
	case looksLikeHost(first):
		return "https://" + server
	}
	return server
}

// looksLikeHost reports whether the first segment of a server is a domain, an
// address, a host with a port, or a placeholder such as {baseUrl} or <host>.
func looksLikeHost(segment string) bool {
	ending := segment[strings.LastIndexByte(segment, '.')+1:]
	// A version such as v1.2 has a dot too, but a digit after it.
	isDomain := ending != segment && len(ending) > 1 && !strings.ContainsAny(ending, "0123456789")
	isPlaceholder := strings.HasPrefix(segment, "{") || strings.Contains(segment, "<")
	return isDomain || isPlaceholder || strings.Contains(segment, ":") || net.ParseIP(segment) != nil
}
