package demo

import (
	"cmp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolmill/toolmill/internal/plumbing/demokit"
)

// contentType is a document, media or member type.
type contentType struct {
	Alias            string      `json:"alias"`
	Description      text        `json:"description"`
	Icon             string      `json:"icon"`
	AllowedAsRoot    bool        `json:"allowedAsRoot"`
	VariesByCulture  bool        `json:"variesByCulture"`
	VariesBySegment  bool        `json:"variesBySegment"`
	Collection       ref         `json:"collection"`
	IsElement        bool        `json:"isElement"`
	AllowedInLibrary bool        `json:"allowedInLibrary"`
	AllowedTemplates []ref       `json:"allowedTemplates"`
	DefaultTemplate  ref         `json:"defaultTemplate"`
	Cleanup          cleanup     `json:"cleanup"`
	AllowedDocuments []typeLink  `json:"allowedDocumentTypes"`
	AllowedMedia     []typeLink  `json:"allowedMediaTypes"`
	Compositions     []typeLink  `json:"compositions"`
	Containers       []container `json:"containers"`
	Properties       []property  `json:"properties"`
}

type cleanup struct {
	Prevent      bool `json:"preventCleanup"`
	KeepAllDays  *int `json:"keepAllVersionsNewerThanDays"`
	KeepLastDays *int `json:"keepLatestVersionPerDayForDays"`
}

// typeLink is an allowed child or a composition.
type typeLink struct {
	DocumentType    ref    `json:"documentType,omitzero"`
	MediaType       ref    `json:"mediaType,omitzero"`
	MemberType      ref    `json:"memberType,omitzero"`
	SortOrder       *int   `json:"sortOrder,omitzero"`
	CompositionType string `json:"compositionType,omitzero"`
}

func (l typeLink) id() guid { return guid(cmp.Or(l.DocumentType, l.MediaType, l.MemberType)) }

type container struct {
	ID        guid   `json:"id"`
	Parent    ref    `json:"parent"`
	Name      text   `json:"name"`
	Type      string `json:"type"`
	SortOrder int    `json:"sortOrder"`
}

type property struct {
	ID              guid   `json:"id"`
	Container       ref    `json:"container"`
	SortOrder       int    `json:"sortOrder"`
	Alias           string `json:"alias"`
	Name            string `json:"name"`
	Description     text   `json:"description"`
	DataType        ref    `json:"dataType"`
	VariesByCulture bool   `json:"variesByCulture"`
	VariesBySegment bool   `json:"variesBySegment"`
	Validation      struct {
		Mandatory        bool `json:"mandatory"`
		MandatoryMessage text `json:"mandatoryMessage"`
		RegEx            text `json:"regEx"`
		RegExMessage     text `json:"regExMessage"`
	} `json:"validation"`
	Appearance struct {
		LabelOnTop bool `json:"labelOnTop"`
	} `json:"appearance"`
	// Only the properties of a member type have these two.
	IsSensitive *bool          `json:"isSensitive,omitzero"`
	Visibility  jsontext.Value `json:"visibility,omitzero"`
}

func (t contentType) allowedChildren() []guid {
	return demokit.Map(slices.Concat(t.AllowedDocuments, t.AllowedMedia), typeLink.id)
}

// typeKind holds the document types, the media types or the member types.
type typeKind struct {
	*tree[contentType]
	// member is how JSON refers to a type of this kind, such as "mediaType".
	member string
}

type typeNode = node[contentType]

func (m *cms) typeKinds() []*typeKind {
	return []*typeKind{m.documentTypes, m.mediaTypes, m.memberTypes}
}

// composed returns n and all that it is composed of, each once.
func (k *typeKind) composed(n *typeNode) []*typeNode {
	list := []*typeNode{n}
	for i := 0; i < len(list); i++ {
		for _, part := range k.itemsWithIDs(demokit.Map(list[i].item.Compositions, typeLink.id)) {
			if !slices.Contains(list, part) {
				list = append(list, part)
			}
		}
	}
	return list
}

// properties returns the own and composed properties of n. A property varies
// only in the ways in which n does.
func (k *typeKind) properties(n *typeNode) []property {
	var list []property
	for _, part := range k.composed(n) {
		for _, p := range part.item.Properties {
			p.VariesByCulture = p.VariesByCulture && n.item.VariesByCulture
			p.VariesBySegment = p.VariesBySegment && n.item.VariesBySegment
			list = append(list, p)
		}
	}
	return list
}

// usersOf returns the types that inherit from a type or are composed of it.
func (k *typeKind) usersOf(id guid) []*typeNode {
	return demokit.Filter(k.items(), func(n *typeNode) bool {
		return slices.Contains(demokit.Map(n.item.Compositions, typeLink.id), id)
	})
}

