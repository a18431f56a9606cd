package model

import (
	"cmp"
	"slices"
	"strings"

	"github.com/toolmill/toolmill/generator/internal/config"
	"github.com/toolmill/toolmill/generator/internal/schema"
	"github.com/toolmill/toolmill/generator/internal/spec"
	"github.com/toolmill/toolmill/internal/text/suggest"
	"github.com/toolmill/toolmill/sdk/merge"
	"github.com/toolmill/toolmill/sdk/rest"
)

// merging is the merge of one tool in the making.
type merging struct {
	*draft
	asked  *config.Merge
	result *rest.Merge
	rules  config.Map[config.MergeField]
	// paths lists the members that a rule could name.
	paths []string
	// visits bounds the shapes, as maxVisits does the roles.
	visits int
}

// finishMerging finishes a tool whose merge toolmill.yaml asks for.
func (d *draft) finishMerging() {
	m := &merging{draft: d, asked: d.entry.Merge, result: new(rest.Merge)}
	body := m.mergeableBody()
	if body == nil {
		m.fail(m.asked.At, "%s takes no object as JSON or a form, so there is nothing to merge", m.op.Route())
	}
	op, item := m.readItem()
	if body == nil || op == nil {
		return
	}
	m.gatherRules()
	isMapped := slices.ContainsFunc(
		m.rules,
		func(rule config.Entry[config.MergeField]) bool { return rule.Value.From != "" },
	)
	if found, fits := findItem(body, item); fits && !isMapped && (pairing{write: body, read: item}).shared() == 0 {
		item = m.adopt(found, item)
	}
	m.complete(body, item)
	m.result.Creates = m.mayCreate(op)
}

// complete finishes a tool that takes a partial update, given the schemas of the
// body and of the item. The operation's Go types still describe the whole body.
func (m *merging) complete(body, item *schema.Schema) {
	d := m.draft
	m.result.Shape = m.shape("", "", body, item, nil)
	for _, rule := range m.rules {
		if !slices.Contains(m.paths, rule.Key) {
			d.fail(
				rule.At,
				"the body of %s has no member %q%s",
				d.op.Route(),
				rule.Key,
				suggest.DidYouMean(rule.Key, m.paths),
			)
		}
		m.addMapping(rule, item)
	}
	if m.result.Inferred {
		m.result.Check = schema.Full(skeleton(body, &m.result.Shape))
	} else {
		m.result.Check = schema.Full(opened(body, &m.result.Shape))
	}
	m.result.Refusal = m.asked.Refusal
	d.request.Merge = m.result

	whole := d.args
	listed, checked := m.arguments(item)
	d.args = listed
	d.finishTool()
	if checked != nil {
		d.tool.Check, d.sharesDefs = d.defs.Full(checked)
	}
	d.args, m.result.Secrets = whole, slices.Compact(
		slices.Sorted(slices.Values(slices.Concat(d.tool.Secrets, d.file.Secrets))),
	)
}

// readItem sets the read that toolmill.yaml names or implies, and returns it
// with the schema of its result.
func (m *merging) readItem() (*spec.Operation, *schema.Schema) {
	name := cmp.Or(m.asked.Read, "GET "+m.op.Path)
	if twins := m.twins(m.op.Path); m.asked.Read == "" && len(twins) > 0 {
		name = twins[0].Route()
	}
	op := m.findRead(name, m.asked.At)
	if op == nil {
		return nil, nil
	}
	read, item := m.reader(op)
	var names []string
	for _, param := range op.Params {
		names = append(names, param.Name)
		arg, mapped := m.asked.Params.Get(param.Name)
		shared, isShared := m.sharedParam(op, param)
		switch {
		case mapped && m.args.Property(arg) == nil:
			m.fail(m.asked.At, "%s has no argument %q to read the item by", m.op.Route(), arg)
		case mapped:
			read.Params = append(read.Params, rest.Param{Name: param.Name, Arg: arg, In: location(param.In)})
		case isShared:
			read.Params = append(read.Params, shared)
		case (param.Required || param.In == "path") && !m.isNoArgument(param):
			m.fail(
				m.asked.At,
				"%s needs %q, which %s lacks; name its argument under params",
				op.Route(),
				param.Name,
				m.op.Route(),
			)
		}
	}
	for _, param := range m.asked.Params {
		if !slices.Contains(names, param.Key) {
			m.fail(param.At, "%s has no parameter %q%s", op.Route(), param.Key, suggest.DidYouMean(param.Key, names))
		}
	}
	read.Shadows = m.routes.shadows(op, m.spell)
	m.result.Read = read
	item = cmp.Or(item, &schema.Schema{})
	if item.Types == schema.Array {
		item = &schema.Schema{
			Types:      schema.Object,
			Properties: []schema.Property{{Name: "items", Schema: schema.Of(item)}},
		}
	}
	return op, item
}

