package demo

import (
	"cmp"
	"net/http"
	"slices"
	"time"

	"github.com/toolmill/toolmill/internal/demokit"
)

// schedule is stored and reported, but never carried out.
type schedule struct {
	Publish   *time.Time `json:"publishTime"`
	Unpublish *time.Time `json:"unpublishTime"`
}

type publishRequest struct {
	Schedules []struct {
		Culture  text      `json:"culture"`
		Schedule *schedule `json:"schedule"`
	} `json:"publishSchedules"`
	Cultures           []text `json:"cultures"`
	IncludeUnpublished bool   `json:"includeUnpublishedDescendants"`
}

func (c *content) isLive() bool {
	return slices.ContainsFunc(c.variants, func(v variant) bool { return v.published != nil })
}

func (c *content) isLiveIn(culture text) bool {
	v := cmp.Or(c.variant(culture), c.variant(""))
	return v != nil && v.published != nil
}

func (c *content) withdraw(cultures []text) {
	for i, v := range c.variants {
		if slices.Contains(cultures, v.Culture) {
			c.variants[i].published = nil
		}
	}
}

func (k *contentKind) servePublishing(members string) {
	onBody(k.tree, "PUT /@/{id}/publish", "publishSchedules", k.publishOrSchedule)
	onBody(k.tree, "PUT /@/{id}/unpublish", "", k.unpublish)
	k.on("GET /@/{id}/published", func(_ *call, n *contentNode) *answer {
		if !n.item.isLive() || k.trashed(n) {
			return missing("NotFound", "published version")
		}
		live := *n
		live.item.edition = edition{
			n.item.live.template,
			demokit.Filter(n.item.live.values, func(v value) bool { return v.Culture == "" || n.item.isLiveIn(v.Culture) }),
		}
		live.item.variants = demokit.Map(
			demokit.Filter(n.item.variants, func(v variant) bool { return v.published != nil }),
			func(v variant) variant {
				v.Name = v.liveName
				return v
			},
		)
		return ok(k.view("id flags values " + members + k.typeRef())(&live))
	})
	k.route("POST /@/create-and-publish", with("documentType", func(_ *call, d draft) *answer {
		n, refusal := k.blank(d)
		if refusal != nil {
			return refusal
		}
		return k.saveAndPublish(n, d, k.add)
	}))
	onBody(k.tree, "PUT /@/{id}/update-and-publish", "", func(n *contentNode, d draft) *answer {
		return k.saveAndPublish(n, d, func(*contentNode) *answer { return done() })
	})
}

// saveAndPublish leaves the draft saved when only the publishing is refused. As
// in Umbraco, the answer then does not say why.
func (k *contentKind) saveAndPublish(n *contentNode, d draft, store func(*contentNode) *answer) *answer {
	cultures := d.ToPublish
	switch varies := k.typeOf(n).item.VariesByCulture; {
	case !varies && len(cultures) > 0:
		return bad(
			"ContentTypeCultureVarianceMismatch",
			"The content does not vary by culture, so culturesToPublish must be empty",
		)
	case !varies:
		cultures = []text{""}
	case slices.ContainsFunc(cultures, func(culture text) bool { return !k.m.knows(culture) }):
		return bad("InvalidCulture", "A culture to publish is not a language of the site")
	}
	if refusal := k.save(n, d); refusal != nil {
		return refusal
	}
	result := store(n)
	if k.publish(n, cultures) != nil {
		return refuse(http.StatusInternalServerError, "Unknown", "Unknown error")
	}
	result.warning = k.domainWarning(n)
	return result
}

func (k *contentKind) checkCultures(n *contentNode, cultures []text) *answer {
	if len(cultures) == 0 {
		return bad("CultureMissing", "The list of cultures is empty")
	}
	for _, culture := range cultures {
		switch {
		case culture == "" && k.typeOf(n).item.VariesByCulture:
			return bad("CannotPublishInvariantWhenVariant", "The content varies by culture, so name the cultures")
		case n.item.variant(culture) == nil:
			return bad("InvalidCulture", "The content has no variant for the culture %s", culture)
		}
	}
	return nil
}

