package patch

import (
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolmill/toolmill/internal/text/rawjson"
	"github.com/toolmill/toolmill/sdk/merge"
)

// Loss is a value that was sent, and that the API did not keep as it was.
type Loss struct {
	Field string         `json:"field"`
	Sent  jsontext.Value `json:"sent,omitzero"`
	// Now is what the item holds instead, if anything.
	Now jsontext.Value `json:"now,omitzero"`
}

// NeedsRead reports whether only a read can tell what became of Changes. The API
// may keep entries that a replacement left out, or ignore a member marked
// Verify, and still answer with what it was sent.
func (m *Merged) NeedsRead() bool {
	return slices.ContainsFunc(m.changes, func(c change) bool {
		return c.mayBeKept || m.isMarkedVerify(c.field)
	})
}

func (m *Merged) isMarkedVerify(field string) bool {
	return slices.ContainsFunc(m.shape.Inner, func(inner merge.Shape) bool {
		return inner.Verify && overlap(inner.Name, field)
	})
}

// overlap reports whether one field is the other or lies within it.
func overlap(outer, inner string) bool {
	if len(outer) > len(inner) {
		outer, inner = inner, outer
	}
	if !strings.EqualFold(outer, inner[:len(outer)]) {
		return false
	}
	below := inner[len(outer):]
	return below == "" || below[0] == '.' || below[0] == '['
}

// ShownBy reports whether the answer to the write shows that all was kept. An
// answer may be a summary, so it never shows that something is gone.
func (m *Merged) ShownBy(answer jsontext.Value) bool {
	stored := m.shape.writable(rawjson.Parse(answer))
	for _, c := range m.changesWith(stored) {
		isShown := c.stored != nil && c.wasMade()
		if !isShown && !c.writeOnly {
			return false
		}
	}
	return len(m.emptied(stored)) == 0
}

// Settle takes the item as it is after the write, and leaves in Changes only
// what the item shows. Entries that were left out and are still there move to
// Kept. Changes that the API ignored in a member marked Verify move to Ignored.
// Any other change moves to NotKept, or to Unconfirmed if no read can show it.
func (m *Merged) Settle(item jsontext.Value) {
	stored := m.shape.writable(rawjson.Parse(item))
	m.Changes = nil
	for _, c := range m.changesWith(stored) {
		switch {
		case c.isHidden():
			m.Unconfirmed = append(m.Unconfirmed, c.public())
		case c.wasMade():
			if isScalar(c.after) && isScalar(c.stored) {
				c.after = c.stored // The API may have normalised it.
			}
			m.Changes = append(m.Changes, c.public())
		case c.mayBeKept:
			m.Kept = append(m.Kept, c.field)
		case m.isMarkedVerify(c.field) && same(c.before, c.stored):
			m.Ignored = append(m.Ignored, c.field)
		default:
			m.NotKept = append(m.NotKept, Loss{Field: c.field, Sent: c.after.JSON(), Now: c.stored.JSON()})
		}
	}
	m.NotKept = append(m.NotKept, m.emptied(stored)...)
}

// MarkUnconfirmed says that nothing is known of what became of the write. All of
// Changes moves to Unconfirmed.
func (m *Merged) MarkUnconfirmed() {
	m.Unconfirmed = m.Changes
	m.Changes = nil
}

// changesWith returns the changes, each with what is stored in its place.
func (m *Merged) changesWith(stored *node) []change {
	return diff(m.before, m.after, place{shape: m.shape, stored: stored})
}

// emptied returns the values that were sent as they had been, and are gone. One
// that merely differs may be a version or a time that each write moves on.
func (m *Merged) emptied(stored *node) []Loss {
	// Here the comparison runs from what was sent to what is stored, and the
	// third value at each place is what the item had at first.
	differences := diff(m.after, stored, place{shape: m.shape, stored: m.before})
	if len(differences) == 0 {
		return nil
	}
	changed := m.changedFields()
	var losses []Loss
	for _, d := range differences {
		original, sent, now := d.stored, d.before, d.after
		if changed[d.field] || d.writeOnly || !same(original, sent) {
			continue
		}
		if !isBlank(sent) && isBlank(now) {
			losses = append(losses, Loss{Field: d.field, Sent: sent.JSON(), Now: now.JSON()})
		}
	}
	return losses
}

// changedFields returns the fields that the update changes, and those that hold them.
func (m *Merged) changedFields() map[string]bool {
	fields := map[string]bool{}
	for _, c := range m.changes {
		fields[c.field] = true
		for i, r := range c.field {
			if r == '.' || r == '[' {
				fields[c.field[:i]] = true
			}
		}
	}
	return fields
}

// isHidden reports whether the item cannot show what became of the change.
func (c *change) isHidden() bool {
	if same(c.after, c.stored) {
		return false
	}
	return c.writeOnly || isPlaceholder(c.stored)
}

// wasMade reports whether the item shows the change.
func (c *change) wasMade() bool {
	switch {
	case same(c.after, c.stored):
		return true
	case isZero(c.after) && c.stored.IsNull(), c.after.IsNull() && isZero(c.stored):
		return true
	case same(c.before, c.stored):
		return false
	}
	return c.holds(c.after)
}
