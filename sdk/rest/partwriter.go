package rest

import (
	"bytes"
	"context"
	"errors"
	"io"
	"mime"
	"mime/multipart"
	"net/textproto"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolmill/toolmill/internal/text/mediatype"
)

// partWriter makes a multipart body whose files are streamed. It holds the body
// as pieces: the files, and the text between them.
type partWriter struct {
	writer *multipart.Writer
	// pending is the text since the last file. The writer writes to it, and cannot fail.
	pending *bytes.Buffer
	pieces  []*upload
}

func newPartWriter() *partWriter {
	pending := new(bytes.Buffer)
	return &partWriter{writer: multipart.NewWriter(pending), pending: pending}
}

func (w *partWriter) addText(name, mediaType, text string) {
	disposition := strings.TrimSuffix(multipart.FileContentDisposition(name, ""), `; filename=""`)
	w.beginPart(disposition, mediaType)
	w.pending.WriteString(text)
}

func (w *partWriter) addFile(name string, file *upload) {
	w.beginPart(multipart.FileContentDisposition(name, file.Name), file.MediaType)
	w.flush()
	w.pieces = append(w.pieces, file)
}

func (w *partWriter) beginPart(disposition, mediaType string) {
	header := textproto.MIMEHeader{"Content-Disposition": {disposition}}
	if mediatype.IsValid(mediaType) {
		header.Set("Content-Type", mediaType)
	}
	_, _ = w.writer.CreatePart(header)
}

// flush makes a piece of the pending text.
func (w *partWriter) flush() {
	text := w.pending.String()
	w.pieces = append(w.pieces, &upload{Size: new(int64(len(text))), open: openText(text)})
	w.pending.Reset()
}

// finish ends the body. Declared is its media type in the spec.
func (w *partWriter) finish(declared string, shown jsontext.Value) Content {
	_ = w.writer.Close()
	w.flush()
	mediaType, parameters, err := mime.ParseMediaType(declared)
	if err != nil || strings.Contains(mediaType, "*") {
		mediaType = mediatype.FormData
		parameters = map[string]string{}
	}
	parameters["boundary"] = w.writer.Boundary()
	return Content{
		MediaType: mime.FormatMediaType(mediaType, parameters),
		Open:      w.open,
		Length:    w.length(),
		Shown:     shown,
	}
}

func (w *partWriter) length() int64 {
	var length int64
	for _, piece := range w.pieces {
		if piece.Size == nil {
			return unknownSize
		}
		length += *piece.Size
	}
	return length
}

// open opens every file before a byte is sent, so that a bad one sends nothing.
func (w *partWriter) open(ctx context.Context) (io.ReadCloser, error) {
	all := new(joinedReader)
	var readers []io.Reader
	for _, piece := range w.pieces {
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
