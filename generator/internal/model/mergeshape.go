package model

import (
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolmill/toolmill/generator/internal/config"
	"github.com/toolmill/toolmill/generator/internal/schema"
	"github.com/toolmill/toolmill/internal/text/suggest"
	"github.com/toolmill/toolmill/sdk/merge"
	"github.com/toolmill/toolmill/sdk/rest"
)

// shape sets what a write takes at a path beside what a read gives there.
// Within holds the schemas on the way, so that a cycle ends as free-form JSON.
func (m *merging) shape(name, path string, write, read *schema.Schema, within []*schema.Schema) merge.Shape {
	s := merge.Shape{Name: name}
	isList := write.Types == schema.Array
	write = entryOf(write)
	read = entryOf(read)
	m.visits++
	if slices.Contains(within, write) || m.visits > m.mostVisits() && len(within) > 1 {
		return s
	}
	if isList && m.result.Inferred && !m.withholds(write, read) {
		return s // The list is set whole, and goes back as it was read.
	}
	isItem := path != "" && path == m.result.Wrapper
	s.Whole = len(write.Unions) > 0 && !isItem
	s.MergesAlike = s.Whole && m.result.Inferred
	s.Open = write.Additional != nil
	s.Map = s.Open && len(write.Properties) == 0 && !acceptsNull(write.Additional.Get())
	s.Closed = m.result.Inferred && write.Closed && !s.Whole && write.IsPlainObject()
	given := allProperties(read)
	for _, property := range allProperties(write).Properties {
		member := property.Schema.Get()
		inner := strings.TrimPrefix(path+"."+property.Name, ".")
		if member.ReadOnly || m.isFixed(inner) {
			s.ReadOnly = append(s.ReadOnly, property.Name)
			continue
		}
		s.Members = append(s.Members, property.Name)
		if len(m.rules) > 0 {
			m.paths = append(m.paths, inner)
		}
		if !s.Whole && !write.Requires(property.Name) && !acceptsNull(member) {
			s.Optional = append(s.Optional, property.Name)
		}
		rule, ruled := m.rules.Get(inner)
		counterpart := memberOf(given, property.Name)
		if rule.From != "" {
			counterpart = member
		} else if !gives(given, property) {
			s.WriteOnly = append(s.WriteOnly, property.Name)
		}
		if m.result.Inferred && member.Types != 0 && member.Types&(schema.Object|schema.Array) == 0 {
			continue // A scalar has no shape.
		}
		shape := m.shape(property.Name, inner, member, counterpart, append(within, write))
		if len(shape.Members)+len(shape.ReadOnly) > 0 || shape.Map || shape.Whole || ruled && rule.From == "" ||
			rule.Key != nil {
			s.Inner = append(s.Inner, shape)
		}
	}
	// A body that declares nothing, or invites more, may take all that was read.
	for _, property := range given.Properties {
		if len(s.Members) > 0 && !slices.Contains(s.Members, property.Name) &&
			!slices.Contains(s.ReadOnly, property.Name) &&
			(!s.Open || property.Schema.Get().ReadOnly) {
			s.ReadOnly = append(s.ReadOnly, property.Name)
		}
	}
	if i := slices.IndexFunc(
		m.rules,
		func(rule config.Entry[config.MergeField]) bool { return rule.Key == path },
	); i >= 0 {
		m.applyRule(&s, m.rules[i], isList, write)
	}
	return s
}

// mostVisits bounds the shapes of one tool. What lies beyond is merged as
// free-form JSON. Most specs have many inferred merges, so each gets fewer.
func (m *merging) mostVisits() int {
	if m.result.Inferred {
		return maxVisits / 16
	}
	return maxVisits
}

// gives reports whether a read gives a member as the write takes it. One whose
// members are not known is taken to.
func gives(read *schema.Schema, property schema.Property) bool {
	member := property.Schema.Get()
	if member.WriteOnly {
		return false
	}
	counterpart := read.Property(property.Name)
	if counterpart == nil {
		return len(read.Properties) == 0
	}
	return !differInForm(member, counterpart.Schema.Get())
}

// withholds reports whether a read may give, at any depth, a member that the
// write does not take.
func (b *builder) withholds(write, read *schema.Schema) bool {
	write = entryOf(write)
	read = entryOf(read)
	if len(write.Properties)+len(write.Unions) == 0 {
		return false
	}
	pair := [2]*schema.Schema{write, read}
	if answer, known := b.withheld[pair]; known {
		return answer
	}
	if b.withheld == nil {
		b.withheld = map[[2]*schema.Schema]bool{}
	}
	b.withheld[pair] = false // A cycle adds nothing.
	taken := allProperties(write)
	given := allProperties(read)
	b.withheld[pair] = write.Closed && len(given.Properties) == 0 ||
		slices.ContainsFunc(given.Properties, func(p schema.Property) bool {
			member := taken.Property(p.Name)
			return member == nil || member.Schema.Get().ReadOnly || b.withholds(member.Schema.Get(), p.Schema.Get())
		})
	return b.withheld[pair]
}

