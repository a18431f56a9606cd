package model

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/toolmill/toolmill/generator/internal/config"
	"github.com/toolmill/toolmill/generator/internal/spec"
)

// MarkVersions reads the file's other specs, and marks each operation that one
// of them lacks, and its tools, with the versions that have it. An entry's own
// versions stand.
func (api *API) MarkVersions(ctx context.Context, file *config.File) error {
	versionsWith := map[string][]string{}
	for _, other := range file.OtherSpecs {
		source := spec.Source{Location: cmp.Or(other.Path, other.URL), SHA256: other.SHA256, AllowRefs: other.AllowRefs}
		doc, err := spec.Load(ctx, source)
		if err != nil {
			return fmt.Errorf("version %s: %w", other.Version, err)
		}
		for _, op := range doc.Operations {
			request := requestShape(op.Route())
			if !slices.Contains(versionsWith[request], other.Version) {
				versionsWith[request] = append(versionsWith[request], other.Version)
			}
		}
	}
	for _, op := range api.Operations {
		others := versionsWith[requestShape(op.Spec.Route())]
		if len(others) == len(file.OtherSpecs) || op.Request.Versions != nil {
			continue
		}
		op.Request.Versions = append(slices.Clone(others), file.Spec.Version)
		for _, tool := range op.Tools {
			if tool.Versions == nil {
				tool.Versions = op.Request.Versions
			}
		}
	}
	return nil
}

// mayBeLacking reports whether an entry that matches nothing is no mistake: it
// is marked for some versions only, or the spec at hand may be of any version.
func (b *builder) mayBeLacking(entries []config.Operation) bool {
	return b.file.AnyVersion || len(entries) > 0 && len(entries[0].Versions) > 0
}

// failAbsent reports a member that an entry names and the operation does not have.
// That is a fault, unless the spec at hand may be of any version.
func (d *draft) failAbsent(at config.Position, member, format string, args ...any) {
	if d.file.AnyVersion {
		d.doc.NoteAbsent(member + " of " + d.op.Route())
		return
	}
	d.fail(at, format, args...)
}
