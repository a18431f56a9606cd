package model

import (
	"slices"
	"strings"

	"github.com/toolmill/toolmill/generator/internal/config"
	"github.com/toolmill/toolmill/generator/internal/naming"
	"github.com/toolmill/toolmill/generator/internal/schema"
)

// maxVisits bounds the paths that are given a role in one tool, since shared
// schemas can make more paths than a spec has bytes. Paths are visited level by
// level, so only the deepest strings are left as text.
const maxVisits = 4000

// maxRoleDepth bounds the length of those paths, each of which is kept whole.
const maxRoleDepth = 64

// place is a schema at an argument path.
type place struct {
	path   []string
	schema *schema.Schema
	outer  *place
	// alternative says that the schema is one branch of a union.
	alternative bool
}

func (p *place) isCyclic() bool {
	for outer := p.outer; outer != nil; outer = outer.outer {
		if outer.schema == p.schema {
			return true
		}
	}
	return false
}

func (d *draft) assignRoles() {
	roles := &d.tool.Roles
	lists := map[config.Role]*[]string{
		config.Identifier: &roles.Identifier,
		config.Argument:   &roles.Argument,
		config.Header:     &roles.Header,
		config.LocalPath:  &roles.LocalPath,
	}
	assigned := map[string]bool{}
	queue := []*place{{schema: d.args}}
	for i := 0; i < len(queue) && i < maxVisits+len(d.args.Properties); i++ {
		at := queue[i]
		if len(at.path) > maxRoleDepth || at.isCyclic() {
			continue
		}
		if s := at.schema; s.Types&schema.String != 0 || s.IsAny() {
			if path := strings.Join(at.path, "."); !assigned[path] {
				if list := lists[d.role(at)]; list != nil {
					*list = append(*list, path)
					assigned[path] = true
				}
			}
		}
		for _, property := range at.schema.Properties {
			if property.Offered() {
				queue = append(
					queue,
					&place{path: append(slices.Clip(at.path), property.Name), schema: property.Schema.Get(), outer: at},
				)
			}
		}
		for _, inner := range at.schema.Inner() {
			queue = append(
				queue,
				&place{
					path:        at.path,
					schema:      inner.Get(),
					outer:       at,
					alternative: at.alternative || inner != at.schema.Items,
				},
			)
		}
	}
}

// role infers a string's role from its location, format and name.
func (d *draft) role(at *place) config.Role {
	if _, role := d.curation(at.path); role != "" {
		return role
	}
	s := at.schema
	from := d.origins[at.path[0]]
	switch {
	case at.outer != nil && at.outer.schema.Upload && at.path[len(at.path)-1] == "path":
		return config.LocalPath
	case from.in == "path":
		return config.Identifier
	case from.in == "header" || from.in == "cookie":
		return config.Header
	case at.alternative || s.Types != schema.String || len(s.Enum) > 0:
		// Another branch may allow what an identifier cannot be, such as "".
		return config.Text
	case s.Format == "uuid":
		return config.Identifier
	case s.Format != "":
		return config.Text
	}
	words := naming.Words(at.path[len(at.path)-1])
	switch last := len(words) - 1; {
	case last < 0:
	case slices.Contains([]string{"id", "ids", "uuid", "guid", "filename", "filepath"}, words[last]),
		words[last] == "path" && (last == 0 || slices.Contains([]string{"file", "folder", "parent"}, words[last-1])),
		words[last] == "name" && last > 0 && words[last-1] == "file":
		return config.Identifier
	}
	return config.Text
}
