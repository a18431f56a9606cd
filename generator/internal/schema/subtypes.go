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
	values := map[*tree.Node]string{}
	members := map[string][]*tree.Node{}
	var names, kinds []string
	for queue := slices.Clone(m.doc.Subtypes(base)); len(queue) > 0 && len(values) < maxParts; queue = queue[1:] {
		subtype := queue[0]
		if _, seen := values[subtype]; seen {
			continue
		}
		values[subtype] = discriminatorValue(discriminator, subtype)
		queue = append(queue, m.doc.Subtypes(subtype)...)
		var own []string
		for _, member := range m.addedBy(subtype) {
			name := member.Key()
			own = append(own, name)
			if members[name] == nil {
				names = append(names, name)
			}
			if !slices.ContainsFunc(
				members[name],
				func(other *tree.Node) bool { return bytes.Equal(other.JSON(), member.JSON()) },
			) {
				members[name] = append(members[name], member)
			}
		}
		kinds = append(kinds, strings.TrimSuffix(values[subtype]+" ("+strings.Join(own, ", ")+")", " ()"))
	}
	for _, name := range names {
		ref := m.ref(members[name][0])
		if len(members[name]) > 1 {
			ref = Of(&Schema{Unions: [][]*Ref{m.refs(members[name])}})
		}
		m.declare(name, ref)
	}
	if name := cmp.Or(discriminator.Get("propertyName").Text(), discriminator.Text()); name != "" && len(kinds) > 0 {
		var remark string
		if m.prose {
			remark = "The kinds, with their own members: " + strings.Join(kinds, "; ") + "."
		}
		m.declare(name, Of(&Schema{Types: String, Description: remark})).Schema.remark = remark
	}
}

// addedBy returns the properties that a subtype has beyond the merged schema's.
func (m *merger) addedBy(subtype *tree.Node) (members []*tree.Node) {
	whole := merger{Reader: m.Reader}
	whole.gather(subtype)
	for _, part := range whole.parts {
		for _, member := range m.doc.Resolve(part.Get("properties")).Members() {
			if _, inherited := m.places[member.Key()]; !inherited {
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
