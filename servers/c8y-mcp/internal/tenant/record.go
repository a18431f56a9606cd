package tenant

import (
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/toolmill/toolmill/internal/plumbing/demokit"
)

// record is a stored object. Its members stay text, because most of them are
// the user's own fragments.
type record map[string]jsontext.Value

// fields is JSON that this package writes out in place.
type fields = map[string]any

func newRecord(members fields) record { return record{}.set(members) }

// stamp writes a time as the platform does.
func stamp(t time.Time) string { return t.UTC().Format("2006-01-02T15:04:05.000Z") }

// get returns the value at a dotted path.
func (r record) get(path string) gjson.Result {
	name, rest, nested := strings.Cut(path, ".")
	if nested {
		return gjson.GetBytes(r[name], rest)
	}
	return gjson.ParseBytes(r[name])
}

func (r record) text(path string) string { return r.get(path).String() }

func (r record) time(path string) time.Time {
	t, _ := parseTime(r.text(path))
	return t
}

func (r record) has(name string) bool { return r[name] != nil }

// set changes the record and returns it.
func (r record) set(members fields) record {
	for name, value := range members {
		r[name] = demokit.JSON(value)
	}
	return r
}

// with returns a changed copy.
func (r record) with(members fields) record { return maps.Clone(r).set(members) }

// merge applies a PUT: a member replaces its namesake whole, and null removes
// it. Changes to the id, the self link and the fixed members are ignored.
func (r record) merge(changes record, fixed ...string) record {
	for name, value := range changes {
		switch {
		case name == "id" || name == "self" || slices.Contains(fixed, name):
		case value.Kind() == 'n':
			delete(r, name)
		default:
			r[name] = value
		}
	}
	return r
}

// require refuses a record that lacks one of the paths, or whose time cannot be read.
func (r record) require(paths ...string) *answer {
	lacking := slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return r.text(path) != "" })
	if len(lacking) > 0 {
		return invalid("Following mandatory fields should be included: %s", strings.Join(lacking, ","))
	}
	if slices.Contains(paths, "time") && r.time("time").IsZero() {
		return invalid("The time '%s' is not in ISO 8601 format.", r.text("time"))
	}
	return nil
}

// checkOneOf refuses a member that is present with another value than those allowed.
func (r record) checkOneOf(name string, allowed ...string) *answer {
	if r.has(name) && !slices.Contains(allowed, r.text(name)) {
		return invalid("The %s must be one of %s.", name, strings.Join(allowed, ", "))
	}
	return nil
}

func parseTime(text string) (time.Time, error) {
	if len(text) == len(time.DateOnly) {
		return time.Parse(time.DateOnly, text)
	}
	return time.Parse(time.RFC3339, text)
}

// records decodes a member that is a list of objects.
func (r record) records(name string) ([]record, *answer) {
	var list []record
	err := json.Unmarshal(r[name], &list)
	if err != nil || slices.ContainsFunc(list, func(item record) bool { return item == nil }) {
		return nil, invalid("The member %s must be a list of objects.", name)
	}
	return list, nil
}
