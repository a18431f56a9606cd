package tenant

import (
	"net/url"
	"slices"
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
	for _, r := range t.rows {
		if r.text(member) == value {
			return r
		}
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

// withRecord gives a handler the record that the first star of its path names.
func (t *table) withRecord(handle func(*call, record) *answer) handler {
	return func(c *call) *answer {
		r := t.byID[c.args[0]]
		if r == nil {
			return missing(t.kind, c.args[0])
		}
		return handle(c, r)
	}
}

// withRecordAndBody is withRecord for a handler that also takes a JSON body.
func (t *table) withRecordAndBody(handle func(c *call, stored, body record) *answer) handler {
	return t.withRecord(func(c *call, stored record) *answer {
		return withBody(func(c *call, body record) *answer { return handle(c, stored, body) })(c)
	})
}

func (t *table) show(_ *call, r record) *answer { return ok(t.kind, r) }

func (t *table) removeOne(_ *call, r record) *answer {
	id := r.text("id")
	return t.remove(func(r record) bool { return r.text("id") == id })
}

func (t *table) update(c *call, stored, body record) *answer { return t.show(c, stored.merge(body)) }

// serveGet adds the route that reads one record of a table.
func (p *platform) serveGet(t *table) { p.on("GET "+t.path+"/*", t.withRecord(t.show)) }

// serveDelete adds the route that deletes one record of a table.
func (p *platform) serveDelete(t *table) { p.on("DELETE "+t.path+"/*", t.withRecord(t.removeOne)) }

// checkUnique refuses a new record that lacks one of these members, or shares its value with another.
func (t *table) checkUnique(body record, members ...string) *answer {
	for _, member := range members {
		if body.text(member) != "" && t.find(member, body.text(member)) != nil {
			return duplicate(t.kind, body.text(member))
		}
	}
	return body.require(members...)
}
