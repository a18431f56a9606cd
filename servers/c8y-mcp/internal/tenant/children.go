package tenant

import (
	"net/http"
	"slices"

	"github.com/toolmill/toolmill/internal/demokit"
)

const (
	additions = "childAdditions"
	assets    = "childAssets"
	devices   = "childDevices"
)

func relations() []string { return []string{additions, assets, devices} }

// link makes one managed object a child of another.
type link struct{ parent, relation, child string }

func (p *platform) children(parent string, relations ...string) []string {
	found := demokit.Filter(
		p.links,
		func(l link) bool { return l.parent == parent && slices.Contains(relations, l.relation) },
	)
	return demokit.Map(found, func(l link) string { return l.child })
}

func (p *platform) parents(child, relation string) []string {
	found := demokit.Filter(p.links, func(l link) bool { return l.child == child && l.relation == relation })
	return demokit.Map(found, func(l link) string { return l.parent })
}

// family returns the roots and all that lies below them.
func (p *platform) family(roots []string, relations ...string) []string {
	ids := slices.Clone(roots)
	for i := 0; i < len(ids); i++ {
		ids = append(
			ids,
			demokit.Filter(
				p.children(ids[i], relations...),
				func(id string) bool { return !slices.Contains(ids, id) },
			)...)
	}
	return ids
}

func (p *platform) serveChildren() {
	for _, relation := range relations() {
		path := objectsPath + "/*/" + relation
		reference := func(c *call, child record) record {
			return record{}.set(
				fields{
					"self":          p.objects.self(c.args[0]) + "/" + relation + "/" + child.text("id"),
					"managedObject": p.objectView(c)(child),
				},
			)
		}
		linked := func(handle handler) handler {
			return func(c *call) *answer {
				if !slices.Contains(p.links, link{c.args[0], relation, c.args[1]}) {
					return missing("child", c.args[1])
				}
				return handle(c)
			}
		}
		p.on("GET "+path, p.objects.one(func(c *call, _ record) *answer {
			rows := demokit.Map(p.children(c.args[0], relation), func(id string) record { return p.objects.byID[id] })
			return p.queried(c, rows, func(rows []record) *answer {
				return p.page(
					c,
					"managedobjectreferencecollection",
					"references",
					rows,
					func(r record) record { return reference(c, r) },
				)
			})
		}))
		p.on(
			"POST "+path,
			p.objects.edit(func(c *call, _, body record) *answer { return p.addChildren(c, relation, body) }),
		)
		p.on("DELETE "+path, p.objects.edit(func(c *call, _, body record) *answer {
			return p.unlink(c.args[0], relation, referenced(body))
		}))
		p.on("GET "+path+"/*", linked(func(c *call) *answer {
			return ok("managedobjectreference", reference(c, p.objects.byID[c.args[1]]))
		}))
		p.on("DELETE "+path+"/*", linked(func(c *call) *answer { return p.unlink(c.args[0], relation, c.args[1:]) }))
	}
}

// referenced returns the ids in a reference, or in a collection of them.
func referenced(body record) []string {
	if !body.has("references") {
		return []string{body.text("managedObject.id")}
	}
	var ids []string
	for _, reference := range body.get("references").Array() {
		ids = append(ids, reference.Get("managedObject.id").String())
	}
	return ids
}

// addChildren creates a child or links existing ones: the media type says which.
func (p *platform) addChildren(c *call, relation string, body record) *answer {
	parent := c.args[0]
	if c.sends("managedobject+json") {
		child := p.addObject(body)
		p.links = append(p.links, link{parent, relation, child.text("id")})
		return created("managedobject", p.objectView(c)(child))
	}
	ids := referenced(body)
	for _, id := range ids {
		switch {
		case id == "":
			return invalid(
				"A reference needs managedObject.id. To create a child, send the media type of a managed object.",
			)
		case p.objects.byID[id] == nil:
			return missing("managedobject", id)
		case slices.Contains(p.family([]string{id}, relation), parent):
			return refuse(http.StatusConflict, "inventory/Conflict", "The reference to '%s' would make a cycle.", id)
		}
	}
	for _, id := range ids {
		if l := (link{parent, relation, id}); !slices.Contains(p.links, l) {
			p.links = append(p.links, l)
		}
	}
	return &answer{status: http.StatusCreated}
}

func (p *platform) unlink(parent, relation string, ids []string) *answer {
	p.links = slices.DeleteFunc(p.links, func(l link) bool {
		return l.parent == parent && l.relation == relation && slices.Contains(ids, l.child)
	})
	return deleted()
}
