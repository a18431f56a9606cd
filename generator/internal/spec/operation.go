package spec

import (
	"cmp"
	"slices"
	"strings"

	"github.com/toolmill/toolmill/internal/text/tree"
	"github.com/toolmill/toolmill/sdk/rest"
)

// Operation is one operation, whichever version of OpenAPI described it.
type Operation struct {
	At *tree.Node
	// ID is the operationId, which may be missing or not unique.
	ID     string
	Method string
	// Key is the path as the spec spells it. Path is the same as a template
	// that can be sent: it has no fragment, and only a fixed query.
	Key, Path            string
	Summary, Description string
	Tags                 []string
	Deprecated           bool
	// Server is set if the operation has a server of its own.
	Server string
	// Security is the operation's own, or else the document's.
	Security rest.Security
	Params   []*Param
	// Body is nil if the operation takes none.
	Body *Body
	// Responses holds the media types of the successful responses.
	Responses []*Media
	// ResponseHeaders names the headers that those responses declare.
	ResponseHeaders []string
}

// Route returns "METHOD /path", which identifies the operation.
func (o *Operation) Route() string { return o.Method + " " + o.Key }

// Body is a request body.
type Body struct {
	Description string
	Required    bool
	Content     []*Media
}

// Media is one media type of a body.
type Media struct {
	Type string
	// Schema is nil if the spec gives none, or if the body is made of Fields.
	Schema *tree.Node
	// Item is the schema of one value of a sequence, such as JSON Lines.
	Item *tree.Node
	// Fields holds the form parameters of Swagger 2.0.
	Fields []*Param
	// Encoding says how the members of a form are written.
	Encoding map[string]Encoding
}

// Encoding is how one member of a form is written.
type Encoding struct {
	Style       string
	Explode     bool
	ContentType string
	// Styled says that the spec gives a style, explode or allowReserved, which
	// then count instead of ContentType.
	Styled, Reserved bool
}

func (d *Document) readOperations() {
	methods := []string{"get", "put", "post", "delete", "options", "head", "patch", "trace", "query"}
	// Azure's specs keep the paths that differ only in their query apart.
	for _, path := range slices.Concat(d.Resolve(d.root.Get("paths")).Members(), d.root.Get("x-ms-paths").Members()) {
		if strings.HasPrefix(path.Key(), "x-") {
			continue
		}
		members := d.pathMembers(path)
		var params *tree.Node
		if i := slices.IndexFunc(members, func(m *tree.Node) bool { return m.Key() == "parameters" }); i >= 0 {
			params = members[i]
		}
		server := cmp.Or(d.serverURL(path), d.serverURL(d.Resolve(path)))
		for _, member := range members {
			if member.Key() == "additionalOperations" {
				for _, additional := range member.Members() {
					d.readOperation(path.Key(), additional, params, server)
				}
			} else if slices.Contains(methods, strings.ToLower(member.Key())) {
				d.readOperation(path.Key(), member, params, server)
			} else if member.Key() == "x-amazon-apigateway-any-method" {
				d.Note(LeftOut, member, "ANY %s: it names no method", path.Key())
			}
		}
	}
}

// pathMembers returns a path item's own members and those that it refers to.
func (d *Document) pathMembers(path *tree.Node) []*tree.Node {
	members := slices.Clone(path.Members())
	for _, member := range d.Resolve(d.Target(path)).Members() {
		if path.Get(member.Key()) == nil {
			members = append(members, member)
		}
	}
	return members
}

func (d *Document) readOperation(key string, member, pathParams *tree.Node, pathServer string) {
	method := strings.ToUpper(member.Key())
	node := d.Resolve(member)
	if node.Kind() != tree.Object {
		d.Note(LeftOut, member, "%s %s: the spec does not describe it", method, key)
		return
	}
	op := &Operation{
		At: member, Method: method, Key: key,
		ID:          strings.TrimSpace(d.own(member, node, "operationId").Text()),
		Summary:     d.own(member, node, "summary").Text(),
		Description: d.own(member, node, "description").Text(),
		Tags:        d.own(member, node, "tags").Texts(),
		Deprecated:  d.own(member, node, "deprecated").True(),
	}
	if server := cmp.Or(d.serverURL(node), pathServer); server != d.Server && (server != "/" || d.Server != "") {
		op.Server = server
	}
	op.Security = d.requirements(cmp.Or(node.Get("security"), d.root.Get("security")))
	d.readParams(op, pathParams, node.Get("parameters"))
	// Specs that were converted by hand mix the two ways to describe a body.
	d.readSwaggerBody(op, node)
	if op.Body != nil && !d.swagger {
		d.Note(Repaired, member, "%s: read body or form parameters as Swagger 2.0 does", op.Route())
	}
	if body := d.Resolve(node.Get("requestBody")); body != nil {
		op.Body = &Body{
			Description: body.Get("description").Text(),
			Required:    body.Get("required").True(),
			Content:     d.readContent(body),
		}
	} else if node.Get("requestBody").Kind() == tree.Object && op.Body == nil {
		op.Body = &Body{} // its reference leads nowhere, yet a body is wanted
	}
	d.readPath(op)
	d.readResponses(op, node)
	d.Operations = append(d.Operations, op)
}

// own prefers a member that stands beside a reference to the one in its target.
func (d *Document) own(referrer, target *tree.Node, key string) *tree.Node {
	return d.Resolve(cmp.Or(referrer.Get(key), target.Get(key)))
}

func (d *Document) readContent(owner *tree.Node) []*Media {
	var content []*Media
	for _, member := range d.Resolve(owner.Get("content")).Members() {
		node := d.Resolve(member)
		media := &Media{Type: strings.TrimSpace(member.Key()), Schema: node.Get("schema"), Item: node.Get("itemSchema")}
		for _, field := range node.Get("encoding").Members() {
			if media.Encoding == nil {
				media.Encoding = map[string]Encoding{}
			}
			encoding := Encoding{
				ContentType: field.Get("contentType").Text(),
				Reserved:    field.Get("allowReserved").True(),
			}
			encoding.Styled = cmp.Or(field.Get("style"), field.Get("explode"), field.Get("allowReserved")) != nil
			encoding.Style, encoding.Explode = serialization("query", field)
			media.Encoding[field.Key()] = encoding
		}
		content = append(content, media)
	}
	return content
}

func (d *Document) readResponses(op *Operation, node *tree.Node) {
	responses := d.Resolve(node.Get("responses"))
	successes := slices.DeleteFunc(
		slices.Clone(responses.Members()),
		func(r *tree.Node) bool { return !strings.HasPrefix(r.Key(), "2") },
	)
	if len(successes) == 0 {
		successes = append(successes, responses.Get("default"))
	}
	for _, success := range successes {
		response := d.Resolve(success)
		for _, header := range d.Resolve(response.Get("headers")).Members() {
			op.ResponseHeaders = append(op.ResponseHeaders, strings.TrimSpace(header.Key()))
		}
		if !d.swagger {
			op.Responses = append(op.Responses, d.readContent(response)...)
		} else if schema := response.Get("schema"); schema != nil {
			for _, mediaType := range d.swaggerTypes(node, "produces") {
				op.Responses = append(op.Responses, &Media{Type: mediaType, Schema: schema})
			}
		}
	}
}
