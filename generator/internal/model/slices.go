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
	segments := literalSegments(d.op.Path)
	words := slices.Concat(d.idWords, lastWords(segments), naming.Words(d.entry.Name))
	chosen := slices.Clone(d.entry.Slices)
	switch {
	case chosen != nil:
	case d.tool.Effect == sdk.Read:
		chosen = []string{d.sliceOfRead(words, segments)}
	default:
		chosen = []string{sliceOfWrite(d.tool.Effect, words)}
	}
	if d.tool.Effect == sdk.Delete && !slices.Contains(chosen, "delete") {
		chosen = append(chosen, "delete")
	}
	if d.tool.Effect != sdk.Read && hasAny(words, "publish") && !slices.Contains(chosen, "publish") {
		chosen = append(chosen, "publish")
	}
	return chosen
}

func hasAny(words []string, wanted ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(wanted, word) })
}

func sliceOfWrite(effect sdk.Effect, words []string) string {
	switch {
	case effect == sdk.Delete:
		return "delete"
	case hasAny(words, "publish", "unpublish"):
		return "publish"
	case hasAny(words, "move"):
		return "move"
	case hasAny(words, "copy", "duplicate", "clone"):
		return "copy"
	}
	return effect.String()
}

func (d *draft) sliceOfRead(words, segments []string) string {
	switch {
	case hasAny(words, "tree", "children", "ancestors", "descendants", "siblings"):
		return "tree"
	case hasAny(words, "search", "find", "query", "filter"), hasAny(segments, "search"), d.op.Method == "QUERY":
		return "search"
	case hasAny(words, "list"), d.request.Paging != nil, d.returnsList():
		return "list"
	}
	return "read"
}

// returnsList reports whether the response is an array, or a page of one.
func (d *draft) returnsList() bool {
	switch {
	case d.response == nil:
		return false
	case d.response.Types == schema.Array:
		return true
	case strings.HasSuffix(d.op.Path, "}"):
		return false // This is one item, though it may hold a list.
	}
	isList := func(name string) bool { return memberOf(d.response, name).Types == schema.Array }
	return isList("items") || isList("data") || isList("results")
}

// lastWords returns the words of the last segment that has any.
func lastWords(segments []string) []string {
	for _, segment := range slices.Backward(segments) {
		if words := naming.Words(segment); len(words) > 0 {
			return words
		}
	}
	return nil
}
