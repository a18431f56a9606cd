package demo

import (
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/toolmill/toolmill/internal/demokit"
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
			return missing("PropertyEditorNotFound", "property editor")
		}
		return named(n)
	}, nil)
	t.route("GET /filter/@", func(c *call) *answer {
		return paged(c, demokit.Filter(t.items(), func(n *node[dataType]) bool {
			return containsFold(n.name, c.query.Get("name")) && c.is("editorAlias", n.item.EditorAlias) &&
				c.is("editorUiAlias", n.item.EditorUIAlias)
		}), t.view(item))
	})
	t.on("GET /@/{id}/is-used", func(_ *call, n *node[dataType]) *answer { return ok(len(m.usesOf(n.id)) > 0) })
	t.on(
		"GET /@/{id}/referenced-by",
		func(c *call, n *node[dataType]) *answer { return paged(c, m.usesOf(n.id), itself) },
	)
}

// usesOf lists the properties that have a data type.
func (m *cms) usesOf(dataType guid) []jsontext.Value {
	var uses []jsontext.Value
	for _, k := range m.typeKinds() {
		for _, n := range k.items() {
			for _, p := range demokit.Filter(n.item.Properties, func(p property) bool { return guid(p.DataType) == dataType }) {
				uses = append(uses, m.pick(
					struct {
						property
						Owner jsontext.Value `json:"owner"`
					}{p, k.view("id name alias icon")(n)},
					`"$type":!"`+capital(
						k.member,
					)+`PropertyTypeReferenceResponseModel" id name alias "`+k.member+`":owner`,
				))
			}
		}
	}
	return uses
}

func capital(s string) string { return strings.ToUpper(s[:1]) + s[1:] }

func named[T any](n *node[T]) *answer {
	if strings.TrimSpace(n.name) == "" {
		return bad("InvalidName", "The name must not be empty")
	}
	return nil
}

type template struct {
	Alias   string `json:"alias"`
	Content string `json:"content"`
}

func (m *cms) serveTemplates() {
	t := newTree[template](m, "template")
	m.templates = t
	t.accepts = anywhere
	t.removed = m.reconcile
	t.serveTree(namedTreeItem)
	t.serveItems(namedItem + " alias")
	t.serveSearch(namedItem+" alias", namedItem+" alias", byName)
	t.route("GET /@/configuration", fixed(`{"disabled":false}`))
	t.serveCRUD(
		"name alias",
		`id name alias content "masterTemplate":parent +"layoutTemplate":parent`,
		m.prepareTemplate,
		nil,
	)
	t.on("DELETE /@/{id}", func(c *call, n *node[template]) *answer {
		if len(t.kids[n.id]) > 0 {
			return bad("MasterTemplateCannotBeDeleted", "Other templates use this one as their layout")
		}
		return t.delete(c, n)
	})
}

// prepareTemplate puts a template under the layout that its code names.
func (m *cms) prepareTemplate(n *node[template]) *answer {
	t := m.templates
	if n.item.Alias == "" {
		return bad("InvalidAlias", "The alias must not be empty")
	}
	if t.taken(n, func(other *node[template]) bool { return strings.EqualFold(other.item.Alias, n.item.Alias) }) {
		return bad("DuplicateAlias", "Another template has this alias")
	}
	n.parent = ""
	if match := regexp.MustCompile(`Layout\s*=\s*"([^"]+)\.cshtml"`).FindStringSubmatch(n.item.Content); match != nil {
		layout := first(
			t.items(),
			func(other *node[template]) bool { return strings.EqualFold(other.item.Alias, match[1]) },
		)
		if layout == nil {
			return missing("MasterTemplateNotFound", "layout template")
		}
		if slices.Contains(t.lineage(*layout), t.item(n.id)) {
			return bad("CircularMasterTemplateReference", "A template cannot be its own layout")
		}
		n.parent = (*layout).id
	}
	return named(n)
}

type webhook struct {
	Enabled         bool              `json:"enabled"`
	Description     text              `json:"description"`
	URL             string            `json:"url"`
	Events          []string          `json:"events"`
	ContentTypeKeys []guid            `json:"contentTypeKeys"`
	Headers         map[string]string `json:"headers"`
}

type webhookEvent struct {
	Name  string `json:"eventName"`
	Type  string `json:"eventType"`
	Alias string `json:"alias"`
}

// serveWebhooks stores webhooks. None is ever fired, so their logs are empty.
func (m *cms) serveWebhooks() {
	known := []webhookEvent{
		{
			"Content Published",
			"Content",
			"Umbraco.ContentPublish",
		},
		{"Content Unpublished", "Content", "Umbraco.ContentUnpublish"},
		{"Content Deleted", "Content", "Umbraco.ContentDelete"},
		{"Media Saved", "Media", "Umbraco.MediaSave"},
		{"Media Deleted", "Media", "Umbraco.MediaDelete"},
	}
	event := func(alias string) webhookEvent {
		if found := first(known, func(e webhookEvent) bool { return e.Alias == alias }); found != nil {
			return *found
		}
		return webhookEvent{alias, "Other", alias}
	}
	const full = `id name description enabled url contentTypeKeys headers "events":eventModels`
	t := newTree[webhook](m, "webhook")
	t.describe = func(n *node[webhook]) any {
		return struct {
			webhook
			Models []webhookEvent `json:"eventModels"`
			List   string         `json:"eventList"`
			Types  string         `json:"types"`
		}{n.item, demokit.Map(n.item.Events, event), strings.Join(n.item.Events, ","),
			strings.Join(demokit.Map(n.item.ContentTypeKeys, func(id guid) string { return string(id) }), ",")}
	}
	t.serveList(full)
	t.serveItems(namedItem + ` enabled url types "events":eventList`)
	t.serveCRUD("url events", full, func(n *node[webhook]) *answer {
		if len(n.item.Events) == 0 {
			return bad("NoEvents", "A webhook needs at least one event")
		}
		return nil
	}, nil)
	t.route("GET /@/events", func(c *call) *answer { return paged(c, known, itself) })
	t.route("GET /@/logs", fixed(`{"total":0,"items":[]}`))
	t.route("GET /@/{id}/logs", fixed(`{"total":0,"items":[]}`))
}
