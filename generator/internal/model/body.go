package model

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/toolmill/toolmill/generator/internal/config"
	"github.com/toolmill/toolmill/generator/internal/naming"
	"github.com/toolmill/toolmill/generator/internal/schema"
	"github.com/toolmill/toolmill/generator/internal/spec"
	"github.com/toolmill/toolmill/internal/text/mediatype"
	"github.com/toolmill/toolmill/internal/text/suggest"
	"github.com/toolmill/toolmill/sdk/rest"
)

// bodyArg holds a body that cannot be flat, unless toolmill.yaml names another.
const bodyArg = "body"

// encoding is a family of media types, in the order in which we prefer them.
type encoding uint8

const (
	plainJSON encoding = iota
	otherJSON
	form
	multipart
	anyType
	text
	binary
)

func encodingOf(mediaType string) encoding {
	essence, _, _ := strings.Cut(strings.ToLower(mediaType), ";")
	essence = strings.TrimSpace(essence)
	switch {
	case mediatype.IsJSONSequence(essence):
		return text
	case essence == spec.MediaJSON:
		return plainJSON
	case strings.HasSuffix(essence, "+json") || strings.HasSuffix(essence, "/json"):
		return otherJSON
	case essence == spec.MediaForm:
		return form
	case strings.HasPrefix(essence, "multipart/"):
		return multipart
	case essence == "*/*" || essence == "application/*":
		return anyType
	case strings.HasPrefix(essence, "text/") || slices.ContainsFunc([]string{"xml", "yaml", "json", "jsonl", "graphql", "sql", "jwt"},
		func(suffix string) bool { return strings.HasSuffix(essence, suffix) }):
		return text
	}
	return binary
}

func preferred(content []*spec.Media) *spec.Media {
	return slices.MinFunc(
		content,
		func(a, b *spec.Media) int { return cmp.Compare(encodingOf(a.Type), encodingOf(b.Type)) },
	)
}

func (d *draft) readResponse() {
	if len(d.op.Responses) == 0 {
		return
	}
	media := preferred(d.op.Responses)
	kind := encodingOf(media.Type)
	if kind <= otherJSON || kind == anyType {
		d.response = d.schemas.Read(media.Schema)
	}
	if kind == plainJSON || kind == anyType {
		return
	}
	var types []string
	for _, other := range d.op.Responses {
		if !slices.Contains(types, other.Type) && (kind != otherJSON || encodingOf(other.Type) == otherJSON) {
			types = append(types, other.Type)
		}
	}
	d.request.Accept = strings.Join(types, ", ")
}

func (d *draft) chooseMedia() *spec.Media {
	content := d.op.Body.Content
	if len(content) == 0 {
		content = []*spec.Media{{Type: spec.MediaJSON}}
	}
	if d.entry.MediaType == "" {
		return d.choosePatch(content, preferred(content))
	}
	var types []string
	for _, media := range content {
		if strings.EqualFold(media.Type, d.entry.MediaType) {
			return media
		}
		types = append(types, media.Type)
	}
	d.fail(
		d.entry.At,
		"%s does not take %q%s",
		d.op.Route(),
		d.entry.MediaType,
		suggest.DidYouMean(d.entry.MediaType, types),
	)
	return content[0]
}

// mediaSchema returns a copy of a media type's schema.
func (d *draft) mediaSchema(media *spec.Media) *schema.Schema {
	s := d.schemas.Read(media.Schema).Copy()
	for _, field := range media.Fields {
		s.Types = schema.Object
		s.Properties = append(
			s.Properties,
			schema.Property{Name: field.Name, Schema: schema.Of(d.schemas.Read(field.Schema))},
		)
		if field.Required {
			s.Required = append(s.Required, field.Name)
		}
	}
	return s
}

