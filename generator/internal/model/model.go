// Package model turns the operations of a spec into tools, as a toolmill.yaml
// curates them. The result is made of the SDK's own values: it can be served
// as it is, and package emit writes the same values as Go.
package model

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/toolmill/toolmill/generator/internal/config"
	"github.com/toolmill/toolmill/generator/internal/naming"
	"github.com/toolmill/toolmill/generator/internal/schema"
	"github.com/toolmill/toolmill/generator/internal/spec"
	"github.com/toolmill/toolmill/generator/internal/wording"
	"github.com/toolmill/toolmill/internal/engine/contract"
	"github.com/toolmill/toolmill/internal/text/suggest"
	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/sdk/rest"
	"github.com/toolmill/toolmill/sdk/rest/cmdtable"
)

// API is a spec as tools.
type API struct {
	Catalog sdk.Catalog
	// Operations holds those that were not left out, in the spec's order.
	Operations []*Operation
	// Spec holds the servers, the security schemes and the findings.
	Spec *spec.Document
	// Schemas reads the schemas that Operations refer to.
	Schemas *schema.Reader
	// Raises explains each effect that is higher than its operation's method.
	Raises []Raise
	// Commands is nil unless toolmill.yaml names a command table.
	Commands *cmdtable.Table
	// Replacing says, for each tool that replaces an item, why it does not merge.
	Replacing map[*sdk.Tool]string
}

// Operation is an operation with all that its Go code is made from.
type Operation struct {
	Spec *spec.Operation
	// GoName is the name that toolmill.yaml asks for, if any.
	GoName     string
	Collection string
	// Request is the handler of the first tool, and Args describes what it
	// takes: the tool's arguments and the paging parameters.
	Request *rest.Operation
	Args    *schema.Schema
	// Response is nil if a success has no JSON body.
	Response *schema.Schema
	// Tools is empty for an operation that only hand-written tools use.
	Tools []*sdk.Tool
}

// builder holds what all tools of one spec share.
type builder struct {
	doc     *spec.Document
	file    *config.File
	prose   bool
	schemas *schema.Reader
	defs    schema.Defs
	patches schema.Patches
	routes  *routes
	secrets *secretGraph
	shared  map[string]config.SharedArg
	faults  []error
	raises  []Raise
	// effects holds the answers of [builder.inferEffect].
	effects map[*spec.Operation]wording.Reason
	// gets holds the GETs by the outline of their path, once a merge needs them.
	gets map[string][]*spec.Operation
	// withheld holds the answers of [builder.withholds].
	withheld map[[2]*schema.Schema]bool
}

// Misfit is the error for a toolmill.yaml that does not fit its spec.
type Misfit struct {
	Faults []error
	// Catalog holds the tools as far as they could be made. It is fit to be
	// compared, and not to be served.
	Catalog sdk.Catalog
}

func (m *Misfit) Error() string { return errors.Join(m.Faults...).Error() }

// Build makes the tools. It reports every fault of the file at once, as a
// [Misfit]; a flaw of the spec is a finding, never an error.
func Build(doc *spec.Document, file *config.File) (*API, error) {
	b := &builder{doc: doc, file: file, prose: file.Prose == nil || *file.Prose, routes: newRoutes(doc.Operations)}
	b.schemas = schema.NewReader(doc, b.prose)
	b.effects = make(map[*spec.Operation]wording.Reason, len(doc.Operations))
	b.shared = make(map[string]config.SharedArg, len(file.Arguments))
	for _, entry := range file.Arguments {
		b.shared[entry.Key] = entry.Value
	}
	api := &API{Spec: doc, Schemas: b.schemas, Catalog: sdk.Catalog{Synonyms: file.Synonyms, Secrets: file.Secrets}}
	for _, mode := range file.Modes {
		api.Catalog.Modes = append(api.Catalog.Modes, sdk.Mode{Name: mode.Key, Collections: mode.Value})
	}

	var drafts []*draft
	entries := b.match()
	var commanded map[*spec.Operation]bool
	api.Commands, commanded = b.commands()
	for _, op := range doc.Operations {
		if commanded[op] && entries[op] == nil {
			continue
		}
		curated := b.entriesOf(op, entries[op])
		if len(curated) == 0 {
			continue
		}
		var built *Operation
		for i := range curated {
			d := b.draft(op, &curated[i])
			if built == nil {
				built = &Operation{
					Spec:       op,
					GoName:     d.entry.GoName,
					Collection: d.tool.Collection,
					Request:    d.request,
					Args:       d.goArgs(),
					Response:   d.response,
				}
			}
			if d.entry.Tool == nil || *d.entry.Tool {
				drafts = append(drafts, d)
				built.Tools = append(built.Tools, d.tool)
				api.Catalog.Tools = append(api.Catalog.Tools, d.tool)
			}
		}
		api.Operations = append(api.Operations, built)
	}
	b.name(drafts)
	api.Raises = b.raises
	defs := b.defs.Text()
	api.Replacing = map[*sdk.Tool]string{}
	for _, d := range drafts {
		if d.replaces != "" {
			api.Replacing[d.tool] = d.replaces
		}
		if d.sharesDefs {
			d.tool.Defs = defs
		}
	}
	if err := doc.Err(); err != nil {
		return nil, err
	}
	if len(b.faults) > 0 {
		return nil, &Misfit{Faults: b.faults, Catalog: api.Catalog}
	}
	return api, nil
}

