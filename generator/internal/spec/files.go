package spec

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/toolmill/toolmill/internal/text/textfile"
	"github.com/toolmill/toolmill/internal/text/tree"
)

// Limits on what one spec may make us read.
const (
	maxBytes = 128 << 20 // in all of its files together
	maxFiles = 10_000
)

var (
	errOutside = errors.New(
		"it is outside the spec's own folder or origin; allow it with --allow-refs, or spec.allowRefs in toolmill.yaml",
	)
	errNoFile  = errors.New("there is no such file")
	errMarkup  = errors.New("is a web page or XML, not an OpenAPI spec; name the JSON or YAML file itself")
	errTooMuch = fmt.Errorf("a spec may have at most %d MB in %d files", maxBytes>>20, maxFiles)
)

// files reads the files of one spec, each once, and only from allowed places.
// A file's location is a URL or an absolute path.
type files struct {
	ctx context.Context
	// home is the location of the main file, and given is how the user spelled it.
	home, given string
	// allowed holds the folders and URL prefixes that references may reach.
	allowed []string
	// These three are keyed by location.
	roots    map[string]*tree.Node
	contents map[string][]byte
	failures map[string]error
	// locations is roots the other way round.
	locations map[*tree.Node]string
	note      func(FindingKind, *tree.Node, string, ...any)
	bytesRead int64
	// err is what [Document.Err] returns.
	err error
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
	relative, err := filepath.Rel(filepath.Dir(f.home), location)
	if err == nil && !IsURL(f.home) {
		return filepath.Join(filepath.Dir(f.given), relative)
	}
	return location
}

func (f *files) parse(location string, data []byte) (*tree.Node, error) {
	text, err := textfile.Decode(data)
	if err != nil {
		return nil, fmt.Errorf("reading %s: %w", f.name(location), err)
	}
	if bytes.Equal(text, data) {
		data = text // Both are kept, and one copy can serve as both.
	}
	if bytes.HasPrefix(bytes.TrimSpace(text), []byte("<")) {
		return nil, fmt.Errorf("%s %w", f.name(location), errMarkup)
	}
	// One stray byte in a description must not cost the spec.
	strayLine := 0
	if !utf8.Valid(text) {
		before := text[:bytes.IndexRune(text, utf8.RuneError)]
		strayLine = 1 + bytes.Count(before, []byte("\n"))
		text = bytes.ToValidUTF8(text, []byte(string(utf8.RuneError)))
	}
	root, err := tree.ParseLenient(f.name(location), text)
	if err != nil {
		return nil, err
	}
	if strayLine > 0 {
		f.note(Repaired, root,
			"the file is not UTF-8, first on line %d, so some characters are lost; save it as UTF-8", strayLine)
	}
	f.roots[location] = root
	f.contents[location] = data
	f.locations[root] = location
	return root, nil
}

// referred returns the top of the file that ref, which has no fragment, names
// when it stands in the file whose top is from.
func (f *files) referred(from *tree.Node, ref string) (*tree.Node, error) {
	location, err := locate(f.locations[from], ref)
	if err != nil {
		return nil, err
	}
	if root := f.roots[location]; root != nil {
		return root, nil
	}
	if err := f.failures[location]; err != nil {
		return nil, err
	}
	root, err := f.load(location)
	if err != nil {
		f.failures[location] = err
	}
	return root, err
}

// locate returns the location of the file that ref names in the file at base.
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
	// A file that is missing or forbidden costs only what refers to it. A fetch that
	// fails otherwise may work next time, and the tools must not depend on that.
	mayBeTemporary := IsURL(location) && !errors.Is(err, errNotFound) && !errors.Is(err, errOutside)
	if f.err == nil && (mayBeTemporary || errors.Is(err, errTooMuch)) {
		f.err = fmt.Errorf("reading %s, which the spec refers to: %w", f.name(location), err)
	}
	return nil, err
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
		if IsInFolder(folder, target) {
			return f.open(target)
		}
	}
	return nil, errOutside
}

// IsInFolder reports whether a path lies in a folder or below it, by their names alone.
func IsInFolder(folder, path string) bool {
	relative, err := filepath.Rel(folder, path)
	return err == nil && filepath.IsLocal(relative)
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

// read charges what it reads to the spec's limit. Size is -1 if unknown.
func (f *files) read(r io.Reader, size int64) ([]byte, error) {
	left := maxBytes - f.bytesRead
	if size > left {
		return nil, errTooMuch
	}
	buffer := bytes.NewBuffer(make([]byte, 0, size+1+bytes.MinRead))
	n, err := buffer.ReadFrom(io.LimitReader(r, left+1))
	f.bytesRead += n
	if n > left {
		return nil, errTooMuch
	}
	return buffer.Bytes(), err
}
