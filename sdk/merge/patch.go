package merge

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolmill/toolmill/internal/engine/check"
	"github.com/toolmill/toolmill/sdk"
)

// Update is what a caller asks for. Its JSON must be valid and compact.
type Update struct {
	// Set is an object of what changes. What it leaves out is kept.
	Set jsontext.Value
	// Remove is an object of keyed lists, with the keys of the entries to remove.
	Remove jsontext.Value
	// Replace makes Set the whole body.
	Replace bool
	// SetArg and RemoveArg start the names of fields in errors.
	SetArg, RemoveArg string
	// Secrets names the members whose values no change shows.
	Secrets []string
}

// Patch is an update that can be applied to an item more than once: to preview
// it, and again to the item as it is just before the write. The first
// application fixes what the change is. A field that was sent with the value
// that it had then is no part of it, and does not undo what others wrote since.
// Nor is one that was sent as [sdk.Mask], which stands for the item's own value.
//
// A Patch is not safe for concurrent use.
type Patch struct {
	shape       *Shape
	update      Update
	set, remove *node
	applied     bool
	ignored     []string
}

// New returns the patch of an update to items of a shape.
func New(shape *Shape, update Update) *Patch {
	return &Patch{
		shape:  shape,
		update: update,
		set:    parse(cmp.Or(string(update.Set), "{}")),
		remove: parse(string(update.Remove)),
	}
}

// Outcome is an item after an update.
type Outcome struct {
	// Body is what to write.
	Body    jsontext.Value
	Changes []sdk.Change
	// Kept names the entries of keyed lists that the update left out.
	Kept []string
	// Ignored names the members that were sent with a new value, although
	// the write cannot or did not set them.
	Ignored []string
	// NotKept and Unconfirmed are filled once the write is done. They hold what
	// the API dropped or altered, and the changes of which that is not known.
	NotKept     []Loss
	Unconfirmed []sdk.Change

	shape   *Shape
	secrets []string
	body    *node
	// changes are Changes without masks.
	changes       []change
	before, after *node
}

// Apply merges the patch into an item, a compact JSON object. The error is an
// [sdk.Problem]: invalid arguments, or a [Conflict] if something that the
// first application changed is gone.
func (p *Patch) Apply(item jsontext.Value) (*Outcome, error) {
	current := parse(string(item))
	m := &merger{Patch: p, item: current}
	if !p.applied {
		p.set = m.restoreMasks(p.set)
		m.spellCheck(p.set, p.shape, p.update.SetArg)
		m.checkRemoval(p.remove, p.shape, p.update.RemoveArg)
	}
	result := p.set
	if !p.update.Replace && m.faults == nil {
		result = m.object(current, p.set, p.remove, p.shape, "", nil)
	}
	p.applied = true
	switch {
	case m.gone != nil:
		return nil, Conflict(m.gone)
	case m.faults != nil:
		return nil, check.Problem(m.faults)
	}
	before := p.shape.writable(current)
	after := p.shape.writable(result)
	d := differ{secrets: p.update.Secrets}
	d.value(before, after, spot{shape: p.shape})
	if !p.update.Replace {
		result = p.shape.withUnchanged(before, after)
		if err := p.refusePlaceholders(current, result); err != nil {
			return nil, err
		}
	}
	return &Outcome{
		Body: result.json(), Changes: d.shownChanges(), Kept: m.kept, Ignored: m.ignored,
		shape: p.shape, secrets: d.secrets, body: result, changes: d.changes, before: before, after: after,
	}, nil
}

// withUnchanged returns the body with each member's Unchanged in its place.
func (s *Shape) withUnchanged(before, after *node) *node {
	body := &node{kind: '{', opened: true, names: after.names, kids: slices.Clone(after.kids)}
	for _, inner := range s.Inner {
		i := after.place(inner.Name)
		if i >= 0 && inner.Unchanged != "" && same(before.member(inner.Name), after.kids[i]) {
			body.kids[i] = parse(inner.Unchanged)
		}
	}
	return body
}

// Unchanged returns the outcome that an update of nothing would have had.
func (o *Outcome) Unchanged() *Outcome {
	return &Outcome{Body: o.before.json(), shape: o.shape, body: o.before, before: o.before, after: o.before}
}

// Field rewords a dotted path into the body, such as values.3.alias, with keys
// in place of positions, which the caller has never seen.
func (o *Outcome) Field(path string) string {
	var field string
	n, s := o.body, o.shape
	for name := range strings.SplitSeq(path, ".") {
		i, err := strconv.Atoi(name)
		switch {
		case !n.isList() || err != nil || i < 0 || i >= len(n.open().kids):
			n = n.member(name)
			s = s.Member(name)
			field = join(field, name)
		case s.keyed():
			n, field = n.kids[i], field+s.label(n.kids[i])
		default:
			n = n.kids[i]
			field = join(field, name)
		}
	}
	return field
}

// Differences names the fields that this outcome and an earlier one of the
// same patch do not change alike, from the same value to the same value.
func (o *Outcome) Differences(earlier *Outcome) []string {
	var fields []string
	unmatched := make(map[string][]change, len(earlier.changes))
	for _, c := range earlier.changes {
		unmatched[c.field] = append(unmatched[c.field], c)
	}
	for _, c := range o.changes {
		if others := unmatched[c.field]; len(others) > 0 && same(c.before, others[0].before) &&
			same(c.after, others[0].after) {
			unmatched[c.field] = others[1:]
		} else {
			fields = append(fields, c.field)
		}
	}
	for field, others := range unmatched {
		if len(others) > 0 {
			fields = append(fields, field)
		}
	}
	slices.Sort(fields)
	return slices.Compact(fields)
}

// Conflict is the problem of an update whose fields someone else changed first.
func Conflict(fields []string) *sdk.Problem {
	return &sdk.Problem{
		Type: "conflict", Title: "Changed By Someone Else", Status: 409,
		Detail: fmt.Sprintf("Since this update was prepared, someone else changed %s.", enumerate(fields)),
		Hint:   "Nothing was written. Read the item, then decide whether to call again.",
	}
}

// enumerate lists names in a message of bounded size.
func enumerate(names []string) string {
	const most = 20
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}