func (b *builder) fail(at config.Position, format string, args ...any) {
	b.faults = append(b.faults, at.Errorf(format, args...))
}

// match finds the operation of each entry.
func (b *builder) match() map[*spec.Operation][]config.Operation {
	if len(b.file.Operations) == 0 {
		return nil
	}
	byKey := map[string][]*spec.Operation{}
	var keys []string
	for _, op := range b.doc.Operations {
		for _, key := range []string{op.ID, op.Route()} {
			byKey[key] = append(byKey[key], op)
			keys = append(keys, key)
		}
	}
	entries := map[*spec.Operation][]config.Operation{}
	var unmatchedGuards []config.Entry[[]config.Operation]
	for _, entry := range b.file.Operations {
		key := entry.Key
		if method, path, isRoute := strings.Cut(key, " "); isRoute && byKey[key] == nil {
			key = strings.ToUpper(method) + " " + strings.TrimSpace(path)
		}
		switch ops := byKey[key]; {
		case len(ops) == 0 && b.mayBeLacking(entry.Value):
			b.doc.NoteAbsent(entry.Key)
			if keepsFromServing(entry.Value) {
				unmatchedGuards = append(unmatchedGuards, entry)
			}
		case len(ops) == 0:
			b.fail(entry.At, "%q matches no operation of the spec%s", entry.Key, suggest.DidYouMean(key, keys))
		case len(ops) > 1:
			b.fail(
				entry.At,
				"%d operations have the id %q; name one by method and path, such as %q",
				len(ops),
				key,
				ops[0].Route(),
			)
		case entries[ops[0]] != nil:
			b.fail(
				entry.At,
				"%s has an entry already, on line %d; for several tools, make that one a list",
				ops[0].Route(),
				entries[ops[0]][0].At.Line,
			)
		case len(entry.Value) == 0:
			b.fail(entry.At, "%q is an empty list; to leave the operation out, write {omit: REASON}", entry.Key)
		default:
			entries[ops[0]] = entry.Value
		}
	}
	b.refuseUnmatchedGuards(unmatchedGuards, entries)
	return entries
}

// entriesOf returns what to build for an operation, which may be nothing.
func (b *builder) entriesOf(op *spec.Operation, entries []config.Operation) []config.Operation {
	if entries == nil {
		switch b.file.Unlisted {
		case config.UnlistedError:
			b.fail(
				b.file.At,
				"%s has no entry, and unlisted is error; add %q under operations",
				op.Route(),
				cmp.Or(op.ID, op.Route()),
			)
			entries = []config.Operation{{At: b.file.At}} // so that a comparison shows the tool
		case config.UnlistedOmit:
			entries = []config.Operation{{Omit: "it has no entry"}}
		default:
			entries = []config.Operation{{At: b.file.At, Tool: new(b.file.Unlisted != config.UnlistedTypes)}}
		}
	}
	if reason := entries[0].Omit; reason != "" {
		b.doc.Note(spec.LeftOut, op.At, "%s: %s", op.Route(), reason)
		return nil
	}
	return entries
}

// draft is one tool in the making.
type draft struct {
	*builder
	op      *spec.Operation
	entry   *config.Operation
	tool    *sdk.Tool
	request *rest.Operation
	// args is the tool's schema, and paged the parameters that cursor replaces.
	args     *schema.Schema
	paged    []schema.Property
	response *schema.Schema
	// sharesDefs says that the tool's Check refers into the builder's defs.
	sharesDefs bool
	// replaces says why a PUT does not merge.
	replaces string
	// taken holds the names of all arguments, those that are not offered too.
	taken naming.Set
	// origins says, by argument, what it is on the wire.
	origins map[string]origin
	// curated holds the keys of entry.Args that matched, and known the paths
	// that a key could have meant.
	curated map[string]bool
	known   []string
}