// skeleton returns as much of a body's schema as a merge can break. The tool's
// own schema has checked each value that the caller gave, so what remains is
// whether the objects are complete, and whether the read gave a member in a form
// that the write does not take.
func skeleton(s *schema.Schema, shape *merge.Shape) *schema.Schema {
	if len(s.Unions) > 0 && shape.Name == "" {
		return opened(s, shape)
	}
	out := &schema.Schema{}
	for _, property := range s.Properties {
		member := property.Schema.Get()
		inner := shape.Member(property.Name)
		if !slices.Contains(shape.Members, property.Name) {
			continue
		}
		if s.Requires(property.Name) {
			out.Required = append(out.Required, property.Name)
		}
		switch {
		case slices.Contains(shape.WriteOnly, property.Name):
			form := member.Outside()
			form.Items = schema.Of(member.Items.Get().Outside())
			member = form
		case inner != nil && !inner.Whole && member.Types == schema.Object:
			member = skeleton(member, inner)
		default:
			continue
		}
		if !member.IsAny() || len(member.Properties) > 0 {
			out.Properties = append(out.Properties, schema.Property{Name: property.Name, Schema: schema.Of(member)})
		}
	}
	return out
}

func (m *merging) applyRule(s *merge.Shape, entry config.Entry[config.MergeField], isList bool, write *schema.Schema) {
	rule := entry.Value
	s.IgnoreCase = rule.IgnoreCase
	s.Required = rule.Required
	s.Permanent = rule.Permanent
	s.Verify = rule.Verify
	s.Consumed = rule.Consumed
	s.Defaults = string(rule.Defaults)
	s.Removed = string(rule.Removed)
	s.Unchanged = string(rule.Unchanged)
	notObject := func(value jsontext.Value) bool { return value != nil && value.Kind() != '{' }
	switch {
	case len(rule.Key) == 0 && (rule.IgnoreCase || len(rule.OrKey)+len(rule.Required)+len(s.Permanent+s.Defaults+s.Removed) > 0):
		m.fail(entry.At, "%q needs a key before anything can be said of its entries", entry.Key)
	case len(rule.Key) > 0 && (!isList || write.Types&^schema.Object != 0):
		m.fail(entry.At, "%q is no list of objects in %s, so it cannot have a key", entry.Key, m.op.Route())
	case notObject(rule.Defaults) || notObject(rule.Removed):
		m.fail(entry.At, "defaults and removed must be mappings of an entry's members")
	}
	for _, key := range [][]string{rule.Key, rule.OrKey} {
		if len(key) > 0 {
			s.Keys = append(s.Keys, key)
		}
	}
	for _, path := range slices.Concat(rule.Key, rule.OrKey, rule.Required) {
		at := write
		for name := range strings.SplitSeq(path, ".") {
			known := allProperties(at)
			if len(known.Properties) > 0 && known.Property(name) == nil {
				m.lacks(
					entry.At,
					path,
					"the entries of %q have no member %q%s",
					entry.Key,
					path,
					suggest.DidYouMean(name, propertyNames(known)),
				)
			}
			at = memberOf(known, name)
		}
	}
}

// isFixed reports whether toolmill.yaml gives a member its only value.
func (m *merging) isFixed(path string) bool {
	arg, _ := m.entry.Args.Get(strings.TrimPrefix(m.request.Body.Arg+"."+path, "."))
	return arg.Fixed != nil
}

func acceptsNull(s *schema.Schema) bool {
	if s.Types != 0 {
		return s.Nullable || s.OnlyNull
	}
	return s.IsAny() || s.OnlyNull || s.Outside().Nullable
}

// entryOf returns the schema of a list's entries, or else the schema itself.
func entryOf(s *schema.Schema) *schema.Schema {
	if s.Types == schema.Array {
		return s.Items.Get()
	}
	return s
}

func memberOf(s *schema.Schema, name string) *schema.Schema {
	if property := s.Property(name); property != nil {
		return property.Schema.Get()
	}
	return &schema.Schema{}
}

