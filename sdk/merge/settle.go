package merge

import (
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// Loss is a value that was sent, and that the API did not keep as it was.
type Loss struct {
	Field string         `json:"field"`
	Sent  jsontext.Value `json:"sent,omitzero"`
	// Now is what the item holds instead, if anything.
	Now jsontext.Value `json:"now,omitzero"`
}

// Doubtful reports whether only a read can tell what became of Changes. The API
// may keep entries that a replacement left out, or ignore a member marked
// Verify, and still answer with what it was sent.
func (o *Outcome) Doubtful() bool {
	return slices.ContainsFunc(o.changes, func(c change) bool {
		return c.doubtful || o.isMarkedVerify(c.field)
	})
}

func (o *Outcome) isMarkedVerify(field string) bool {
	return slices.ContainsFunc(o.shape.Inner, func(s Shape) bool {
		return s.Verify && overlap(s.Name, field)
	})
}

// overlap reports whether one field is the other or lies within it.
func overlap(a, b string) bool {
	if len(a) > len(b) {
		a, b = b, a
	}
	return strings.EqualFold(a, b[:len(a)]) && (len(a) == len(b) || b[len(a)] == '.' || b[len(a)] == '[')
}

// ShownBy reports whether the answer to the write shows that all was kept. An
// answer may be a summary, so it never shows that something is gone.
func (o *Outcome) ShownBy(answer jsontext.Value) bool {
	stored := o.shape.writable(parse(string(answer)))
	for _, c := range o.compare(stored) {
		if !c.writeOnly && (c.stored == nil || !c.made()) {
			return false
		}
	}
	return len(o.emptied(stored)) == 0
}

// Settle takes the item as it is after the write, and leaves in Changes only
// what the item shows. Doubtful entries that it still has move to Kept, and
// changes to a member marked Verify that it lacks to Ignored. Any other change
// moves to NotKept, or to Unconfirmed if no read can show it.
func (o *Outcome) Settle(item jsontext.Value) {
	stored := o.shape.writable(parse(string(item)))
	d := differ{secrets: o.secrets}
	o.Changes = nil
	for _, c := range o.compare(stored) {
		switch {
		case c.hidden():
			o.Unconfirmed = append(o.Unconfirmed, d.shownChange(&c))
		case c.made():
			if isScalar(c.after) && isScalar(c.stored) {
				c.after = c.stored // The API may have normalised it.
			}
			o.Changes = append(o.Changes, d.shownChange(&c))
		case c.doubtful:
			o.Kept = append(o.Kept, c.field)
		case o.isMarkedVerify(c.field) && same(c.before, c.stored):
			o.Ignored = append(o.Ignored, c.field)
		default:
			o.NotKept = append(o.NotKept, d.loss(c.spot, c.after, c.stored))
		}
	}
	for _, c := range o.emptied(stored) {
		o.NotKept = append(o.NotKept, d.loss(c.spot, c.before, c.after))
	}
}

// Unsettled says that nothing is known of what became of the write. All of
// Changes moves to Unconfirmed.
func (o *Outcome) Unsettled() {
	o.Unconfirmed = o.Changes
	o.Changes = nil
}

func (d *differ) loss(at spot, sent, now *node) Loss {
	return Loss{Field: at.field, Sent: d.shown(sent, at.secret).json(), Now: d.shown(now, at.secret).json()}
}

// compare returns the changes, each with what is stored in its place.
func (o *Outcome) compare(stored *node) []change {
	d := differ{secrets: o.secrets}
	d.value(o.before, o.after, spot{shape: o.shape, stored: stored})
	return d.changes
}

// emptied returns the values that were sent as they had been, and are gone. One
// that merely differs may be a version or a time that each write moves on.
func (o *Outcome) emptied(stored *node) []change {
	d := differ{secrets: o.secrets}
	d.value(o.after, stored, spot{shape: o.shape, stored: o.before})
	if len(d.changes) == 0 {
		return nil
	}
	// The changes are judged apart, and so are the entries that hold them.
	touched := map[string]bool{}
	for _, c := range o.changes {
		touched[c.field] = true
		for i, r := range c.field {
			if r == '.' || r == '[' {
				touched[c.field[:i]] = true
			}
		}
	}
	return slices.DeleteFunc(d.changes, func(c change) bool {
		wasThere := same(c.stored, c.before)
		return touched[c.field] || c.writeOnly || !wasThere || isBlank(c.before) || !isBlank(c.after)
	})
}

// hidden reports whether the item cannot show what became of the change.
func (c *change) hidden() bool {
	if same(c.after, c.stored) {
		return false
	}
	return c.writeOnly || isPlaceholder(c.stored)
}

// made reports whether the item shows the change.
func (c *change) made() bool {
	switch {
	case same(c.after, c.stored):
		return true
	case isZero(c.after) && c.stored.isNull(), c.after.isNull() && isZero(c.stored):
		return true
	case same(c.before, c.stored):
		return false
	}
	return holds(c.spot, c.after)
}

func isScalar(n *node) bool { return !n.isNull() && !n.isObject() && !n.isList() }
