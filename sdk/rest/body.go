package rest

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/toolmill/toolmill/internal/engine/check"
	"github.com/toolmill/toolmill/internal/text/rawjson"
	"github.com/toolmill/toolmill/sdk"
)

// encode makes the body of the arguments that no parameter took.
func (b *Body) encode(ctx context.Context, args arguments, empties empties) (Content, error) {
	value := b.value(args)
	if value == nil {
		return Content{}, nil
	}
	if err := value.Compact(); err != nil {
		return Content{}, fmt.Errorf("encoding the request body: %w", err)
	}
	content := Content{MediaType: cmp.Or(b.MediaType, "application/json"), Shown: value}
	parsed := gjson.ParseBytes(value)
	if b.ForList != "" && parsed.IsArray() {
		content.MediaType = b.ForList
	}
	if b.MinFields > 0 && len(members(parsed)) < b.MinFields {
		return Content{}, sdk.Invalidf("arguments", "must hold at least %d of the body's fields", b.MinFields)
	}
	switch mediaType := essence(content.MediaType); {
	case b.File:
		u, err := uploadOf(ctx, parsed, b.Arg, b.MediaType)
		if err != nil {
			return Content{}, err
		}
		return u.content(), nil
	case b.WithFiles != "" && slices.ContainsFunc(members(parsed), b.isFile):
		return b.multipart(ctx, b.WithFiles, value, empties)
	case strings.HasPrefix(mediaType, "multipart/") && parsed.IsObject():
		return b.multipart(ctx, b.MediaType, value, empties)
	case IsJSONSequence(mediaType):
		content.Bytes = sequence(mediaType, parsed)
	case isJSON(mediaType):
		content.Bytes = value
	case mediaType == "application/x-www-form-urlencoded" && parsed.IsObject():
		var err error
		if content.Bytes, err = b.form(value, empties); err != nil {
			return Content{}, err
		}
	default:
		return b.text(content, scalar(parsed))
	}
	return content, nil
}

// text writes a body in the charset of its media type. Where that names none,
// servers assume Latin-1, so UTF-8 is named if it matters.
func (b *Body) text(content Content, text string) (Content, error) {
	content.Bytes = []byte(text)
	lower := strings.ToLower(content.MediaType)
	if charset := charsetOf(lower); charset != nil {
		var err error
		if content.Bytes, err = charset.NewEncoder().Bytes(content.Bytes); err != nil {
			return Content{}, sdk.Invalidf(b.Arg, "has a character that %s cannot hold", content.MediaType)
		}
	} else if strings.HasPrefix(lower, "text/") && !strings.Contains(lower, "charset") && utf8.RuneCountInString(text) < len(text) {
		content.MediaType += "; charset=utf-8"
	}
	return content, nil
}

// sequence writes a list as one JSON value a line. Text is taken for the lines.
func sequence(mediaType string, value gjson.Result) []byte {
	if value.Type == gjson.String {
		return []byte(strings.TrimRight(value.Str, "\r\n") + "\n")
	}
	lines := []byte{}
	for _, item := range value.Array() {
		if syntax(mediaType) == "json-seq" {
			lines = append(lines, recordSeparator...)
		}
		lines = append(append(lines, item.Raw...), '\n')
	}
	return lines
}

func (b *Body) isFile(member argument) bool {
	return b.field(member.name).File && member.value.Type != gjson.Null &&
		(!member.value.IsArray() || !isEmpty(member.value))
}

// value returns the body as JSON, with wire names and defaults, or nil if
// there is none to send.
func (b *Body) value(args arguments) jsontext.Value {
	if b.Arg != "" {
		whole := args.take(b.Arg, "")
		if !whole.Exists() {
			return nil
		}
		if !whole.IsObject() || len(b.Fields) == 0 {
			return jsontext.Value(whole.Raw)
		}
		args = members(whole)
	}
	var object jsontext.Value
	if b.Required || b.Arg != "" {
		object = jsontext.Value("{}")
	}
	for i := range args {
		if b.Arg == "" {
			if at := slices.IndexFunc(
				b.Fields,
				func(f Field) bool { return f.Arg != "" && f.Arg == args[i].name },
			); at >= 0 {
				args[i].name = b.Fields[at].Name
			}
		}
		object = rawjson.AppendMember(object, args[i].name, jsontext.Value(args[i].value.Raw))
	}
	for _, field := range b.Fields {
		if field.Default != "" && !slices.ContainsFunc(args, func(a argument) bool { return a.name == field.Name }) {
			object = rawjson.AppendMember(object, field.Name, jsontext.Value(field.Default))
		}
	}
	return object
}

func (b *Body) takesFiles() bool {
	return b != nil && (b.File || slices.ContainsFunc(b.Fields, func(f Field) bool { return f.File }))
}

func (b *Body) field(name string) Field {
	if i := slices.IndexFunc(b.Fields, func(f Field) bool { return f.Name == name }); i >= 0 {
		return b.Fields[i]
	}
	return Field{Name: name}
}

// argOf returns the path of the argument that holds a member.
func (b *Body) argOf(field Field) string {
	if b.Arg != "" {
		return b.Arg + "." + field.Name
	}
	return cmp.Or(field.Arg, field.Name)
}

func (b *Body) form(object jsontext.Value, empties empties) ([]byte, error) {
	form := pairs{text: []byte{}, separator: "&", empties: empties}
	var errs []sdk.FieldError
	for _, member := range members(gjson.ParseBytes(object)) {
		field := b.field(member.name)
		form.kept = ""
		if field.Reserved {
			form.kept = reservedInValue
		}
		if field.Style == Plain && !field.Joined && member.value.IsObject() {
			field.Style = AsJSON
		}
		start := len(form.text)
		form.add(member.name, member.value, field.Style, !field.Joined)
		if fault := form.takeLoss(member.name); fault != "" {
			errs = append(errs, sdk.FieldError{Field: b.argOf(field), Message: fault})
		}
		if field.Style != AsJSON && member.value.IsObject() {
			form.noteChosen(b.argOf(field), start)
		}
	}
	errs = append(errs, form.collisions()...)
	if len(errs) > 0 {
		return nil, check.Problem(errs)
	}
	return form.text, nil
}

// Content encodes a JSON object of arguments as a body for [Client.NewRequest].
func (b *Body) Content(ctx context.Context, args jsontext.Value) (Content, error) {
	return b.encode(ctx, members(gjson.ParseBytes(args)), clearLists)
}
