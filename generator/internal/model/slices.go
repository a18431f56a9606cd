package model

import (
	"slices"
	"strings"

	"github.com/toolmill/toolmill/generator/internal/naming"
	"github.com/toolmill/toolmill/generator/internal/schema"
	"github.com/toolmill/toolmill/sdk"
)

// chooseSlices returns the entry's slices or the inferred one, and those that a
// filter must be able to rely on.
func (d *draft) chooseSlices() []string {
	words := slices.Concat(naming.Words(d.op.ID), d.lastWords(), naming.Words(d.entry.Name))
	chosen := slices.Clone(d.entry.Slices)
	if chosen == nil {
		chosen = []string{d.inferSlice(words)}
	}
	if d.tool.Effect == sdk.Delete && !slices.Contains(chosen, "delete") {
		chosen = append(chosen, "delete")
	}
	if d.tool.Effect != sdk.Read && slices.Contains(words, "publish") && !slices.Contains(chosen, "publish") {
		chosen = append(chosen, "publish")
	}
	return chosen
}

func (d *draft) inferSlice(words []string) string {
	has := func(wanted ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(wanted, word) })
	}
	switch effect := d.tool.Effect; {
	case effect == sdk.Delete:
		return "delete"
	case effect != sdk.Read && has("publish", "unpublish"):
		return "publish"
	case effect != sdk.Read && has("move"):
		return "move"
	case effect != sdk.Read && has("copy", "duplicate", "clone"):
		return "copy"
	case effect != sdk.Read:
		return effect.String()
	case has("tree", "children", "ancestors", "descendants", "siblings"):
		return "tree"
	case has("search", "find", "query", "filter") || d.op.Method == "QUERY" || slices.Contains(literalSegments(d.op.Path), "search"):
		return "search"
	case has("list") || d.request.Paging != nil || d.returnsList():
		return "list"
	}
	return "read"
}

// returnsList reports whether the response is an array, or a page of one.
func (d *draft) returnsList() bool {
	if d.response == nil {
		return false
	}
	return d.response.Types == schema.Array || !strings.HasSuffix(d.op.Path, "}") &&
		slices.ContainsFunc([]string{"items", "data", "results"}, func(name string) bool {
			page := d.response.Property(name)
			return page != nil && page.Schema.Get().Types == schema.Array
		})
}

// lastWords returns the words of the last part of the path that has any.
func (d *draft) lastWords() []string {
	for _, segment := range slices.Backward(literalSegments(d.op.Path)) {
		if words := naming.Words(segment); len(words) > 0 {
			return words
		}
	}
	return nil
}

// otherCollections returns the operation's tags after the first, so that an
// exclude holds when a spec puts a new tag before the excluded one.
func (d *draft) otherCollections() []string {
	if d.entry.Collection != "" {
		return nil
	}
	var others []string
	for i, tag := range d.op.Tags {
		if i == 0 {
			continue
		}
		if name := naming.Kebab(tag); name != "" && name != d.tool.Collection {
			others = append(others, name)
		}
	}
	return others
}
