package demo

import (
	"regexp"
	"slices"
	"strings"
)

type template struct {
	Alias   string `json:"alias"`
	Content string `json:"content"`
}

func (m *cms) serveTemplates() {
	t := newTree[template](m, "template")
	m.templates = t
	t.accepts = anywhere
	t.removed = m.reconcile
	t.serveTree(namedTreeItem)
	t.serveItems(namedItem + " alias")
	t.serveSearch(namedItem+" alias", namedItem+" alias", byName)
	t.route("GET /@/configuration", constant(`{"disabled":false}`))
	t.serveCRUD(
		"name alias",
		`id name alias content "masterTemplate":parent +"layoutTemplate":parent`,
		m.prepareTemplate,
		nil,
	)
	t.routeItem("DELETE /@/{id}", func(c *call, n *node[template]) *answer {
		if len(t.children[n.id]) > 0 {
			return badRequest("MasterTemplateCannotBeDeleted", "Other templates use this one as their layout")
		}
		return t.delete(c, n)
	})
}

// prepareTemplate puts a template under the layout that its code names.
func (m *cms) prepareTemplate(n *node[template]) *answer {
	t := m.templates
	if n.item.Alias == "" {
		return badRequest("InvalidAlias", "The alias must not be empty")
	}
	if t.anyOther(n, func(other *node[template]) bool { return strings.EqualFold(other.item.Alias, n.item.Alias) }) {
		return badRequest("DuplicateAlias", "Another template has this alias")
	}
	n.parent = ""
	match := regexp.MustCompile(`Layout\s*=\s*"([^"]+)\.cshtml"`).FindStringSubmatch(n.item.Content)
	if match != nil {
		layout := first(
			t.items(),
			func(other *node[template]) bool { return strings.EqualFold(other.item.Alias, match[1]) },
		)
		if layout == nil {
			return notFound("MasterTemplateNotFound", "layout template")
		}
		if slices.Contains(t.lineage(*layout), t.item(n.id)) {
			return badRequest("CircularMasterTemplateReference", "A template cannot be its own layout")
		}
		n.parent = (*layout).id
	}
	return checkName(n)
}
