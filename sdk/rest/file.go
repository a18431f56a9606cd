package rest

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"mime"
	"net/http"
	"path/filepath"
	"strings"
	"sync/atomic"
	"unicode"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/sdk/files"
)

const octetStream = "application/octet-stream"

// File is a file to upload, as an argument gives it. Exactly one of Path,
// Base64, Text and Open is set.
type File struct {
	// Path is judged by the call's file guard.
	Path   string `json:"path,omitzero" role:"path" desc:"A file on the server's machine."`
	Base64 string `json:"base64,omitzero"`
	Text   string `json:"text,omitzero"`
	// Name defaults to the last part of Path, or else the field's name.
	Name string `json:"name,omitzero"`
	// MediaType defaults to the spec's, or else the one that Name implies.
	MediaType string `json:"mediaType,omitzero"`

	// Open lets Go code supply the content, of Size bytes (-1 if unknown). It is
	// called for each attempt to send, and never in a dry run. See also [Once].
	Open func(context.Context) (io.ReadCloser, error) `json:"-"`
	Size int64                                        `json:"-"`
}

// Once makes a [File.Open] of a reader that cannot be read again. A request
// that has to be repeated, as after a 401, then fails instead.
func Once(r io.Reader) func(context.Context) (io.ReadCloser, error) {
	var used atomic.Bool
	return func(context.Context) (io.ReadCloser, error) {
		if used.Swap(true) {
			return nil, errors.New("the upstream asked for the upload again, and its content can be read only once")
		}
		return io.NopCloser(r), nil
	}
}

// Content returns the file as the whole body of a request.
func (f File) Content(ctx context.Context) (Content, error) {
	u, err := f.upload(ctx, "file", "")
	if err != nil {
		return Content{}, err
	}
	return u.content(), nil
}

// upload is a file whose source has been checked.
type upload struct {
	Name      string `json:"name"`
	MediaType string `json:"mediaType"`
	Size      *int64 `json:"size,omitzero"`
	Path      string `json:"path,omitzero"`

	open func(context.Context) (io.ReadCloser, error)
}

func (u *upload) length() int64 {
	if u.Size == nil {
		return -1
	}
	return *u.Size
}

// shown stands for the file in previews.
func (u *upload) shown() jsontext.Value {
	// Text and a number always encode, once invalid UTF-8 is allowed.
	value, _ := json.Marshal(u, jsontext.AllowInvalidUTF8(true))
	return value
}

func (u *upload) content() Content {
	return Content{MediaType: u.MediaType, Open: u.open, Length: u.length(), Shown: u.shown()}
}

// upload checks the file of an argument. Declared is the spec's media type.
func (f File) upload(ctx context.Context, arg, declared string) (*upload, error) {
	guard := files.From(ctx)
	u := &upload{Name: f.Name, open: f.Open}
	sources, sniffed := 0, ""
	for _, given := range []bool{f.Path != "", f.Base64 != "", f.Text != "", f.Open != nil} {
		if given {
			sources++
		}
	}
	switch {
	case sources != 1:
		return nil, sdk.Invalidf(arg, "needs exactly one of path, base64 and text")
	case f.Path != "":
		found, err := guard.Find(f.Path)
		if err != nil {
			return nil, err
		}
		f.Size, u.Path, u.Name = found.Size, found.Path, cmp.Or(f.Name, filepath.Base(f.Path))
		u.open = func(context.Context) (io.ReadCloser, error) { return found.Open() }
	case f.Base64 != "":
		text, labelled := cutDataURL(f.Base64)
		data, err := decodeBase64(text)
		if err != nil {
			return nil, sdk.Invalidf(arg+".base64", "is not base64; for plain text use text, and for a file use path")
		}
		f.MediaType = cmp.Or(f.MediaType, labelled)
		f.Size = int64(len(data))
		u.open = reading(string(data))
		sniffed = sniff(ctx, u.open)
	case f.Text != "":
		f.Size, u.open = int64(len(f.Text)), reading(f.Text)
	default:
		u.open = limited(f.Open, cmp.Or(f.Name, arg), guard.MaxSize(), f.Size == 0)
	}
	u.Name = cmp.Or(u.Name, arg)
	if f.Size > guard.MaxSize() {
		return nil, files.TooLarge(u.Name, guard.MaxSize())
	}
	if f.Size >= 0 {
		u.Size = &f.Size
	}
	if strings.ContainsFunc(u.Name, unicode.IsControl) {
		return nil, sdk.Invalidf(arg+".name", "must not contain a control character")
	}
	if f.MediaType != "" && !isMediaType(f.MediaType) {
		return nil, sdk.Invalidf(arg+".mediaType", "must be a media type such as image/png")
	}
	u.MediaType = cmp.Or(
		f.MediaType,
		mediaTypeFor(cmp.Or(mime.TypeByExtension(filepath.Ext(u.Name)), sniffed), declared),
	)
	return u, nil
}

