package rest

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/toolmill/toolmill/internal/engine/contract"
	"github.com/toolmill/toolmill/internal/text/rawjson"
)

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

// source returns the member of the result that From starts with.
func (m *Mapping) source() string {
	source, _, _ := strings.Cut(m.From, ".")
	return source
}

// mapAnswer puts the members of Mappings in place of their sources in the read's answer.
func (m *Merge) mapAnswer(ctx context.Context, c *Client, answer jsontext.Value) (jsontext.Value, error) {
	return m.applyMappings(ctx, c, m.Mappings, answer)
}

// mapUpdate does the same in an update, since a caller may send back what it
// read. A member that is in the write's form already stays.
func (m *Merge) mapUpdate(ctx context.Context, c *Client, set jsontext.Value) (jsontext.Value, error) {
	var needed []Mapping
	for _, mapping := range m.Mappings {
		isGiven := gjson.GetBytes(set, gjson.Escape(mapping.Name)).Exists()
		// Where both forms have one name, only the read's form has something at From.
		isInReadForm := mapping.source() == mapping.Name && len(gjson.GetBytes(set, mapping.From).Array()) > 0
		if !isGiven || isInReadForm {
			needed = append(needed, mapping)
		}
	}
	return m.applyMappings(ctx, c, needed, set)
}

func (m *Merge) applyMappings(
	ctx context.Context,
	c *Client,
	mappings []Mapping,
	object jsontext.Value,
) (jsontext.Value, error) {
	if len(mappings) == 0 {
		return object, nil
	}
	mapped := rawjson.Parse(object)
	original := mapped.Result()
	for _, mapping := range mappings {
		found := original.Get(mapping.From)
		if !found.Exists() {
			continue
		}
		value, err := mapping.resolve(ctx, c, rawjson.Parse(found.Raw))
		if err != nil {
			return nil, err
		}
		if slices.Contains(m.Shape.ReadOnly, mapping.source()) {
			mapped = mapped.Without(mapping.source())
		}
		mapped = mapped.Without(mapping.Name).With(mapping.Name, value)
	}
	return mapped.JSON(), nil
}

// resolve returns what stands in the body for a value, or a list of values, at From.
func (m *Mapping) resolve(ctx context.Context, c *Client, found *rawjson.Node) (*rawjson.Node, error) {
	if m.Via == nil || found.IsNull() {
		return found, nil
	}
	if !found.IsList() {
		return m.lookUp(ctx, c, found)
	}
	var values []*rawjson.Node
	for _, entry := range found.Entries() {
		value, err := m.lookUp(ctx, c, entry)
		if err != nil {
			return nil, err
		}
		values = append(values, value)
	}
	return rawjson.List(values...), nil
}

// lookUp reads Via for one value.
func (m *Mapping) lookUp(ctx context.Context, c *Client, value *rawjson.Node) (*rawjson.Node, error) {
	args := rawjson.Object(rawjson.Member{Name: m.Via.Params[0].arg(), Value: value})
	request, err := m.Via.build(ctx, c, args)
	if err != nil {
		return nil, err
	}
	response, err := c.readJSON(ctx, request)
	if err != nil {
		return nil, err
	}
	taken := gjson.GetBytes(contract.AsObject(response.Body), m.Take)
	if !taken.Exists() {
		return nil, fmt.Errorf("the answer to %s has no %s, which %s needs", request.line(), m.Take, m.Name)
	}
	return rawjson.Parse(taken.Raw), nil
}
