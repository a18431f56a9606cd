package spec

import (
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/toolmill/toolmill/internal/text/tree"
)

// Param is a parameter.
type Param struct {
	At          *tree.Node
	Name        string
	Description string
	// In is path, query, header, cookie or querystring.
	In string
	// Style is one of OpenAPI's, or [StyleTabs] or [StyleJSON].
	Style    string
	Explode  bool
	Required bool
	// Spans says that the value of a path parameter may hold slashes.
	Spans bool
	// Reserved says that a query or cookie may hold "/" and the like unencoded.
	Reserved bool
	// Schema is nil if the spec gives none.
	Schema *tree.Node
}

// Styles that OpenAPI 3 has no word for.
const (
	// StyleTabs is the collectionFormat "tsv" of Swagger 2.0.
	StyleTabs = "tabDelimited"
	// StyleJSON is a parameter whose content is JSON.
	StyleJSON = "json"
)

// InQueryString makes a parameter the whole query (OpenAPI 3.2).
const InQueryString = "querystring"

// The other values of [Param.In]. The last two are Swagger's, and become a [Body].
const (
	inPath   = openapi3.ParameterInPath
	inQuery  = openapi3.ParameterInQuery
	inHeader = openapi3.ParameterInHeader
	inCookie = openapi3.ParameterInCookie
	inBody   = "body"
	inForm   = "formdata"
)

// readParams reads lists of parameters, of which a later one overrides.
func (d *Document) readParams(op *Operation, lists ...*tree.Node) {
	type identity struct{ in, name string }
	indexOf := map[identity]int{}
	for _, list := range lists {
		for _, item := range d.Resolve(list).Items() {
			param := d.readParam(item)
			if param == nil {
				continue
			}
			id := identity{param.In, param.Name}
			if param.In == inHeader {
				id.name = strings.ToLower(param.Name)
			}
			if i, known := indexOf[id]; known {
				op.Params[i] = param
			} else {
				indexOf[id] = len(op.Params)
				op.Params = append(op.Params, param)
			}
		}
	}
}

func (d *Document) readParam(item *tree.Node) *Param {
	node := d.Resolve(item)
	if node == nil {
		return nil
	}
	param := &Param{
		At:          node,
		Name:        node.Get("name").Text(),
		In:          strings.ToLower(node.Get("in").Text()),
		Description: d.ownOrInherited(item, node, "description").Text(),
		Required:    node.Get("required").True(),
		Schema:      node.Get("schema"),
	}
	locations := []string{inPath, inQuery, inHeader, inCookie, InQueryString, inBody, inForm}
	lacksName := param.Name == "" && param.In != inBody
	if lacksName || !slices.Contains(locations, param.In) {
		d.Note(Repaired, node, "ignored a parameter with the name %q and the location %q", param.Name, param.In)
		return nil
	}
	param.Required = param.Required || param.In == inPath
	param.Spans = node.Get("x-ms-skip-url-encoding").True() || node.Get("allowReserved").True()
	switch param.In {
	case inQuery:
		param.Reserved = param.Spans
	case inCookie:
		param.Reserved = node.Get("style").Text() == "cookie"
	}
	param.Style, param.Explode = serialization(param.In, node)
	if content := d.readContent(node); len(content) > 0 {
		param.Schema = content[0].Schema
		if strings.Contains(content[0].Type, "json") {
			param.Style = StyleJSON
			param.Explode = false
		}
	} else if param.Schema == nil && (node.Get("type") != nil || node.Get("enum") != nil) {
		param.Schema = node // as in Swagger 2.0, where a parameter is its own schema
	}
	if d.isSwagger || node.Get("collectionFormat") != nil {
		param.Style, param.Explode = collectionFormat(node.Get("collectionFormat").Text())
	}
	return param
}

// serialization returns a parameter's or encoding's style, with the defaults.
func serialization(in string, node *tree.Node) (style string, explode bool) {
	param := openapi3.Parameter{In: in, Style: node.Get("style").Text()}
	if given := node.Get("explode"); given != nil {
		param.Explode = new(given.True())
	} else if strings.HasSuffix(param.Style, "Delimited") {
		param.Explode = new(false) // kin-openapi would default to true, as for "form"
	}
	method, err := param.SerializationMethod()
	if err != nil {
		return openapi3.SerializationForm, true // the locations that have no styles
	}
	return method.Style, method.Explode
}
