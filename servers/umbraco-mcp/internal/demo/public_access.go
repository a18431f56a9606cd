package demo

import (
	"cmp"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolmill/toolmill/internal/plumbing/demokit"
)

// publicAccess is written with names and read back as items.
type publicAccess struct {
	Login   ref      `json:"loginDocument"`
	Error   ref      `json:"errorDocument"`
	Members []string `json:"memberUserNames"`
	Groups  []string `json:"memberGroupNames"`
}

// ruleOwner returns the nearest of n and its ancestors that restricts access, or nil.
func (k *contentKind) ruleOwner(n *contentNode) *contentNode {
	for n != nil && n.item.page.access == nil {
		n = k.byID[n.parent]
	}
	return n
}

func (k *contentKind) servePublicAccess() {
	const path = " /@/{id}/public-access"
	noEntry := func() *answer { return notFound("EntryNotFound", "public access entry") }
	set := func(n *contentNode, access publicAccess) *answer {
		switch {
		case len(access.Members) == 0 && len(access.Groups) == 0:
			return badRequest("NoAllowedEntities", "Name the members or the member groups that have access")
		case len(access.Members) > 0 && len(access.Groups) > 0:
			return badRequest("AmbiguousRule", "Name members or member groups, not both")
		case k.item(guid(access.Login)) == nil:
			return notFound("LoginNodeNotFound", "login document")
		case k.item(guid(access.Error)) == nil:
			return notFound("ErrorNodeNotFound", "error document")
		}
		n.item.page.access = &access
		return nil
	}
	routeItemWithJSON(
		k.tree,
		"POST"+path,
		"loginDocument errorDocument",
		func(n *contentNode, access publicAccess) *answer {
			return cmp.Or(set(n, access), created(k.path, string(n.id)))
		},
	)
	// PUT and DELETE act on the rule that applies to the page, even if that is an ancestor's.
	routeItemWithJSON(
		k.tree,
		"PUT"+path,
		"loginDocument errorDocument",
		func(n *contentNode, access publicAccess) *answer {
			owner := k.ruleOwner(n)
			if owner == nil {
				return noEntry()
			}
			return cmp.Or(set(owner, access), done())
		},
	)
	k.routeItem("DELETE"+path, func(_ *call, n *contentNode) *answer {
		owner := k.ruleOwner(n)
		if owner == nil {
			return noEntry()
		}
		owner.item.page.access = nil
		return done()
	})
	k.routeItem("GET"+path, func(c *call, n *contentNode) *answer {
		owner := k.ruleOwner(n)
		if owner == nil || owner != n && !c.flag("includeAncestors") {
			return noEntry()
		}
		return ok(k.cms.describeAccess(owner.item.page.access, owner != n))
	})
}

// publicAccessModel is a rule as it is read.
type publicAccessModel struct {
	Login      ref              `json:"loginDocument"`
	Error      ref              `json:"errorDocument"`
	ByAncestor bool             `json:"isProtectedByAncestor"`
	Members    []jsontext.Value `json:"members"`
	Groups     []jsontext.Value `json:"groups"`
}

func (m *cms) describeAccess(access *publicAccess, isInherited bool) publicAccessModel {
	members := demokit.Filter(m.members.items(), func(member *contentNode) bool {
		return slices.Contains(access.Members, member.item.account.Username)
	})
	groups := demokit.Filter(m.memberGroups.items(), func(group *groupNode) bool {
		return slices.Contains(access.Groups, group.name)
	})
	return publicAccessModel{
		Login:      access.Login,
		Error:      access.Error,
		ByAncestor: isInherited,
		Members:    demokit.Map(members, m.members.view(memberItem)),
		Groups:     demokit.Map(groups, m.memberGroups.view(namedItem)),
	}
}