func isMediaType(text string) bool {
	essence, _, err := mime.ParseMediaType(text)
	return err == nil && strings.Contains(essence, "/") && !strings.Contains(essence, "*") &&
		!strings.ContainsFunc(text, unicode.IsControl)
}

// mediaTypeFor chooses among the spec's media types, which may be a list or
// have wildcards, the one that fits what a file's name or content implies.
func mediaTypeFor(implied, declared string) string {
	implied = essence(implied)
	first := ""
	for option := range strings.SplitSeq(cmp.Or(declared, "*/*"), ",") {
		option = strings.TrimSpace(option)
		family, _, wild := strings.Cut(option, "*")
		if implied != "" && (wild && strings.HasPrefix(implied, family) || strings.EqualFold(option, implied)) {
			return implied
		}
		if !wild {
			first = cmp.Or(first, option)
		}
	}
	return cmp.Or(first, octetStream)
}

// sniff returns the media type of content that has a signature, as images do.
func sniff(ctx context.Context, open func(context.Context) (io.ReadCloser, error)) string {
	const enough = 512
	content, _ := open(ctx) // it is in memory, and has been read once
	head, _ := io.ReadAll(io.LimitReader(content, enough))
	if kind := http.DetectContentType(head); !isText(kind) && kind != octetStream {
		return kind
	}
	return ""
}

// cutDataURL takes "data:image/png;base64," off base64, as models often send it.
func cutDataURL(text string) (data, mediaType string) {
	if rest, ok := strings.CutPrefix(text, "data:"); ok {
		mediaType, data, ok = strings.Cut(rest, ";base64,")
		if ok {
			return data, mediaType
		}
	}
	return text, ""
}

// decodeBase64 reads either alphabet, with or without padding.
func decodeBase64(text string) ([]byte, error) {
	encoding := base64.RawStdEncoding
	text = strings.TrimRight(strings.TrimSpace(text), "=\r\n")
	if strings.Contains(text, "-") || strings.Contains(text, "_") {
		encoding = base64.RawURLEncoding
	}
	return encoding.DecodeString(text)
}

func reading(text string) func(context.Context) (io.ReadCloser, error) {
	return func(context.Context) (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(text)), nil }
}

// limited ends a stream with an error once it is over the limit. One that was
// said to be empty must be so, or a forgotten Size would upload nothing.
func limited(
	open func(context.Context) (io.ReadCloser, error),
	name string,
	limit int64,
	empty bool,
) func(context.Context) (io.ReadCloser, error) {
	return func(ctx context.Context) (io.ReadCloser, error) {
		content, err := open(ctx)
		if err != nil {
			return nil, err
		}
		if empty {
			if n, _ := io.CopyN(io.Discard, content, 1); n > 0 {
				return nil, errors.Join(
					fmt.Errorf("%s has content but no Size; set that to -1 if it is unknown", name),
					content.Close(),
				)
			}
		}
		return &limitedReader{ReadCloser: content, left: limit, over: files.TooLarge(name, limit)}, nil
	}
}

type limitedReader struct {
	io.ReadCloser
	left int64
	over error
}

func (r *limitedReader) Read(p []byte) (int, error) {
	n, err := r.ReadCloser.Read(p)
	r.left -= int64(n)
	if r.left < 0 {
		return 0, r.over
	}
	return n, err
}

// streams holds the files of a typed call that have no JSON form. Its arguments
// name each by its index.
type streams []File

type streamsKey struct{}

func (s *streams) marshal(encoder *jsontext.Encoder, file File) error {
	if file.Open == nil {
		return errors.ErrUnsupported // leaves it to the default
	}
	*s = append(*s, file)
	return encoder.WriteValue(fmt.Appendf(nil, `{"stream":%d}`, len(*s)-1))
}

// uploadOf checks the file that an argument's value describes.
func uploadOf(ctx context.Context, value gjson.Result, arg, declared string) (*upload, error) {
	supplied, _ := ctx.Value(streamsKey{}).(streams)
	if at := value.Get("stream"); at.Exists() && at.Uint() < uint64(len(supplied)) {
		return supplied[at.Uint()].upload(ctx, arg, declared)
	}
	var file File
	if err := json.Unmarshal([]byte(value.Raw), &file, json.RejectUnknownMembers(true)); err != nil {
		return nil, sdk.Invalidf(
			arg,
			"must be an object with one of path, base64 and text, and may have name and mediaType",
		)
	}
	given := func(name string) bool { return value.Get(name).Type == gjson.String }
	if file.Path+file.Base64+file.Text == "" && (given("text") || given("base64")) {
		file.Open = reading("")
	}
	return file.upload(ctx, arg, declared)
}
