package spec

import (
	"cmp"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/toolmill/toolmill/internal/text/tree"
)

// Media types with an encoding of their own.
const (
	MediaJSON      = "application/json"
	MediaForm      = "application/x-www-form-urlencoded"
	MediaMultipart = "multipart/form-data"
)

// readSwaggerBody turns body and form parameters into a request body. It works
// on the tree, since openapi2conv drops the order of fields and their digits.
func (d *Document) readSwaggerBody(op *Operation, node *tree.Node) {
	consumes := d.swaggerTypes(node, "consumes")
	form := &Media{Type: MediaForm, Encoding: map[string]Encoding{}}
	multipart := !slices.Contains(consumes, MediaForm) && slices.Contains(consumes, MediaMultipart)
	required := false
	var others []*Param
	for _, param := range op.Params {
		switch param.In {
		case inBody:
			op.Body = &Body{Description: param.Description, Required: param.Required}
			for _, mediaType := range consumes {
				op.Body.Content = append(op.Body.Content, &Media{Type: mediaType, Schema: param.Schema})
			}
		case inForm:
			form.Fields = append(form.Fields, param)
			form.Encoding[param.Name] = Encoding{Style: param.Style, Explode: param.Explode}
			multipart = multipart || strings.EqualFold(param.At.Get("type").Text(), "file")
			required = required || param.Required
		default:
			others = append(others, param)
		}
	}
	op.Params = others
	if multipart {
		form.Type = MediaMultipart
	}
	if len(form.Fields) > 0 {
		if op.Body == nil {
			op.Body = &Body{Required: required}
		}
		op.Body.Content = append(op.Body.Content, form)
	}
}

// swaggerTypes returns an operation's "consumes" or "produces".
func (d *Document) swaggerTypes(node *tree.Node, key string) []string {
	if types := cmp.Or(node.Get(key), d.root.Get(key)).Texts(); len(types) > 0 {
		return types
	}
	return []string{MediaJSON}
}

func collectionFormat(format string) (style string, explode bool) {
	switch format {
	case "ssv":
		return openapi3.SerializationSpaceDelimited, false
	case "pipes":
		return openapi3.SerializationPipeDelimited, false
	case "tsv":
		return StyleTabs, false
	}
	return openapi3.SerializationForm, format == "multi"
}
