package model

import (
	"slices"
	"strconv"
	"strings"

	"github.com/toolmill/toolmill/generator/internal/schema"
	"github.com/toolmill/toolmill/generator/internal/spec"
	"github.com/toolmill/toolmill/sdk/rest"
)

// routes is a tree of the spec's paths, below their methods, one segment a level.
type routes struct {
	literal map[string]*routes
	// variable holds the paths that go on with a parameter.
	variable *routes
	paths    []string
}

func segments(op *spec.Operation) (path string, parts []string) {
	path, _, _ = strings.Cut(op.Path, "?")
	return path, strings.FieldsFunc(op.Method+path, func(r rune) bool { return r == '/' })
}

func newRoutes(ops []*spec.Operation) *routes {
	root := &routes{}
	for _, op := range ops {
		node := root
		path, parts := segments(op)
		for _, part := range parts {
			node = node.step(part)
		}
		node.paths = append(node.paths, path)
	}
	return root
}

func (r *routes) step(part string) *routes {
	if strings.Contains(part, "{") {
		if r.variable == nil {
			r.variable = &routes{}
		}
		return r.variable
	}
	if r.literal == nil {
		r.literal = map[string]*routes{}
	}
	if r.literal[part] == nil {
		r.literal[part] = &routes{}
	}
	return r.literal[part]
}

// speller reports whether a templated segment can spell a literal one, and
// whether it can spell several segments.
type speller func(template, literal string) (can, spans bool)

// shadows returns the other paths of op's method that its parameters can spell.
func (r *routes) shadows(op *spec.Operation, spell speller) []string {
	var found []string
	// Routers prefer a literal to a parameter from left to right, so another
	// path wins only once a value has spelled one of its literals.
	var walk func(node *routes, parts []string, spelled bool)
	walk = func(node *routes, parts []string, spelled bool) {
		switch {
		case node == nil:
		case len(parts) == 0:
			if spelled {
				found = append(found, node.paths...)
			}
		case !strings.Contains(parts[0], "{"):
			walk(node.literal[parts[0]], parts[1:], spelled)
			if spelled {
				walk(node.variable, parts[1:], spelled)
			}
		default:
			_, spans := spell(parts[0], "")
			follow := func(next *routes, spelled bool) {
				walk(next, parts[1:], spelled)
				if spans {
					walk(next, parts, spelled)
				}
			}
			follow(node.variable, spelled)
			for literal, next := range node.literal {
				if can, _ := spell(parts[0], literal); can {
					follow(next, true)
				}
			}
		}
	}
	own, parts := segments(op)
	walk(r, parts, false)
	slices.Sort(found)
	return slices.DeleteFunc(slices.Compact(found), func(path string) bool { return path == own })
}

// spell is the [speller] that knows what the tool's schema lets through.
func (d *draft) spell(template, literal string) (can, spans bool) {
	names := spec.Variables(template)
	if len(names) == 0 {
		return false, false
	}
	before := template[:strings.Index(template, "{")]
	after := template[strings.LastIndex(template, "}")+1:]
	can = strings.HasPrefix(literal, before) && strings.HasSuffix(literal, after)
	for _, param := range d.request.Params {
		if !slices.Contains(names, param.Name) || param.In != rest.InPath {
			continue
		}
		spans = spans || param.KeepSlash
		if arg := d.args.Property(param.Name); arg != nil && template == "{"+param.Name+"}" {
			_, err := strconv.ParseFloat(literal, 64)
			s := arg.Schema.Get()
			can = s.Format != "uuid" && (err == nil || s.Types != schema.Integer && s.Types != schema.Number)
		}
	}
	return can, spans
}
