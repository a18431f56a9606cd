package model

import (
	"maps"
	"slices"
	"strings"

	"github.com/toolmill/toolmill/internal/engine/contract"
)

// lockedNames holds the names of a lock that toolmill.yaml has not given away.
type lockedNames struct {
	// requests holds the shape of each name's request, which is "" if the lock has none.
	requests  map[string]string
	byRequest map[string][]string
	byEnding  map[nameEnding][]string
}

// nameEnding finds a shortened name by its request and the hash at its end.
type nameEnding struct{ request, suffix string }

// readLockedNames indexes a lock, which maps names to requests such as "GET /users/{id}".
func readLockedNames(locked map[string]string, owners nameOwners) lockedNames {
	names := lockedNames{
		requests:  make(map[string]string, len(locked)),
		byRequest: map[string][]string{},
		byEnding:  map[nameEnding][]string{},
	}
	for _, name := range slices.Sorted(maps.Keys(locked)) {
		if owners[name] != nil || !contract.ValidName(name) {
			continue
		}
		request := requestShape(locked[name])
		names.requests[name] = request
		names.byRequest[request] = append(names.byRequest[request], name)
		ending := nameEnding{request, name[max(0, strings.LastIndexByte(name, '-')):]}
		names.byEnding[ending] = append(names.byEnding[ending], name)
	}
	return names
}

// keepLockedNames gives each claimant the name that the lock has for its
// request, and returns those that the lock does not know.
func keepLockedNames(claimants []claimant, locked map[string]string, owners nameOwners) (unnamed []claimant) {
	if len(locked) == 0 {
		return claimants
	}
	names := readLockedNames(locked, owners)
	senders := map[string]int{}
	for _, c := range claimants {
		senders[c.requestShape()]++
	}
	for _, c := range claimants {
		request := c.requestShape()
		candidates := names.byRequest[request]
		if len(candidates) != 1 || senders[request] != 1 {
			// Several operations send this request, as when they differ only in
			// a parameter, or the lock has none for the tool. A name is then
			// known by the way in which it was made.
			suffix := c.hashSuffix()
			candidates = slices.Concat(
				[]string{c.routeName(), c.full},
				names.byEnding[nameEnding{request, suffix}],
				names.byEnding[nameEnding{"", suffix}],
			)
		}
		found := slices.IndexFunc(candidates, func(name string) bool {
			lockedRequest, isLocked := names.requests[name]
			return isLocked && owners[name] == nil && (lockedRequest == request || lockedRequest == "")
		})
		if found < 0 {
			unnamed = append(unnamed, c)
			continue
		}
		c.tool.Name = candidates[found]
		owners[c.tool.Name] = c.draft
	}
	return unnamed
}

func (c claimant) requestShape() string { return requestShape(c.op.Method + " " + c.op.Path) }
