package tenant

import (
	"cmp"
	"net/http"
	"slices"
	"strconv"

	"github.com/toolmill/toolmill/internal/demokit"
)

// sourced checks a new alarm, event or measurement, and completes its source.
func (p *platform) sourced(body record, required ...string) *answer {
	if refusal := body.require(append(required, "source.id", "type", "time")...); refusal != nil {
		return refusal
	}
	id := body.text("source.id")
	if p.objects.byID[id] == nil {
		return invalid("The source '%s' does not exist.", id)
	}
	body.set(fields{"source": p.brief(id)})
	return nil
}

// dataFilter applies the filters that alarms, events and measurements share.
func (p *platform) dataFilter(c *call) predicate {
	var below []string
	for flag, relation := range map[string]string{"withSourceAdditions": additions, "withSourceAssets": assets, "withSourceDevices": devices} {
		if c.flag(flag) || c.flag("withSourceChildren") {
			below = append(below, relation)
		}
	}
	sources := p.family(c.list("source"), below...)
	return func(r record) bool {
		return (len(sources) == 0 || slices.Contains(sources, r.text("source.id"))) && c.among("type", r.text("type")) && c.names("fragmentType", r) &&
			c.spans("date", r, "time") &&
			c.spans("created", r, "creationTime") &&
			c.spans("lastUpdated", r, "lastUpdated")
	}
}

// filtered refuses a change to a whole collection, as the platform does.
func filtered(handle handler) handler {
	return func(c *call) *answer {
		if len(c.query) == 0 {
			return invalid("At least one filter is required.")
		}
		return handle(c)
	}
}

func (p *platform) serveAlarms() {
	t := newTable("/alarm/alarms", "alarms", "alarm")
	p.alarms = t
	filter := func(c *call) predicate {
		shared := p.dataFilter(c)
		return func(r record) bool {
			return shared(r) && c.among("severity", r.text("severity")) && c.among("status", r.text("status")) &&
				c.is("resolved", strconv.FormatBool(r.text("status") == "CLEARED"))
		}
	}
	update := func(body record, alarms ...record) *answer {
		if refusal := checkAlarm(body); refusal != nil {
			return refusal
		}
		for _, alarm := range alarms {
			alarm.merge(body, "source", "type", "time", "creationTime", "count").
				set(fields{"lastUpdated": stamp(p.now)})
		}
		return nil
	}
	p.on(
		"GET "+t.path,
		func(c *call) *answer { return p.pageOf(c, t, byTime(demokit.Filter(t.rows, filter(c)), "time", true)) },
	)
	p.on("GET "+t.path+"/count", func(c *call) *answer { return ok("", len(demokit.Filter(t.rows, filter(c)))) })
	p.on("POST "+t.path, withBody(p.raiseAlarm))
	p.on("PUT "+t.path, filtered(withBody(func(c *call, body record) *answer {
		return cmp.Or(
			body.require("status"),
			update(body, demokit.Filter(t.rows, filter(c))...),
			&answer{status: http.StatusOK},
		)
	})))
	p.on("DELETE "+t.path, filtered(func(c *call) *answer { return t.remove(filter(c)) }))
	p.on(
		"PUT "+t.path+"/*",
		t.edit(func(c *call, stored, body record) *answer { return cmp.Or(update(body, stored), t.show(c, stored)) }),
	)
	p.serve(t, false)
}

func checkAlarm(body record) *answer {
	return cmp.Or(
		body.oneOf("status", "ACTIVE", "ACKNOWLEDGED", "CLEARED"),
		body.oneOf("severity", "CRITICAL", "MAJOR", "MINOR", "WARNING"),
	)
}

// raiseAlarm counts an open alarm of the same source and type up, instead of adding one.
func (p *platform) raiseAlarm(_ *call, body record) *answer {
	if refusal := cmp.Or(p.sourced(body, "text", "severity"), checkAlarm(body)); refusal != nil {
		return refusal
	}
	for _, r := range p.alarms.rows {
		if r.text("status") != "CLEARED" && r.text("type") == body.text("type") &&
			r.text("source.id") == body.text("source.id") {
			return created("alarm", r.set(fields{
				"firstOccurrenceTime": cmp.Or(r.text("firstOccurrenceTime"), r.text("time")),
				"count":               r.get("count").Int() + 1, "time": body["time"], "lastUpdated": stamp(p.now),
			}))
		}
	}
	return created("alarm", p.alarms.add(p.newID(), body.set(fields{
		"status": cmp.Or(
			body.text("status"),
			"ACTIVE",
		),
		"count":        1,
		"creationTime": stamp(p.now),
		"lastUpdated":  stamp(p.now),
	})))
}
