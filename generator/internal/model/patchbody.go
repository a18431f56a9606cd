package model

import (
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolmill/toolmill/generator/internal/config"
	"github.com/toolmill/toolmill/generator/internal/schema"
	"github.com/toolmill/toolmill/generator/internal/spec"
	"github.com/toolmill/toolmill/internal/text/mediatype"
	"github.com/toolmill/toolmill/sdk/rest"
)

// The media types of patches, which say what a body means and not only how it is written.
const (
	jsonPatch  = "application/json-patch+json"
	mergePatch = "application/merge-patch+json"
)

func mediaNamed(content []*spec.Media, mediaType string) *spec.Media {
	for _, media := range content {
		if mediatype.Essence(media.Type) == mediaType {
			return media
		}
	}
	return nil
}

// choosePatch corrects the usual choice of a media type where the shape of the
// body does not go with it.
func (d *draft) choosePatch(content []*spec.Media, usual *spec.Media) *spec.Media {
	if len(content) == 1 {
		return usual
	}
	operations := mediaNamed(content, jsonPatch)
	members := mediaNamed(content, mergePatch)
	switch {
	case members != nil && encodingOf(usual.Type) == otherJSON:
		return members
	case operations == nil:
		return usual
	case isOperationList(d.schemas.Read(usual.Schema)):
		if usual == operations || isOperationList(d.schemas.Read(operations.Schema)) {
			return operations
		}
	case usual == operations && d.schemas.Read(usual.Schema).Types != schema.Array:
		// An object is no JSON Patch, so any other kind of JSON suits it better.
		for _, media := range content {
			if media != operations && encodingOf(media.Type) == otherJSON {
				return media
			}
		}
	}
	return usual
}

func isOperationList(s *schema.Schema) bool {
	item := s.Items.Get()
	return s.Types == schema.Array && item.Property("op") != nil && item.Property("path") != nil
}

// withJSONPatch returns the schema of a body that may also be a list of JSON
// Patch operations, if the operation takes those.
func (d *draft) withJSONPatch(chosen *spec.Media, s *schema.Schema, body *rest.Body) *schema.Schema {
	operations := mediaNamed(d.op.Body.Content, jsonPatch)
	if operations == nil || d.op.Method != "PATCH" || s.Types&^schema.Object != 0 || len(s.Unions) > 0 {
		return s
	}
	list := d.schemas.Read(operations.Schema)
	if list.Types != schema.Array {
		list = operationList()
	}
	switch freeForm := len(s.Properties) == 0; {
	case chosen == operations && freeForm:
		return list
	case chosen == operations, d.entry.MediaType != "", d.entry.Body == config.Flat, d.entry.Merge != nil:
		return s
	case !freeForm && preferred(d.op.Body.Content) != operations:
		// Members that stand among the arguments serve a model better than a choice.
		return s
	}
	body.ForList = operations.Type
	object := s.Copy()
	object.Types = schema.Object
	object.Description = "The members to change."
	if isMergePatch(chosen.Type) {
		object.Description += " Null removes a member."
	}
	if chosen == mediaNamed(d.op.Body.Content, mergePatch) {
		object.Description += " A list replaces the whole list."
	}
	return &schema.Schema{Unions: [][]*schema.Ref{{schema.Of(object), schema.Of(list)}}}
}

// operationList is the schema of a JSON Patch (RFC 6902).
func operationList() *schema.Schema {
	op := &schema.Schema{Types: schema.String}
	for name := range strings.FieldsSeq("add remove replace move copy test") {
		op.Enum = append(op.Enum, jsontext.Value(`"`+name+`"`))
	}
	pointer := &schema.Schema{Types: schema.String, Format: "json-pointer"}
	item := &schema.Schema{Types: schema.Object, Required: []string{"op", "path"}, Properties: []schema.Property{
		newProperty("op", op),
		newProperty("path", pointer),
		newProperty("from", pointer),
		newProperty("value", &schema.Schema{}),
	}}
	return &schema.Schema{
		Types:       schema.Array,
		Items:       schema.Of(item),
		Description: "JSON Patch operations, with paths such as /items/0/name.",
	}
}

// isMergePatch also knows the kinds that build on it, such as a strategic merge patch.
func isMergePatch(mediaType string) bool {
	return strings.Contains(strings.ToLower(mediaType), "merge-patch")
}

// toolArgs returns the arguments as calls of the tool may give them. In a merge
// patch that is more than the Go types, which describe the item, allow.
func (d *draft) toolArgs() *schema.Schema {
	body := d.request.Body
	if body == nil || d.request.Merge != nil || !isMergePatch(body.MediaType) {
		return d.args
	}
	args := d.args.Copy()
	for i, property := range args.Properties {
		from, isOffered := d.origins[property.Name]
		switch {
		case property.Name == body.Arg:
			whole := d.patches.Whole(property.Schema.Get())
			if body.ForList != "" {
				// The body is an object or a list of operations, and the object comes first.
				object := property.Schema.Get().Unions[0][0].Get()
				whole.Unions[0][0] = schema.Of(d.patches.Whole(object))
			}
			args.Properties[i].Schema = schema.Of(whole)
		case body.Arg == "" && isOffered && from.in == "" && !d.request.IsParameter(property.Name):
			args.Properties[i].Schema = schema.Of(d.patches.Of(property.Schema.Get()))
			curated, _ := d.entry.Args.Get(from.name)
			args.Require(property.Name, isRequired(curated, false))
		}
	}
	return args
}
