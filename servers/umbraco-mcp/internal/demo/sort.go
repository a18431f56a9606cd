package demo

import (
	"cmp"
	"slices"
	"strings"

	"github.com/toolmill/toolmill/internal/plumbing/demokit"
)

type sortRequest struct {
	Parent  ref `json:"parent"`
	Sorting []struct {
		ID        guid `json:"id"`
		SortOrder int  `json:"sortOrder"`
	} `json:"sorting"`
	Field     string `json:"field"`
	Direction string `json:"direction"`
}

func (k *contentKind) serveSorting() {
	k.route("PUT /@/sort", withJSON("sorting", k.sort))
	k.route("PUT /@/root/sort-children", withJSON("field", func(_ *call, by sortRequest) *answer {
		orderBy(k.children[""], by.Field, by.Direction)
		return done()
	}))
	routeItemWithJSON(k.tree, "PUT /@/{id}/sort-children", "field", func(n *contentNode, by sortRequest) *answer {
		orderBy(k.children[n.id], by.Field, by.Direction)
		return done()
	})
}

func (k *contentKind) sort(_ *call, body sortRequest) *answer {
	parent := guid(body.Parent)
	if parent != "" && k.item(parent) == nil {
		return k.notFound()
	}
	rank := map[guid]int{}
	for i, n := range k.children[parent] {
		rank[n.id] = i
	}
	for _, entry := range body.Sorting {
		if _, isChild := rank[entry.ID]; !isChild {
			return badRequest("SortingInvalid", "%s is not a child of the parent", entry.ID)
		}
		rank[entry.ID] = entry.SortOrder
	}
	slices.SortStableFunc(
		k.children[parent],
		func(a, b *contentNode) int { return cmp.Compare(rank[a.id], rank[b.id]) },
	)
	return done()
}

func orderBy(list []*contentNode, field, direction string) {
	slices.SortStableFunc(list, func(a, b *contentNode) int {
		switch strings.ToLower(field) {
		case "name":
			return cmp.Compare(strings.ToLower(a.name), strings.ToLower(b.name))
		case "createdate":
			return a.created.Compare(b.created)
		case "updatedate":
			return a.item.variants[0].updated.Compare(b.item.variants[0].updated)
		}
		return 0
	})
	if direction == "Descending" {
		slices.Reverse(list)
	}
}

// collection answers with the filtered and ordered items of a list view.
func (k *contentKind) collection(c *call, list []*contentNode, members string) *answer {
	list = demokit.Filter(list, func(n *contentNode) bool {
		return containsFold(n.name+" "+n.item.account.Email+" "+n.item.account.Username, c.query.Get("filter"))
	})
	orderBy(list, c.query.Get("orderBy"), c.query.Get("orderDirection"))
	return paged(c, list, k.view("id flags values "+members))
}
