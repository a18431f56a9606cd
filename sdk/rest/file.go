package rest

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync/atomic"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolmill/toolmill/internal/text/rawjson"
	"github.com/toolmill/toolmill/sdk"
)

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
	checked, err := f.upload(ctx, "file", "")
	if err != nil {
		return Content{}, err
	}
	return checked.content(), nil
}

// streamedFiles holds the files of a typed call whose content comes from Open,
// and so has no JSON form. The call's arguments name each as {"stream": index}.
type streamedFiles []File

type streamedFilesKey struct{}

func (s *streamedFiles) marshal(encoder *jsontext.Encoder, file File) error {
	if file.Open == nil {
		return errors.ErrUnsupported // The file is then encoded in the usual way.
	}
	index := len(*s)
	*s = append(*s, file)
	return encoder.WriteValue(fmt.Appendf(nil, `{"stream":%d}`, index))
}

// uploadOf checks the file that an argument's value describes.
func uploadOf(ctx context.Context, value *rawjson.Node, arg, declared string) (*upload, error) {
	streamed, _ := ctx.Value(streamedFilesKey{}).(streamedFiles)
	index := value.Member("stream").Result()
	if index.Exists() && index.Uint() < uint64(len(streamed)) {
		return streamed[index.Uint()].upload(ctx, arg, declared)
	}
	var file File
	if err := json.Unmarshal(value.JSON(), &file, json.RejectUnknownMembers(true)); err != nil {
		return nil, sdk.Invalidf(arg, "must be an object with one of path, base64 and text, "+
			"and may have name and mediaType")
	}
	givesContent := value.Member("text").IsString() || value.Member("base64").IsString()
	if givesContent && file.sourceCount() == 0 {
		// The file is meant to be empty.
		file.Open = openText("")
	}
	return file.upload(ctx, arg, declared)
}

func (f File) sourceCount() int {
	count := 0
	for _, isSet := range []bool{f.Path != "", f.Base64 != "", f.Text != "", f.Open != nil} {
		if isSet {
			count++
		}
	}
	return count
}
