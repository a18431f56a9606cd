package config

import (
	"errors"
	"fmt"
	"go/token"
	"path/filepath"
	"reflect"
	"slices"

	"github.com/toolmill/toolmill/generator/internal/spec"
	"github.com/toolmill/toolmill/internal/text/suggest"
	"github.com/toolmill/toolmill/internal/text/textfile"
	"github.com/toolmill/toolmill/internal/text/tree"
)

// maxSize is the largest toolmill.yaml that is read.
const maxSize = 16 << 20

// Load reads a toolmill.yaml and reports all of its faults at once. The paths
// in the result are relative to the working folder.
func Load(path string) (*File, error) {
	data, err := textfile.Read(path, maxSize)
	if err != nil {
		return nil, fmt.Errorf("reading the configuration: %w", err)
	}
	root, err := tree.ParseLenient(path, data)
	if err != nil {
		return nil, err
	}
	if err := checkVersion(root); err != nil {
		return nil, err
	}
	var file File
	var d decoder
	d.decode(root, reflect.ValueOf(&file).Elem(), "the file", "")
	if err := errors.Join(append(d.faults, file.check()...)...); err != nil {
		return nil, err
	}
	file.locate(filepath.Dir(path))
	return &file, nil
}

// checkVersion comes before all else, since a later format has unknown keys.
func checkVersion(root *tree.Node) error {
	switch version := root.Get("version"); {
	case root.Get("openapi") != nil || root.Get("swagger") != nil:
		return root.Errorf("this is a spec, not a toolmill.yaml; pass it with --spec")
	case version == nil:
		return root.Errorf("a toolmill.yaml starts with \"version: %d\"", Version)
	case version.Text() != fmt.Sprint(Version):
		return version.Errorf(
			"this toolmill reads version %d of the format, not %s; use a newer toolmill",
			Version,
			version.JSON(),
		)
	}
	return nil
}

// check finds the faults that show without the spec.
func (f *File) check() []error {
	var faults []error
	fail := func(at Position, format string, args ...any) { faults = append(faults, at.Errorf(format, args...)) }
	defined := func(at Position, name, section string, names []string) {
		if !slices.Contains(names, name) {
			fail(at, "%q is not defined under %s%s", name, section, suggest.DidYouMean(name, names))
		}
	}

	faults = f.checkSpecs()
	if name := f.Output.Package; name != "" && !token.IsIdentifier(name) {
		fail(f.Output.At, "%q is not a Go package name", name)
	}
	for _, section := range []Map[[]string]{f.Modes, f.Requirements} {
		for _, list := range section {
			if len(list.Value) == 0 {
				fail(list.At, "%q is an empty list", list.Key)
			}
		}
	}
	for _, preset := range f.Paging {
		if fault := preset.Value.fault(); fault != "" {
			fail(preset.At, "paging %q %s", preset.Key, fault)
		}
	}
	presets := append(f.Paging.Keys(), NoPaging, "")
	defined(f.Defaults.At, f.Defaults.Paging, "paging", presets)
	for _, entry := range f.Operations {
		for _, op := range entry.Value {
			defined(op.At, op.Paging, "paging", presets)
			for _, name := range op.Requires {
				defined(op.At, name, "requirements", f.Requirements.Keys())
			}
			if op.Omit != "" && len(entry.Value) > 1 {
				fail(op.At, "omit leaves out the whole operation, so it cannot be one entry of several")
			}
			if op.GoName != "" && (!token.IsIdentifier(op.GoName) || !token.IsExported(op.GoName)) {
				fail(op.At, "goName %q is not an exported Go name", op.GoName)
			}
			for _, arg := range op.Args {
				if arg.Value.Fixed != nil && (arg.Value.Default != nil || arg.Value.Required != nil) {
					fail(arg.At, "%q is fixed, so it takes neither default nor required", arg.Key)
				}
			}
		}
	}
	return faults
}

// locate makes the file's paths, which are relative to dir, usable from here.
func (f *File) locate(dir string) {
	if f.Output.Dir == "" {
		f.Output.Dir = DefaultDir
	}
	paths := []*string{&f.Output.Dir}
	for i := range f.Overlay {
		paths = append(paths, &f.Overlay[i])
	}
	for _, s := range f.specs() {
		paths = append(paths, &s.Path)
		for i := range s.AllowRefs {
			if !spec.IsURL(s.AllowRefs[i]) {
				paths = append(paths, &s.AllowRefs[i])
			}
		}
	}
	for _, path := range paths {
		if *path != "" && !filepath.IsAbs(*path) {
			*path = filepath.Join(dir, filepath.FromSlash(*path))
		}
	}
}
