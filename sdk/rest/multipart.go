package rest

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"mime"
	"mime/multipart"
	"net/textproto"
	"net/url"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/toolmill/toolmill/internal/engine/check"
	"github.com/toolmill/toolmill/internal/text/rawjson"
	"github.com/toolmill/toolmill/sdk"
)

// Part is one field of a multipart form: a File, or else Text.
type Part struct {
	Name string
	Text string
	// MediaType is the Content-Type of Text, if it needs one.
	MediaType string
	File      *File
}

// Multipart returns a streamed multipart/form-data body for [Client.NewRequest].
func Multipart(ctx context.Context, parts ...Part) (Content, error) {
	form := newParts()
	var shown jsontext.Value
	for _, part := range parts {
		value := rawjson.Quote(part.Text)
		if part.File == nil {
			form.text(part.Name, part.MediaType, part.Text)
		} else {
			u, err := part.File.upload(ctx, part.Name, part.MediaType)
			if err != nil {
				return Content{}, err
			}
			form.file(part.Name, u)
			value = u.shown()
		}
		name := part.Name
		// A JSON object cannot repeat a name as a form can.
		for slices.ContainsFunc(members(gjson.ParseBytes(shown)), func(a argument) bool { return a.name == name }) {
			name += "+"
		}
		shown = rawjson.AppendMember(shown, name, value)
	}
	return form.content("multipart/form-data", shown), nil
}

// multipart writes an object's members as parts. Files go last, since servers
// that stream them, as S3 does, must have seen the other fields by then.
func (b *Body) multipart(
	ctx context.Context,
	mediaType string,
	object jsontext.Value,
	empties empties,
) (Content, error) {
	form := newParts()
	shown := jsontext.Value("{}")
	all := members(gjson.ParseBytes(object))
	if errs := b.faultsAsParts(all, empties); len(errs) > 0 {
		return Content{}, check.Problem(errs)
	}
	for _, member := range all {
		if field := b.field(member.name); !field.File {
			form.value(field, member.value, empties)
			shown = rawjson.AppendMember(shown, member.name, jsontext.Value(member.value.Raw))
		}
	}
	for _, member := range all {
		field := b.field(member.name)
		if !field.File || member.value.Type == gjson.Null {
			continue
		}
		var described [][]byte
		for _, item := range member.value.Array() {
			u, err := uploadOf(ctx, item, cmp.Or(field.Arg, field.Name), field.MediaType)
			if err != nil {
				return Content{}, err
			}
			form.file(field.Name, u)
			described = append(described, u.shown())
		}
		value := bytes.Join(described, []byte(","))
		if member.value.IsArray() {
			value = slices.Concat([]byte("["), value, []byte("]"))
		}
		shown = rawjson.AppendMember(shown, member.name, value)
	}
	return form.content(mediaType, shown), nil
}

// faultsAsParts reports the members that would get no part, or share their
// part's name with another member.
func (b *Body) faultsAsParts(all arguments, empties empties) []sdk.FieldError {
	var errs []sdk.FieldError
	names := pairs{separator: "&", empties: empties}
	for _, member := range all {
		field := b.field(member.name)
		switch start := len(names.text); {
		case field.isJSONPart(member.value) && !field.File:
			names.put(field.Name, "")
		case field.isStyled():
			names.add(field.Name, member.value, field.Style, !field.Joined)
			if member.value.IsObject() {
				names.noteChosen(b.argOf(field), start)
			}
		case member.value.IsArray() && names.holdsNothing(member.value, true):
			names.lose(field.Name)
		default:
			names.put(field.Name, "")
		}
		if fault := names.takeLoss(field.Name); fault != "" {
			errs = append(errs, sdk.FieldError{Field: b.argOf(field), Message: fault})
		}
	}
	return append(errs, names.collisions()...)
}

// isJSONPart reports whether a value goes whole, as one part of JSON.
func (f *Field) isJSONPart(value gjson.Result) bool {
	return f.Style == AsJSON || isJSON(f.MediaType) && value.Type != gjson.String
}

