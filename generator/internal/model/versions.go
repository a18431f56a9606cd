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
	have := map[string][]string{}
	for _, other := range file.OtherSpecs {
		doc, err := spec.Load(
			ctx,
			spec.Source{Location: cmp.Or(other.Path, other.URL), SHA256: other.SHA256, AllowRefs: other.AllowRefs},
		)
		if err != nil {
			return fmt.Errorf("version %s: %w", other.Version, err)
		}
		for _, op := range doc.Operations {
			if key := requestShape(op.Route()); !slices.Contains(have[key], other.Version) {
				have[key] = append(have[key], other.Version)
			}
		}
	}
	for _, op := range api.Operations {
		others := have[requestShape(op.Spec.Route())]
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

// lacks reports a member that an entry names and the operation does not have.
// That is a fault, unless the spec at hand may be of any version.
func (d *draft) lacks(at config.Position, member, format string, args ...any) {
	if d.file.AnyVersion {
		d.doc.NoteAbsent(member + " of " + d.op.Route())
		return
	}
	d.fail(at, format, args...)
}

// keepsFromServing reports whether an entry says that its operation is no tool. An
// entry with "tool: false" that names its versions only offers Go types for those.
func keepsFromServing(entries []config.Operation) bool {
	return slices.ContainsFunc(entries, func(entry config.Operation) bool {
		return entry.Omit != "" || !isTool(&entry) && len(entry.Versions) == 0
	})
}

// refuseUnmatchedGuards reports entries that should keep an operation from being
// served and that match none, if an operation without an entry is served. The
// version at hand may lack the operation, but it may as well have renamed it.
func (b *builder) refuseUnmatchedGuards(
	guards []config.Entry[[]config.Operation], matched map[*spec.Operation][]config.Operation,
) {
	switch b.file.Unlisted {
	case config.UnlistedError, config.UnlistedOmit, config.UnlistedTypes:
		return
	}
	isUnlisted := func(op *spec.Operation) bool { return matched[op] == nil }
	if !slices.ContainsFunc(b.doc.Operations, isUnlisted) {
		return
	}
	for _, guard := range guards {
		b.fail(guard.At, "%q matches no operation of this spec, which may have it under another name "+
			"and would then serve it; correct the entry, or set unlisted to omit or error", guard.Key)
	}
}

// isTool reports whether an entry makes a tool, and not only Go types.
func isTool(entry *config.Operation) bool { return entry.Tool == nil || *entry.Tool }
