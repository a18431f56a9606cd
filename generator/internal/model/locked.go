package model

import (
	"maps"
	"slices"
	"strings"

	"github.com/toolmill/toolmill/generator/internal/spec"
	"github.com/toolmill/toolmill/internal/engine/contract"
)

// keepLockedNames gives each claimant the name that the lock has for its
// request, and returns those that the lock does not know. The lock maps names
// to requests, such as "GET /users/{id}".
func keepLockedNames(claimants []claimant, locked map[string]string, owners map[string]*draft) []claimant {
	if len(locked) == 0 {
		return claimants
	}
	// free holds the names that toolmill.yaml has not given away, by request,
	// and hashed the same by request and last word.
	free := map[string][]string{}
	hashed := map[[2]string][]string{}
	shapes := make(map[string]string, len(locked))
	for _, name := range slices.Sorted(maps.Keys(locked)) {
		if owners[name] != nil || !contract.ValidName(name) {
			continue
		}
		shape := requestShape(locked[name])
		shapes[name] = shape
		free[shape] = append(free[shape], name)
		key := [2]string{shape, name[max(0, strings.LastIndexByte(name, '-')):]}
		hashed[key] = append(hashed[key], name)
	}
	senders := map[string]int{}
	for _, c := range claimants {
		senders[c.requestShape()]++
	}

	var rest []claimant
	for _, c := range claimants {
		shape := c.requestShape()
		candidates := free[shape]
		if len(candidates) != 1 || senders[shape] != 1 {
			// Several operations send this request, as when they differ only in
			// a parameter, or the lock has none for the tool. A name is then
			// known by the way in which it was made.
			suffix := c.hashSuffix()
			candidates = slices.Concat(
				[]string{c.routeName(), c.full},
				hashed[[2]string{shape, suffix}],
				hashed[[2]string{"", suffix}],
			)
		}
		i := slices.IndexFunc(candidates, func(name string) bool {
			lockedShape, isLocked := shapes[name]
			return isLocked && owners[name] == nil && (lockedShape == shape || lockedShape == "")
		})
		if i < 0 {
			rest = append(rest, c)
			continue
		}
		c.tool.Name = candidates[i]
		owners[c.tool.Name] = c.draft
	}
	return rest
}

func (c claimant) requestShape() string { return requestShape(c.op.Method + " " + c.op.Path) }

// requestShape leaves out the names of path parameters, which a spec may change
// while the request stays the same.
func requestShape(request string) string {
	for _, name := range spec.Variables(request) {
		request = strings.Replace(request, "{"+name+"}", "{}", 1)
	}
	return request
}
