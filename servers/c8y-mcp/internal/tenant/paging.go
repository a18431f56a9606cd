package tenant

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/toolmill/toolmill/internal/plumbing/demokit"
)

const (
	defaultPageSize = 5
	maxPageSize     = 2000
)

func (p *platform) pageOf(c *call, t *table, rows []record) *answer {
	return p.page(c, t.kind+"collection", t.member, rows, nil)
}

// page answers with the part of rows that the query asks for, each through view
// if there is one. As on a real tenant, a full page links to a next one even if
// that will be empty.
func (p *platform) page(c *call, kind, member string, rows []record, view func(record) record) *answer {
	size := min(cmp.Or(c.number("pageSize"), defaultPageSize), maxPageSize)
	current := cmp.Or(c.number("currentPage"), 1)
	start := (current - 1) * size
	count := size
	// step is what currentPage grows by from one page to the next.
	step := 1
	byOffset := p.pagesByOffset(c)
	if byOffset {
		start = current - 1
		count = max(size-1, 1)
		step = count
	}
	items := rows[min(start, len(rows)):min(start+count, len(rows))]
	if view != nil {
		items = demokit.Map(items, view)
	}

	statistics := fields{"pageSize": size, "currentPage": current}
	if c.isOn("withTotalPages") && !byOffset {
		statistics["totalPages"] = (len(rows) + size - 1) / size
	}
	if c.isOn("withTotalElements") && !byOffset {
		statistics["totalElements"] = len(rows)
	}
	body := fields{"self": c.pageLink(size, current), member: items, "statistics": statistics}
	if len(items) == size || byOffset && len(items) > 0 {
		body["next"] = c.pageLink(size, current+step)
	}
	if current > step {
		body["prev"] = c.pageLink(size, current-step)
	}
	return ok(kind, body)
}

// pagesByOffset reports whether [Options.InventoryRoles] applies to a request.
func (p *platform) pagesByOffset(c *call) bool {
	restricted := []string{"/inventory/", "/alarm/", "/event/", "/measurement/", "/devicecontrol/"}
	isBelow := func(prefix string) bool { return strings.HasPrefix(c.URL.Path, prefix) }
	return p.opts.InventoryRoles && slices.ContainsFunc(restricted, isBelow)
}

func (c *call) pageLink(size, number int) string {
	query := maps.Clone(c.query)
	query.Set("pageSize", strconv.Itoa(size))
	query.Set("currentPage", strconv.Itoa(number))
	return origin + c.URL.EscapedPath() + "?" + query.Encode()
}

// oldestFirst sorts rows by the time in a member. Of two at the same time, the one
// that was added first is the older.
func oldestFirst(rows []record, member string) []record {
	slices.SortStableFunc(rows, func(a, b record) int { return a.time(member).Compare(b.time(member)) })
	return rows
}

func newestFirst(rows []record, member string) []record {
	slices.Reverse(oldestFirst(rows, member))
	return rows
}
