package demo

import (
	"bytes"
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolmill/toolmill/internal/demokit"
)

func (k *contentKind) serveEditing(members string) {
	k.show("GET /@/{id}", "id flags values "+members+k.typeRef())
	k.on("DELETE /@/{id}", k.delete)
	k.route("POST /@", with(k.types.member, func(_ *call, d draft) *answer { return k.create(d) }))
	onBody(k.tree, "PUT /@/{id}", "", func(n *contentNode, d draft) *answer { return cmp.Or(k.save(n, d), done()) })
}

// serveValidation takes the pattern that validates an update.
func (k *contentKind) serveValidation(pattern string) {
	onBody(k.tree, pattern, "", k.validate)
	k.route("POST /@/validate", with(k.types.member, func(_ *call, d draft) *answer {
		n, refusal := k.blank(d)
		if refusal != nil {
			return refusal
		}
		return k.validate(n, d)
	}))
}

func (k *contentKind) serveLookup(item, ancestor string) {
	k.serveItems(item)
	k.serveSearch(item, ancestor, func(c *call, n *contentNode) bool {
		types := c.idList("allowed" + capital(k.types.member) + "s")
		under := k.byID[c.id("parentId")]
		return c.is("trashed", strconv.FormatBool(k.trashed(n))) &&
			(len(types) == 0 || slices.Contains(types, n.item.typeID)) &&
			(c.id("parentId") == "" || slices.Contains(k.ancestors(n), under)) &&
			slices.ContainsFunc(n.item.variants, func(v variant) bool {
				return containsFold(v.Name, c.query.Get("query")) &&
					(v.Culture == "" || c.is("culture", string(v.Culture)))
			})
	})
	k.on(
		"GET /@/{id}/referenced-by",
		func(c *call, n *contentNode) *answer { return paged(c, k.m.referencesTo(n.id), itself) },
	)
	referenced := func(c *call, list []*contentNode) *answer {
		return paged(c, demokit.Filter(list, func(n *contentNode) bool { return len(k.m.referencesTo(n.id)) > 0 }), refTo)
	}
	k.route("GET /@/are-referenced", func(c *call) *answer { return referenced(c, k.some(c.idList("id"))) })
	branch := "GET /@/{id}/referenced-descendants"
	if k == k.m.elements {
		branch = "GET /@/folder/{id}/referenced-descendants"
	}
	k.on(branch, func(c *call, n *contentNode) *answer { return referenced(c, k.below(n.id)) })
}

// referencesTo lists the content that has one of ids in a value.
func (m *cms) referencesTo(ids ...guid) []jsontext.Value {
	mentions := func(v value) bool {
		lower := bytes.ToLower(v.Value)
		return slices.ContainsFunc(ids, func(id guid) bool { return bytes.Contains(lower, []byte(id)) })
	}
	var found []jsontext.Value
	for _, k := range []*contentKind{m.documents, m.elements, m.media, m.members} {
		members := fmt.Sprintf(
			`"$type":!"%sReferenceResponseModel" id name "%s":type.{id,icon,alias,name}`,
			capital(k.path),
			k.types.member,
		)
		if k.types == m.documentTypes {
			members += " published" + variantItems
		}
		users := demokit.Filter(k.items(), func(n *contentNode) bool { return slices.ContainsFunc(n.item.values, mentions) })
		found = append(found, demokit.Map(users, k.view(members))...)
	}
	return found
}

func (k *contentKind) serveBin(members string) {
	k.serveLevels("recycle-bin", bin, "id createDate hasChildren parent "+members+k.typeRef())
	k.serveTrashing("/@/{id}")
	k.route("DELETE /recycle-bin/@", func(*call) *answer {
		for _, n := range slices.Clone(k.kids[bin]) {
			k.remove(n)
		}
		return done()
	})
	k.route("GET /recycle-bin/@/referenced-by", func(c *call) *answer {
		return paged(c, k.m.referencesTo(demokit.Map(k.below(bin), func(n *contentNode) guid { return n.id })...), itself)
	})
}

// serveTrashing serves the ways into and out of the bin for what is at path.
func (k *contentKind) serveTrashing(path string) {
	inBin := func(pattern string, handle func(*call, *contentNode) *answer) {
		k.on(pattern, func(c *call, n *contentNode) *answer {
			if !k.trashed(n) {
				return bad("NotInTrash", "The item is not in the recycle bin")
			}
			return handle(c, n)
		})
	}
	move := func(n *contentNode, to target) *answer {
		wasTrashed := k.trashed(n)
		result := k.moveTo(n, to)
		if wasTrashed && !k.trashed(n) {
			n.item.withdraw(n.item.cultures()) // what leaves the bin is a draft
		}
		return result
	}
	onBody(k.tree, "PUT "+path+"/move", "", move)
	k.on("PUT "+path+"/move-to-recycle-bin", func(_ *call, n *contentNode) *answer {
		if k.trashed(n) {
			return bad("InTrash", "The item is already in the recycle bin")
		}
		n.origin = n.parent
		k.move(n, bin)
		return done()
	})
	inBin("DELETE /recycle-bin"+path, k.delete)
	inBin("PUT /recycle-bin"+path+"/restore", func(c *call, n *contentNode) *answer {
		return with("", func(_ *call, to target) *answer { return move(n, to) })(c)
	})
	inBin("GET /recycle-bin"+path+"/original-parent", func(_ *call, n *contentNode) *answer {
		switch origin := k.byID[n.origin]; {
		case n.parent != bin || n.origin != "" && origin == nil:
			return missing("ParentNotFound", "original parent")
		case origin != nil && k.trashed(origin):
			return refuse(http.StatusNotFound, "ParentIsTrashed", "The original parent is in the recycle bin")
		}
		return ok(ref(n.origin))
	})
}

type copyRequest struct {
	target
	IncludeDescendants bool `json:"includeDescendants"`
}

func (k *contentKind) copyTo(n *contentNode, body copyRequest) *answer {
	twin := k.twin(n, guid(body.Target))
	if refusal := k.admits(twin); refusal != nil {
		return refusal
	}
	suffix := ""
	for i := 1; slices.ContainsFunc(k.kids[twin.parent], func(kid *contentNode) bool { return kid.name == n.name+suffix }); i++ {
		suffix = fmt.Sprintf(" (%d)", i)
	}
	twin.name += suffix
	for i := range twin.item.variants {
		twin.item.variants[i].Name += suffix
	}
	// Listed first, because the copy may be going into this very branch.
	branch := k.below(n.id)
	copies := map[guid]guid{n.id: twin.id}
	result := k.add(twin)
	if body.IncludeDescendants {
		for _, descendant := range branch {
			next := k.twin(descendant, copies[descendant.parent])
			copies[descendant.id] = next.id
			k.add(next)
		}
	}
	return result
}

// twin returns an unpublished copy of n that is not yet in a tree.
func (k *contentKind) twin(n *contentNode, parent guid) *contentNode {
	variants := demokit.Map(n.item.variants, func(v variant) variant {
		return variant{Culture: v.Culture, Segment: v.Segment, Name: v.Name, created: k.m.now, updated: k.m.now}
	})
	return &contentNode{
		id:     newGUID(),
		parent: parent,
		name:   n.name,
		item:   content{typeID: n.item.typeID, edition: n.item.edition, variants: variants},
	}
}
