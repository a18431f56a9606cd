package connect

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/toolmill/toolmill/internal/engine/policy"
	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/sdk/rest"
)

const (
	// adminGrant is what toolmill.yaml calls membership of adminGroup. All
	// other grants are Umbraco's own names of sections and permissions.
	adminGrant = "admin"
	adminGroup = "e5e7f6c8-7f9c-4b5b-8d5d-9e1e5a4f7e4d"

	// The major versions whose specs the tools come from.
	oldest, newest = 17, 18
)

// currentUser and information hold only what is needed, so that a change to
// any other field of Umbraco's answer cannot matter.
type currentUser struct {
	Sections    []string `json:"allowedSections"`
	Permissions []string `json:"fallbackPermissions"`
	IsAdmin     bool     `json:"isAdmin"`
	Groups      []group  `json:"userGroupIds"`
}

type group struct {
	ID string `json:"id"`
}

type information struct {
	Version string `json:"version"`
}

// identify asks for the user and the version at once. They share one login.
func identify(ctx context.Context, expected string, logf func(string, ...any)) (policy.Access, error) {
	version := make(chan string, 1)
	go func() {
		// With no version from either side, no tool is hidden for it.
		server, _ := get[information](ctx, "/server/information")
		version <- server.Version
	}()
	user, err := get[currentUser](ctx, "/user/current")
	if err != nil {
		return policy.Access{}, err
	}
	if user.Sections == nil {
		return policy.Access{}, errors.New(
			"the current user came without allowedSections; check that the base URL is an Umbraco site",
		)
	}
	grants := slices.Concat(user.Sections, user.Permissions)
	if user.IsAdmin ||
		slices.ContainsFunc(user.Groups, func(g group) bool { return strings.EqualFold(g.ID, adminGroup) }) {
		grants = append(grants, adminGrant)
	}
	return policy.Access{Restricted: true, Grants: grants, Version: major(<-version, expected, logf)}, nil
}

func get[T any](ctx context.Context, path string) (T, error) {
	op := &rest.Operation{Method: http.MethodGet, Path: managementAPI + path, Effect: sdk.Read}
	return rest.Do(ctx, rest.Typed[struct{}, T]{Op: op}, struct{}{})
}

// major returns the known major version that is nearest to the site's.
func major(version, expected string, logf func(string, ...any)) string {
	text, _, _ := strings.Cut(version, ".")
	n, err := strconv.Atoi(cmp.Or(text, expected))
	if err != nil {
		return ""
	}
	nearest := min(max(n, oldest), newest)
	switch {
	case expected == strconv.Itoa(n):
	case expected != "":
		logf("the site runs Umbraco %d, not the expected %s; it gets the tools of %d", n, expected, nearest)
	case n != nearest:
		logf("the site runs Umbraco %d, which this server does not know; it gets the tools of %d", n, nearest)
	}
	return strconv.Itoa(nearest)
}
