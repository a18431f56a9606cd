package model

import (
	"slices"
	"strings"

	"github.com/toolmill/toolmill/generator/internal/schema"
	"github.com/toolmill/toolmill/generator/internal/spec"
	"github.com/toolmill/toolmill/sdk/rest"
)

// uploadSchema describes a [rest.File].
func uploadSchema(description string) *schema.Schema {
	member := func(name, description string) schema.Property {
		return newProperty(name, &schema.Schema{Types: schema.String, Description: description})
	}
	return &schema.Schema{
		Types: schema.Object, Upload: true, Closed: true,
		Description: strings.TrimSpace("A file: give one of path, base64 and text. " + description),
		Properties: []schema.Property{
			member("path", "On the machine that runs this server."),
			member("base64", ""),
			member("text", ""),
			member("name", "The file's name, with its extension."),
			member("mediaType", ""),
		},
	}
}

// withUploads returns a multipart body's schema with a file argument in place
// of each member that is a file's bytes, in its unions too.
func withUploads(s *schema.Schema, depth int) *schema.Schema {
	const maxDepth = 4 // A union may contain itself.
	changed := s.Copy()
	for i, property := range s.Properties {
		upload := asUpload(property.Schema.Get())
		if upload != nil && property.Offered() {
			changed.Properties[i].Schema = schema.Of(upload)
			changed.Origin = nil
		}
	}
	for i := 0; i < len(s.Unions) && depth < maxDepth; i++ {
		for j, branch := range s.Unions[i] {
			if inner := withUploads(branch.Get(), depth+1); inner.Origin == nil {
				changed.Unions[i][j] = schema.Of(inner)
				changed.Origin = nil
			}
		}
	}
	return changed
}

// offerFiles adds to a JSON or form body the files that the operation takes
// only as multipart, which a call that gives one is then sent as.
func (d *draft) offerFiles(s *schema.Schema, body *rest.Body) {
	isMultipart := func(media *spec.Media) bool { return encodingOf(media.Type) == multipart }
	at := slices.IndexFunc(d.op.Body.Content, isMultipart)
	if at < 0 {
		return
	}
	media := d.op.Body.Content[at]
	for _, property := range d.mediaSchema(media).Properties {
		upload := asUpload(property.Schema.Get())
		own := s.Property(property.Name)
		switch {
		case upload == nil || !property.Offered(), own != nil && asUpload(own.Schema.Get()) == nil:
			continue
		case own != nil:
			own.Schema = schema.Of(upload)
		default:
			s.Properties = append(s.Properties, newProperty(property.Name, upload))
		}
		body.WithFiles = media.Type
		s.Origin = nil
	}
}

// fileTypes lists the chosen media type and the other binary ones, since a
// file must go under the one that it is.
func (d *draft) fileTypes(chosen *spec.Media) string {
	types := []string{chosen.Type}
	for _, other := range d.op.Body.Content {
		if other != chosen && d.entry.MediaType == "" && encodingOf(other.Type) == binary {
			types = append(types, other.Type)
		}
	}
	return strings.Join(types, ", ")
}

// asUpload returns the argument for a member that is a file or a list of files,
// or nil. Where the spec allows one file or several, the argument is a list.
func asUpload(s *schema.Schema) *schema.Schema {
	isList := func(s *schema.Schema) bool { return s.Types == schema.Array && s.Items.Get().IsFile() }
	options := []*schema.Schema{s}
	for _, branch := range slices.Concat(s.Unions...) {
		options = append(options, branch.Get())
	}
	if at := slices.IndexFunc(options, isList); at >= 0 {
		list := options[at].Copy()
		list.Origin = nil
		list.Default = nil
		list.Description = s.Description
		list.Items = schema.Of(uploadSchema(""))
		return list
	}
	if slices.ContainsFunc(options, (*schema.Schema).IsFile) {
		return uploadSchema(s.Description)
	}
	return nil
}
