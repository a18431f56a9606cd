package demo

import (
	"cmp"
	"net/http"
	"slices"
	"strings"
	"unicode"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolmill/toolmill/internal/plumbing/demokit"
)

// pageSettings is what a document has beside its content. A copy has none of it.
type pageSettings struct {
	domains    domains
	access     *publicAccess
	subscribed []string
}

type domains struct {
	Default text     `json:"defaultIsoCode"`
	Domains []domain `json:"domains"`
}

type domain struct {
	Name    string `json:"domainName"`
	ISOCode text   `json:"isoCode"`
}

func (k *contentKind) serveDomains() {
	k.routeItem("GET /@/{id}/domains", func(_ *call, n *contentNode) *answer { return ok(n.item.page.domains) })
	routeItemWithJSON(k.tree, "PUT /@/{id}/domains", "domains", func(n *contentNode, body domains) *answer {
		if body.Default != "" && !k.cms.hasLanguage(body.Default) {
			return notFound("LanguageNotFound", "language")
		}
		for i, d := range body.Domains {
			same := func(other domain) bool { return strings.EqualFold(other.Name, d.Name) }
			hasSame := func(other *contentNode) bool { return slices.ContainsFunc(other.item.page.domains.Domains, same) }
			switch {
			case !k.cms.hasLanguage(d.ISOCode):
				return notFound("LanguageNotFound", "language")
			case slices.ContainsFunc(body.Domains[:i], same):
				return badRequest("DuplicateDomainName", "The domain %s is listed twice", d.Name)
			case k.anyOther(n, hasSame):
				return refuse(http.StatusConflict, "ConflictingDomainName", "Another document has the domain "+d.Name)
			}
		}
		n.item.page.domains = body
		return done()
	})
}

// domainWarning is the notification that Umbraco adds when it publishes several
// cultures of a page that no domain leads to.
func (k *contentKind) domainWarning(n *contentNode) string {
	liveCultures := demokit.Filter(n.item.cultures(), n.item.isLiveIn)
	hasDomains := func(page *contentNode) bool { return len(page.item.page.domains.Domains) > 0 }
	if k != k.cms.documents || len(liveCultures) < 2 || slices.ContainsFunc(k.lineage(n), hasDomains) {
		return ""
	}
	return "The page is published in several languages but has no domains, so only the default language has a URL."
}

func (k *contentKind) urls(c *call, infos func(*contentNode) []jsontext.Value) *answer {
	type entry struct {
		ID    guid             `json:"id"`
		Infos []jsontext.Value `json:"urlInfos"`
	}
	return ok(demokit.Map(k.itemsWithIDs(c.idList("id")), func(n *contentNode) entry { return entry{n.id, infos(n)} }))
}

func (k *contentKind) pageURLs(n *contentNode) []jsontext.Value {
	return demokit.Map(n.item.cultures(), func(culture text) jsontext.Value {
		culture = cmp.Or(culture, k.cms.defaultCulture())
		info := map[string]text{
			"culture":  culture,
			"provider": "umbDocumentUrlProvider",
			"url":      k.pageURL(n, culture),
			"message":  "",
		}
		if info["url"] == "" {
			info["message"] = "The document has no URL in this culture: " +
				"it or an ancestor is not published, or no domain leads to it"
		}
		return demokit.JSON(info)
	})
}

// pageURL returns where a page is served in a culture, or "" if it is not.
func (k *contentKind) pageURL(n *contentNode, culture text) text {
	url := "/"
	routable := culture == k.cms.defaultCulture()
	for _, page := range k.lineage(n) {
		if !page.item.isLiveIn(culture) || page.parent == bin {
			return ""
		}
		own := first(page.item.page.domains.Domains, func(d domain) bool { return d.ISOCode == culture })
		if own != nil {
			url = strings.TrimSuffix(own.Name, "/") + "/"
			routable = true
		} else if page != k.children[""][0] { // The first root page is served at "/".
			name := cmp.Or(page.item.variant(culture), page.item.variant("")).liveName
			url += urlSegment(name) + "/"
		}
	}
	if !routable {
		return ""
	}
	return text(url)
}

func urlSegment(name string) string {
	isSeparator := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	return strings.Join(strings.FieldsFunc(strings.ToLower(name), isSeparator), "-")
}

func (k *contentKind) serveNotifications() {
	type notification struct {
		ActionID   string `json:"actionId"`
		Alias      string `json:"alias"`
		Subscribed bool   `json:"subscribed"`
	}
	type subscriptions struct {
		IDs []string `json:"subscribedActionIds"`
	}
	verbs := strings.Fields("Create Update Publish Delete Move Duplicate Sort Rollback PublicAccess Permissions")
	k.routeItem("GET /@/{id}/notifications", func(_ *call, n *contentNode) *answer {
		return ok(demokit.Map(verbs, func(verb string) notification {
			id := "Umb.Document." + verb
			return notification{id, strings.ToLower(verb), slices.Contains(n.item.page.subscribed, id)}
		}))
	})
	subscribe := func(n *contentNode, body subscriptions) *answer {
		n.item.page.subscribed = body.IDs
		return done()
	}
	routeItemWithJSON(k.tree, "PUT /@/{id}/notifications", "subscribedActionIds", subscribe)
}
