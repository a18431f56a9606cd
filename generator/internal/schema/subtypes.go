package schema

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/toolmill/toolmill/internal/text/tree"
)

// addSubtypes gives a base with a discriminator the members of its subtypes, as
// optional ones. Any subtype may be sent where the base is asked for, and the
// caller would otherwise have no arguments for it.
func (m *merger) addSubtypes(base *tree.Node) {
	at := slices.IndexFunc(m.parts, func(part *tree.Node) bool { return part.Get("discriminator") != nil })
	if at < 0 || len(m.unions) > 0 {
		return
	}
	discriminator := m.parts[at].Get("discriminator")
	var added addedMembers
	var kinds []string
	for _, subtype := range m.descendants(base) {
		kind := discriminatorValue(discriminator, subtype)
		var names []string
		for _, member := range m.addedBy(subtype) {
			added.add(member)
			names = append(names, member.Key())
		}
		if list := strings.Join(names, ", "); list != "" {
			kind += " (" + list + ")"
		}
		kinds = append(kinds, kind)
	}
	for _, name := range added.names {
		variants := added.variants[name]
		ref := m.ref(variants[0])
		if len(variants) > 1 {
			ref = Of(&Schema{Unions: [][]*Ref{m.refs(variants)}})
		}
		m.declare(name, ref)
	}
	// In Swagger 2.0 the discriminator is the name itself.
	name := cmp.Or(discriminator.Get("propertyName").Text(), discriminator.Text())
	if name == "" || len(kinds) == 0 {
		return
	}
	var remark string
	if m.prose {
		remark = "The kinds, with their own members: " + strings.Join(kinds, "; ") + "."
	}
	property := m.declare(name, Of(&Schema{Types: String, Description: remark}))
	property.Schema.remark = remark // for a property that the base declares already
}

// descendants returns the subtypes of base and theirs, the nearest first.
func (m *merger) descendants(base *tree.Node) (found []*tree.Node) {
	seen := map[*tree.Node]bool{}
	queue := slices.Clone(m.doc.Subtypes(base))
	for ; len(queue) > 0 && len(found) < maxParts; queue = queue[1:] {
		if subtype := queue[0]; !seen[subtype] {
			seen[subtype] = true
			found = append(found, subtype)
			queue = append(queue, m.doc.Subtypes(subtype)...)
		}
	}
	return found
}

// addedMembers holds the properties that subtypes add, in the order of their names'
// first use.
type addedMembers struct {
	names []string
	// variants holds the different schemas that subtypes give one name.
	variants map[string][]*tree.Node
}

func (a *addedMembers) add(member *tree.Node) {
	if a.variants == nil {
		a.variants = map[string][]*tree.Node{}
	}
	name := member.Key()
	if a.variants[name] == nil {
		a.names = append(a.names, name)
	}
	isSame := func(other *tree.Node) bool { return bytes.Equal(other.JSON(), member.JSON()) }
	if !slices.ContainsFunc(a.variants[name], isSame) {
		a.variants[name] = append(a.variants[name], member)
	}
}

// addedBy returns the properties that a subtype has beyond the merged schema's.
func (m *merger) addedBy(subtype *tree.Node) (members []*tree.Node) {
	whole := merger{Reader: m.Reader}
	whole.gather(subtype)
	for _, part := range whole.parts {
		for _, member := range m.doc.Resolve(part.Get("properties")).Members() {
			if _, inherited := m.propertyIndex[member.Key()]; !inherited {
				members = append(members, member)
			}
		}
	}
	return members
}

func discriminatorValue(discriminator, subtype *tree.Node) string {
	for _, mapped := range discriminator.Get("mapping").Members() {
		if strings.HasSuffix("/"+mapped.Text(), "/"+subtype.Key()) {
			return mapped.Key()
		}
	}
	return cmp.Or(
		subtype.Get("x-discriminator-value").Text(),
		subtype.Get("x-ms-discriminator-value").Text(),
		subtype.Key(),
	)
}