// bodySchema returns a copy of what the body's argument or arguments look like.
func (d *draft) bodySchema(media *spec.Media, body *rest.Body) *schema.Schema {
	s := d.mediaSchema(media)
	kind := encodingOf(media.Type)
	switch {
	case mediatype.IsJSONSequence(media.Type) && media.Item != nil:
		return &schema.Schema{Types: schema.Array, Items: schema.Of(d.schemas.Read(media.Item))}
	case mediatype.IsJSONSequence(media.Type) && s.Types == schema.Array:
	case mediatype.IsJSONSequence(media.Type) && s.Types == schema.Object:
		return &schema.Schema{Types: schema.Array, Items: schema.Of(s)}
	case kind == anyType && s.Types == schema.String && !s.IsFile(),
		kind == text && strings.Contains(media.Type, "*") && !s.IsFile():
		body.MediaType = "text/plain"
		return &schema.Schema{Types: schema.String, Description: s.Description}
	case kind == anyType && !s.IsFile() && media.Schema != nil, kind == otherJSON && strings.Contains(media.Type, "*"):
		body.MediaType = spec.MediaJSON
	case kind == anyType || kind == binary || s.IsFile():
		body.File = true
		body.MediaType = d.fileTypes(media)
		return uploadSchema(s.Description)
	case kind == text && (s.Types == 0 || s.Types&(schema.Array|schema.Object) != 0 || s.Types != schema.String && !strings.HasPrefix(media.Type, "text/plain")):
		// We write no XML or YAML from a schema; the caller gives the text.
		return &schema.Schema{Types: schema.String, Description: "The body, as " + media.Type + "."}
	case (kind == form || kind == multipart) && s.IsAny():
		s.Types = schema.Object
	}
	if kind == multipart {
		return withUploads(s, 0)
	}
	if kind <= form && d.entry.MediaType == "" && s.Types == schema.Object {
		d.offerFiles(s, body)
	}
	return s
}

// fileTypes lists the chosen media type and the other binary ones, since a
// file must go under the one that it is.
func (d *draft) fileTypes(chosen *spec.Media) string {
	types := chosen.Type
	for _, other := range d.op.Body.Content {
		if other != chosen && d.entry.MediaType == "" && encodingOf(other.Type) == binary {
			types += ", " + other.Type
		}
	}
	return types
}

func (d *draft) addBody() {
	if d.op.Body == nil {
		if d.entry.Body != "" || d.entry.MediaType != "" {
			d.fail(d.entry.At, "%s takes no body", d.op.Route())
		}
		return
	}
	media := d.chooseMedia()
	body := &rest.Body{MediaType: media.Type}
	s := d.bodySchema(media, body)
	// Many specs forget to mark a body as required, though its members are.
	required := d.op.Body.Required || len(s.Required) > 0
	s = d.withJSONPatch(media, s, body)
	if s.IsPlainObject() && len(s.Properties) == 0 && !required {
		return
	}
	d.request.Body = body
	if name := d.layout(s); name != config.Flat {
		d.nestBody(name, media, s, required)
		return
	}
	body.Required = required
	for _, limit := range s.Limits {
		if limit.Keyword == "minProperties" {
			body.MinFields, _ = strconv.Atoi(string(limit.Value)) // a limit that is no count asks for nothing
		}
	}
	needed := s.RequiredSet()
	undeclared := s.RequiredSet()
	for _, property := range s.Properties {
		delete(undeclared, property.Name)
	}
	for _, name := range s.Required {
		if undeclared[name] {
			s.Properties = append(s.Properties, schema.Property{Name: name})
		}
	}
	s.Properties = slices.DeleteFunc(s.Properties, func(p schema.Property) bool { return !p.Offered() })
	names := make([]string, len(s.Properties))
	for _, mend := range []bool{false, true} {
		for i, property := range s.Properties {
			if names[i] == "" && (mend || naming.IsKey(d.wanted(property.Name))) {
				names[i] = d.claim(property.Name, bodyArg)
			}
		}
	}
	offered := make(map[string]string, len(names))
	for i, property := range s.Properties {
		arg, _ := d.argument(property.Name)
		member := d.addField(media, property, names[i], arg)
		if !isHidden(arg) {
			d.offer(names[i], origin{name: property.Name}, member, isRequired(arg, needed[property.Name]))
			offered[property.Name] = names[i]
		}
	}
	if d.entry.Merge == nil {
		d.args.AdoptChoices(s, offered)
		d.tool.Description = strings.TrimSpace(d.tool.Description + " " + s.Choice())
	}
}

