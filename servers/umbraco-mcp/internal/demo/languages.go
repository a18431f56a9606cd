package demo

import (
	"net/http"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolmill/toolmill/internal/demokit"
)

type language struct {
	ISOCode     text   `json:"isoCode"`
	Name        string `json:"name"`
	IsDefault   bool   `json:"isDefault"`
	IsMandatory bool   `json:"isMandatory"`
	Fallback    text   `json:"fallbackIsoCode"`
}

func (m *cms) language(code text) *language {
	return first(m.languages, func(l language) bool { return strings.EqualFold(string(l.ISOCode), string(code)) })
}

// knows is exact about letter case, as Umbraco is in content.
func (m *cms) knows(culture text) bool {
	l := m.language(culture)
	return l != nil && l.ISOCode == culture
}

func (m *cms) defaultCulture() text {
	return first(m.languages, func(l language) bool { return l.IsDefault }).ISOCode
}

func (m *cms) serveLanguages() {
	item := func(l language) jsontext.Value { return m.pick(l, "name isoCode") }
	on := func(pattern string, handle func(*call, *language) *answer) {
		m.routes[pattern] = func(c *call) *answer {
			if l := m.language(text(c.rest)); l != nil {
				return handle(c, l)
			}
			return missing("NotFound", "language")
		}
	}
	m.routes["GET /language"] = func(c *call) *answer { return paged(c, m.languages, itself) }
	m.routes["GET /item/language/default"] = func(*call) *answer { return ok(item(*m.language(m.defaultCulture()))) }
	m.routes["GET /item/language"] = func(c *call) *answer {
		return ok(
			demokit.Map(
				demokit.Filter(
					m.languages,
					func(l language) bool { return slices.Contains(c.query["isoCode"], string(l.ISOCode)) },
				),
				item,
			),
		)
	}
	m.routes["POST /language"] = with("isoCode name", func(_ *call, l language) *answer {
		if primary, _, _ := strings.Cut(string(l.ISOCode), "-"); len(primary) < 2 || len(primary) > 3 {
			return bad("InvalidIsoCode", "The ISO code does not name a culture")
		}
		if m.language(l.ISOCode) != nil {
			return bad("DuplicateIsoCode", "Another language has this ISO code")
		}
		if refusal := m.makeRoomFor(l); refusal != nil {
			return refusal
		}
		m.languages = append(m.languages, l)
		return created("language", string(l.ISOCode))
	})
	on("GET /language/*", func(_ *call, l *language) *answer { return ok(l) })
	on("PUT /language/*", func(c *call, old *language) *answer {
		return with("name", func(_ *call, l language) *answer {
			l.ISOCode = old.ISOCode
			if old.IsDefault && !l.IsDefault {
				return bad("MissingDefault", "One language must be the default")
			}
			if refusal := m.makeRoomFor(l); refusal != nil {
				return refusal
			}
			*old = l
			return done()
		})(c)
	})
	on("DELETE /language/*", func(_ *call, l *language) *answer { return m.deleteLanguage(*l) })
}

// makeRoomFor checks l and, if it is the default, takes that role from the others.
func (m *cms) makeRoomFor(l language) *answer {
	for code := l.Fallback; code != ""; code = m.language(code).Fallback {
		if fallback := m.language(code); fallback == nil || fallback.ISOCode == l.ISOCode {
			return bad("InvalidFallback", "The fallback language is unknown or leads back to this one")
		}
	}
	for i := range m.languages {
		m.languages[i].IsDefault = m.languages[i].IsDefault && !l.IsDefault
	}
	return nil
}

func (m *cms) deleteLanguage(gone language) *answer {
	if gone.IsDefault {
		return bad("MissingDefault", "The default language cannot be deleted")
	}
	m.languages = slices.DeleteFunc(m.languages, func(l language) bool { return l == gone })
	for i, l := range m.languages {
		if m.language(l.Fallback) == nil {
			m.languages[i].Fallback = ""
		}
	}
	for _, n := range m.dictionary.items() {
		n.item.Translations = demokit.Filter(n.item.Translations, func(t translation) bool { return t.ISOCode != gone.ISOCode })
	}
	m.reconcile()
	return done()
}

type phrase struct {
	Translations []translation `json:"translations"`
}

type translation struct {
	ISOCode     text   `json:"isoCode"`
	Translation string `json:"translation"`
}

func (m *cms) serveDictionary() {
	t := newTree[phrase](m, "dictionary")
	m.dictionary = t
	t.accepts = anywhere
	t.serveTree(namedTreeItem)
	t.serveItems(namedItem)
	onBody(t, "PUT /@/{id}/move", "", t.moveTo)
	t.route("GET /@", func(c *call) *answer {
		return paged(
			c,
			demokit.Filter(t.items(), func(n *node[phrase]) bool { return containsFold(n.name, c.query.Get("filter")) }),
			t.view(`id name parent "translatedIsoCodes":translations.#(translation!="")#.isoCode`),
		)
	})
	t.serveCRUD("name translations", "id name translations", func(n *node[phrase]) *answer {
		if slices.ContainsFunc(n.item.Translations, func(t translation) bool { return !m.mayEdit(t.ISOCode) }) {
			return &answer{status: http.StatusForbidden}
		}
		if t.taken(n, func(other *node[phrase]) bool { return strings.EqualFold(other.name, n.name) }) {
			return refuse(http.StatusConflict, "DuplicateItemKey", "Another dictionary item has this name")
		}
		// Unlike other lists, this one is added to: a language left out keeps its text.
		sent := n.item.Translations
		if old := t.item(n.id); old != nil {
			sent = slices.Concat(sent, old.item.Translations)
		}
		n.item.Translations = nil
		for _, l := range m.languages {
			if found := first(sent, func(t translation) bool { return t.ISOCode == l.ISOCode }); found != nil {
				n.item.Translations = append(n.item.Translations, *found)
			}
		}
		return nil
	}, nil)
}
