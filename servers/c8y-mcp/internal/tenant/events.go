package tenant

import "github.com/toolmill/toolmill/internal/demokit"

func (p *platform) serveEvents() {
	t := newTable("/event/events", "events", "event")
	p.events = t
	p.on("GET "+t.path, func(c *call) *answer {
		rows := demokit.Filter(
			demokit.Filter(t.rows, p.dataFilter(c)),
			func(r record) bool { return c.is("fragmentValue", r.text(c.query.Get("fragmentType"))) },
		)
		return p.pageOf(c, t, byTime(rows, "time", !c.reverted()))
	})
	p.on("POST "+t.path, withBody(func(_ *call, body record) *answer {
		if refusal := p.sourced(body, "text"); refusal != nil {
			return refusal
		}
		return created(
			t.kind,
			t.add(p.newID(), body.set(fields{"creationTime": stamp(p.now), "lastUpdated": stamp(p.now)})),
		)
	}))
	// As on a real tenant, no filter means every event.
	p.on("DELETE "+t.path, func(c *call) *answer { return t.remove(p.dataFilter(c)) })
	p.on("PUT "+t.path+"/*", t.edit(func(c *call, stored, body record) *answer {
		return t.show(
			c,
			stored.merge(body, "source", "type", "time", "creationTime").set(fields{"lastUpdated": stamp(p.now)}),
		)
	}))
	p.serve(t, true)
}

func (p *platform) serveAudit() {
	t := newTable("/audit/auditRecords", "auditRecords", "auditrecord")
	p.on("GET "+t.path, func(c *call) *answer {
		return p.pageOf(c, t, demokit.Filter(t.rows, func(r record) bool {
			return c.is("source", r.text("source.id")) && c.is("type", r.text("type")) &&
				c.is("user", r.text("user")) &&
				c.is("application", r.text("application")) &&
				c.spans("date", r, "time")
		}))
	})
	p.on("POST "+t.path, withBody(func(_ *call, body record) *answer {
		if refusal := body.require("activity", "source.id", "text", "time", "type"); refusal != nil {
			return refusal
		}
		return created(t.kind, t.add(p.newID(), body.set(fields{"creationTime": stamp(p.now)})))
	}))
	p.serve(t, false)
}