func (m *merging) findRead(name string, at config.Position) *spec.Operation {
	var names []string
	for _, op := range m.doc.Operations {
		if op.Method != "GET" {
			continue
		}
		if op.ID == name || op.Route() == name {
			return op
		}
		names = append(names, op.ID, op.Route())
	}
	m.fail(
		at,
		"the spec has no GET %q to read from; name one under read%s",
		strings.TrimPrefix(name, "GET "),
		suggest.DidYouMean(name, names),
	)
	return nil
}

// reader returns a read without its parameters, and the schema of its answer,
// which is nil if the spec gives none for JSON.
func (m *merging) reader(op *spec.Operation) (*rest.Operation, *schema.Schema) {
	read := &rest.Operation{Method: op.Method, Path: op.Path, Server: op.Server, Security: m.security(op)}
	d := &draft{builder: m.builder, op: op, entry: &config.Operation{}, request: read}
	d.readResponse()
	return read, d.response
}

// gatherRules puts the entry's rules first, so that they win.
func (m *merging) gatherRules() {
	m.rules = slices.Clone(m.asked.Fields)
	for _, name := range m.asked.Use {
		rules, defined := m.file.Merges.Get(name)
		if !defined {
			m.fail(m.asked.At, "%q is not defined under merges%s", name, suggest.DidYouMean(name, m.file.Merges.Keys()))
		}
		for _, rule := range rules {
			if _, given := m.rules.Get(rule.Key); !given {
				m.rules = append(m.rules, rule)
			}
		}
	}
}

func (m *merging) addMapping(rule config.Entry[config.MergeField], item *schema.Schema) {
	field := rule.Value
	source, _, _ := strings.Cut(field.From, ".")
	switch {
	case (field.Via == "") != (field.Take == "") || field.Via != "" && field.From == "":
		m.fail(rule.At, "via and take go together, and with from")
	case (field.From != "" || field.Unchanged != nil || field.Verify) && !slices.Contains(m.result.Shape.Members, rule.Key):
		m.fail(rule.At, "from, unchanged and verify are for the body's own properties, and %q is none", rule.Key)
	case field.From == "":
	case len(item.Properties) > 0 && item.Property(source) == nil:
		m.fail(rule.At, "the read's result has no member %q%s", source, suggest.DidYouMean(source, propertyNames(item)))
	default:
		m.result.Mappings = append(
			m.result.Mappings,
			rest.Mapping{Name: rule.Key, From: field.From, Via: m.lookup(rule), Take: field.Take},
		)
	}
}

func (m *merging) lookup(rule config.Entry[config.MergeField]) *rest.Operation {
	if rule.Value.Via == "" {
		return nil
	}
	op := m.findRead(rule.Value.Via, rule.At)
	if op == nil {
		return nil
	}
	via, _ := m.reader(op)
	for _, param := range op.Params {
		if param.Required || param.In == "path" {
			via.Params = append(via.Params, rest.Param{Name: param.Name, In: location(param.In)})
		}
	}
	if len(via.Params) != 1 {
		m.fail(
			rule.At,
			"via needs an operation with one required parameter, and %s has %d",
			op.Route(),
			len(via.Params),
		)
	}
	return via
}