// layout returns config.Flat, or the argument that holds the whole body.
func (d *draft) layout(s *schema.Schema) string {
	switch chosen := d.entry.Body; {
	case chosen == config.Flat && s.Types != schema.Object:
		d.fail(d.entry.At, "the body of %s is no object, so it cannot be flat", d.op.Route())
	case chosen != "" && chosen != config.Flat && (d.taken.Has(chosen) || !naming.IsKey(chosen)):
		d.fail(d.entry.At, "the body's argument %q is taken, or is not letters, digits and _", chosen)
	case chosen != "":
		return chosen
	}
	name := cmp.Or(d.file.Defaults.Body, config.Flat)
	collides := slices.ContainsFunc(
		s.Properties,
		func(p schema.Property) bool { return d.taken.Has(d.wanted(p.Name)) && p.Offered() },
	)
	if name == config.Flat && (collides || !s.IsPlainObject()) {
		return bodyArg
	}
	return name
}

func (d *draft) nestBody(name string, media *spec.Media, s *schema.Schema, required bool) {
	arg, at := d.argument(name)
	if isHidden(arg) || arg.Default != nil {
		d.fail(at, "the whole body cannot be hidden or have a default; set that on its properties")
	}
	d.request.Body.Arg = d.claim(name, "request")
	for i, property := range s.Properties {
		path := name + "." + property.Name
		member, at := d.argument(path)
		if member.Name != "" {
			d.fail(at, "%q is inside the body's argument, so it cannot be renamed; use body: flat", path)
		}
		s.Properties[i].Schema = schema.Of(d.addField(media, property, property.Name, member))
		if isHidden(member) {
			s.Properties[i].Hidden = true
			s.Origin = nil // its Go type is no longer the shared one
		}
		if member.Required != nil || member.Default != nil {
			s.Require(property.Name, isRequired(member, false))
		}
	}
	// The members of a union's branches are written as forms write them too.
	for _, branch := range slices.Concat(s.Unions...) {
		for _, property := range branch.Get().Properties {
			if !slices.ContainsFunc(d.request.Body.Fields, func(f rest.Field) bool { return f.Name == property.Name }) {
				d.addField(media, property, property.Name, config.Arg{})
			}
		}
	}
	s.ReadOnly = false
	if d.prose && !s.Upload {
		s.Description = cmp.Or(d.op.Body.Description, s.Description)
	}
	d.offer(d.request.Body.Arg, origin{name: name}, s, isRequired(arg, required))
}

// addField says how a member is sent, if it needs more than being copied, and
// returns its schema with the default that toolmill.yaml gives it.
func (d *draft) addField(media *spec.Media, property schema.Property, name string, arg config.Arg) *schema.Schema {
	s := property.Schema.Get()
	field := rest.Field{Name: property.Name, Default: string(sentDefault(arg))}
	if name != property.Name {
		field.Arg = name
	}
	kind := encodingOf(media.Type)
	if written, given := media.Encoding[property.Name]; given && (kind == form || kind == multipart) {
		field.Style = style(written.Style)
		field.Reserved = written.Reserved && kind == form
		field.Joined = !written.Explode && (s.Types == 0 || s.Types&(schema.Array|schema.Object) != 0)
		switch first, _, _ := strings.Cut(written.ContentType, ","); {
		case written.Styled:
			if field.Style == rest.Plain && !field.Joined && s.Types&schema.Object != 0 {
				field.Style = rest.Spread
			}
		case kind == multipart && !strings.Contains(first, "*"):
			field.MediaType = strings.TrimSpace(first)
		case kind == form && encodingOf(first) <= otherJSON && s.Types != schema.String:
			field.Style = rest.AsJSON
		}
	}
	field.File = s.Upload || s.Types == schema.Array && s.Items.Get().Upload
	if field.File {
		field.MediaType = media.Encoding[property.Name].ContentType
		field.Style = rest.Plain
		field.Joined = false
	}
	if field != (rest.Field{Name: property.Name}) {
		d.request.Body.Fields = append(d.request.Body.Fields, field)
	}
	if arg.Default != nil {
		s = s.Copy()
		s.Default = arg.Default
	}
	return s
}
