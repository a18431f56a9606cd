package model

import (
	"slices"
	"strconv"
	"strings"

	"github.com/toolmill/toolmill/generator/internal/schema"
	"github.com/toolmill/toolmill/generator/internal/spec"
	"github.com/toolmill/toolmill/sdk/rest"
)

// routeTree holds the spec's paths below their methods, with one segment on each level.
type routeTree struct {
	literal map[string]*routeTree
	// variable holds the paths that go on with a parameter.
	variable *routeTree
	// paths holds those that end here.
	paths []string
}

// routeSegments returns an operation's method and the segments of its path.
func routeSegments(op *spec.Operation) []string {
	return splitAtSlashes(op.Method + withoutQuery(op.Path))
}

func newRouteTree(ops []*spec.Operation) *routeTree {
	root := &routeTree{}
	for _, op := range ops {
		node := root
		for _, segment := range routeSegments(op) {
			node = node.child(segment)
		}
		node.paths = append(node.paths, withoutQuery(op.Path))
	}
	return root
}

// child returns the node below r for a segment, and adds it if there is none.
func (r *routeTree) child(segment string) *routeTree {
	if strings.Contains(segment, "{") {
		if r.variable == nil {
			r.variable = &routeTree{}
		}
		return r.variable
	}
	if r.literal == nil {
		r.literal = map[string]*routeTree{}
	}
	if r.literal[segment] == nil {
		r.literal[segment] = &routeTree{}
	}
	return r.literal[segment]
}

// shadows returns the other paths of op's method that the tool's arguments could
// spell, as the id "me" turns /users/{id} into /users/me.
func (d *draft) shadows(op *spec.Operation) []string {
	if !strings.Contains(op.Path, "{") {
		return nil
	}
	found := d.appendShadows(nil, d.routes, routeSegments(op), false)
	slices.Sort(found)
	own := withoutQuery(op.Path)
	return slices.DeleteFunc(slices.Compact(found), func(path string) bool { return path == own })
}

// appendShadows adds the paths below node that the remaining segments can reach.
// Routers prefer a literal to a parameter from left to right, so another path wins
// only once a value has spelled one of its literals.
func (d *draft) appendShadows(found []string, node *routeTree, segments []string, spelled bool) []string {
	switch {
	case node == nil, len(segments) == 0 && !spelled:
		return found
	case len(segments) == 0:
		return append(found, node.paths...)
	case !strings.Contains(segments[0], "{"):
		found = d.appendShadows(found, node.literal[segments[0]], segments[1:], spelled)
		if spelled {
			found = d.appendShadows(found, node.variable, segments[1:], spelled)
		}
		return found
	}
	template := d.readSegment(segments[0])
	follow := func(next *routeTree, spelled bool) {
		found = d.appendShadows(found, next, segments[1:], spelled)
		if template.spans {
			found = d.appendShadows(found, next, segments, spelled)
		}
	}
	follow(node.variable, spelled)
	for literal, next := range node.literal {
		if template.canSpell(literal) {
			follow(next, true)
		}
	}
	return found
}

// segmentTemplate is a segment with parameters, as far as the tool's schema limits it.
type segmentTemplate struct {
	// isValid is false for a brace that starts no parameter.
	isValid        bool
	prefix, suffix string
	// value is the schema of a parameter that is the whole segment, or nil.
	value *schema.Schema
	// spans says that a value may hold slashes, and so fill several segments.
	spans bool
}

func (d *draft) readSegment(segment string) segmentTemplate {
	names := spec.Variables(segment)
	if len(names) == 0 {
		return segmentTemplate{}
	}
	template := segmentTemplate{
		isValid: true,
		prefix:  segment[:strings.Index(segment, "{")],
		suffix:  segment[strings.LastIndex(segment, "}")+1:],
	}
	for _, param := range d.request.Params {
		if param.In != rest.InPath || !slices.Contains(names, param.Name) {
			continue
		}
		template.spans = template.spans || param.KeepSlash
		arg := d.args.Property(param.Name)
		if arg != nil && segment == "{"+param.Name+"}" {
			template.value = arg.Schema.Get()
		}
	}
	return template
}

func (t segmentTemplate) canSpell(literal string) bool {
	switch {
	case t.value == nil:
		return t.isValid && strings.HasPrefix(literal, t.prefix) && strings.HasSuffix(literal, t.suffix)
	case t.value.Format == "uuid":
		return false
	case t.value.Types == schema.Integer || t.value.Types == schema.Number:
		_, err := strconv.ParseFloat(literal, 64)
		return err == nil
	}
	return true
}
