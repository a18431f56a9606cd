package demo

import (
	"strings"

	"github.com/toolmill/toolmill/internal/plumbing/demokit"
)

type webhook struct {
	Enabled         bool              `json:"enabled"`
	Description     text              `json:"description"`
	URL             string            `json:"url"`
	Events          []string          `json:"events"`
	ContentTypeKeys []guid            `json:"contentTypeKeys"`
	Headers         map[string]string `json:"headers"`
}

// webhookModel has a webhook's events and types in each form that a view shows.
type webhookModel struct {
	webhook
	Models []webhookEvent `json:"eventModels"`
	List   string         `json:"eventList"`
	Types  string         `json:"types"`
}

type webhookEvent struct {
	Name  string `json:"eventName"`
	Type  string `json:"eventType"`
	Alias string `json:"alias"`
}

// serveWebhooks stores webhooks. None is ever fired, so their logs are empty.
func (m *cms) serveWebhooks() {
	known := []webhookEvent{
		{"Content Published", "Content", "Umbraco.ContentPublish"},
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
		typeIDs := demokit.Map(n.item.ContentTypeKeys, func(id guid) string { return string(id) })
		return webhookModel{
			webhook: n.item,
			Models:  demokit.Map(n.item.Events, event),
			List:    strings.Join(n.item.Events, ","),
			Types:   strings.Join(typeIDs, ","),
		}
	}
	t.serveList(full)
	t.serveItems(namedItem + ` enabled url types "events":eventList`)
	t.serveCRUD("url events", full, func(n *node[webhook]) *answer {
		if len(n.item.Events) == 0 {
			return badRequest("NoEvents", "A webhook needs at least one event")
		}
		return nil
	}, nil)
	t.route("GET /@/events", func(c *call) *answer { return paged(c, known, itself) })
	t.route("GET /@/logs", constant(`{"total":0,"items":[]}`))
	t.route("GET /@/{id}/logs", constant(`{"total":0,"items":[]}`))
}
