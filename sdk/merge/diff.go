package merge

import (
	"slices"
	"strings"

	"github.com/toolmill/toolmill/internal/text/rawjson"
	"github.com/toolmill/toolmill/sdk"
)

// differ lists the fields in which two items differ.
type differ struct {
	secrets []string
	changes []change
}

// spot is a place in an item.
type spot struct {
	shape  *Shape
	field  string
	secret bool
	// stored is what the API has there after the write, once that is known.
	stored *node
	// writeOnly says that no read shows what was written there.
	writeOnly bool
	// consumed holds the Consumed names of the shapes on the way.
	consumed []string
}

type change struct {
	spot
	before, after *node
	// doubtful marks an entry that was left out of a list whose API may keep it.
	doubtful bool
}

func (d *differ) shownChanges() []sdk.Change {
	shown := make([]sdk.Change, len(d.changes))
	for i := range d.changes {
		shown[i] = d.shownChange(&d.changes[i])
	}
	return shown
}

func (d *differ) shownChange(c *change) sdk.Change {
	return sdk.Change{
		Field:  c.field,
		Before: d.shown(c.before, c.secret).json(),
		After:  d.shown(c.after, c.secret).json(),
	}
}

func (d *differ) value(before, after *node, at spot) {
	switch {
	case before == after:
	case before.isObject() && after.isObject():
		for i, name := range before.open().names {
			d.member(name, before.kids[i], after.member(name), at)
		}
		for i, name := range after.open().names {
			if before.place(name) < 0 {
				d.member(name, nil, after.kids[i], at)
			}
		}
	case at.shape.keyed() && before.isList() && after.isList():
		d.list(before.open().kids, after.open().kids, at)
	case !same(before, after):
		d.changes = append(d.changes, change{spot: at, before: before, after: after})
	}
}

func (d *differ) member(name string, before, after *node, parent spot) {
	if before == after {
		return
	}
	at := parent.member(name)
	at.field = join(parent.field, name)
	at.secret = parent.secret || d.isSecret(name)
	d.value(before, after, at)
}

// member returns the spot of a member, under the field of its parent.
func (at spot) member(name string) spot {
	at.writeOnly = at.writeOnly || at.shape.writeOnly(name) || slices.Contains(at.consumed, name)
	at.shape = at.shape.Member(name)
	at.stored = at.stored.member(name)
	if at.shape != nil && at.shape.Consumed != nil {
		at.consumed = slices.Concat(at.consumed, at.shape.Consumed)
	}
	return at
}

func (d *differ) list(before, after []*node, list spot) {
	s := list.shape
	stored := list.stored.open().kids
	inBefore := newIndex(s, before)
	inStored := newIndex(s, stored)
	spotOf := func(entry *node) spot {
		at := list
		at.field = list.field + s.label(entry)
		at.stored = nil
		if len(stored) == 0 {
			return at
		}
		if i := inStored.take(entry); i >= 0 {
			at.stored = stored[i]
		}
		return at
	}
	var order []int
	for _, entry := range after {
		if i := inBefore.take(entry); i >= 0 {
			order = append(order, i)
			d.value(before[i], entry, spotOf(before[i]))
		} else {
			d.value(nil, entry, spotOf(entry))
		}
	}
	doubtful := s.Removed != "" || s.Permanent != ""
	for i, entry := range before {
		if !inBefore.taken[i] {
			d.changes = append(d.changes, change{spot: spotOf(entry), before: entry, doubtful: doubtful})
		}
	}
	if !slices.IsSorted(order) {
		d.order(before, order, list)
	}
}

// order notes that the entries which stay are in another order.
func (d *differ) order(before []*node, order []int, list spot) {
	s := list.shape
	labels := func(order []int) *node {
		out := &node{kind: '[', opened: true}
		for _, i := range order {
			out.kids = append(out.kids, parse(string(rawjson.Quote(s.label(before[i])))))
		}
		return out
	}
	sorted := slices.Sorted(slices.Values(order))
	var storedOrder []int
	inBefore := newIndex(s, before)
	for _, entry := range list.stored.open().kids {
		i := inBefore.take(entry)
		if _, stays := slices.BinarySearch(sorted, i); stays {
			storedOrder = append(storedOrder, i)
		}
	}
	at := spot{field: list.field + " (order)", secret: list.secret, stored: labels(storedOrder)}
	d.value(labels(sorted), labels(order), at)
}

func (d *differ) isSecret(name string) bool {
	return slices.ContainsFunc(d.secrets, func(secret string) bool { return strings.EqualFold(secret, name) })
}

// shown returns a value with its secrets masked.
func (d *differ) shown(n *node, secret bool) *node {
	switch {
	case secret && !n.isNull():
		return parse(`"` + sdk.Mask + `"`)
	case len(d.secrets) == 0 || len(n.open().kids) == 0:
		return n
	}
	out := &node{kind: n.kind, opened: true, names: n.names}
	for i, kid := range n.kids {
		out.kids = append(out.kids, d.shown(kid, n.isObject() && d.isSecret(n.names[i])))
	}
	return out
}
