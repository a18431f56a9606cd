// Package spec reads Swagger 2.0 and OpenAPI 3.0 to 3.2 into one shape.
//
// The document stays a lazy [tree.Node], so only what tools need is ever
// parsed, and a flaw costs no more than the part that has it. Schemas are
// handed on as nodes, for package schema to read.
package spec

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/toolmill/toolmill/internal/text/tree"
	"github.com/toolmill/toolmill/sdk/rest"
)

// Source says which spec to load.
type Source struct {
	// Location is a path or an http(s) URL.
	Location string
	// SHA256, if set, is the hash that the file must have, in hexadecimal.
	SHA256 string
	// Overlays are paths of overlay files, which are applied in order.
	Overlays []string
	// AllowRefs lists folders and URL prefixes that references may reach,
	// beside the spec's own folder tree or origin.
	AllowRefs []string
}

// Document is a loaded spec. It is not safe for concurrent use.
type Document struct {
	Title, Version string
	// Server is the first server's URL with its variables filled in. It may
	// be relative or empty.
	Server string
	// Security holds the security schemes by name.
	Security   map[string]*openapi3.SecurityScheme
	Operations []*Operation
	// UsualSecurity is what most operations ask for. It is never public.
	UsualSecurity rest.Security
	// Findings grows as more of the document is read.
	Findings []Finding

	root     *tree.Node
	spent    int
	swagger  bool
	files    *files
	targets  map[*tree.Node]*tree.Node
	ids      map[*tree.Node]*identifiers
	subtypes map[*tree.Node][]*tree.Node
	noted    map[Finding]bool
}

// Load reads a spec and applies its overlays. Files that the spec refers to
// are read when they are first needed, so ctx must outlive the document's use.
func Load(ctx context.Context, source Source) (*Document, error) {
	files, data, err := openFiles(ctx, source.Location, source.AllowRefs)
	if err != nil {
		return nil, fmt.Errorf("reading the spec: %w", err)
	}
	if source.SHA256 != "" {
		if sum := sha256.Sum256(data); !strings.EqualFold(hex.EncodeToString(sum[:]), source.SHA256) {
			return nil, fmt.Errorf(
				"the spec %s has the SHA-256 %x, not %s; if the change is expected, put the new hash in toolmill.yaml",
				files.name(files.home),
				sum,
				source.SHA256,
			)
		}
	}
	d := &Document{
		files:   files,
		targets: map[*tree.Node]*tree.Node{},
		ids:     map[*tree.Node]*identifiers{},
		noted:   map[Finding]bool{},
	}
	files.note = d.Note
	if d.root, err = files.parse(files.home, data); err != nil {
		if !bytes.Contains(data, []byte("openapi")) && !bytes.Contains(data, []byte("swagger")) &&
			!strings.Contains(err.Error(), "not an OpenAPI spec") {
			return nil, fmt.Errorf("%w\nthe file does not look like an OpenAPI spec", err)
		}
		return nil, fmt.Errorf("reading the spec: %w", err)
	}
	if err := d.readVersion(); err != nil {
		return nil, err
	}
	for _, path := range source.Overlays {
		if err := d.applyOverlay(path); err != nil {
			return nil, err
		}
	}
	info := d.Resolve(d.root.Get("info"))
	d.Title = info.Get("title").Text()
	d.Version = info.Get("version").Text()
	d.readServer()
	d.readSecurity()
	d.readOperations()
	d.findUsualSecurity()
	if len(d.Operations) == 0 && d.Err() == nil {
		return nil, d.noOperations()
	}
	return d, d.Err()
}

func (d *Document) noOperations() error {
	if len(d.Findings) > 0 {
		return d.Findings[0].At.Errorf("%s; no operation is left in the spec", d.Findings[0].Message)
	}
	return fmt.Errorf(`%s has no operations under "paths", so there is nothing to make a tool of`, d.root.File())
}

func (d *Document) readVersion() error {
	openapi := d.root.Get("openapi")
	swagger := d.root.Get("swagger")
	switch {
	case strings.HasPrefix(openapi.Text(), "3"):
	case strings.HasPrefix(swagger.Text(), "2"):
		d.swagger = true
	case openapi != nil || swagger != nil:
		return fmt.Errorf(
			"%s has the version %q; Toolmill reads Swagger 2.0 and OpenAPI 3",
			d.root.File(),
			openapi.Text()+swagger.Text(),
		)
	default:
		return fmt.Errorf(
			`%s is not an OpenAPI spec: it has no "openapi" or "swagger" member at the top`,
			d.root.File(),
		)
	}
	return nil
}

// Spend counts schemas and properties that were read, and reports whether the
// spec is still within its limit. Inheritance can make a small spec stand for
// more of them than memory holds.
func (d *Document) Spend(count int) bool {
	const free, bytesEach = 300_000, 16
	limit := free + int(d.files.bytes/bytesEach)
	d.spent += count
	if d.spent > limit && d.files.err == nil {
		d.files.err = fmt.Errorf(
			"%s stands for more than %d schemas and properties once allOf is merged, which is the limit for its size",
			d.root.File(),
			limit,
		)
	}
	return d.spent <= limit
}

// Err reports a limit that was passed, or a referenced file that could not be
// fetched, which may be a passing fault. The tools are then not to be trusted.
func (d *Document) Err() error { return d.files.err }