// deleteWithHeirs deletes a type and those that inherit from it, and so their content.
func (k *typeKind) deleteWithHeirs(c *call, n *typeNode) *answer {
	for _, user := range k.usersOf(n.id) {
		inherits := func(l typeLink) bool { return l.id() == n.id && l.CompositionType == "Inheritance" }
		if slices.ContainsFunc(user.item.Compositions, inherits) {
			k.deleteWithHeirs(c, user)
		}
	}
	return k.delete(c, n)
}

// prepare checks and completes a type that is about to be stored.
func (k *typeKind) prepare(n *typeNode) *answer {
	if n.item.Alias == "" {
		return badRequest("InvalidAlias", "The alias must not be empty")
	}
	for _, kind := range k.cms.typeKinds() {
		if kind.anyOther(n, func(other *typeNode) bool { return strings.EqualFold(other.item.Alias, n.item.Alias) }) {
			return badRequest("DuplicateAlias", "Another type has the alias %s", n.item.Alias)
		}
	}
	for _, link := range n.item.Compositions {
		part := k.item(link.id())
		if part == nil || slices.Contains(k.composed(part), k.item(n.id)) {
			return badRequest("InvalidComposition", "A composition is unknown or leads back to this type")
		}
	}
	if refusal := k.checkProperties(n); refusal != nil {
		return refusal
	}
	k.dropUnknown(n)
	return checkName(n)
}

// checkProperties checks the properties of a type, and their containers.
func (k *typeKind) checkProperties(n *typeNode) *answer {
	lacksContainer := func(id ref) bool {
		return id != "" && !slices.ContainsFunc(n.item.Containers, func(c container) bool { return c.ID == guid(id) })
	}
	for _, c := range n.item.Containers {
		switch {
		case c.ID == "" || c.Type != "Group" && c.Type != "Tab":
			return badRequest("InvalidContainerType", "A container needs an id and the type Group or Tab")
		case lacksContainer(c.Parent):
			return badRequest("MissingContainer", "The parent of the container %s is not in containers", c.Name)
		}
	}
	for _, p := range n.item.Properties {
		switch {
		case p.ID == "" || p.Alias == "":
			return badRequest("InvalidPropertyTypeAlias", "A property needs an id and an alias")
		case k.cms.dataTypes.item(guid(p.DataType)) == nil:
			return notFound("DataTypeNotFound", "data type of the property "+p.Alias)
		case lacksContainer(p.Container):
			return badRequest("MissingContainer", "The container of the property %s is not in containers", p.Alias)
		}
	}
	seen := map[string]bool{}
	for _, p := range k.properties(n) {
		if seen[strings.ToLower(p.Alias)] {
			return badRequest("DuplicatePropertyTypeAlias", "Two properties have the alias %s", p.Alias)
		}
		if seen[string(p.ID)] {
			return badRequest("DuplicateKey", "Two properties have the id %s", p.ID)
		}
		seen[strings.ToLower(p.Alias)] = true
		seen[string(p.ID)] = true
	}
	return nil
}

// dropUnknown removes from n what refers to things that do not exist.
func (k *typeKind) dropUnknown(n *typeNode) {
	t := &n.item
	exists := func(l typeLink) bool { return l.id() == n.id || k.item(l.id()) != nil }
	hasDataType := func(p property) bool { return k.cms.dataTypes.item(guid(p.DataType)) != nil }
	isTemplate := func(id ref) bool { return k.cms.templates.item(guid(id)) != nil }
	t.AllowedDocuments = demokit.Filter(t.AllowedDocuments, exists)
	t.AllowedMedia = demokit.Filter(t.AllowedMedia, exists)
	t.Compositions = demokit.Filter(t.Compositions, exists)
	t.Properties = demokit.Filter(t.Properties, hasDataType)
	t.AllowedTemplates = demokit.Filter(t.AllowedTemplates, isTemplate)
	if k.cms.templates.item(guid(t.DefaultTemplate)) == nil {
		t.DefaultTemplate = ""
	} else if !slices.Contains(t.AllowedTemplates, t.DefaultTemplate) {
		t.AllowedTemplates = append(t.AllowedTemplates, t.DefaultTemplate)
	}
}

// detachCopy gives a copied type an alias, containers and properties of its own.
func (k *typeKind) detachCopy(n *typeNode) {
	t := &n.item
	for k.anyOther(n, func(other *typeNode) bool { return other.item.Alias == t.Alias }) {
		t.Alias += "Copy"
	}
	fresh := map[ref]ref{}
	for _, c := range t.Containers {
		fresh[ref(c.ID)] = ref(newGUID())
	}
	t.Containers = demokit.Map(t.Containers, func(c container) container {
		c.ID = guid(fresh[ref(c.ID)])
		c.Parent = fresh[c.Parent]
		return c
	})
	t.Properties = demokit.Map(t.Properties, func(p property) property {
		p.ID = newGUID()
		p.Container = fresh[p.Container]
		return p
	})
}
