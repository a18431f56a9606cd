package spec

import (
	"cmp"
	"net/url"
	"strings"

	"github.com/toolmill/toolmill/internal/text/tree"
)

// identifiers holds what JSON Schema's $id and $anchor name in one file.
type identifiers struct {
	// resources finds a schema by its $id, and bases is the way back.
	resources map[string]*tree.Node
	bases     map[*tree.Node]*url.URL
	anchors   map[anchor]*tree.Node
}

// anchor is a name within a resource, which is a file or a schema with an $id.
type anchor struct {
	resource *tree.Node
	name     string
}

// idOf returns the $id that makes a schema a resource. One that starts with
// "#" is the anchor of older drafts.
func idOf(node *tree.Node) string {
	id, _, _ := strings.Cut(node.Get("$id").Text(), "#")
	return id
}

// resourceOf returns the nearest schema with an $id, or else the file's top.
func resourceOf(node *tree.Node) *tree.Node {
	for node.Parent() != nil && idOf(node) == "" {
		node = node.Parent()
	}
	return node
}

// identifiers reads a whole file, so it waits for a reference that needs it.
func (d *Document) identifiers(root *tree.Node) *identifiers {
	if ids := d.ids[root]; ids != nil {
		return ids
	}
	ids := &identifiers{
		resources: map[string]*tree.Node{},
		bases:     map[*tree.Node]*url.URL{root: {Path: "/"}},
		anchors:   map[anchor]*tree.Node{},
	}
	d.ids[root] = ids
	for node := range root.All() {
		id := idOf(node)
		if node == root {
			id = cmp.Or(id, root.Get("$self").Text())
		}
		if id != "" {
			ids.addResource(node, id)
		}
		_, oldStyleAnchor, _ := strings.Cut(node.Get("$id").Text(), "#")
		for _, name := range [...]string{node.Get("$anchor").Text(), node.Get("$dynamicAnchor").Text(), oldStyleAnchor} {
			if name != "" {
				ids.anchors[anchor{resourceOf(node), name}] = node
			}
		}
	}
	return ids
}

// addResource records a schema by its id, which is relative to the resource around it.
func (ids *identifiers) addResource(node *tree.Node, id string) {
	outer := resourceOf(cmp.Or(node.Parent(), node))
	base := ids.bases[outer]
	if own, err := base.Parse(id); err == nil {
		base = own
		ids.resources[own.String()] = node
	}
	ids.bases[node] = base
}

// identified returns the schema whose $id a reference names, in the reference's
// own file or the main one. Such a URL is a name, and is never fetched.
func (d *Document) identified(ref *tree.Node, uri string) *tree.Node {
	own := d.identifiers(ref.Root())
	target, err := own.bases[resourceOf(ref)].Parse(uri)
	switch {
	case err != nil:
		return nil
	case target.IsAbs():
		return cmp.Or(own.resources[target.String()], d.identifiers(d.root).resources[target.String()])
	}
	return own.resources[target.String()]
}