func (f *Field) isStyled() bool { return f.Style != Plain || f.Joined }

// parts is a multipart body as the text between its files.
type parts struct {
	writer  *multipart.Writer
	pending *bytes.Buffer
	pieces  []*upload
}

func newParts() *parts {
	pending := new(bytes.Buffer)
	return &parts{writer: multipart.NewWriter(pending), pending: pending}
}

// value writes a member that is no file. Without a style, an object is JSON
// and a list is one part for each item.
func (p *parts) value(field Field, value gjson.Result, empties empties) {
	switch {
	case field.isJSONPart(value):
		p.text(field.Name, cmp.Or(field.MediaType, "application/json"), value.Raw)
	case field.isStyled():
		styled := pairs{separator: "&", empties: empties}
		styled.add(field.Name, value, field.Style, !field.Joined)
		for pair := range strings.FieldsFuncSeq(string(styled.text), func(r rune) bool { return r == '&' }) {
			// A part is not percent-encoded, and what add encoded always decodes.
			name, text, _ := strings.Cut(pair, "=")
			name, _ = url.PathUnescape(name)
			text, _ = url.PathUnescape(text)
			p.text(name, "", text)
		}
	case value.IsArray():
		for _, item := range value.Array() {
			p.item(field, item)
		}
	default:
		p.item(field, value)
	}
}

func (p *parts) item(field Field, value gjson.Result) {
	if value.Type == gjson.JSON {
		field.MediaType = cmp.Or(field.MediaType, "application/json")
	}
	p.text(field.Name, field.MediaType, scalar(value))
}

func (p *parts) text(name, mediaType, text string) {
	disposition, _, _ := strings.Cut(multipart.FileContentDisposition(name, ""), `; filename=""`)
	p.begin(disposition, mediaType)
	p.pending.WriteString(text)
}

func (p *parts) file(name string, u *upload) {
	p.begin(multipart.FileContentDisposition(name, u.Name), u.MediaType)
	p.flush()
	p.pieces = append(p.pieces, u)
}

func (p *parts) begin(disposition, mediaType string) {
	header := textproto.MIMEHeader{"Content-Disposition": {disposition}}
	if isMediaType(mediaType) {
		header.Set("Content-Type", mediaType)
	}
	_, _ = p.writer.CreatePart(header) // a buffer takes every write
}

func (p *parts) flush() {
	p.pieces = append(p.pieces, &upload{Size: new(int64(p.pending.Len())), open: reading(p.pending.String())})
	p.pending.Reset()
}

func (p *parts) content(declared string, shown jsontext.Value) Content {
	_ = p.writer.Close() // a buffer takes every write
	p.flush()
	mediaType, parameters, err := mime.ParseMediaType(declared)
	if err != nil || strings.Contains(mediaType, "*") {
		mediaType = "multipart/form-data"
		parameters = map[string]string{}
	}
	parameters["boundary"] = p.writer.Boundary()
	content := Content{MediaType: mime.FormatMediaType(mediaType, parameters), Open: p.open, Shown: shown}
	for _, piece := range p.pieces {
		if piece.Size == nil {
			content.Length = -1
			break
		}
		content.Length += *piece.Size
	}
	return content
}

// open opens every file before a byte is sent, so that a bad one sends nothing.
func (p *parts) open(ctx context.Context) (io.ReadCloser, error) {
	all := new(joinedReader)
	var readers []io.Reader
	for _, piece := range p.pieces {
		content, err := piece.open(ctx)
		if err != nil {
			return nil, errors.Join(err, all.Close())
		}
		readers = append(readers, content)
		all.closers = append(all.closers, content)
	}
	all.Reader = io.MultiReader(readers...)
	return all, nil
}

type joinedReader struct {
	io.Reader
	closers []io.Closer
}

func (r *joinedReader) Close() (err error) {
	for _, closer := range r.closers {
		err = errors.Join(err, closer.Close())
	}
	return err
}
