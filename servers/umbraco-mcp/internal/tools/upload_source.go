package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"mime"
	"net/http"
	"os"
	"path/filepath"
	"strings"

	"github.com/gabriel-vasile/mimetype"

	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/sdk/fetch"
	"github.com/toolmill/toolmill/sdk/files"
	"github.com/toolmill/toolmill/sdk/rest"
)

// uploadSource is the content of an upload, under the name that Umbraco gets.
type uploadSource struct {
	rest.File
	// release frees what a download took up.
	release func()
}

// localSource checks a path or base64. Of a file it reads only the start.
func localSource(ctx context.Context, name string, file rest.File) (*uploadSource, error) {
	content, err := file.Content(ctx)
	if err != nil {
		if file.Base64 != "" && sdk.Failure(err).Type == "invalid_arguments" {
			err = sdk.Invalidf("fileAsBase64", "is not base64")
		}
		return nil, err
	}
	source := &uploadSource{File: rest.File{Open: content.Open, Size: content.Length}, release: func() {}}
	detected, err := source.detectType(ctx)
	if err != nil {
		return nil, err
	}
	if file.Base64 != "" {
		if err := source.checkNotTruncated(ctx, detected); err != nil {
			return nil, err
		}
	}
	extension := extensionOf(filepath.Base(file.Path))
	if extension != "" && extensionOf(name) == "" {
		name = filepath.Base(file.Path)
	}
	source.Name = fileName(name, extension, detected)
	return source, nil
}

// remoteSource downloads to a temporary file. Memory then stays flat, a download
// that fails sends Umbraco nothing, and an upload can be repeated after a 401.
func remoteSource(ctx context.Context, name, url, attachmentName string) (_ *uploadSource, err error) {
	spool, err := os.CreateTemp("", "umbraco-mcp-upload-")
	if err != nil {
		return nil, fmt.Errorf("creating a temporary file for the download: %w", err)
	}
	// Where an open file can be removed, not even a crash leaves it behind.
	_ = os.Remove(spool.Name())
	source := &uploadSource{release: func() {
		_ = spool.Close()
		_ = os.Remove(spool.Name())
	}}
	defer func() {
		if err != nil {
			source.release()
		}
	}()
	file, err := fetch.From(ctx).Download(ctx, url, spool, files.From(ctx).MaxSize())
	if err != nil {
		return nil, err
	}
	source.Size = file.Size
	source.Open = func(context.Context) (io.ReadCloser, error) {
		return io.NopCloser(io.NewSectionReader(spool, 0, file.Size)), nil
	}
	detected, err := source.detectType(ctx)
	if err != nil {
		return nil, err
	}
	_, disposition, _ := mime.ParseMediaType(file.Header.Get("Content-Disposition"))
	extension := cmp.Or(
		extensionOf(attachmentName),
		extensionOf(disposition["filename"]),
		extensionInURL(file.URL.Path),
	)
	wantsPage := strings.HasPrefix(strings.ToLower(extensionOf(name)), ".htm")
	if detected.Is("text/html") && !wantsPage {
		return nil, &sdk.Problem{
			Type:   "download_failed",
			Title:  "Download Failed",
			Status: http.StatusBadGateway,
			Detail: file.URL.Host + " gave a web page, not a file",
			Hint: "Use a direct download link, not one to a viewer or a login. " +
				"To upload the page itself, end name with .html.",
		}
	}
	source.Name = fileName(name, extension, detected)
	return source, nil
}

func (source *uploadSource) detectType(ctx context.Context) (*mimetype.MIME, error) {
	content, err := source.Open(ctx)
	if err != nil {
		return nil, err
	}
	detected, err := mimetype.DetectReader(content)
	return detected, errors.Join(err, content.Close())
}

// withProgress returns the file with progress reports, in bytes, as it is read.
func (source *uploadSource) withProgress(ctx context.Context) rest.File {
	file := source.File
	file.Open = func(attempt context.Context) (io.ReadCloser, error) {
		content, err := source.Open(attempt)
		if err != nil {
			return nil, err
		}
		report := func(done int64) {
			sdk.Progress(ctx, float64(done), float64(source.Size), "uploading "+source.Name)
		}
		return &progressReader{ReadCloser: content, report: report}, nil
	}
	return file
}

// progressReader reports each further mebibyte that is read.
type progressReader struct {
	io.ReadCloser
	done   int64
	report func(done int64)
}

func (r *progressReader) Read(p []byte) (int, error) {
	const mebibyte = 1 << 20
	n, err := r.ReadCloser.Read(p)
	before := r.done
	r.done += int64(n)
	if r.done/mebibyte > before/mebibyte {
		r.report(r.done)
	}
	return n, err
}
