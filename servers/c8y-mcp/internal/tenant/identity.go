package tenant

import (
	"net/url"
	"slices"

	"github.com/toolmill/toolmill/internal/plumbing/demokit"
)

func (p *platform) serveIdentity() {
	const path = "/identity/externalIds/"
	index := func(kind, id string) int {
		return slices.IndexFunc(p.externalIDs, func(r record) bool {
			return r.text("type") == kind && r.text("externalId") == id
		})
	}
	withFound := func(handle func(at int) *answer) handler {
		return func(c *call) *answer {
			if at := index(c.args[0], c.args[1]); at >= 0 {
				return handle(at)
			}
			return missing("external id", c.args[0]+"/"+c.args[1])
		}
	}
	list := func(keep predicate) *answer {
		return ok("externalidcollection", fields{"externalIds": demokit.Filter(p.externalIDs, keep)})
	}
	p.on("GET "+path+"*/*", withFound(func(at int) *answer { return ok("externalid", p.externalIDs[at]) }))
	p.on("DELETE "+path+"*/*", withFound(func(at int) *answer {
		p.externalIDs = slices.Delete(p.externalIDs, at, at+1)
		return deleted()
	}))
	p.on("GET /identity/globalIds/*/externalIds", p.objects.withRecord(func(c *call, _ record) *answer {
		return list(func(r record) bool { return r.text("managedObject.id") == c.args[0] })
	}))
	p.on("POST /identity/globalIds/*/externalIds", p.objects.withRecordAndBody(func(c *call, _, body record) *answer {
		if refusal := body.require("externalId", "type"); refusal != nil {
			return refusal
		}
		kind := body.text("type")
		id := body.text("externalId")
		if index(kind, id) >= 0 {
			return duplicate("external id", id)
		}
		r := newRecord(fields{
			"type": kind, "externalId": id, "self": origin + path + url.PathEscape(kind) + "/" + url.PathEscape(id),
			"managedObject": fields{"id": c.args[0], "self": p.objects.self(c.args[0])},
		})
		p.externalIDs = append(p.externalIDs, r)
		return created("externalid", r)
	}))
	p.on("POST /identity/search", withBody(func(_ *call, body record) *answer {
		wanted, refusal := body.records("externalIds")
		if refusal != nil {
			return refusal
		}
		return list(func(r record) bool {
			return slices.ContainsFunc(wanted, func(w record) bool {
				return w.text("type") == r.text("type") && w.text("externalId") == r.text("externalId")
			})
		})
	}))
}
