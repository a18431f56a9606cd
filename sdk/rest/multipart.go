package rest

import (
	"cmp"
	"context"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolmill/toolmill/internal/engine/check"
	"github.com/toolmill/toolmill/internal/text/mediatype"
	"github.com/toolmill/toolmill/internal/text/rawjson"
	"github.com/toolmill/toolmill/sdk"
)

// multipart writes an object's members as parts. Files go last, since servers
// that stream them, as S3 does, must have seen the other fields by then.
func (b *Body) multipart(ctx context.Context, mediaType string, object *rawjson.Node, rule emptyRule) (Content, error) {
	if errs := b.checkParts(object, rule); len(errs) > 0 {
		return Content{}, check.Problem(errs)
	}
	parts := newPartWriter()
	var shown []rawjson.Member
	for _, member := range object.Members() {
		if field := b.field(member.Name); !field.File {
			parts.addValue(field, member.Value, rule)
			shown = append(shown, member)
		}
	}
	for _, member := range object.Members() {
		field := b.field(member.Name)
		if !field.File || member.Value.IsNull() {
			continue
		}
		described, err := parts.addFiles(ctx, field, member.Value)
		if err != nil {
			return Content{}, err
		}
		member.Value = rawjson.Parse(described)
		shown = append(shown, member)
	}
	return parts.finish(mediaType, rawjson.Object(shown...).JSON()), nil
}

// checkParts reports the members that would get no part, or share their part's
// name with another member. It finds them by writing the names as a form.
func (b *Body) checkParts(object *rawjson.Node, rule emptyRule) []sdk.FieldError {
	var errs []sdk.FieldError
	names := pairs{emptyRule: rule}
	for _, member := range object.Members() {
		field := b.field(member.Name)
		switch {
		case field.isJSONPart(member.Value) && !field.File:
			names.put(field.Name, "")
		case field.isStyled(), member.Value.IsList() && names.holdsNothing(member.Value.Result(), true):
			errs = append(errs, b.addField(&names, field, member.Value)...)
		default:
			names.put(field.Name, "")
		}
	}
	return append(errs, names.collisions()...)
}

// isJSONPart reports whether a value goes whole, as one part of JSON.
func (f *Field) isJSONPart(value *rawjson.Node) bool {
	return f.Style == AsJSON || mediatype.IsJSON(f.MediaType) && !value.IsString()
}

// addValue writes a member that is no file. Without a style, an object is JSON
// and a list is one part for each item.
func (w *partWriter) addValue(field Field, value *rawjson.Node, rule emptyRule) {
	switch {
	case field.isJSONPart(value):
		w.addText(field.Name, cmp.Or(field.MediaType, mediatype.JSON), value.Source())
	case field.isStyled():
		styled := pairs{emptyRule: rule}
		styled.add(field.Name, value.Result(), field.Style, !field.Joined)
		for name, text := range splitPairs(string(styled.text), "&") {
			// A part is not percent-encoded.
			w.addText(unescapeOrKeep(name), "", unescapeOrKeep(text))
		}
	case value.IsList():
		for _, item := range value.Entries() {
			w.addItem(field, item)
		}
	default:
		w.addItem(field, value)
	}
}

func (w *partWriter) addItem(field Field, value *rawjson.Node) {
	mediaType := field.MediaType
	if value.IsObject() || value.IsList() {
		mediaType = cmp.Or(mediaType, mediatype.JSON)
	}
	w.addText(field.Name, mediaType, asText(value.Result()))
}

// addFiles writes a member that is a file or a list of files, and returns what
// stands for it in previews.
func (w *partWriter) addFiles(ctx context.Context, field Field, value *rawjson.Node) (jsontext.Value, error) {
	items := value.Entries()
	if !value.IsList() {
		items = []*rawjson.Node{value}
	}
	var described []jsontext.Value
	for _, item := range items {
		file, err := uploadOf(ctx, item, cmp.Or(field.Arg, field.Name), field.MediaType)
		if err != nil {
			return nil, err
		}
		w.addFile(field.Name, file)
		described = append(described, file.shown())
	}
	if value.IsList() {
		return rawjson.Array(described...), nil
	}
	return described[0], nil
}