// allProperties returns an object with the properties of s and of its branches.
func allProperties(s *schema.Schema) *schema.Schema {
	if len(s.Unions) == 0 {
		return s
	}
	all := &schema.Schema{}
	seen := map[*schema.Schema]bool{}
	names := map[string]bool{}
	for queue := []*schema.Schema{s}; len(queue) > 0; queue = queue[1:] {
		if seen[queue[0]] {
			continue
		}
		seen[queue[0]] = true
		for _, property := range queue[0].Properties {
			if !names[property.Name] {
				names[property.Name] = true
				all.Properties = append(all.Properties, property)
			}
		}
		for _, branch := range slices.Concat(queue[0].Unions...) {
			queue = append(queue, branch.Get())
		}
	}
	return all
}

func propertyNames(s *schema.Schema) []string {
	names := make([]string, len(s.Properties))
	for i, property := range s.Properties {
		names[i] = property.Name
	}
	return names
}

// opened returns a schema that lets pass the members that neither side
// declares. The merge itself refuses those that the item does not have.
func opened(s *schema.Schema, shape *merge.Shape) *schema.Schema {
	if shape == nil {
		return s
	}
	s = s.Copy()
	s.Closed, s.Origin = false, nil
	if s.Types == schema.Array {
		s.Items = schema.Of(opened(s.Items.Get(), shape))
	}
	for i, property := range s.Properties {
		s.Properties[i].Schema = schema.Of(opened(property.Schema.Get(), shape.Member(property.Name)))
	}
	for _, union := range s.Unions {
		for i, branch := range union {
			if len(branch.Get().Unions) == 0 && branch.Get().Items == nil {
				union[i] = schema.Of(opened(branch.Get(), shape))
			}
		}
	}
	return s
}

// loosen changes a copy of an object's schema so that a caller may leave out
// what the read supplies. Wire gives a property's member, or "" to leave it.
func (m *merging) loosen(s *schema.Schema, shape *merge.Shape, read *schema.Schema, wire func(string) string) {
	s.Closed, s.Origin = false, nil
	given := allProperties(read)
	for i, property := range s.Properties {
		name := wire(property.Name)
		if name == "" || !property.Offered() {
			continue
		}
		mapped := shape == &m.result.Shape &&
			slices.ContainsFunc(m.result.Mappings, func(mapping rest.Mapping) bool { return mapping.Name == name })
		isKey := len(shape.Keys) == 1 &&
			slices.ContainsFunc(
				shape.Keys[0],
				func(path string) bool { return path == name || strings.HasPrefix(path, name+".") },
			)
		// An object of one member, such as a reference, says nothing without it.
		alone := len(s.Properties) == 1 && shape != &m.result.Shape && shape.Name != m.result.Wrapper
		if !isKey && !alone && (mapped || gives(given, schema.Property{Name: name, Schema: property.Schema})) {
			s.Require(property.Name, false)
		}
		if m.result.Inferred && !needsLoosening(property.Schema.Get(), shape, name) {
			continue
		}
		member := m.partial(property.Schema.Get(), shape.Member(name), memberOf(given, name))
		member.Default = nil // What is left out keeps its value, whatever the default.
		member.Nullable = member.Nullable || slices.Contains(shape.Optional, name)
		s.Properties[i].Schema = schema.Of(member)
	}
	if shape.Map && s.Additional != nil {
		values := s.Additional.Get().Copy()
		values.Nullable = true
		s.Additional = schema.Of(values)
	}
}

// needsLoosening spares a copy of each member that a merge leaves as it is.
func needsLoosening(member *schema.Schema, parent *merge.Shape, name string) bool {
	return member.Default != nil || parent.Member(name) != nil || slices.Contains(parent.Optional, name)
}

// loosenBranches loosens each alternative of an item that is a union.
func (m *merging) loosenBranches(s *schema.Schema, shape *merge.Shape, read *schema.Schema) {
	for _, union := range s.Unions {
		for i := range union {
			branch := union[i].Get().Copy()
			m.loosen(branch, shape, read, sameName)
			union[i] = schema.Of(branch)
		}
	}
}

// partial returns a copy of a member's schema, loosened where it is merged.
func (m *merging) partial(s *schema.Schema, shape *merge.Shape, read *schema.Schema) *schema.Schema {
	isList := s.Types == schema.Array
	if shape == nil || shape.Whole || isList && len(shape.Keys) == 0 {
		return opened(s, shape).Copy()
	}
	s = s.Copy()
	if isList {
		s.Origin, s.Limits = nil, nil // Limits are for the merged list.
		entry := s.Items.Get().Copy()
		m.loosen(entry, shape, entryOf(read), sameName)
		s.Items = schema.Of(entry)
	} else {
		m.loosen(s, shape, read, sameName)
		m.loosenBranches(s, shape, read)
	}
	return s
}
