package tenant

import (
	"cmp"
	"net/http"
	"strconv"

	"github.com/toolmill/toolmill/internal/plumbing/demokit"
)

func (p *platform) serveAlarms() {
	t := newTable("/alarm/alarms", "alarms", "alarm")
	p.alarms = t
	p.on("GET "+t.path, func(c *call) *answer {
		return p.pageOf(c, t, newestFirst(p.findAlarms(c), "time"))
	})
	p.on("GET "+t.path+"/count", func(c *call) *answer { return ok("", len(p.findAlarms(c))) })
	p.on("POST "+t.path, withBody(p.raiseAlarm))
	p.on("PUT "+t.path, needsFilter(withBody(p.updateAlarms)))
	p.on("DELETE "+t.path, needsFilter(func(c *call) *answer { return t.remove(p.alarmFilter(c)) }))
	p.on("PUT "+t.path+"/*", t.withRecordAndBody(func(c *call, stored, body record) *answer {
		if refusal := checkAlarm(body); refusal != nil {
			return refusal
		}
		return t.show(c, p.updateAlarm(stored, body))
	}))
	p.serveGet(t)
}

func (p *platform) alarmFilter(c *call) predicate {
	shared := p.dataFilter(c)
	return func(alarm record) bool {
		status := alarm.text("status")
		hasStatus := c.includes("status", status) && c.equals("resolved", strconv.FormatBool(status == "CLEARED"))
		return hasStatus && c.includes("severity", alarm.text("severity")) && shared(alarm)
	}
}

func (p *platform) findAlarms(c *call) []record {
	return demokit.Filter(p.alarms.rows, p.alarmFilter(c))
}

func checkAlarm(body record) *answer {
	return cmp.Or(
		body.checkOneOf("status", "ACTIVE", "ACKNOWLEDGED", "CLEARED"),
		body.checkOneOf("severity", "CRITICAL", "MAJOR", "MINOR", "WARNING"),
	)
}

func (p *platform) updateAlarm(stored, body record) record {
	stored.merge(body, "source", "type", "time", "creationTime", "count")
	return p.markUpdated(stored)
}

func (p *platform) updateAlarms(c *call, body record) *answer {
	if refusal := cmp.Or(body.require("status"), checkAlarm(body)); refusal != nil {
		return refusal
	}
	for _, alarm := range p.findAlarms(c) {
		p.updateAlarm(alarm, body)
	}
	return &answer{status: http.StatusOK}
}

// raiseAlarm counts an open alarm of the same source and type up, instead of adding one.
func (p *platform) raiseAlarm(_ *call, body record) *answer {
	if refusal := cmp.Or(p.completeSource(body, "text", "severity"), checkAlarm(body)); refusal != nil {
		return refusal
	}
	for _, alarm := range p.alarms.rows {
		isSame := alarm.text("type") == body.text("type") && alarm.text("source.id") == body.text("source.id")
		if isSame && alarm.text("status") != "CLEARED" {
			alarm.set(fields{
				"firstOccurrenceTime": cmp.Or(alarm.text("firstOccurrenceTime"), alarm.text("time")),
				"count":               alarm.get("count").Int() + 1,
				"time":                body["time"],
			})
			return created("alarm", p.markUpdated(alarm))
		}
	}
	body.set(fields{"status": cmp.Or(body.text("status"), "ACTIVE"), "count": 1})
	return created("alarm", p.alarms.add(p.newID(), p.markCreated(body)))
}

// completeSource checks a new alarm, event or measurement, and fills in its source.
func (p *platform) completeSource(body record, required ...string) *answer {
	if refusal := body.require(append(required, "source.id", "type", "time")...); refusal != nil {
		return refusal
	}
	id := body.text("source.id")
	if p.objects.byID[id] == nil {
		return invalid("The source '%s' does not exist.", id)
	}
	body.set(fields{"source": p.referenceTo(id)})
	return nil
}
