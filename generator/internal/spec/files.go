package spec

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/toolmill/toolmill/internal/text/textfile"
	"github.com/toolmill/toolmill/internal/text/tree"
)

// Limits on what one spec may make us read.
const (
	maxBytes     = 128 << 20 // in all of its files together
	maxFiles     = 10_000
	maxRedirects = 10
	fetchTimeout = time.Minute
)

var (
	errOutside = errors.New(
		"it is outside the spec's own folder or origin; allow it with --allow-refs, or spec.allowRefs in toolmill.yaml",
	)
	errNoFile  = errors.New("there is no such file")
	errMissing = errors.New("the server answered 404 Not Found")
	errTooSlow = fmt.Errorf(
		"it timed out, or took more than the limit of %.0f s; download it, and name the file",
		fetchTimeout.Seconds(),
	)
	errTooMuch = fmt.Errorf("a spec may have at most %d MB in %d files", maxBytes>>20, maxFiles)
)

// IsURL reports whether a location is fetched rather than opened.
func IsURL(location string) bool {
	scheme, _, found := strings.Cut(strings.ToLower(location), "://")
	return found && (scheme == "http" || scheme == "https")
}

type transportKey struct{}

// WithTransport returns a context in which specs are fetched through transport.
func WithTransport(ctx context.Context, transport http.RoundTripper) context.Context {
	return context.WithValue(ctx, transportKey{}, transport)
}

// files reads the files of one spec, each once, and only from allowed places.
// A file is named by a URL or by an absolute path.
type files struct {
	ctx       context.Context
	home      string
	given     string // home as the user spelled it
	allowed   []string
	roots     map[string]*tree.Node
	failures  map[string]error
	locations map[*tree.Node]string
	contents  map[string][]byte
	note      func(FindingKind, *tree.Node, string, ...any)
	bytes     int64
	err       error
}

// openFiles reads the main file.
func openFiles(ctx context.Context, location string, allowed []string) (*files, []byte, error) {
	f := &files{
		ctx:       ctx,
		home:      location,
		given:     location,
		allowed:   slices.Clone(allowed),
		roots:     map[string]*tree.Node{},
		failures:  map[string]error{},
		locations: map[*tree.Node]string{},
		contents:  map[string][]byte{},
	}
	if !IsURL(location) {
		data, err := f.open(location)
		if err != nil {
			return nil, nil, err
		}
		f.home, err = filepath.Abs(location)
		f.allowed = append(f.allowed, filepath.Dir(f.home))
		return f, data, err
	}
	data, final, err := f.fetch(location, func(string) bool { return true })
	if err != nil {
		return nil, nil, fmt.Errorf("fetching %s: %w", f.name(location), err)
	}
	f.home = final.String()
	f.allowed = append(f.allowed, final.Scheme+"://"+final.Host)
	return f, data, nil
}

// name is what messages call a file. A URL's query may hold a token.
func (f *files) name(location string) string {
	if IsURL(location) {
		u, err := url.Parse(location)
		if err != nil {
			return "the URL"
		}
		return u.Scheme + "://" + u.Host + u.Path
	}
	if relative, err := filepath.Rel(filepath.Dir(f.home), location); err == nil && !IsURL(f.home) {
		return filepath.Join(filepath.Dir(f.given), relative)
	}
	return location
}

func (f *files) parse(location string, data []byte) (*tree.Node, error) {
	text, err := textfile.Decode(data)
	if err != nil {
		return nil, fmt.Errorf("reading %s: %w", f.name(location), err)
	}
	if bytes.HasPrefix(bytes.TrimSpace(text), []byte("<")) {
		return nil, fmt.Errorf(
			"%s is a web page or XML, not an OpenAPI spec; name the JSON or YAML file itself",
			f.name(location),
		)
	}
	// One stray byte in a description must not cost the spec.
	stray := -1
	if !utf8.Valid(text) {
		stray = bytes.IndexRune(text, utf8.RuneError)
		text = bytes.ToValidUTF8(text, []byte(string(utf8.RuneError)))
	}
	root, err := tree.ParseLenient(f.name(location), text)
	if err != nil {
		return nil, err
	}
	if stray >= 0 {
		f.note(
			Repaired,
			root,
			"the file is not UTF-8, first on line %d, so some characters are lost; save it as UTF-8",
			1+bytes.Count(text[:stray], []byte("\n")),
		)
	}
	f.roots[location], f.locations[root], f.contents[location] = root, location, data
	return root, nil
}

// referred returns the top of the file that ref, which has no fragment, names
// when it stands in the file whose top is from.
func (f *files) referred(from *tree.Node, ref string) (*tree.Node, error) {
	location, err := locate(f.locations[from], ref)
	if err != nil {
		return nil, err
	}
	if root, failure := f.roots[location], f.failures[location]; root != nil || failure != nil {
		return root, failure
	}
	root, err := f.load(location)
	if err != nil {
		f.failures[location] = err
	}
	return root, err
}

