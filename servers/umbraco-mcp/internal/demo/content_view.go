package demo

import (
	"slices"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolmill/toolmill/internal/demokit"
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

func (k *contentKind) describeContent(n *contentNode) any {
	view := struct {
		TypeRef     jsontext.Value `json:"typeRef"`
		Type        jsontext.Value `json:"type"`
		Template    ref            `json:"template"`
		IsProtected bool           `json:"isProtected"`
		Published   bool           `json:"published"`
		Creator     string         `json:"creator"`
		account
		Variants []variantView `json:"variants"`
		Values   []valueView   `json:"values"`
	}{Template: n.item.template, IsProtected: k.protector(n) != nil, Published: n.item.isLive(), Creator: apiUserName, account: n.item.account}
	if n.folder {
		return view
	}
	t := k.typeOf(n)
	view.Type = demokit.JSON(struct {
		ID         guid   `json:"id"`
		Icon       string `json:"icon"`
		Collection ref    `json:"collection"`
		Alias      string `json:"alias"`
		Name       string `json:"name"`
	}{t.id, t.item.Icon, t.item.Collection, t.item.Alias, t.name})
	view.TypeRef = k.m.pick(view.Type, "id icon collection")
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
	view.Values = demokit.Map(n.item.values, func(v value) valueView {
		p := first(properties, func(p property) bool { return p.ID == v.property })
		return valueView{k.m.dataTypes.item(guid(p.DataType)).item.EditorAlias, v}
	})
	return view
}

func (k *contentKind) state(n *contentNode, v variant) string {
	// An edit to what all cultures share counts against the default language.
	shared := v.Culture == "" || v.Culture == k.m.defaultCulture()
	own := func(e edition) []value {
		return demokit.Filter(e.values, func(x value) bool { return x.Culture == v.Culture || shared && x.Culture == "" })
	}
	draft := own(n.item.edition)
	live := own(n.item.live)
	edited := len(draft) != len(live) || slices.ContainsFunc(draft, func(x value) bool {
		old := first(live, x.sameSlot)
		return old == nil || string(demokit.JSON(old.Value)) != string(demokit.JSON(x.Value))
	})
	switch {
	case k.trashed(n):
		return "Trashed"
	case v.published == nil:
		return "Draft"
	case edited || v.Name != v.liveName || shared && n.item.template != n.item.live.template:
		return "PublishedPendingChanges"
	}
	return "Published"
}
