package demo

import (
	"slices"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolmill/toolmill/internal/plumbing/demokit"
)

// The forms in which the models hold variants; see pick.
const (
	mediaVariants     = ` "variants":variants.#.{culture,segment,name,createDate,updateDate}`
	mediaVariantItems = ` "variants":variants.#.{name,culture}`
	variantItems      = ` "variants":variants.#.{id,flags,state,name,culture}`
)

type variantView struct {
	variant
	ID                 guid       `json:"id"`
	Flags              []string   `json:"flags"`
	State              string     `json:"state"`
	CreateDate         time.Time  `json:"createDate"`
	UpdateDate         time.Time  `json:"updateDate"`
	PublishDate        *time.Time `json:"publishDate"`
	ScheduledPublish   *time.Time `json:"scheduledPublishDate"`
	ScheduledUnpublish *time.Time `json:"scheduledUnpublishDate"`
}

type valueView struct {
	EditorAlias string `json:"editorAlias"`
	value
}

func (m *cms) newContentKind(path string, types *typeKind) *contentKind {
	k := &contentKind{newTree[content](m, path), types}
	k.describe = k.describeContent
	return k
}

// typeRef is the member that refers to an item's type.
func (k *contentKind) typeRef() string { return ` "` + k.types.member + `":typeRef` }

// contentModel has every member that a view of content adds to those of a node.
type contentModel struct {
	TypeRef     jsontext.Value `json:"typeRef"`
	Type        jsontext.Value `json:"type"`
	Template    ref            `json:"template"`
	IsProtected bool           `json:"isProtected"`
	Published   bool           `json:"published"`
	Creator     string         `json:"creator"`
	account
	Variants []variantView `json:"variants"`
	Values   []valueView   `json:"values"`
}

type typeSummary struct {
	ID         guid   `json:"id"`
	Icon       string `json:"icon"`
	Collection ref    `json:"collection"`
	Alias      string `json:"alias"`
	Name       string `json:"name"`
}

func (k *contentKind) describeContent(n *contentNode) any {
	view := contentModel{
		Template:    n.item.template,
		IsProtected: k.ruleOwner(n) != nil,
		Published:   n.item.isLive(),
		Creator:     apiUserName,
		account:     n.item.account,
	}
	if n.folder {
		return view
	}
	t := k.typeOf(n)
	view.Type = demokit.JSON(typeSummary{t.id, t.item.Icon, t.item.Collection, t.item.Alias, t.name})
	view.TypeRef = k.cms.pick(view.Type, "id icon collection")
	view.Variants = demokit.Map(n.item.variants, func(v variant) variantView {
		return variantView{
			variant:            v,
			ID:                 "00000000-0000-0000-0000-000000000000",
			State:              k.state(n, v),
			CreateDate:         v.created,
			UpdateDate:         v.updated,
			PublishDate:        v.published,
			ScheduledPublish:   v.schedule.Publish,
			ScheduledUnpublish: v.schedule.Unpublish,
		}
	})
	properties := k.types.properties(t)
	for _, v := range n.item.values {
		if !k.cms.isWithheld(*withAlias(properties, v.Alias)) {
			view.Values = append(view.Values, valueView{v.editor, v})
		}
	}
	return view
}

// state returns the publishing state of one variant.
func (k *contentKind) state(n *contentNode, v variant) string {
	// An edit to what all cultures share counts against the default language.
	shared := v.Culture == "" || v.Culture == k.cms.defaultCulture()
	own := func(e edition) []value {
		return demokit.Filter(e.values, func(held value) bool {
			return held.Culture == v.Culture || shared && held.Culture == ""
		})
	}
	saved := own(n.item.edition)
	live := own(n.item.live)
	edited := len(saved) != len(live) || slices.ContainsFunc(saved, func(held value) bool {
		old := first(live, held.sameSlot)
		return old == nil || string(demokit.JSON(old.Value)) != string(demokit.JSON(held.Value))
	})
	renamed := v.Name != v.liveName
	hasNewTemplate := shared && n.item.template != n.item.live.template
	switch {
	case k.trashed(n):
		return "Trashed"
	case v.published == nil:
		return "Draft"
	case edited || renamed || hasNewTemplate:
		return "PublishedPendingChanges"
	}
	return "Published"
}
