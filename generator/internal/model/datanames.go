package model

import (
	"slices"
	"strings"

	"github.com/toolmill/toolmill/generator/internal/naming"
	"github.com/toolmill/toolmill/generator/internal/schema"
)

// loosenNames spares the rules of a URL's path to the strings that are
// identifiers by their name alone. In a query or a body, "", "." and "50%De" are data.
func (d *draft) loosenNames() {
	roles := &d.tool.Roles
	var strict []string
	for _, dotted := range roles.Identifier {
		path := strings.Split(dotted, ".")
		_, curated := d.curation(path)
		in := d.origins[path[0]].in
		switch {
		case curated != "" || in == "path" || isUUIDAt(d.args, dotted, nil):
			strict = append(strict, dotted)
		case in != "" && endsInID(path[len(path)-1]):
			roles.Key = append(roles.Key, dotted)
		default:
			roles.Name = append(roles.Name, dotted)
		}
	}
	roles.Identifier = strict
}

func endsInID(name string) bool {
	words := naming.Words(name)
	return len(words) > 0 && slices.Contains([]string{"id", "ids", "uuid", "guid"}, words[len(words)-1])
}

// isUUIDAt reports whether the string at a dotted path has the format uuid.
// Within holds the arrays since the last object, so that a cycle of them ends.
func isUUIDAt(s *schema.Schema, path string, within []*schema.Schema) bool {
	if s.Items != nil && !slices.Contains(within, s) {
		return isUUIDAt(s.Items.Get(), path, append(within, s))
	}
	if path == "" {
		return s.Format == "uuid"
	}
	name, rest, _ := strings.Cut(path, ".")
	property := s.Property(name)
	return property != nil && isUUIDAt(property.Schema.Get(), rest, nil)
}