// publish makes the given cultures live, with all that is invariant, or returns the refusal.
func (k *contentKind) publish(n *contentNode, cultures []text) *answer {
	c := &n.item
	t := k.typeOf(n)
	if refusal := k.checkCultures(n, cultures); refusal != nil {
		return refusal
	}
	if flaws := k.m.flaws(k.types.properties(t), c.values, cultures); len(flaws) > 0 {
		return &answer{status: http.StatusBadRequest, body: &problem{
			Type:            "Error",
			Title:           "Invalid document",
			Status:          http.StatusBadRequest,
			OperationStatus: "ContentInvalid",
			Detail:          "Some values did not pass validation.",
			Invalid:         slices.Compact(demokit.Map(flaws, func(f flaw) string { return f.alias })),
		}}
	}
	if k.trashed(n) {
		return bad("InTrash", "The content is in the recycle bin")
	}
	if slices.ContainsFunc(cultures, func(culture text) bool { return c.variant(culture).schedule.Publish != nil }) {
		if t.item.VariesByCulture {
			return bad("CultureAwaitingRelease", "The culture is scheduled to be published later")
		}
		return bad("AwaitingRelease", "The content is scheduled to be published later")
	}
	if slices.ContainsFunc(k.ancestors(n), func(a *contentNode) bool { return !a.folder && !a.item.isLive() }) {
		return bad("PathNotPublished", "The parent is not published")
	}
	for _, l := range k.m.languages {
		if t.item.VariesByCulture && l.IsMandatory && !slices.Contains(cultures, l.ISOCode) && !c.isLiveIn(l.ISOCode) {
			return bad("MandatoryCultureMissing", "The language %s is mandatory and must be published too", l.ISOCode)
		}
	}
	goesLive := func(v value) bool { return v.Culture == "" || slices.Contains(cultures, v.Culture) }
	c.live = edition{
		c.template,
		append(demokit.Filter(c.values, goesLive), demokit.Filter(c.live.values, func(v value) bool { return !goesLive(v) })...),
	}
	for i, v := range c.variants {
		if slices.Contains(cultures, v.Culture) {
			c.variants[i].published = new(k.m.now)
			c.variants[i].liveName = v.Name
		}
	}
	return nil
}

func (k *contentKind) publishOrSchedule(n *contentNode, body publishRequest) *answer {
	var all, now []text
	for i := range body.Schedules {
		entry := &body.Schedules[i]
		if entry.Culture == k.m.defaultCulture() && !k.typeOf(n).item.VariesByCulture {
			entry.Culture = "" // the default language stands for invariant content
		}
		switch s := entry.Schedule; {
		case s == nil:
			now = append(now, entry.Culture)
		case s.Publish != nil && !s.Publish.After(k.m.now):
			return bad("PublishTimeNeedsToBeInFuture", "The publish time must be in the future")
		case s.Unpublish != nil && !s.Unpublish.After(k.m.now):
			return bad(
				"UpublishTimeNeedsToBeInFuture",
				"The unpublish time must be in the future",
			) // Umbraco's spelling
		case s.Publish != nil && s.Unpublish != nil && !s.Unpublish.After(*s.Publish):
			return bad("UnpublishTimeNeedsToBeAfterPublishTime", "The unpublish time must be after the publish time")
		}
		all = append(all, entry.Culture)
	}
	if len(all) == 0 {
		return done()
	}
	refusal := k.checkCultures(n, all)
	if refusal == nil && len(now) > 0 {
		refusal = k.publish(n, now)
	}
	if refusal != nil {
		return refusal
	}
	for _, entry := range body.Schedules {
		if entry.Schedule != nil {
			n.item.variant(entry.Culture).schedule = *entry.Schedule
		}
	}
	return &answer{status: http.StatusOK, warning: k.domainWarning(n)}
}

func (k *contentKind) unpublish(n *contentNode, body publishRequest) *answer {
	cultures := body.Cultures
	switch varies := k.typeOf(n).item.VariesByCulture; {
	case cultures == nil, !varies && slices.Contains(cultures, k.m.defaultCulture()):
		cultures = []text{""}
	case !varies && len(cultures) > 0:
		return bad(
			"CannotPublishVariantWhenNotVariant",
			"The content does not vary by culture, so send null for cultures",
		)
	case slices.Contains(cultures, "*"):
		cultures = n.item.cultures()
	}
	if refusal := k.checkCultures(n, cultures); refusal != nil {
		return refusal
	}
	if slices.ContainsFunc(
		k.m.languages,
		func(l language) bool { return l.IsMandatory && slices.Contains(cultures, l.ISOCode) },
	) {
		cultures = n.item.cultures() // nothing stays live without a mandatory language
	}
	n.item.withdraw(cultures)
	return done()
}