// arguments returns the tool's schema, and the one for checks if that differs:
// what a read gave may be sent back, though clients are not shown how.
func (m *merging) arguments(item *schema.Schema) (listed, checked *schema.Schema) {
	shape := &m.result.Shape
	arg := m.request.Body.Arg
	listed = m.args.Copy()
	m.liftIfMatch(listed)
	offer := func(name string, s *schema.Schema) string {
		name = m.taken.Claim(name)
		m.origins[name] = origin{name: name}
		listed.Properties = append(listed.Properties, schema.Property{Name: name, Schema: schema.Of(s)})
		return name
	}
	if arg == "" {
		m.loosen(listed, shape, item, m.wireName)
	} else {
		body := listed.Property(arg)
		partial := body.Schema.Get().Copy()
		m.loosen(partial, shape, item, sameName)
		body.Schema = schema.Of(partial)
		listed.Require(arg, len(partial.Required) > 0)
		m.loosenBranches(partial, shape, item)
	}
	if lists := shape.Lists(); len(lists) > 0 {
		m.result.Remove = offer("remove", &schema.Schema{Types: schema.Object, Description: removeHelp(shape, lists)})
	}
	m.result.Replace = []string{
		offer(
			"replace",
			&schema.Schema{Types: schema.Boolean, Description: "Send as given; what is left out is lost."},
		),
	}
	if alias := m.asked.ReplaceAlias; alias != "" {
		m.result.Replace = append(
			m.result.Replace,
			offer(
				alias,
				&schema.Schema{Types: schema.Boolean, Description: "The same as " + m.result.Replace[0] + "."},
			),
		)
	}

	var loose []string
	for _, mapping := range m.result.Mappings {
		if strings.HasPrefix(mapping.From, mapping.Name+".") {
			loose = append(loose, mapping.Name)
		}
	}
	if arg == "" {
		loose = append(
			loose,
			slices.DeleteFunc(slices.Clone(shape.ReadOnly), func(name string) bool { return m.taken.Has(name) })...)
	}
	switch {
	case len(loose) == 0:
		return listed, nil
	case arg == "":
		return listed, withAny(listed, loose)
	}
	checked = listed.Copy()
	checked.Property(arg).Schema = schema.Of(withAny(listed.Property(arg).Schema.Get(), loose))
	return listed, checked
}

// wireName returns the member of a flat body that an argument stands for, or ""
// if the argument also names the item.
func (m *merging) wireName(arg string) string {
	if m.origins[arg].in != "" ||
		slices.ContainsFunc(m.result.Read.Params, func(p rest.Param) bool { return p.Arg == arg }) {
		return ""
	}
	return m.origins[arg].name
}

// withAny returns an object in which the named members may be anything.
func withAny(s *schema.Schema, names []string) *schema.Schema {
	s = s.Copy()
	s.Properties = slices.DeleteFunc(
		s.Properties,
		func(p schema.Property) bool { return slices.Contains(names, p.Name) },
	)
	for _, name := range names {
		s.Properties = append(s.Properties, schema.Property{Name: name})
	}
	return s
}

// removeHelp gives the form of remove, such as {values:[{alias,culture}]}.
func removeHelp(root *merge.Shape, lists []string) string {
	var forms []string
	for _, path := range lists {
		list := root
		for name := range strings.SplitSeq(path, ".") {
			list = cmp.Or(list.Member(name), list)
		}
		if list.Permanent == "" && len(list.Keys) > 0 {
			forms = append(forms, nest(path, "[{"+sketchKey(list.Keys[len(list.Keys)-1])+"}]"))
		}
	}
	return "Entries to remove, by key: {" + strings.Join(forms, ",") + "}"
}

func sketchKey(key []string) string {
	parts := make([]string, len(key))
	for i, path := range key {
		parts[i] = nest(path, "")
	}
	return strings.Join(parts, ",")
}

// nest writes a dotted path as members within members.
func nest(path, value string) string {
	if name, rest, deeper := strings.Cut(path, "."); deeper {
		return name + ":{" + nest(rest, value) + "}"
	}
	return strings.TrimSuffix(path+":"+value, ":")
}

func sameName(name string) string { return name }
