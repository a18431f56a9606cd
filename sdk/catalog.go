package sdk

import "slices"

// Catalog is everything that a server could offer, before any filter.
type Catalog struct {
	Tools []*Tool
	Modes []Mode
	// Synonyms are for tool search. Each group starts with the API's word or
	// phrase, and goes on with what people say for it.
	Synonyms [][]string
	// Secrets names the fields that every tool masks, beside its own [Tool.Secrets].
	Secrets []string
}

// Mode is a named group of collections.
type Mode struct {
	Name        string
	Collections []string
}

// With returns the catalog with more tools. The receiver is not changed.
func (c Catalog) With(tools ...*Tool) Catalog {
	c.Tools = slices.Concat(c.Tools, tools)
	return c
}

// On returns the catalog with its tools bound to the back end of that name, so
// that one server can hold several APIs. The receiver is not changed.
func (c Catalog) On(backend string) Catalog {
	tools := make([]*Tool, len(c.Tools))
	for i, tool := range c.Tools {
		bound := *tool
		bound.Backend = backend
		tools[i] = &bound
	}
	c.Tools = tools
	return c
}

// Join returns a catalog that has all of this one and of the other.
func (c Catalog) Join(other Catalog) Catalog {
	c.Tools = slices.Concat(c.Tools, other.Tools)
	c.Modes = slices.Concat(c.Modes, other.Modes)
	c.Synonyms = slices.Concat(c.Synonyms, other.Synonyms)
	c.Secrets = slices.Concat(c.Secrets, other.Secrets)
	return c
}
