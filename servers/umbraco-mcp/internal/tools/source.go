package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"mime"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/gabriel-vasile/mimetype"

	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/sdk/fetch"
	"github.com/toolmill/toolmill/sdk/files"
	"github.com/toolmill/toolmill/sdk/rest"
)

// source is the content of an upload, under the name that Umbraco gets.
type source struct {
	rest.File
	release func()
}

// localSource checks a path or base64. Of a file it reads only the start.
func localSource(ctx context.Context, name string, file rest.File) (*source, error) {
	content, err := file.Content(ctx)
	if err != nil {
		if file.Base64 != "" && sdk.Failure(err).Type == "invalid_arguments" {
			err = sdk.Invalidf("fileAsBase64", "is not base64")
		}
		return nil, err
	}
	s := &source{File: rest.File{Open: content.Open, Size: content.Length}, release: func() {}}
	kind, err := s.detect(ctx)
	if err != nil {
		return nil, err
	}
	if file.Base64 != "" {
		if err := s.checkWhole(ctx, kind); err != nil {
			return nil, err
		}
	}
	extension := extensionOf(filepath.Base(file.Path))
	if extension != "" && extensionOf(name) == "" {
		name = filepath.Base(file.Path)
	}
	s.Name = fileName(name, extension, kind)
	return s, nil
}

// remoteSource downloads to a temporary file. Memory then stays flat, a download
// that fails sends Umbraco nothing, and an upload can be repeated after a 401.
func remoteSource(ctx context.Context, name, url, knownName string) (_ *source, err error) {
	spool, err := os.CreateTemp("", "umbraco-mcp-upload-")
	if err != nil {
		return nil, fmt.Errorf("making room for the download: %w", err)
	}
	// Where an open file can be removed, not even a crash leaves it behind.
	_ = os.Remove(spool.Name())
	s := &source{release: func() {
		_ = spool.Close()
		_ = os.Remove(spool.Name())
	}}
	defer func() {
		if err != nil {
			s.release()
		}
	}()
	file, err := fetch.From(ctx).Download(ctx, url, spool, files.From(ctx).MaxSize())
	if err != nil {
		return nil, err
	}
	s.Size = file.Size
	s.Open = func(context.Context) (io.ReadCloser, error) {
		return io.NopCloser(io.NewSectionReader(spool, 0, file.Size)), nil
	}
	kind, err := s.detect(ctx)
	if err != nil {
		return nil, err
	}
	_, disposition, _ := mime.ParseMediaType(file.Header.Get("Content-Disposition"))
	extension := cmp.Or(extensionOf(knownName), extensionOf(disposition["filename"]), extensionInURL(file.URL.Path))
	if kind.Is("text/html") && !strings.HasPrefix(strings.ToLower(extensionOf(name)), ".htm") {
		return nil, &sdk.Problem{
			Type:   "download_failed",
			Title:  "Download Failed",
			Status: 502,
			Detail: file.URL.Host + " gave a web page, not a file",
			Hint:   "Use a direct download link, not one to a viewer or a login. To upload the page itself, end name with .html.",
		}
	}
	s.Name = fileName(name, extension, kind)
	return s, nil
}

func (s *source) detect(ctx context.Context) (*mimetype.MIME, error) {
	content, err := s.Open(ctx)
	if err != nil {
		return nil, err
	}
	kind, err := mimetype.DetectReader(content)
	return kind, errors.Join(err, content.Close())
}

// extensionOf returns what can be a file extension, as ".2" of "Logo v1.2" cannot.
func extensionOf(name string) string {
	const longest = len(".geojson")
	extension := path.Ext(name)
	letters := strings.TrimPrefix(extension, ".")
	other := func(r rune) bool { return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	if len(extension) > longest || strings.ContainsFunc(letters, other) ||
		!strings.ContainsFunc(letters, unicode.IsLetter) {
		return ""
	}
	return extension
}

// extensionInURL leaves out those of the programs that serve files.
func extensionInURL(urlPath string) string {
	extension := extensionOf(urlPath)
	if slices.Contains(
		[]string{".php", ".asp", ".aspx", ".ashx", ".axd", ".jsp", ".cgi", ".cfm", ".do"},
		strings.ToLower(extension),
	) {
		return ""
	}
	return extension
}

// fileName makes sure that a name ends as its content requires, since Umbraco
// goes by the extension alone. The source's own extension comes first, then
// the name's, unless the content is plainly something else.
func fileName(name, extension string, kind *mimetype.MIME) string {
	name = strings.Map(func(r rune) rune {
		if strings.ContainsRune(`\/:*?"<>|`, r) || unicode.IsControl(r) {
			return '-'
		}
		return r
	}, strings.TrimSpace(name))
	own := extensionOf(name)
	ownType := mime.TypeByExtension(own)
	vague := kind.Extension() == "" || kind.Is("application/zip") || strings.HasPrefix(kind.String(), "text/") ||
		kind.Is("application/json")
	wanted := cmp.Or(extension, kind.Extension(), ".bin")
	if own != "" &&
		(strings.EqualFold(own, wanted) || extension == "" && vague || ownType != "" && ownType == mime.TypeByExtension(wanted)) {
		return name
	}
	return name + wanted
}

// reporting returns the file with progress reports, in bytes, as it is read.
func (s *source) reporting(ctx context.Context) rest.File {
	file := s.File
	file.Open = func(attempt context.Context) (io.ReadCloser, error) {
		content, err := s.Open(attempt)
		if err != nil {
			return nil, err
		}
		return &meter{
			ReadCloser: content,
			report:     func(done int64) { sdk.Progress(ctx, float64(done), float64(s.Size), "uploading "+s.Name) },
		}, nil
	}
	return file
}

// meter reports each further mebibyte that is read.
type meter struct {
	io.ReadCloser
	done   int64
	report func(done int64)
}

func (m *meter) Read(p []byte) (int, error) {
	n, err := m.ReadCloser.Read(p)
	before := m.done
	m.done += int64(n)
	if m.done>>20 > before>>20 {
		m.report(m.done)
	}
	return n, err
}
