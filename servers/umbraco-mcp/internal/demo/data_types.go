package demo

import (
	"fmt"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/toolmill/toolmill/internal/plumbing/demokit"
)

type dataType struct {
	EditorAlias   string    `json:"editorAlias"`
	EditorUIAlias string    `json:"editorUiAlias"`
	Values        []setting `json:"values"`
}

type setting struct {
	Alias string         `json:"alias"`
	Value jsontext.Value `json:"value"`
}

func (d dataType) setting(alias string) gjson.Result {
	if s := first(d.Values, func(s setting) bool { return s.Alias == alias }); s != nil {
		return gjson.ParseBytes(s.Value)
	}
	return gjson.Result{}
}

func (m *cms) serveDataTypes() {
	const (
		deletable = ` "isDeletable":!true`
		full      = `id name editorAlias editorUiAlias values "canIgnoreStartNodes":!false` + deletable
		item      = namedItem + " editorAlias editorUiAlias" + deletable
		treeItem  = folderedItem + " editorUiAlias" + deletable
	)
	t := newTree[dataType](m, "data-type")
	m.dataTypes = t
	t.removed = m.reconcile
	t.serveTree(treeItem)
	t.serveTreeSearch(treeItem)
	t.serveItems(item)
	t.serveSearch(item, namedItem, byName)
	t.serveFolders()
	t.serveBatch(full)
	t.serveCopy(func(*node[dataType]) {})
	t.serveCRUD("name editorAlias editorUiAlias values", full, func(n *node[dataType]) *answer {
		if !strings.HasPrefix(n.item.EditorAlias, "Umbraco.") {
			return notFound("PropertyEditorNotFound", "property editor")
		}
		return checkName(n)
	}, func(*node[dataType]) { m.reconcile() })
	t.route("GET /filter/@", func(c *call) *answer {
		return paged(c, demokit.Filter(t.items(), func(n *node[dataType]) bool {
			return containsFold(n.name, c.query.Get("name")) && c.filterAllows("editorAlias", n.item.EditorAlias) &&
				c.filterAllows("editorUiAlias", n.item.EditorUIAlias)
		}), t.view(item))
	})
	t.routeItem("GET /@/{id}/is-used", func(_ *call, n *node[dataType]) *answer { return ok(len(m.usesOf(n.id)) > 0) })
	t.routeItem("GET /@/{id}/referenced-by", func(c *call, n *node[dataType]) *answer {
		return paged(c, m.usesOf(n.id), itself)
	})
}

// usesOf lists the properties that have a data type.
func (m *cms) usesOf(dataType guid) []jsontext.Value {
	type ownedProperty struct {
		property
		Owner jsontext.Value `json:"owner"`
	}
	hasDataType := func(p property) bool { return guid(p.DataType) == dataType }
	var uses []jsontext.Value
	for _, k := range m.typeKinds() {
		for _, n := range k.items() {
			for _, p := range demokit.Filter(n.item.Properties, hasDataType) {
				members := fmt.Sprintf(`"$type":!"%sPropertyTypeReferenceResponseModel" id name alias "%s":owner`,
					capital(k.member), k.member)
				owner := k.view("id name alias icon")(n)
				uses = append(uses, m.pick(ownedProperty{p, owner}, members))
			}
		}
	}
	return uses
}

func capital(s string) string { return strings.ToUpper(s[:1]) + s[1:] }

func checkName[T any](n *node[T]) *answer {
	if strings.TrimSpace(n.name) == "" {
		return badRequest("InvalidName", "The name must not be empty")
	}
	return nil
}
