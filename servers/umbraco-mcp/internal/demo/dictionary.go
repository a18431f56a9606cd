package demo

import (
	"net/http"
	"slices"
	"strings"

	"github.com/toolmill/toolmill/internal/plumbing/demokit"
)

type dictionaryItem struct {
	Translations []translation `json:"translations"`
}

type translation struct {
	ISOCode     text   `json:"isoCode"`
	Translation string `json:"translation"`
}

func (m *cms) serveDictionary() {
	t := newTree[dictionaryItem](m, "dictionary")
	m.dictionary = t
	t.accepts = anywhere
	t.serveTree(namedTreeItem)
	t.serveItems(namedItem)
	routeItemWithJSON(t, "PUT /@/{id}/move", "", t.moveTo)
	t.route("GET /@", func(c *call) *answer {
		passes := func(n *node[dictionaryItem]) bool { return containsFold(n.name, c.query.Get("filter")) }
		const members = `id name parent "translatedIsoCodes":translations.#(translation!="")#.isoCode`
		return paged(c, demokit.Filter(t.items(), passes), t.view(members))
	})
	t.serveCRUD("name translations", "id name translations", func(n *node[dictionaryItem]) *answer {
		if slices.ContainsFunc(n.item.Translations, func(t translation) bool { return !m.mayEdit(t.ISOCode) }) {
			return &answer{status: http.StatusForbidden}
		}
		if t.anyOther(n, func(other *node[dictionaryItem]) bool { return strings.EqualFold(other.name, n.name) }) {
			return refuse(http.StatusConflict, "DuplicateItemKey", "Another dictionary item has this name")
		}
		// Unlike other lists, this one is added to: a language left out keeps its text.
		sent := n.item.Translations
		if old := t.item(n.id); old != nil {
			sent = slices.Concat(sent, old.item.Translations)
		}
		n.item.Translations = nil
		for _, l := range m.languages {
			found := first(sent, func(t translation) bool { return t.ISOCode == l.ISOCode })
			if found != nil {
				n.item.Translations = append(n.item.Translations, *found)
			}
		}
		return nil
	}, nil)
}
