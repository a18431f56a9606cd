package spec

import (
	"reflect"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi2"
	"github.com/getkin/kin-openapi/openapi2conv"
	"github.com/getkin/kin-openapi/openapi3"

	"github.com/toolmill/toolmill/internal/text/tree"
	"github.com/toolmill/toolmill/sdk/rest"
)

func (d *Document) readSecurity() {
	schemes := d.Resolve(d.root.Get("components")).Get("securitySchemes")
	if d.isSwagger {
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
	if !d.isSwagger {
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
		return rest.Security{{}} // One requirement without schemes makes an operation public.
	}
	return security
}

// findUsualSecurity finds what most operations ask for, by Boyer and Moore's vote:
// each operation that agrees adds to the candidate's lead, and each other takes from it.
func (d *Document) findUsualSecurity() {
	lead := 0
	for _, op := range d.Operations {
		switch {
		case len(op.Security) == 0 || op.Security.Public():
			// Such an operation has no vote.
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
		isAPIKey := strings.EqualFold(scheme.Type, "apiKey")
		if isAPIKey && strings.EqualFold(scheme.In, param.In) && strings.EqualFold(scheme.Name, param.Name) {
			return true
		}
	}
	name := strings.ToLower(param.Name)
	return param.In == inHeader && (name == "authorization" || name == "proxy-authorization")
}
