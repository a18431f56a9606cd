package model

import (
	"cmp"
	"context"
	"errors"

	"github.com/toolmill/toolmill/generator/internal/config"
	"github.com/toolmill/toolmill/generator/internal/spec"
)

// Load reads the spec that file names and builds its tools. A location that is
// not empty replaces the file's spec, and then no hash is enforced, and it may
// be of any version that the file names.
func Load(ctx context.Context, file *config.File, location string) (*API, error) {
	source := spec.Source{Location: location, Overlays: file.Overlay, AllowRefs: file.Spec.AllowRefs}
	if location == "" {
		source.Location = cmp.Or(file.Spec.Path, file.Spec.URL)
		source.SHA256 = file.Spec.SHA256
	}
	if location != "" {
		replaced := *file
		replaced.Spec.Version = "" // The version of this spec is not known.
		replaced.AnyVersion = file.AnyVersion || len(file.OtherSpecs) > 0
		file = &replaced
	}
	if source.Location == "" {
		return nil, errors.New("no spec is named; pass --spec FILE|URL, or set spec in toolmill.yaml")
	}
	doc, err := spec.Load(ctx, source)
	if err != nil {
		return nil, err
	}
	return Build(doc, file)
}
