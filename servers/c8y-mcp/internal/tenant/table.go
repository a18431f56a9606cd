package tenant

import (
	"cmp"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/toolmill/toolmill/internal/demokit"
)

const (
	defaultPageSize = 5
	maxPageSize     = 2000
)

// table is a collection of records with ids, oldest first.
type table struct {
	// path is the collection's, and member is what a page calls its list.
	path, member string
	// kind is the vendor media type of one record, and its name in messages.
	kind string
	rows []record
	byID map[string]record
}

func newTable(path, member, kind string) *table {
	return &table{path: path, member: member, kind: kind, byID: map[string]record{}}
}

func (t *table) self(id string) string { return origin + t.path + "/" + url.PathEscape(id) }

func (t *table) add(id string, r record) record {
	t.rows = append(t.rows, r)
	t.byID[id] = r
	return r.set(fields{"id": id, "self": t.self(id)})
}

// find returns the first record whose member has this value, or nil.
func (t *table) find(member, value string) record {
	if at := slices.IndexFunc(t.rows, func(r record) bool { return r.text(member) == value }); at >= 0 {
		return t.rows[at]
	}
	return nil
}

func (t *table) remove(match func(record) bool) *answer {
	t.rows = slices.DeleteFunc(t.rows, func(r record) bool {
		if !match(r) {
			return false
		}
		delete(t.byID, r.text("id"))
		return true
	})
	return deleted()
}

// one finds the record that the path's first star names.
func (t *table) one(handle func(*call, record) *answer) handler {
	return func(c *call) *answer {
		r := t.byID[c.args[0]]
		if r == nil {
			return missing(t.kind, c.args[0])
		}
		return handle(c, r)
	}
}

// edit is one with a JSON body.
func (t *table) edit(handle func(c *call, stored, body record) *answer) handler {
	return t.one(func(c *call, stored record) *answer {
		return withBody(func(c *call, body record) *answer { return handle(c, stored, body) })(c)
	})
}

func (t *table) show(_ *call, r record) *answer { return ok(t.kind, r) }

func (t *table) drop(_ *call, r record) *answer {
	id := r.text("id")
	return t.remove(func(r record) bool { return r.text("id") == id })
}

// serve adds the routes that read one record and, if it can be, delete it.
func (p *platform) serve(t *table, deletable bool) {
	p.on("GET "+t.path+"/*", t.one(t.show))
	if deletable {
		p.on("DELETE "+t.path+"/*", t.one(t.drop))
	}
}

func (p *platform) pageOf(c *call, t *table, rows []record) *answer {
	return p.page(c, t.kind+"collection", t.member, rows, nil)
}

// page answers with the part of rows that the query asks for, each through view
// if there is one. As on a real tenant a full page links to a next one, even if
// that will be empty.
func (p *platform) page(c *call, kind, member string, rows []record, view func(record) record) *answer {
	number := func(name string) int {
		n, _ := strconv.Atoi(c.query.Get(name))
		return n
	}
	size := min(cmp.Or(number("pageSize"), defaultPageSize), maxPageSize)
	current := cmp.Or(number("currentPage"), 1)
	from := (current - 1) * size
	take := size
	step := 1
	filtered := p.opts.InventoryRoles &&
		slices.ContainsFunc([]string{"/inventory/", "/alarm/", "/event/", "/measurement/", "/devicecontrol/"},
			func(prefix string) bool { return strings.HasPrefix(c.URL.Path, prefix) })
	if filtered {
		take = max(size-1, 1)
		from, step = current-1, take
	}
	items := rows[min(from, len(rows)):min(from+take, len(rows))]
	if view != nil {
		items = demokit.Map(items, view)
	}
	link := func(page int) string {
		query := maps.Clone(c.query)
		query.Set("pageSize", strconv.Itoa(size))
		query.Set("currentPage", strconv.Itoa(page))
		return origin + c.URL.EscapedPath() + "?" + query.Encode()
	}
	statistics := fields{"pageSize": size, "currentPage": current}
	if c.flag("withTotalPages") && !filtered {
		statistics["totalPages"] = (len(rows) + size - 1) / size
	}
	if c.flag("withTotalElements") && !filtered {
		statistics["totalElements"] = len(rows)
	}
	body := fields{"self": link(current), member: items, "statistics": statistics}
	if len(items) == size || filtered && len(items) > 0 {
		body["next"] = link(current + step)
	}
	if current > step {
		body["prev"] = link(current - step)
	}
	return ok(kind, body)
}

// byTime sorts rows by a time member. Of two at the same time, the one that was
// added later is the newer.
func byTime(rows []record, member string, newestFirst bool) []record {
	slices.SortStableFunc(rows, func(a, b record) int { return a.time(member).Compare(b.time(member)) })
	if newestFirst {
		slices.Reverse(rows)
	}
	return rows
}

// vacant refuses a new record that lacks one of these members, or shares its value with another.
func (t *table) vacant(body record, members ...string) *answer {
	for _, member := range members {
		if body.text(member) != "" && t.find(member, body.text(member)) != nil {
			return duplicate(t.kind, body.text(member))
		}
	}
	return body.require(members...)
}
