package demo

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/toolmill/toolmill/internal/plumbing/demokit"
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
	const full = `email username groups isApproved isLockedOut ` +
		`"isTwoFactorEnabled":!false "failedPasswordAttempts":!0 "kind":!"Default"` + mediaVariants
	k.serveEditing(full)
	k.serveValidation("PUT /@/{id}/validate")
	k.serveLookup(memberItem, memberItem)
	k.route("GET /filter/@", func(c *call) *answer {
		passes := func(n *contentNode) bool { return m.passesMemberFilter(c, n) }
		return k.collection(c, demokit.Filter(k.items(), passes), full+k.typeRef())
	})
	m.serveMemberGroups()
}

func (m *cms) passesMemberFilter(c *call, member *contentNode) bool {
	account := member.item.account
	wanted := c.query.Get("memberGroupName")
	isWanted := func(group *groupNode) bool { return group.name == wanted }
	inGroup := wanted == "" || slices.ContainsFunc(m.memberGroups.itemsWithIDs(account.Groups), isWanted)
	return inGroup &&
		c.filterAllows("memberTypeId", string(member.item.typeID)) &&
		c.filterAllows("isApproved", strconv.FormatBool(account.IsApproved)) &&
		c.filterAllows("isLockedOut", strconv.FormatBool(account.IsLockedOut))
}

func (m *cms) serveMemberGroups() {
	groups := newTree[struct{}](m, "member-group")
	m.memberGroups = groups
	groups.removed = func() {
		for _, member := range m.members.items() {
			member.item.account.Groups = m.knownGroups(member.item.account.Groups)
		}
	}
	groups.serveList("id name")
	groups.serveItems(namedItem)
	groups.route("GET /tree/@/root", func(c *call) *answer {
		return paged(c, groups.items(), groups.view(namedTreeItem))
	})
	groups.serveCRUD("name", "id name", func(n *groupNode) *answer {
		if groups.anyOther(n, func(other *groupNode) bool { return strings.EqualFold(other.name, n.name) }) {
			return badRequest("DuplicateName", "Another member group has this name")
		}
		return checkName(n)
	}, nil)
}

func (m *cms) checkAccount(n *contentNode, request contentRequest) *answer {
	password := cmp.Or(request.Password, request.NewPassword)
	isNew := m.members.item(n.id) == nil
	hasUsername := func(other *contentNode) bool { return strings.EqualFold(other.item.account.Username, request.Username) }
	hasEmail := func(other *contentNode) bool { return strings.EqualFold(other.item.account.Email, request.Email) }
	switch {
	case !strings.Contains(request.Email, "@"):
		return badRequest("InvalidEmail", "The email address is not valid")
	case request.Username == "":
		return badRequest("InvalidUsername", "The username must not be empty")
	case (isNew || password != "") && len(password) < 10:
		return badRequest("InvalidPassword", "The password must be at least 10 characters long")
	case m.members.anyOther(n, hasUsername):
		return badRequest("DuplicateUsername", "Another member has this username")
	case m.members.anyOther(n, hasEmail):
		return badRequest("DuplicateEmail", "Another member has this email address")
	}
	return nil
}

func (m *cms) knownGroups(ids []guid) []guid {
	return demokit.Filter(ids, func(id guid) bool { return m.memberGroups.item(id) != nil })
}

// saveAccountFirst stores a new member, and any member's groups, before the values
// are looked at. As in Umbraco, a refusal of those does not undo it.
func (m *cms) saveAccountFirst(n *contentNode, request contentRequest) {
	if m.checkAccount(n, request) != nil || len(request.Variants) == 0 {
		return
	}
	if m.members.item(n.id) == nil {
		n.name = request.Variants[0].Name
		n.item.account = request.account
		n.item.variants = []variant{{Name: n.name, created: m.now, updated: m.now}}
		m.members.add(n)
	}
	n.item.account.Groups = m.knownGroups(request.Groups)
}