// origin is a top-level argument's name in the spec, and its location if it
// is a parameter.
type origin struct{ name, in string }

func (b *builder) draft(op *spec.Operation, entry *config.Operation) *draft {
	d := &draft{
		builder: b,
		op:      op,
		entry:   entry,
		args: &schema.Schema{
			Types: schema.Object,
		},
		taken:   naming.NewSet(contract.FieldsArg),
		origins: map[string]origin{},
		curated: map[string]bool{},
	}
	effect := b.effect(op, entry)
	if entry.Effect == 0 {
		b.noteRaise(op)
	}
	d.request = &rest.Operation{
		Method:    op.Method,
		Path:      op.Path,
		Effect:    effect,
		Server:    op.Server,
		ResultKey: entry.ResultKey,
		Versions:  entry.Versions,
	}
	d.tool = &sdk.Tool{
		Aliases: entry.Aliases, Description: d.description(), Collection: d.collection(), Effect: effect,
		Additive: entry.Additive, OpenWorld: entry.OpenWorld, Versions: entry.Versions, Handler: d.request,
	}
	d.tool.Idempotent = effect != sdk.Read && (op.Method == "PUT" || op.Method == "DELETE")
	if entry.Idempotent != nil {
		d.tool.Idempotent = *entry.Idempotent
	}
	for _, name := range entry.Requires {
		grants, _ := b.file.Requirements.Get(name) // config.Load saw that it exists
		d.tool.Requires = append(d.tool.Requires, grants)
	}
	d.readResponse()
	d.chooseHeaders()
	d.choosePaging()
	d.addParams()
	d.addBody()
	d.addCursor()
	d.curateNested()
	d.request.Shadows = b.routes.shadows(op, d.spell)
	d.finish()
	return d
}

func (d *draft) finishTool() {
	var simplified bool
	args := d.toolArgs()
	d.tool.Schema, simplified = schema.Listed(args, d.describe)
	if simplified {
		d.tool.Check, d.sharesDefs = d.defs.Full(args)
		d.doc.Note(spec.Simplified, d.op.At, "%s: clients are shown less than calls are checked against", d.op.Route())
	}
	d.tool.Slices = d.chooseSlices()
	d.assignRoles()
	d.loosenNames()
	d.findSecrets()
	if d.response != nil {
		d.tool.Outline = schema.Outline(d.response)
	}
}

func (d *draft) goArgs() *schema.Schema {
	args := *d.args
	args.Properties = slices.Concat(d.args.Properties, d.paged)
	return &args
}

func (d *draft) description() string {
	if d.entry.Description != "" {
		return d.entry.Description
	}
	var text string
	if d.prose {
		summary := strings.TrimSpace(d.op.Summary)
		description := strings.TrimSpace(d.op.Description)
		text = description
		if !strings.HasPrefix(description, strings.TrimSuffix(summary, ".")) {
			text = strings.TrimSpace(summary + "\n\n" + description)
		}
	}
	text = cmp.Or(text, d.op.Method+" "+d.op.Path)
	if d.op.Deprecated {
		text = "Deprecated. " + text
	}
	return schema.Shorten(text)
}

// collection is the first tag, or else the first part of the path that names
// something.
func (d *draft) collection() string {
	if d.entry.Collection != "" {
		return d.entry.Collection
	}
	for _, name := range slices.Concat(d.op.Tags[:min(1, len(d.op.Tags))], literalSegments(d.op.Path)) {
		name = naming.Kebab(name)
		if name != "" && (len(d.op.Tags) > 0 || !isPrefixWord(name)) {
			return name
		}
	}
	return "default"
}

// literalSegments returns the parts of a path without their parameters.
func literalSegments(path string) []string {
	path, _, _ = strings.Cut(path, "?")
	for _, name := range spec.Variables(path) {
		path = strings.Replace(path, "{"+name+"}", "", 1)
	}
	return strings.FieldsFunc(path, func(r rune) bool { return r == '/' })
}

// isPrefixWord knows the parts of a path that say nothing of what it is for.
func isPrefixWord(word string) bool {
	return word == "api" || word == "rest" || strings.Trim(strings.TrimPrefix(word, "v"), "0123456789-") == ""
}
