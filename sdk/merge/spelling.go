package merge

import (
	"slices"
	"strconv"

	"github.com/toolmill/toolmill/internal/text/suggest"
)

// spellCheck refuses the members that neither schema nor the item has. An API
// would most likely ignore them, and the caller would believe them set.
func (m *merger) spellCheck(set *node, s *Shape, path string) {
	if s == nil {
		return
	}
	for i, kid := range set.open().kids {
		if set.isList() {
			m.spellCheck(kid, s, join(path, strconv.Itoa(i)))
			continue
		}
		name := set.names[i]
		if len(s.Members) == 0 || s.Open || slices.Contains(s.Members, name) || s.readOnly(name) || m.itemHas(s, name) {
			m.spellCheck(kid, s.Member(name), join(path, name))
		} else {
			m.fail(join(path, name), "is not a known field%s", m.advise(name, s.Members))
		}
	}
}

func (m *merger) advise(name string, known []string) string {
	if len(m.faults) >= maxAdvised || len(known) == 0 {
		return ""
	}
	if advice := suggest.DidYouMean(name, known); advice != "" {
		return advice
	}
	return "; the known ones are " + enumerate(known)
}

// itemHas reports whether any part of the item with that shape has the member.
func (m *merger) itemHas(s *Shape, name string) bool {
	if m.present == nil {
		m.present = map[*Shape]map[string]bool{}
		m.collect(m.item, m.shape)
	}
	return m.present[s][name]
}

func (m *merger) collect(n *node, s *Shape) {
	if s == nil {
		return
	}
	if m.present[s] == nil {
		m.present[s] = map[string]bool{}
	}
	for i, kid := range n.open().kids {
		if n.isList() {
			m.collect(kid, s)
		} else {
			m.present[s][n.names[i]] = true
			m.collect(kid, s.Member(n.names[i]))
		}
	}
}

// checkRemoval refuses a removal that names anything but entries of keyed lists.
func (m *merger) checkRemoval(remove *node, s *Shape, path string) {
	if m.update.Replace && len(remove.open().kids) > 0 {
		m.fail(path, "cannot go with a replacement, which removes by leaving out")
		return
	}
	for i, name := range remove.open().names {
		named := remove.kids[i]
		inner := s.Member(name)
		field := join(path, name)
		switch {
		case inner.keyed() && named.isList() && !slices.ContainsFunc(named.open().kids, func(n *node) bool { return !n.isObject() }):
			for at, entry := range named.kids {
				m.spellCheck(entry, inner, join(field, strconv.Itoa(at)))
			}
		case inner.keyed():
			m.fail(field, "must be a list of objects, each with the %s of an entry", inner.Key())
		case named.isObject() && len(inner.Lists()) > 0:
			m.checkRemoval(named, inner, field)
		default:
			m.fail(
				field,
				"is not a list with keys; set a field to null or a shorter list to clear it%s",
				m.advise(name, s.Lists()),
			)
		}
	}
}

// Lists returns the dotted paths of the keyed lists that lie in no other list.
func (s *Shape) Lists() []string {
	if s == nil {
		return nil
	}
	var paths []string
	for i := range s.Inner {
		inner := &s.Inner[i]
		if inner.keyed() {
			paths = append(paths, inner.Name)
			continue
		}
		for _, path := range inner.Lists() {
			paths = append(paths, join(inner.Name, path))
		}
	}
	return paths
}
