package demo

import (
	"cmp"
	"net/http"
	"slices"
	"strings"
	"unicode"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolmill/toolmill/internal/demokit"
)

const editingConfiguration = `{"disableDeleteWhenReferenced":false,"disableUnpublishWhenReferenced":false,
	"allowEditInvariantFromNonDefault":false,"allowNonExistingSegmentsCreation":false}`

func (m *cms) serveDocuments() {
	k := m.newContentKind("document", m.documentTypes)
	m.documents = k
	k.accepts = k.nested
	const full = "template isTrashed variants"
	item := "id flags parent hasChildren isTrashed isProtected" + variantItems + k.typeRef()
	k.serveEditing(full)
	k.serveValidation("PUT .1/@/{id}/validate")
	k.servePublishing(full)
	k.serveTree(item + " ancestors noAccess createDate")
	k.serveLookup(item, item)
	k.serveBin(variantItems)
	k.servePatch()
	k.serveSorting()
	k.serveDomains()
	k.servePublicAccess()
	k.serveNotifications()
	k.route("GET /@/configuration", fixed(editingConfiguration))
	k.route("GET /@/urls", func(c *call) *answer { return k.urls(c, k.pageURLs) })
	onBody(k.tree, "POST /@/{id}/copy", "", k.copyTo)
	onBody(k.tree, "PUT /@/{id}/publish-with-descendants", "cultures", k.publishBranch)
	k.on("GET /@/{id}/publish-with-descendants/result/{id}", m.pollTask)
	k.on("GET /collection/@/{id}", func(c *call, n *contentNode) *answer {
		return k.collection(
			c,
			k.kids[n.id],
			`variants isTrashed isProtected ancestors sortOrder creator "updater":creator "documentType":type.{id,alias,icon,collection}`,
		)
	})
}

func (m *cms) serveElements() {
	k := m.newContentKind("element", m.documentTypes)
	m.elements = k
	k.accepts = func(n, parent *contentNode) *answer {
		if t := k.typeOf(n); t != nil && (!t.item.IsElement || !t.item.AllowedInLibrary) {
			return bad("NotAllowed", "The type %s is not an element type that is allowed in the library", t.item.Alias)
		}
		return inFolders(n, parent)
	}
	const full = "isTrashed variants"
	k.serveEditing(full)
	k.serveValidation("PUT /@/{id}/validate")
	k.servePublishing(full)
	k.serveTree(folderedItem + " createDate" + variantItems + k.typeRef())
	k.serveLookup("id flags parent hasChildren isTrashed"+variantItems+k.typeRef(), namedItem)
	k.serveFolders()
	k.serveBin("name isFolder" + variantItems)
	k.serveTrashing("/@/folder/{id}")
	k.route("GET /@/configuration", fixed(editingConfiguration))
	onBody(k.tree, "POST /@/{id}/copy", "", k.copyTo)
	k.route("GET /item/@/folder", func(c *call) *answer {
		ids := c.idList("id")
		return ok(
			demokit.Map(
				demokit.Filter(k.below(""), func(n *contentNode) bool { return n.folder && slices.Contains(ids, n.id) }),
				k.view(namedItem),
			),
		)
	})
}

