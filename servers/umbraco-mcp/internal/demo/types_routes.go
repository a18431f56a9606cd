package demo

import (
	"slices"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolmill/toolmill/internal/plumbing/demokit"
)

const allowedType = "id name description icon"

func (m *cms) serveTypes() {
	m.documentTypes = m.serveTypeKind("document", ownMembers{
		full:     "allowedTemplates defaultTemplate cleanup allowedDocumentTypes",
		item:     "isElement +allowedInLibrary description",
		treeItem: "isElement",
	})
	m.mediaTypes = m.serveTypeKind("media", ownMembers{
		full:     `allowedMediaTypes "isDeletable":!true "aliasCanBeChanged":!true`,
		treeItem: `"isDeletable":!true`,
	})
	m.memberTypes = m.serveTypeKind("member", ownMembers{})
	m.documentTypes.serveNesting()
	m.mediaTypes.serveNesting()

	m.documentTypes.serveFiltered("GET /@/allowed-in-library", allowedType, func(t contentType) bool {
		return t.IsElement && t.AllowedInLibrary
	})
	m.documentTypes.route(
		"GET /@/configuration",
		constant(
			`{"dataTypesCanBeChanged":"True","disableTemplates":false,"useSegments":false,"reservedFieldNames":[]}`,
		),
	)
	routeItemWithJSON(m.documentTypes.tree, "POST /@/{id}/template", "name alias", m.addTemplateTo)
	m.mediaTypes.serveFiltered("GET /item/@/folders", namedItem+" icon", func(t contentType) bool {
		return len(t.AllowedMedia) > 0
	})
	m.mediaTypes.route("GET /item/@/allowed", func(c *call) *answer {
		id := guid(FileTypeID)
		matched := slices.Contains(imageExtensions(), extensionOf("."+c.query.Get("fileExtension")))
		if matched {
			id = ImageTypeID
		}
		members := namedItem + ` icon "matchedFileExtension":!` + strconv.FormatBool(matched)
		return paged(c, m.mediaTypes.itemsWithIDs([]guid{id}), m.mediaTypes.view(members))
	})
}

// ownMembers holds what one kind of type adds to each of the models that all kinds share.
type ownMembers struct{ full, item, treeItem string }

func (m *cms) serveTypeKind(of string, own ownMembers) *typeKind {
	k := &typeKind{newTree[contentType](m, of+"-type"), of + "Type"}
	full := "id alias name description icon allowedAsRoot variesByCulture variesBySegment collection " +
		"isElement +allowedInLibrary properties containers compositions " + own.full
	item := namedItem + " icon " + own.item
	treeItem := folderedItem + " icon " + own.treeItem

	k.removed = m.reconcile
	k.serveTree(treeItem)
	if of == "document" {
		k.serveTreeSearch(treeItem)
	}
	k.serveItems(item)
	k.serveSearch(item, namedItem, func(c *call, n *typeNode) bool {
		return byName(c, n) && c.filterAllows("isElement", strconv.FormatBool(n.item.IsElement))
	})
	k.serveFolders()
	k.serveBatch(full)
	k.serveCopy(k.detachCopy)
	k.serveCRUD("alias name icon", full, k.prepare, func(*typeNode) { m.reconcile() })
	k.routeItem("DELETE /@/{id}", k.deleteWithHeirs)
	k.serveFiltered("GET /@/allowed-at-root", allowedType, func(t contentType) bool {
		return t.AllowedAsRoot && !t.IsElement
	})
	k.route("GET /@/configuration", constant(`{"reservedFieldNames":[]}`))
	k.route("POST /@/available-compositions", withJSON("", k.availableCompositions))
	k.routeItem("GET /@/{id}/composition-references", func(_ *call, n *typeNode) *answer {
		return ok(demokit.Map(k.usersOf(n.id), k.view("id name icon")))
	})
	return k
}

func (k *typeKind) serveFiltered(pattern, members string, keep func(contentType) bool) {
	k.route(pattern, func(c *call) *answer {
		return paged(c, demokit.Filter(k.items(), func(n *typeNode) bool { return keep(n.item) }), k.view(members))
	})
}

func (k *typeKind) serveNesting() {
	k.routeItem("GET /@/{id}/allowed-children", func(c *call, n *typeNode) *answer {
		return paged(c, k.itemsWithIDs(n.item.allowedChildren()), k.view(allowedType))
	})
	k.routeItem("GET /@/{id}/allowed-parents", func(_ *call, n *typeNode) *answer {
		parents := demokit.Filter(
			k.items(),
			func(p *typeNode) bool { return slices.Contains(p.item.allowedChildren(), n.id) },
		)
		return ok(map[string][]ref{"allowedParentIds": demokit.Map(parents, refTo)})
	})
}

type compositionQuery struct {
	ID        guid     `json:"id"`
	IsElement bool     `json:"isElement"`
	Aliases   []string `json:"currentPropertyAliases"`
	Current   []guid   `json:"currentCompositeIds"`
}

func (k *typeKind) availableCompositions(_ *call, q compositionQuery) *answer {
	type option struct {
		Type       jsontext.Value `json:",embed"`
		FolderPath []string       `json:"folderPath"`
		Compatible bool           `json:"isCompatible"`
	}
	inUse := len(k.usersOf(q.ID)) > 0
	available := demokit.Filter(k.items(), func(n *typeNode) bool {
		suitsKind := n.item.IsElement || !q.IsElement
		return !inUse && suitsKind && n.id != q.ID && len(n.item.Compositions) == 0
	})
	isTaken := func(p property) bool { return slices.Contains(q.Aliases, p.Alias) }
	return ok(demokit.Map(available, func(n *typeNode) option {
		clash := slices.ContainsFunc(n.item.Properties, isTaken)
		folders := demokit.Map(k.ancestors(n), func(folder *typeNode) string { return folder.name })
		return option{k.view("id name icon")(n), folders, !clash || slices.Contains(q.Current, n.id)}
	}))
}

type newTemplate struct {
	Name      string `json:"name"`
	Alias     string `json:"alias"`
	IsDefault bool   `json:"isDefault"`
}

func (m *cms) addTemplateTo(owner *typeNode, body newTemplate) *answer {
	n := &node[template]{
		id:   newGUID(),
		name: body.Name,
		item: template{body.Alias, razorHeader + "@{\n\tLayout = null;\n}\n"},
	}
	if refusal := m.prepareTemplate(n); refusal != nil {
		return refusal
	}
	owner.item.AllowedTemplates = append(owner.item.AllowedTemplates, ref(n.id))
	if body.IsDefault {
		owner.item.DefaultTemplate = ref(n.id)
	}
	return m.templates.add(n)
}
