package demo

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolmill/toolmill/internal/demokit"
)

// account is what a member has beside its content. Passwords are checked and not kept.
type account struct {
	Email       string `json:"email"`
	Username    string `json:"username"`
	Groups      []guid `json:"groups"`
	IsApproved  bool   `json:"isApproved"`
	IsLockedOut bool   `json:"isLockedOut"`
}

type groupNode = node[struct{}]

const memberItem = `id flags "memberType":typeRef "kind":!"Default"` + mediaVariantItems

func (m *cms) serveMembers() {
	k := m.newContentKind("member", m.memberTypes)
	m.members = k
	const full = `email username groups isApproved isLockedOut "isTwoFactorEnabled":!false "failedPasswordAttempts":!0 "kind":!"Default"` + mediaVariants
	k.serveEditing(full)
	k.serveValidation("PUT /@/{id}/validate")
	k.serveLookup(memberItem, memberItem)
	k.route("GET /filter/@", func(c *call) *answer {
		return k.collection(c, demokit.Filter(k.items(), func(n *contentNode) bool {
			a := n.item.account
			group := c.query.Get("memberGroupName")
			return c.is("memberTypeId", string(n.item.typeID)) &&
				c.is("isApproved", strconv.FormatBool(a.IsApproved)) &&
				c.is("isLockedOut", strconv.FormatBool(a.IsLockedOut)) &&
				(group == "" || slices.ContainsFunc(m.memberGroups.some(a.Groups), func(g *groupNode) bool { return g.name == group }))
		}), full+k.typeRef())
	})

	groups := newTree[struct{}](m, "member-group")
	m.memberGroups = groups
	groups.removed = func() {
		for _, n := range k.items() {
			n.item.account.Groups = demokit.Filter(n.item.account.Groups, func(id guid) bool { return groups.item(id) != nil })
		}
	}
	groups.serveList("id name")
	groups.serveItems(namedItem)
	groups.route(
		"GET /tree/@/root",
		func(c *call) *answer { return paged(c, groups.items(), groups.view(namedTreeItem)) },
	)
	groups.serveCRUD("name", "id name", func(n *groupNode) *answer {
		if groups.taken(n, func(other *groupNode) bool { return strings.EqualFold(other.name, n.name) }) {
			return bad("DuplicateName", "Another member group has this name")
		}
		return named(n)
	}, nil)
}

func (m *cms) checkAccount(n *contentNode, d draft) *answer {
	password := cmp.Or(d.Password, d.NewPassword)
	isNew := m.members.item(n.id) == nil
	switch {
	case !strings.Contains(d.Email, "@"):
		return bad("InvalidEmail", "The email address is not valid")
	case d.Username == "":
		return bad("InvalidUsername", "The username must not be empty")
	case (isNew || password != "") && len(password) < 10:
		return bad("InvalidPassword", "The password must be at least 10 characters long")
	case m.members.taken(n, func(other *contentNode) bool { return strings.EqualFold(other.item.account.Username, d.Username) }):
		return bad("DuplicateUsername", "Another member has this username")
	case m.members.taken(n, func(other *contentNode) bool { return strings.EqualFold(other.item.account.Email, d.Email) }):
		return bad("DuplicateEmail", "Another member has this email address")
	}
	return nil
}

func (m *cms) knownGroups(ids []guid) []guid {
	return demokit.Filter(ids, func(id guid) bool { return m.memberGroups.item(id) != nil })
}

// saveAccountFirst stores a new member, and any member's groups, before the values
// are looked at. As in Umbraco, a refusal of those does not undo it.
func (m *cms) saveAccountFirst(n *contentNode, d draft) {
	if m.checkAccount(n, d) != nil || len(d.Variants) == 0 {
		return
	}
	if m.members.item(n.id) == nil {
		n.name = d.Variants[0].Name
		n.item.account = d.account
		n.item.variants = []variant{{Name: n.name, created: m.now, updated: m.now}}
		m.members.add(n)
	}
	n.item.account.Groups = m.knownGroups(d.Groups)
}

// publicAccess is written with names and read back as items.
type publicAccess struct {
	Login   ref      `json:"loginDocument"`
	Error   ref      `json:"errorDocument"`
	Members []string `json:"memberUserNames"`
	Groups  []string `json:"memberGroupNames"`
}

// protector returns the nearest of n and its ancestors that restricts access, or nil.
func (k *contentKind) protector(n *contentNode) *contentNode {
	for n != nil && n.item.page.access == nil {
		n = k.byID[n.parent]
	}
	return n
}

func (k *contentKind) servePublicAccess() {
	const path = " /@/{id}/public-access"
	noEntry := func() *answer { return missing("EntryNotFound", "public access entry") }
	set := func(n *contentNode, access publicAccess) *answer {
		switch {
		case len(access.Members) == 0 && len(access.Groups) == 0:
			return bad("NoAllowedEntities", "Name the members or the member groups that have access")
		case len(access.Members) > 0 && len(access.Groups) > 0:
			return bad("AmbiguousRule", "Name members or member groups, not both")
		case k.item(guid(access.Login)) == nil:
			return missing("LoginNodeNotFound", "login document")
		case k.item(guid(access.Error)) == nil:
			return missing("ErrorNodeNotFound", "error document")
		}
		n.item.page.access = &access
		return nil
	}
	onBody(k.tree, "POST"+path, "loginDocument errorDocument", func(n *contentNode, access publicAccess) *answer {
		return cmp.Or(set(n, access), created(k.path, string(n.id)))
	})
	// PUT and DELETE act on the rule that applies to the page, even if that is an ancestor's.
	onBody(k.tree, "PUT"+path, "loginDocument errorDocument", func(n *contentNode, access publicAccess) *answer {
		owner := k.protector(n)
		if owner == nil {
			return noEntry()
		}
		return cmp.Or(set(owner, access), done())
	})
	k.on("DELETE"+path, func(_ *call, n *contentNode) *answer {
		owner := k.protector(n)
		if owner == nil {
			return noEntry()
		}
		owner.item.page.access = nil
		return done()
	})
	k.on("GET"+path, func(c *call, n *contentNode) *answer {
		owner := k.protector(n)
		if owner == nil || owner != n && !c.flag("includeAncestors") {
			return noEntry()
		}
		access := owner.item.page.access
		members := k.m.members
		groups := k.m.memberGroups
		return ok(struct {
			Login      ref              `json:"loginDocument"`
			Error      ref              `json:"errorDocument"`
			ByAncestor bool             `json:"isProtectedByAncestor"`
			Members    []jsontext.Value `json:"members"`
			Groups     []jsontext.Value `json:"groups"`
		}{
			access.Login,
			access.Error,
			owner != n,
			demokit.Map(
				demokit.Filter(
					members.items(),
					func(n *contentNode) bool { return slices.Contains(access.Members, n.item.account.Username) },
				),
				members.view(memberItem),
			),
			demokit.Map(
				demokit.Filter(groups.items(), func(n *groupNode) bool { return slices.Contains(access.Groups, n.name) }),
				groups.view(namedItem),
			),
		})
	})
}
