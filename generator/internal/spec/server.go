package spec

import (
	"net"
	"net/url"
	"reflect"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi2"
	"github.com/getkin/kin-openapi/openapi2conv"
	"github.com/getkin/kin-openapi/openapi3"

	"github.com/toolmill/toolmill/internal/text/tree"
	"github.com/toolmill/toolmill/sdk/rest"
)

func (d *Document) readServer() {
	if !d.swagger {
		d.Server = strings.TrimSuffix(d.serverURL(d.root), "/")
		return
	}
	server := d.root.Get("basePath").Text()
	if host := d.root.Get("host").Text(); host != "" {
		scheme := "https"
		if schemes := d.root.Get("schemes").Texts(); len(schemes) > 0 && !slices.Contains(schemes, scheme) {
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
	server = withScheme(strings.TrimSpace(server))
	// A relative URL such as "v1" or "../api" starts at the spec's own place.
	if relative, err := url.Parse(server); err == nil && server != "" && !relative.IsAbs() && IsURL(d.files.home) {
		if home, err := url.Parse(d.files.home); err == nil && relative.Host == "" {
			server = home.ResolveReference(relative).EscapedPath()
		}
	}
	if server == "/" {
		return server // an operation that leaves the document's base path
	}
	return strings.TrimSuffix(server, "/")
}

// withScheme mends a server that starts with its host, as api.example.com/v1,
// localhost:8080 and {baseUrl}/v1 do, which would pass for a path.
func withScheme(server string) string {
	first, _, _ := strings.Cut(server, "/")
	ending := first[strings.LastIndexByte(first, '.')+1:]
	named := ending != first && len(ending) > 1 && !strings.ContainsAny(ending, "0123456789")
	switch {
	case strings.HasPrefix(server[len(first):], "//"):
		return server
	case strings.HasPrefix(first, "localhost") || strings.HasPrefix(first, "127."):
		return "http://" + server
	case named || strings.ContainsAny(first, ":<") || strings.HasPrefix(first, "{") || net.ParseIP(first) != nil:
		return "https://" + server
	}
	return server
}

func (d *Document) readSecurity() {
	schemes := d.Resolve(d.root.Get("components")).Get("securitySchemes")
	if d.swagger {
		schemes = d.root.Get("securityDefinitions")
	}
	d.Security = map[string]*openapi3.SecurityScheme{}
	for _, member := range d.Resolve(schemes).Members() {
		node := d.Resolve(member)
		if node == nil {
			continue
		}
		scheme, err := d.securityScheme(node.JSON())
		if err != nil {
			d.Note(Repaired, member, "ignored the security scheme %q: %v", member.Key(), err)
			continue
		}
		d.Security[member.Key()] = scheme
	}
}

func (d *Document) securityScheme(data []byte) (*openapi3.SecurityScheme, error) {
	if !d.swagger {
		var scheme openapi3.SecurityScheme
		return &scheme, scheme.UnmarshalJSON(data)
	}
	var old openapi2.SecurityScheme
	if err := old.UnmarshalJSON(data); err != nil {
		return nil, err
	}
	converted, err := openapi2conv.ToV3SecurityScheme(&old)
	if err != nil {
		return nil, err
	}
	return converted.Value, nil
}

// requirements reads a "security" member. That credentials are optional is left
// out: they are sent if the user gave them, and no call is refused for their lack.
func (d *Document) requirements(list *tree.Node) rest.Security {
	list = d.Resolve(list)
	if list.Kind() != tree.Array {
		return nil
	}
	var security rest.Security
	for _, item := range list.Items() {
		var requirement rest.Requirement
		for _, member := range item.Members() {
			requirement.Schemes = append(requirement.Schemes, member.Key())
			if TokenURL(d.Security[member.Key()]) != "" {
				requirement.Scopes = append(requirement.Scopes, member.Texts()...)
			}
		}
		slices.Sort(requirement.Scopes)
		if len(requirement.Schemes) > 0 {
			security = append(security, requirement)
		}
	}
	if security == nil {
		return rest.Security{{}}
	}
	return security
}

// findUsualSecurity takes Boyer and Moore's vote, which finds a majority.
func (d *Document) findUsualSecurity() {
	lead := 0
	for _, op := range d.Operations {
		switch {
		case len(op.Security) == 0 || op.Security.Public():
		case lead == 0:
			d.UsualSecurity = op.Security
			lead = 1
		case reflect.DeepEqual(d.UsualSecurity, op.Security):
			lead++
		default:
			lead--
		}
	}
}

// TokenURL returns where a scheme lets a client log in as itself, or "".
func TokenURL(scheme *openapi3.SecurityScheme) string {
	if scheme == nil || scheme.Flows == nil || scheme.Flows.ClientCredentials == nil {
		return ""
	}
	return strings.TrimSpace(scheme.Flows.ClientCredentials.TokenURL)
}

// IsCredential reports whether a parameter carries what a security scheme, or
// HTTP itself, uses to authenticate.
func (d *Document) IsCredential(param *Param) bool {
	for _, scheme := range d.Security {
		if strings.EqualFold(scheme.Type, "apiKey") && strings.EqualFold(scheme.In, param.In) &&
			strings.EqualFold(scheme.Name, param.Name) {
			return true
		}
	}
	return param.In == openapi3.ParameterInHeader &&
		(strings.EqualFold(param.Name, "Authorization") || strings.EqualFold(param.Name, "Proxy-Authorization"))
}
