package config

import (
	"errors"
	"fmt"
	"path/filepath"
	"reflect"

	"github.com/toolmill/toolmill/generator/internal/spec"
	"github.com/toolmill/toolmill/internal/text/textfile"
	"github.com/toolmill/toolmill/internal/text/tree"
)

// maxSize is the largest toolmill.yaml that is read.
const maxSize = 16 << 20

// Load reads a toolmill.yaml and reports all of its faults at once. The paths
// in the result are relative to the working folder.
func Load(path string) (*File, error) {
	root, err := readTree(path, "the configuration")
	if err != nil {
		return nil, err
	}
	var file File
	var d decoder
	d.decode(root, reflect.ValueOf(&file).Elem(), "the file", "")
	if err := errors.Join(append(d.faults, file.check()...)...); err != nil {
		return nil, err
	}
	file.resolvePaths(filepath.Dir(path))
	return &file, nil
}

// readTree parses a file of this package's version. What names its kind in an error.
func readTree(path, what string) (*tree.Node, error) {
	text, err := textfile.Read(path, maxSize)
	if err != nil {
		return nil, fmt.Errorf("reading %s: %w", what, err)
	}
	root, err := tree.ParseLenient(path, text)
	if err != nil {
		return nil, err
	}
	return root, checkVersion(root)
}

// checkVersion comes before all else, since a later format has unknown keys.
func checkVersion(root *tree.Node) error {
	switch version := root.Get("version"); {
	case root.Get("openapi") != nil || root.Get("swagger") != nil:
		return root.Errorf("this is a spec, not a toolmill.yaml; pass it with --spec")
	case version == nil:
		return root.Errorf("a toolmill.yaml starts with \"version: %d\"", Version)
	case version.Text() != fmt.Sprint(Version):
		return version.Errorf("this toolmill reads version %d of the format, not %s; use a newer toolmill",
			Version, version.JSON())
	}
	return nil
}

// resolvePaths makes the file's paths, which are relative to dir, usable from here.
func (f *File) resolvePaths(dir string) {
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