func (m *cms) serveBlueprints() {
	k := m.newContentKind("document-blueprint", m.documentTypes)
	m.blueprints = k
	k.serveEditing("variants")
	k.serveTree(folderedItem + k.typeRef())
	k.serveItems(namedItem + k.typeRef())
	k.serveFolders()
	k.show("GET /@/{id}/scaffold", "id flags values variants"+k.typeRef())
	m.documentTypes.on("GET /@/{id}/blueprint", func(c *call, t *typeNode) *answer {
		return paged(c, demokit.Filter(k.items(), func(n *contentNode) bool { return n.item.typeID == t.id }), k.view(namedItem))
	})
	type source struct {
		Document ref `json:"document"`
	}
	k.route("POST /@/from-document", with("document name", func(_ *call, body envelope[source]) *answer {
		n := m.documents.item(guid(body.Item.Document))
		if n == nil {
			return m.documents.notFound()
		}
		return k.create(draft{
			ID:           body.ID,
			Parent:       body.Parent,
			DocumentType: ref(n.item.typeID),
			Values:       n.item.values,
			Variants: demokit.Map(
				n.item.cultures(),
				func(culture text) variant { return variant{Culture: culture, Name: body.Name} },
			),
		})
	}))
}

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
	k.on("GET /@/{id}/domains", func(_ *call, n *contentNode) *answer { return ok(n.item.page.domains) })
	onBody(k.tree, "PUT /@/{id}/domains", "domains", func(n *contentNode, body domains) *answer {
		if body.Default != "" && !k.m.knows(body.Default) {
			return missing("LanguageNotFound", "language")
		}
		for i, d := range body.Domains {
			same := func(other domain) bool { return strings.EqualFold(other.Name, d.Name) }
			switch {
			case !k.m.knows(d.ISOCode):
				return missing("LanguageNotFound", "language")
			case slices.ContainsFunc(body.Domains[:i], same):
				return bad("DuplicateDomainName", "The domain %s is listed twice", d.Name)
			case k.taken(n, func(other *contentNode) bool { return slices.ContainsFunc(other.item.page.domains.Domains, same) }):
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
	if k != k.m.documents || len(demokit.Filter(n.item.cultures(), n.item.isLiveIn)) < 2 ||
		slices.ContainsFunc(k.lineage(n), func(a *contentNode) bool { return len(a.item.page.domains.Domains) > 0 }) {
		return ""
	}
	return "The page is published in several languages but has no domains, so only the default language has a URL."
}

func (k *contentKind) urls(c *call, infos func(*contentNode) []jsontext.Value) *answer {
	type entry struct {
		ID    guid             `json:"id"`
		Infos []jsontext.Value `json:"urlInfos"`
	}
	return ok(demokit.Map(k.some(c.idList("id")), func(n *contentNode) entry { return entry{n.id, infos(n)} }))
}

func (k *contentKind) pageURLs(n *contentNode) []jsontext.Value {
	return demokit.Map(n.item.cultures(), func(culture text) jsontext.Value {
		culture = cmp.Or(culture, k.m.defaultCulture())
		info := map[string]text{
			"culture":  culture,
			"provider": "umbDocumentUrlProvider",
			"url":      k.pageURL(n, culture),
			"message":  "",
		}
		if info["url"] == "" {
			info["message"] = "The document has no URL in this culture: it or an ancestor is not published, or no domain leads to it"
		}
		return demokit.JSON(info)
	})
}

func (k *contentKind) pageURL(n *contentNode, culture text) text {
	url := "/"
	routable := culture == k.m.defaultCulture()
	for _, a := range k.lineage(n) {
		if !a.item.isLiveIn(culture) || a.parent == bin {
			return ""
		}
		if d := first(a.item.page.domains.Domains, func(d domain) bool { return d.ISOCode == culture }); d != nil {
			url = strings.TrimSuffix(d.Name, "/") + "/"
			routable = true
		} else if a != k.kids[""][0] {
			name := strings.ToLower(cmp.Or(a.item.variant(culture), a.item.variant("")).liveName)
			url += strings.Join(
				strings.FieldsFunc(name, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }),
				"-",
			) + "/"
		}
	}
	if !routable {
		return ""
	}
	return text(url)
}

func (k *contentKind) serveNotifications() {
	type notification struct {
		ActionID   string `json:"actionId"`
		Alias      string `json:"alias"`
		Subscribed bool   `json:"subscribed"`
	}
	k.on("GET /@/{id}/notifications", func(_ *call, n *contentNode) *answer {
		return ok(
			demokit.Map(
				strings.Fields("Create Update Publish Delete Move Duplicate Sort Rollback PublicAccess Permissions"),
				func(verb string) notification {
					id := "Umb.Document." + verb
					return notification{id, strings.ToLower(verb), slices.Contains(n.item.page.subscribed, id)}
				},
			),
		)
	})
	onBody(k.tree, "PUT /@/{id}/notifications", "subscribedActionIds", func(n *contentNode, body struct {
		IDs []string `json:"subscribedActionIds"`
	}) *answer {
		n.item.page.subscribed = body.IDs
		return done()
	})
}
