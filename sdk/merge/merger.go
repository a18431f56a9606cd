package merge

import (
	"fmt"
	"slices"
	"strings"

	"github.com/toolmill/toolmill/internal/text/suggest"
	"github.com/toolmill/toolmill/sdk"
)

// maxAdvised is how many faults get advice, which costs a pass over the names.
const maxAdvised = 10

// merger is one application of a patch.
type merger struct {
	*Patch
	item       *node
	kept, gone []string
	faults     []sdk.FieldError
	// present holds the names that the item has in each shape, once needed.
	present map[*Shape]map[string]bool
}

func (m *merger) fail(field, format string, args ...any) {
	m.faults = append(m.faults, sdk.FieldError{Field: field, Message: fmt.Sprintf(format, args...)})
}

// value returns what takes the place of current. Either of set and remove may
// be nil.
func (m *merger) value(current, set, remove *node, s *Shape, path string) *node {
	if set != nil && set.idle {
		set = nil
	}
	if remove.isObject() && !current.isObject() {
		m.object(nil, nil, remove, s, path, nil) // It has no entries, which this reports.
	}
	switch {
	case set != nil && set.found && (current == nil || current.kind != set.kind):
		m.gone = append(m.gone, path)
		return current
	case s.keyed() && (set.isList() || set == nil && (current.isList() || remove != nil)):
		return m.list(current, set, remove, s, path)
	case set == nil && (s == nil || !current.isObject()):
		return current
	case set == nil, set.isObject() && current.isObject() && s.merges(current, set):
		return m.object(current, set, remove, s, path, nil)
	case current != nil && same(current, set):
		set.idle = true
		return current
	}
	return set
}

// merges reports whether an object is merged member by member. An update stays
// within an alternative if it brings no new member and does not change the kind.
func (s *Shape) merges(current, set *node) bool {
	if s == nil || !s.Whole || set.found {
		return true
	}
	if !s.MergesAlike {
		return false
	}
	for i, name := range set.open().names {
		word := plainName(name)
		tellsKind := strings.HasSuffix(word, "type") || strings.HasSuffix(word, "kind")
		if current.place(name) < 0 || tellsKind && !same(current.member(name), set.kids[i]) {
			return false
		}
	}
	return true
}

// object merges member by member. Key lists the paths that name current in
// its list, whose stored spelling stays.
func (m *merger) object(current, set, remove *node, s *Shape, path string, key []string) *node {
	out := &node{kind: '{', opened: true}
	idle := true
	put := func(name string, old, sent *node) {
		field := join(path, name)
		switch {
		case sent == nil:
		case s.withholds(name):
			sent.idle = true
			if !m.applied && !same(old, sent) {
				m.ignored = append(m.ignored, field)
			}
		case old != nil && (slices.Contains(key, name) || sent.isObject() && len(sent.open().kids) == 1 && slices.Contains(key, name+"."+sent.names[0])):
			sent.idle = true
		case sent.isNull() && s.omitsNull(name) && !sent.idle:
			sent.idle = old.isNull()
			idle = idle && sent.idle
			return
		}
		if value := m.value(old, sent, remove.member(name), s.Member(name), field); value != nil {
			out.add(name, value)
		}
		idle = idle && (sent == nil || sent.idle)
	}
	for i, name := range current.open().names {
		put(name, current.kids[i], set.member(name))
	}
	for i, name := range set.open().names {
		if current.place(name) < 0 {
			put(name, nil, set.kids[i])
		}
	}
	for _, name := range remove.open().names {
		if current.place(name) < 0 && set.place(name) < 0 && s.Member(name) != nil {
			put(name, nil, nil)
		}
	}
	if set != nil {
		set.idle, set.found = idle, true
	}
	return out
}

// edit is what an update asks of one entry.
type edit struct{ set, remove *node }

