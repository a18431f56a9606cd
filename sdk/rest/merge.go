package rest

import (
	"fmt"
	"slices"
	"sync"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolmill/toolmill/internal/backend/updates"
	"github.com/toolmill/toolmill/internal/engine/check"
	"github.com/toolmill/toolmill/internal/text/rawjson"
	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/sdk/merge"
)

// Merge makes the tool of a replacing operation take a partial update: it reads
// the item, merges the arguments into it and writes all of it back. [Do] and
// [Prepare] still send what they are given; hand-written tools use [Edit].
type Merge struct {
	// Read gets the item. Its parameters take the write's arguments.
	Read *Operation
	// Envelope is the member of the read's answer that holds the item, and
	// Wrapper the member of the body that does. Empty means the whole of each.
	Envelope, Wrapper string
	// InList says that the read may give the item as the only entry of a list.
	InList bool
	// Creates says that the write creates the item where the read answers 404.
	Creates bool
	// Inferred says that the spec alone showed the merge. Callers may then
	// replace an item that cannot be read, and send an update of nothing.
	Inferred bool
	// NeedsIfMatch says that the spec requires the header If-Match of the write.
	NeedsIfMatch bool
	// Mappings make the members that the read gives in another form.
	Mappings []Mapping
	Shape    merge.Shape
	// Check is the JSON Schema that the merged body must meet.
	Check string
	// Replace lists the arguments that send the body as it is given, and
	// Remove is the one that names entries to remove.
	Replace []string
	Remove  string
	// Secrets names the item's secret members. They are masked like those of the
	// running tool, which may be a hand-written one that does not list them.
	Secrets []string
	// Refusal is added to the hint when the upstream refuses the write.
	Refusal string

	// Check is compiled at first use.
	compile    sync.Once
	schema     *check.Schema
	compileErr error
}

// faults validates the body of a merged item, and names its fields as the caller
// knows them.
func (m *Merge) faults(body jsontext.Value, merged *merge.Outcome) ([]sdk.FieldError, error) {
	if m.Check == "" {
		return nil, nil
	}
	m.compile.Do(func() { m.schema, m.compileErr = check.Compile(m.Check) })
	if m.compileErr != nil {
		return nil, fmt.Errorf("the schema of the body is unusable, so the update cannot be checked: %w", m.compileErr)
	}
	faults := m.schema.Validate(body, "")
	for i := range faults {
		faults[i].Field = merged.Field(faults[i].Field)
	}
	return faults, nil
}

// readsList reports whether the read is meant to give a list, which is then
// found under "items".
func (m *Merge) readsList() bool {
	isFromItems := func(mapping Mapping) bool { return mapping.source() == "items" }
	if slices.ContainsFunc(m.Mappings, isFromItems) {
		return true
	}
	return !m.Inferred && slices.Contains(m.Shape.Members, "items")
}

// itemShape returns the shape of the item itself, inside any wrapper.
func (m *Merge) itemShape() *merge.Shape {
	if m.Wrapper == "" {
		return &m.Shape
	}
	return m.Shape.Member(m.Wrapper)
}

// bodyIn returns the item that an answer holds, in the form that the write
// takes, or else what the answer looks like instead.
func (m *Merge) bodyIn(answer jsontext.Value) (jsontext.Value, updates.Misfit) {
	item, misfit := m.itemShape().FindItem(answer, m.Envelope, m.InList)
	switch {
	case misfit != "", m.Wrapper == "":
		return item, misfit
	case m.Wrapper == m.Envelope && !m.InList:
		return answer, ""
	}
	return rawjson.AppendMember(nil, m.Wrapper, item), ""
}

// unwrapped returns the item itself of a body that the write takes.
func (m *Merge) unwrapped(body jsontext.Value) *rawjson.Node {
	if m.Wrapper == "" {
		return rawjson.Parse(body)
	}
	return rawjson.Parse(body).Member(m.Wrapper)
}
