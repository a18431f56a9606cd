package rest

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/toolmill/toolmill/internal/engine/check"
	"github.com/toolmill/toolmill/internal/engine/contract"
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
	// Secrets names the members whose values no change shows.
	Secrets []string
	// Refusal is added to the hint when the upstream refuses the write.
	Refusal string

	compile sync.Once
	schema  *check.Schema
	broken  error
}

// Mapping makes one member of the body from the read's result.
type Mapping struct {
	Name string
	// From is a GJSON path that starts with a member of the result.
	From string
	// Via, if set, is read once for each value found, which is its only
	// parameter. The path Take into its answer then stands for the value.
	Via  *Operation
	Take string
}

// validate checks a merged body.
func (m *Merge) validate(body jsontext.Value) ([]sdk.FieldError, error) {
	if m.Check == "" {
		return nil, nil
	}
	m.compile.Do(func() { m.schema, m.broken = check.Compile(m.Check) })
	if m.broken != nil {
		return nil, fmt.Errorf("the schema of the body is unusable, so the update cannot be checked: %w", m.broken)
	}
	return m.schema.Validate(body, ""), nil
}

// mapped puts the members of Mappings in place of their sources. It also serves
// an update, since a caller may send back what it read; there, a member that is
// in the write's form already stays.
func (m *Merge) mapped(ctx context.Context, c *Client, object jsontext.Value, isRead bool) (jsontext.Value, error) {
	if len(m.Mappings) == 0 {
		return object, nil
	}
	whole := gjson.ParseBytes(object)
	all := members(whole)
	for _, mapping := range m.Mappings {
		source, _, _ := strings.Cut(mapping.From, ".")
		value := whole.Get(mapping.From)
		given := whole.Get(gjson.Escape(mapping.Name)).Exists()
		if !value.Exists() || !isRead && given && (source != mapping.Name || len(value.Array()) == 0) {
			continue
		}
		value, err := mapping.resolve(ctx, c, value)
		if err != nil {
			return nil, err
		}
		if slices.Contains(m.Shape.ReadOnly, source) {
			all.take(source, "")
		}
		all.take(mapping.Name, "")
		all = append(all, argument{mapping.Name, value})
	}
	return all.object(), nil
}

func (m *Mapping) resolve(ctx context.Context, c *Client, found gjson.Result) (gjson.Result, error) {
	if m.Via == nil || found.Type == gjson.Null {
		return found, nil
	}
	var values []string
	for _, value := range found.Array() {
		request, err := m.Via.build(ctx, c, arguments{{m.Via.Params[0].arg(), value}})
		if err != nil {
			return found, err
		}
		response, err := c.readJSON(ctx, request)
		if err != nil {
			return found, err
		}
		taken := gjson.GetBytes(contract.AsObject(response.Body), m.Take)
		if !taken.Exists() {
			return found, fmt.Errorf(
				"the answer to %s %s has no %s, which %s needs",
				request.method,
				request.url,
				m.Take,
				m.Name,
			)
		}
		values = append(values, taken.Raw)
	}
	if !found.IsArray() {
		return gjson.Parse(values[0]), nil
	}
	return gjson.Parse("[" + strings.Join(values, ",") + "]"), nil
}

func (a arguments) object() jsontext.Value {
	object := jsontext.Value("{}")
	for _, arg := range a {
		object = rawjson.AppendMember(object, arg.name, jsontext.Value(arg.value.Raw))
	}
	return object
}
