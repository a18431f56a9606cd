package tenant

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/toolmill/toolmill/internal/demokit"
)

const objectsPath = "/inventory/managedObjects"

func (p *platform) serveInventory() {
	p.objects = newTable(objectsPath, "managedObjects", "managedobject")
	p.on("GET "+objectsPath, func(c *call) *answer {
		return p.queried(c, demokit.Filter(p.objects.rows, p.objectFilter(c)), func(rows []record) *answer {
			return p.page(c, "managedobjectcollection", "managedObjects", rows, p.objectView(c))
		})
	})
	p.on("GET "+objectsPath+"/count", func(c *call) *answer {
		return p.queried(
			c,
			demokit.Filter(p.objects.rows, p.objectFilter(c)),
			func(rows []record) *answer { return ok("", len(rows)) },
		)
	})
	p.on("POST "+objectsPath, withBody(p.createObjects))
	p.on("PUT "+objectsPath, withBody(p.updateObjects))
	p.on(
		"GET "+objectsPath+"/*",
		p.objects.one(func(c *call, r record) *answer { return ok("managedobject", p.objectView(c)(r)) }),
	)
	p.on("PUT "+objectsPath+"/*", p.objects.edit(func(c *call, stored, body record) *answer {
		return ok("managedobject", p.objectView(c)(p.updateObject(stored, body)))
	}))
	p.on("DELETE "+objectsPath+"/*", p.objects.one(p.deleteObject))
	p.on("GET "+objectsPath+"/*/availability", p.objects.one(func(c *call, r record) *answer {
		if !r.has("c8y_Availability") {
			return missing("availability of the device", c.args[0])
		}
		return ok("", fields{
			"deviceId":    c.args[0],
			"lastMessage": r.text("c8y_Availability.lastMessage"),
			"dataStatus":  r.text("c8y_Availability.status"),
			"interval": r.get("c8y_RequiredAvailability.responseInterval").
				Int(),
			"connectionStatus": cmp.Or(r.text("c8y_Connection.status"), "DISCONNECTED"),
		})
	}))
}

// queried applies the query language. The parameter q is for devices only.
func (p *platform) queried(c *call, rows []record, then func([]record) *answer) *answer {
	if c.query.Has("q") {
		rows = demokit.Filter(rows, func(r record) bool { return r.has("c8y_IsDevice") })
	}
	rows, err := p.search(rows, cmp.Or(c.query.Get("q"), c.query.Get("query")))
	if err != nil {
		return refuse(http.StatusBadRequest, "inventory/Invalid Data", "The query has a syntax error: %v", err)
	}
	return then(rows)
}

// objectFilter applies the plain filters, which a query overrides.
func (p *platform) objectFilter(c *call) predicate {
	overridden := c.query.Get("q") != "" || c.query.Get("query") != ""
	return func(r record) bool {
		id := r.text("id")
		holds := func(filter, relation string) bool {
			return c.query.Get(filter) == "" || slices.Contains(p.links, link{id, relation, c.query.Get(filter)})
		}
		if c.flag("onlyRoots") && slices.ContainsFunc(p.links, func(l link) bool { return l.child == id }) {
			return false
		}
		return overridden || c.among("ids", id) && c.is("type", r.text("type")) && c.is("owner", r.text("owner")) &&
			c.names("fragmentType", r) && mentions(r, c.query.Get("text")) &&
			holds("childAdditionId", additions) && holds("childAssetId", assets) && holds("childDeviceId", devices)
	}
}

// mentions reports whether a string anywhere in the record starts with text.
func mentions(r record, text string) bool {
	return text == "" ||
		strings.Contains(
			strings.ToLower(string(demokit.JSON(r))),
			":"+strings.TrimSuffix(strings.ToLower(string(demokit.JSON(text))), `"`),
		)
}

// computed names the members of a managed object that the platform keeps itself.
func computed() []string {
	return append(relations(), "additionParents", "assetParents", "deviceParents", "creationTime", "lastUpdated")
}

func (p *platform) addObject(body record) record {
	r := record{}.set(fields{"owner": p.opts.User, "creationTime": stamp(p.now), "lastUpdated": stamp(p.now)})
	return p.objects.add(p.newID(), r.merge(body, computed()...))
}

func (p *platform) updateObject(stored, body record) record {
	return stored.merge(body, computed()...).set(fields{"lastUpdated": stamp(p.now)})
}

func (p *platform) createObjects(c *call, body record) *answer {
	if !c.sends("managedobjectcollection") {
		return created("managedobject", p.objectView(c)(p.addObject(body)))
	}
	list, refusal := body.records("managedObjects")
	if refusal != nil {
		return refusal
	}
	return created("managedobjectcollection", record{}.set(fields{"managedObjects": demokit.Map(list, p.addObject)}))
}

func (p *platform) updateObjects(_ *call, body record) *answer {
	list, refusal := body.records("managedObjects")
	if refusal != nil {
		return refusal
	}
	for _, r := range list {
		if p.objects.byID[r.text("id")] == nil {
			return missing("managedobject", r.text("id"))
		}
	}
	return ok("managedobjectcollection", fields{"managedObjects": demokit.Map(list, func(r record) record {
		return p.updateObject(p.objects.byID[r.text("id")], r)
	})})
}

// deleteObject also deletes what lies below a device or a group if asked to
// cascade, what lies below anything if forced to, and the data of all of them.
func (p *platform) deleteObject(c *call, r record) *answer {
	doomed := []string{r.text("id")}
	switch {
	case c.flag("forceCascade"):
		doomed = p.family(doomed, relations()...)
	case c.flag("cascade") && (r.has("c8y_IsDevice") || r.has("c8y_IsDeviceGroup")):
		doomed = p.family(doomed, assets, devices)
	}
	by := func(path string) predicate {
		return func(r record) bool { return slices.Contains(doomed, r.text(path)) }
	}
	for _, id := range doomed {
		delete(p.files, id)
	}
	p.links = slices.DeleteFunc(
		p.links,
		func(l link) bool { return slices.Contains(doomed, l.parent) || slices.Contains(doomed, l.child) },
	)
	p.externalIDs = slices.DeleteFunc(p.externalIDs, by("managedObject.id"))
	for _, t := range []*table{p.alarms, p.events, p.measurements} {
		t.remove(by("source.id"))
	}
	p.operations.remove(by("deviceId"))
	return p.objects.remove(by("id"))
}

// brief is how one object points to another.
func (p *platform) brief(id string) fields {
	return fields{"id": id, "self": p.objects.self(id), "name": p.objects.byID[id].text("name")}
}

// objectView adds the references to children and, if asked, to parents.
func (p *platform) objectView(c *call) func(record) record {
	return func(r record) record {
		id := r.text("id")
		view := r.with(nil)
		references := func(name string, ids []string, listed bool) fields {
			if !listed {
				ids = nil
			}
			self := p.objects.self(id) + "/" + name
			return fields{"self": self, "references": demokit.Map(ids, func(other string) fields {
				return fields{"self": self + "/" + other, "managedObject": p.brief(other)}
			})}
		}
		for relation, inverse := range map[string]string{additions: "additionParents", assets: "assetParents", devices: "deviceParents"} {
			ids := p.children(id, relation)
			children := references(relation, ids, c.query.Get("withChildren") != "false")
			if c.flag("withChildrenCount") {
				children["count"] = len(ids)
			}
			view.set(
				fields{
					relation: children,
					inverse:  references(inverse, p.parents(id, relation), c.flag("withParents")),
				},
			)
		}
		return view
	}
}