func locate(base, ref string) (string, error) {
	target, err := url.Parse(strings.ReplaceAll(ref, `\`, "/"))
	switch {
	case err != nil:
		return "", err
	case IsURL(ref):
		return ref, nil
	case target.Scheme != "":
		return "", errOutside
	case IsURL(base):
		from, err := url.Parse(base)
		if err != nil {
			return "", err
		}
		return from.ResolveReference(target).String(), nil
	case target.Host != "":
		return "", errOutside
	case path.IsAbs(target.Path):
		return filepath.Abs(filepath.FromSlash(target.Path))
	}
	return filepath.Join(filepath.Dir(base), filepath.FromSlash(target.Path)), nil
}

func (f *files) load(location string) (*tree.Node, error) {
	var data []byte
	var err error
	switch {
	case len(f.roots)+len(f.failures) >= maxFiles:
		err = errTooMuch
	case IsURL(location) && !f.allowsURL(location):
		return nil, errOutside
	case IsURL(location):
		data, _, err = f.fetch(location, f.allowsURL)
	default:
		data, err = f.openAllowed(location)
	}
	if err == nil {
		return f.parse(location, data)
	}
	passing := IsURL(location) && !errors.Is(err, errMissing) && !errors.Is(err, errOutside)
	if f.err == nil && (passing || errors.Is(err, errTooMuch)) {
		f.err = fmt.Errorf("reading %s, which the spec refers to: %w", f.name(location), err)
	}
	return nil, err
}

func (f *files) allowsURL(location string) bool {
	target, err := url.Parse(location)
	return err == nil && slices.ContainsFunc(f.allowed, func(prefix string) bool {
		allowed, err := url.Parse(prefix)
		return err == nil && allowed.Scheme == target.Scheme && strings.EqualFold(allowed.Host, target.Host) &&
			strings.HasPrefix(path.Clean("/"+target.Path)+"/", strings.TrimSuffix(allowed.Path, "/")+"/")
	})
}

// openAllowed reads a file that lies in an allowed folder once links are followed.
func (f *files) openAllowed(location string) ([]byte, error) {
	target, err := filepath.EvalSymlinks(location)
	if err != nil {
		return nil, errNoFile
	}
	for _, folder := range f.allowed {
		folder, _ = filepath.Abs(folder) // a folder that cannot be found allows nothing
		folder, _ = filepath.EvalSymlinks(folder)
		if relative, err := filepath.Rel(folder, target); err == nil && filepath.IsLocal(relative) {
			return f.open(target)
		}
	}
	return nil, errOutside
}

func (f *files) open(location string) ([]byte, error) {
	file, err := os.Open(location)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	return f.read(file, info.Size())
}

// fetch also returns the URL at which redirects ended.
func (f *files) fetch(location string, mayFollow func(string) bool) ([]byte, *url.URL, error) {
	request, err := http.NewRequestWithContext(f.ctx, http.MethodGet, location, nil)
	if err != nil {
		return nil, nil, errors.New("it is not a valid URL")
	}
	transport, _ := f.ctx.Value(transportKey{}).(http.RoundTripper)
	client := http.Client{
		Transport: transport,
		Timeout:   fetchTimeout,
		CheckRedirect: func(next *http.Request, via []*http.Request) error {
			if len(via) >= maxRedirects {
				return errors.New("it redirects too often")
			}
			if !mayFollow(next.URL.String()) {
				return errOutside
			}
			return nil
		},
	}
	response, err := client.Do(request)
	if errors.Is(err, context.DeadlineExceeded) {
		return nil, nil, errTooSlow
	} else if failure, ok := errors.AsType[*url.Error](err); ok {
		return nil, nil, failure.Err // without the URL, whose query may hold a token
	} else if err != nil {
		return nil, nil, err
	}
	defer func() { _ = response.Body.Close() }()
	switch response.StatusCode {
	case http.StatusOK:
		data, err := f.read(response.Body, response.ContentLength)
		if errors.Is(err, context.DeadlineExceeded) {
			err = errTooSlow
		}
		return data, response.Request.URL, err
	case http.StatusNotFound:
		return nil, nil, errMissing
	case http.StatusUnauthorized, http.StatusForbidden:
		return nil, nil, fmt.Errorf(
			"the server answered %s; pass --token or --header, which serve sends only to the origin of --base-url",
			response.Status,
		)
	}
	return nil, nil, fmt.Errorf("the server answered %s", response.Status)
}

// read charges what it reads to the spec's limit. Size is -1 if unknown.
func (f *files) read(r io.Reader, size int64) ([]byte, error) {
	left := maxBytes - f.bytes
	if size > left {
		return nil, errTooMuch
	}
	buffer := bytes.NewBuffer(make([]byte, 0, size+1+bytes.MinRead))
	n, err := buffer.ReadFrom(io.LimitReader(r, left+1))
	f.bytes += n
	if n > left {
		return nil, errTooMuch
	}
	return buffer.Bytes(), err
}