// list merges a keyed list. Its entries stay in order, and new ones go last.
func (m *merger) list(current, set, remove *node, s *Shape, path string) *node {
	entries := current.open().kids
	edits := make([]edit, len(entries))
	var added []*node
	idle := true
	x := newIndex(s, entries)
	for _, entry := range set.open().kids {
		at := x.take(entry)
		switch {
		case !entry.isObject():
			m.fail(join(m.update.SetArg, path), "must hold objects, each with its %s", s.Key())
		case at >= 0 && !entry.idle && s.rekeys(entries[at], entry):
			m.fail(
				join(m.update.SetArg, path+s.label(entries[at])),
				"cannot be given another %s, which would make it another entry and lose whatever belongs to this one",
				s.Key(),
			)
		case at >= 0:
			edits[at].set = entry
		case entry.idle:
		case entry.found:
			m.gone = append(m.gone, path+s.label(entry))
		default:
			added = append(added, m.newEntry(entry, x, path))
			idle = false
		}
	}
	m.findRemovals(entries, edits, remove, s, path)

	out := &node{kind: '[', opened: true}
	key := slices.Concat(s.Keys...)
	for i, entry := range entries {
		e := edits[i]
		field := path + s.label(entry)
		switch {
		case e.set == nil && e.remove == nil:
			m.kept = append(m.kept, field)
		case e.remove == nil || s.removesWithin(e.remove):
			entry = m.object(entry, e.set, e.remove, s, field, key)
			idle = idle && (e.set == nil || e.set.idle)
		case e.set != nil && !same(entry, m.object(entry, e.set, nil, s, field, key)):
			m.fail(join(m.update.RemoveArg, field), "is also being changed; do one or the other")
		case s.Permanent != "":
			m.fail(join(m.update.RemoveArg, field), "cannot be removed: %s", s.Permanent)
		case s.Removed == "":
			continue
		default:
			entry = m.object(entry, parse(s.Removed), nil, s, field, nil)
		}
		out.kids = append(out.kids, entry)
	}
	out.kids = append(out.kids, added...)
	if set != nil {
		set.idle = idle && current.isList()
	}
	return out
}

// newEntry completes and checks an entry that the list does not have.
func (m *merger) newEntry(entry *node, x *index, path string) *node {
	s := x.shape
	field := join(m.update.SetArg, path+s.label(entry))
	if clash := x.reserve(entry); clash != nil {
		m.fail(
			field,
			"has the same %s as another entry; give each entry once, and an existing one with its own key",
			strings.Join(clash, ", "),
		)
	}
	for _, name := range s.Required {
		if entry.member(name) == nil {
			m.fail(join(field, name), "is required in a new entry")
		}
	}
	return complete(entry, parse(s.Defaults))
}

// complete adds the defaults that a value lacks.
func complete(value, defaults *node) *node {
	if value == nil {
		return defaults
	}
	if !value.isObject() || !defaults.isObject() {
		return value
	}
	out := &node{kind: '{', opened: true}
	for i, name := range value.open().names {
		out.add(name, complete(value.kids[i], defaults.member(name)))
	}
	for i, name := range defaults.open().names {
		if value.place(name) < 0 {
			out.add(name, defaults.kids[i])
		}
	}
	return out
}

// findRemovals notes in edits which entries are to go. One that went between
// two applications is no fault.
func (m *merger) findRemovals(entries []*node, edits []edit, remove *node, s *Shape, path string) {
	if remove == nil {
		return
	}
	x := newIndex(s, entries)
	for _, named := range remove.open().kids {
		if at := x.take(named); at >= 0 {
			edits[at].remove = named
		} else if !m.applied {
			var advice string
			if len(m.faults) < maxAdvised {
				advice = s.nearest(named, entries)
			}
			m.fail(
				join(m.update.RemoveArg, path+s.label(named)),
				"names no entry, or one twice; an entry goes by its %s%s",
				s.Key(),
				advice,
			)
		}
	}
}

func (s *Shape) nearest(named *node, entries []*node) string {
	labels := make([]string, len(entries))
	for i, entry := range entries {
		labels[i] = s.label(entry)
	}
	return suggest.DidYouMean(strings.TrimSuffix(s.label(named), "]"), labels)
}

// removesWithin reports whether a removal names entries of a list inside the
// entry, and not the entry itself.
func (s *Shape) removesWithin(named *node) bool {
	return slices.ContainsFunc(named.open().names, func(name string) bool {
		return s.Member(name).keyed() && len(named.member(name).open().kids) > 0
	})
}
