package demo

import (
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolmill/toolmill/internal/plumbing/demokit"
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

// hasLanguage reports whether the site has a language. Letter case counts, as it does
// in Umbraco's content.
func (m *cms) hasLanguage(culture text) bool {
	l := m.language(culture)
	return l != nil && l.ISOCode == culture
}

func (m *cms) defaultCulture() text {
	return first(m.languages, func(l language) bool { return l.IsDefault }).ISOCode
}

func (m *cms) serveLanguages() {
	item := func(l language) jsontext.Value { return m.pick(l, "name isoCode") }
	routeLanguage := func(pattern string, handle func(*call, *language) *answer) {
		m.routes[pattern] = func(c *call) *answer {
			if l := m.language(text(c.rest)); l != nil {
				return handle(c, l)
			}
			return notFound("NotFound", "language")
		}
	}
	m.routes["GET /language"] = func(c *call) *answer { return paged(c, m.languages, itself) }
	m.routes["GET /item/language/default"] = func(*call) *answer { return ok(item(*m.language(m.defaultCulture()))) }
	m.routes["GET /item/language"] = func(c *call) *answer {
		isWanted := func(l language) bool { return slices.Contains(c.query["isoCode"], string(l.ISOCode)) }
		return ok(demokit.Map(demokit.Filter(m.languages, isWanted), item))
	}
	m.routes["POST /language"] = withJSON("isoCode name", func(_ *call, l language) *answer {
		primary, _, _ := strings.Cut(string(l.ISOCode), "-")
		if len(primary) < 2 || len(primary) > 3 {
			return badRequest("InvalidIsoCode", "The ISO code does not name a culture")
		}
		if m.language(l.ISOCode) != nil {
			return badRequest("DuplicateIsoCode", "Another language has this ISO code")
		}
		if refusal := m.prepareLanguage(l); refusal != nil {
			return refusal
		}
		m.languages = append(m.languages, l)
		return created("language", string(l.ISOCode))
	})
	routeLanguage("GET /language/*", func(_ *call, l *language) *answer { return ok(l) })
	routeLanguage("PUT /language/*", func(c *call, old *language) *answer {
		return withJSON("name", func(_ *call, l language) *answer {
			l.ISOCode = old.ISOCode
			if old.IsDefault && !l.IsDefault {
				return badRequest("MissingDefault", "One language must be the default")
			}
			if refusal := m.prepareLanguage(l); refusal != nil {
				return refusal
			}
			*old = l
			return done()
		})(c)
	})
	routeLanguage("DELETE /language/*", func(_ *call, l *language) *answer { return m.deleteLanguage(*l) })
}

// prepareLanguage checks l and, if it is the default, takes that role from the others.
func (m *cms) prepareLanguage(l language) *answer {
	for code := l.Fallback; code != ""; code = m.language(code).Fallback {
		fallback := m.language(code)
		if fallback == nil || fallback.ISOCode == l.ISOCode {
			return badRequest("InvalidFallback", "The fallback language is unknown or leads back to this one")
		}
	}
	for i := range m.languages {
		m.languages[i].IsDefault = m.languages[i].IsDefault && !l.IsDefault
	}
	return nil
}

func (m *cms) deleteLanguage(gone language) *answer {
	if gone.IsDefault {
		return badRequest("MissingDefault", "The default language cannot be deleted")
	}
	m.languages = slices.DeleteFunc(m.languages, func(l language) bool { return l == gone })
	for i, l := range m.languages {
		if m.language(l.Fallback) == nil {
			m.languages[i].Fallback = ""
		}
	}
	for _, n := range m.dictionary.items() {
		n.item.Translations = demokit.Filter(
			n.item.Translations,
			func(t translation) bool { return t.ISOCode != gone.ISOCode },
		)
	}
	m.reconcile()
	return done()
}
