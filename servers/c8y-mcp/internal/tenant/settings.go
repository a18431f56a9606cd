package tenant

import (
	"cmp"
	"net/url"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/toolmill/toolmill/internal/plumbing/demokit"
)

func (p *platform) serveApplications() {
	t := newTable("/application/applications", "applications", "application")
	p.applications = t
	p.on("GET "+t.path, func(c *call) *answer {
		return p.pageOf(c, t, demokit.Filter(t.rows, func(r record) bool {
			return c.equals("name", r.text("name")) && c.equals("type", r.text("type")) && c.equals("owner", ID)
		}))
	})
	p.on("GET /application/applicationsByName/*", func(c *call) *answer {
		return p.pageOf(c, t, demokit.Filter(t.rows, func(r record) bool { return r.text("name") == c.args[0] }))
	})
	for _, by := range []string{"Tenant/" + ID, "Owner/" + ID, "User/*"} {
		p.on("GET /application/applicationsBy"+by, func(c *call) *answer { return p.pageOf(c, t, t.rows) })
	}
	p.on("POST "+t.path, withBody(func(_ *call, body record) *answer {
		refusal := cmp.Or(
			t.checkUnique(body, "name", "key"),
			body.require("type"),
			body.checkOneOf("type", "EXTERNAL", "HOSTED", "MICROSERVICE"),
		)
		if refusal != nil {
			return refusal
		}
		return created(t.kind, t.add(p.newID(), body.set(fields{
			"availability": cmp.Or(body.text("availability"), "PRIVATE"), "owner": fields{"tenant": fields{"id": ID}},
		})))
	}))
	p.on("PUT "+t.path+"/*", t.withRecordAndBody(func(c *call, stored, body record) *answer {
		return t.show(c, stored.merge(body, "type", "owner"))
	}))
	p.serveGet(t)
	p.serveDelete(t)
}

func (p *platform) serveTenant() {
	p.on("GET /tenant/currentTenant", func(*call) *answer {
		references := demokit.Map(p.applications.rows, func(r record) fields { return fields{"application": r} })
		return ok("currenttenant", fields{
			"name": ID, "domainName": "demo.invalid", "allowCreateTenants": false, "customProperties": fields{},
			"self": origin + "/tenant/currentTenant", "applications": fields{"references": references},
		})
	})
	version := fields{"category": "system", "key": "version", "value": "2026.0.0-demo"}
	p.on("GET /tenant/system/options", func(*call) *answer {
		return ok("optioncollection", fields{"options": []fields{version}})
	})
	p.on("GET /tenant/system/options/system/version", func(*call) *answer { return ok("option", version) })
	p.serveOptions()
}

func (p *platform) serveOptions() {
	const path = "/tenant/options"
	index := func(category, key string) int {
		return slices.IndexFunc(p.options, func(r record) bool {
			return r.text("category") == category && r.text("key") == key
		})
	}
	put := func(category, key, value string) *answer {
		r := newRecord(fields{
			"category": category,
			"key":      key,
			"value":    value,
			"self":     origin + path + "/" + url.PathEscape(category) + "/" + url.PathEscape(key),
		})
		if at := index(category, key); at >= 0 {
			p.options[at] = r
		} else {
			p.options = append(p.options, r)
		}
		return ok("option", r)
	}
	withFound := func(handle func(at int) *answer) handler {
		return func(c *call) *answer {
			if at := index(c.args[0], c.args[1]); at >= 0 {
				return handle(at)
			}
			return missing("option", c.args[0]+"/"+c.args[1])
		}
	}
	category := func(c *call) *answer {
		values := record{}
		for _, r := range demokit.Filter(p.options, func(r record) bool { return r.text("category") == c.args[0] }) {
			values[r.text("key")] = r["value"]
		}
		return ok("option", values)
	}
	p.on("GET "+path, func(c *call) *answer { return p.page(c, "optioncollection", "options", p.options, nil) })
	p.on("POST "+path, withBody(func(_ *call, body record) *answer {
		if refusal := body.require("category", "key"); refusal != nil {
			return refusal
		}
		return put(body.text("category"), body.text("key"), body.text("value"))
	}))
	p.on("GET "+path+"/*", category)
	p.on("PUT "+path+"/*", withBody(func(c *call, body record) *answer {
		for key := range body {
			put(c.args[0], key, gjson.ParseBytes(body[key]).String())
		}
		return category(c)
	}))
	p.on("GET "+path+"/*/*", withFound(func(at int) *answer { return ok("option", p.options[at]) }))
	p.on("PUT "+path+"/*/*", withBody(func(c *call, body record) *answer {
		return put(c.args[0], c.args[1], body.text("value"))
	}))
	p.on("DELETE "+path+"/*/*", withFound(func(at int) *answer {
		p.options = slices.Delete(p.options, at, at+1)
		return deleted()
	}))
}
