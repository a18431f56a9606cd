package spec

import (
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/theory/jsonpath"
	query "github.com/theory/jsonpath/spec"

	"github.com/toolmill/toolmill/internal/text/suggest"
	"github.com/toolmill/toolmill/internal/text/textfile"
	"github.com/toolmill/toolmill/internal/text/tree"
)

// applyOverlay applies an OpenAPI Overlay 1.0 file to the main file.
func (d *Document) applyOverlay(path string) error {
	data, err := textfile.Read(path, maxBytes)
	if err != nil {
		return fmt.Errorf("reading the overlay: %w", err)
	}
	overlay, err := tree.ParseLenient(path, data)
	if err != nil {
		return err
	}
	if !strings.HasPrefix(overlay.Get("overlay").Text(), "1") || overlay.Get("actions").Kind() != tree.Array {
		return overlay.Errorf(`this is not an OpenAPI Overlay: it needs "overlay: 1.0.0" and a list of "actions"`)
	}
	if err := checkRepeats(overlay, "actions"); err != nil {
		return err
	}
	for _, action := range overlay.Get("actions").Items() {
		if err := d.applyAction(action); err != nil {
			return err
		}
	}
	return nil
}

// checkAction refuses the slips that would make an action do nothing unnoticed.
func checkAction(action *tree.Node) error {
	keys := []string{"target", "description", "update", "remove"}
	for _, member := range action.Members() {
		key := member.Key()
		if !slices.Contains(keys, key) && !strings.HasPrefix(key, "x-") {
			return member.Errorf("unknown key %q in an action%s", key, suggest.DidYouMean(key, keys))
		}
	}
	remove := action.Get("remove")
	if remove != nil && !remove.True() && !remove.False() {
		return remove.Errorf("remove is true or false, not %s", remove.JSON())
	}
	return checkRepeats(action, "target", "update", "remove")
}

// checkRepeats fails if one of the keys stands twice. Only the last would count, so
// a removal could be lost, as it is when the dash before an action is forgotten.
func checkRepeats(object *tree.Node, keys ...string) error {
	seen := map[string]bool{}
	for _, member := range object.MembersWithRepeats() {
		key := member.Key()
		if seen[key] && slices.Contains(keys, key) {
			return member.Errorf(`%q stands twice; keep one list of actions, and start each action with "- "`, key)
		}
		seen[key] = true
	}
	return nil
}

func (d *Document) applyAction(action *tree.Node) error {
	if err := checkAction(action); err != nil {
		return err
	}
	target := action.Get("target").Text()
	nodes, err := selectNodes(d.root, target)
	if err != nil {
		return action.Errorf("the target %q is not a JSONPath query: %w", target, err)
	}
	if action.Get("remove").True() {
		// What was to be removed may still be there under another name.
		if stale := d.staleTarget(target, nodes); stale != "" {
			return action.Errorf("nothing to remove matches %q, so what it was to remove may be served; "+
				"correct the target, or delete the action", stale)
		}
		for _, node := range nodes {
			node.Remove()
		}
		return nil
	}
	if len(nodes) == 0 {
		d.Note(LeftOut, action, "the overlay's target %q matches nothing", target)
	}
	update := action.Get("update")
	if update == nil {
		return nil
	}
	for _, node := range nodes {
		areObjects := node.Kind() == tree.Object && update.Kind() == tree.Object
		if node.Kind() != tree.Array && !areObjects {
			return action.Errorf("cannot update %q: the target must be an array, "+
				"or an object that is updated with an object", target)
		}
		merge(node, update)
	}
	return nil
}

// staleTarget returns the target if it has selected no nodes. If it lists
// alternatives, as $.paths['/a','/b'] does, it returns the query for the first
// of them that selects none. Otherwise it returns "".
func (d *Document) staleTarget(target string, nodes []*tree.Node) string {
	if len(nodes) == 0 {
		return target
	}
	segments := jsonpath.MustParse(target).Query().Segments() // It has selected nodes.
	// Only a list after plain names is checked. Below a wildcard, as in
	// $.paths.*['put','delete'], it means whichever of them there are.
	for i, segment := range segments {
		selectors := segment.Selectors()
		_, isName := selectors[0].(query.Name)
		if !isName || segment.IsDescendant() {
			break
		}
		if len(selectors) == 1 {
			continue
		}
		for _, selector := range selectors {
			single := slices.Clone(segments)
			single[i] = query.Child(selector)
			alternative := query.Query(true, single...).String()
			if found, _ := selectNodes(d.root, alternative); len(found) == 0 {
				return alternative
			}
		}
	}
	return ""
}

// merge merges objects and extends arrays; anything else is replaced.
func merge(node, update *tree.Node) {
	switch {
	case node.Kind() == tree.Array && update.Kind() != tree.Array:
		node.Put("", update)
	case node.Kind() == tree.Array:
		for _, item := range update.Items() {
			node.Put("", item)
		}
	default:
		for _, member := range update.Members() {
			old := node.Get(member.Key())
			if old.IsContainer() && old.Kind() == member.Kind() {
				merge(old, member)
			} else {
				node.Put(member.Key(), member)
			}
		}
	}
}

// selectNodes runs a JSONPath query. The library needs decoded values, so the
// plain names that most queries start with are walked in the tree, and only
// what lies below them is decoded.
func selectNodes(node *tree.Node, target string) ([]*tree.Node, error) {
	path, err := jsonpath.Parse(target)
	if err != nil {
		return nil, err
	}
	segments := path.Query().Segments()
	// A filter that names the root, as in [?@.a == $.b], needs the whole document.
	mayNameRoot := strings.Contains(target, "?") && strings.Count(target, "$") > 1
	for ; len(segments) > 0 && !mayNameRoot; segments = segments[1:] {
		name, isName := segments[0].Selectors()[0].(query.Name)
		if !isName || segments[0].IsDescendant() || len(segments[0].Selectors()) > 1 {
			break
		}
		node = node.Get(string(name))
	}
	if node == nil {
		return nil, nil
	}
	if len(segments) == 0 {
		return []*tree.Node{node}, nil
	}
	var value any
	if err := json.Unmarshal(node.JSON(), &value); err != nil {
		return nil, err
	}
	located := jsonpath.New(query.Query(true, segments...)).SelectLocated(value).Deduplicate()
	located.Sort()
	nodes := make([]*tree.Node, len(located))
	for i, match := range located {
		nodes[i] = node
		for _, step := range match.Path {
			switch step := step.(type) {
			case query.Name:
				nodes[i] = nodes[i].Get(string(step))
			case query.Index:
				nodes[i] = nodes[i].Items()[step]
			}
		}
	}
	return nodes, nil
}
