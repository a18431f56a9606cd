package tenant

import (
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/toolmill/toolmill/internal/demokit"
)

// platform is the content of a tenant and the operations on it.
type platform struct {
	opts   Options
	routes []route
	// now is the time of the request being served.
	now    time.Time
	lastID int

	objects, alarms, events, measurements, operations, bulks *table
	users, groups, applications, accesses                    *table
	externalIDs, options                                     []record
	links                                                    []link
	members                                                  []membership
	// files holds contents by the id of a managed object or an event.
	files map[string]file
	// running holds the operations that their devices have yet to finish.
	running []record
}

func newPlatform(opts Options, now time.Time) *platform {
	p := &platform{opts: opts, now: now, files: map[string]file{}}
	p.serveInventory()
	p.serveChildren()
	p.serveIdentity()
	p.serveAlarms()
	p.serveEvents()
	p.serveMeasurements()
	p.serveBinaries()
	p.serveOperations()
	p.serveBulkOperations()
	p.serveRegistrations()
	p.serveAudit()
	p.serveUsers()
	p.serveGroups()
	p.serveApplications()
	p.serveTenant()
	p.serveRemoteAccess()
	p.addSample()
	return p
}

func (p *platform) newID() string {
	p.lastID++
	return strconv.Itoa(p.lastID)
}

// call is one authenticated request.
type call struct {
	*http.Request
	query url.Values
	body  []byte
	// args holds what the pattern's stars matched, decoded.
	args []string
}

type handler func(*call) *answer

type route struct {
	method   string
	segments []string
	handle   handler
}

// on adds a route such as "GET /alarm/alarms/*". The first that matches wins.
func (p *platform) on(pattern string, handle handler) {
	method, path, _ := strings.Cut(pattern, " ")
	p.routes = append(p.routes, route{method, strings.Split(path, "/"), handle})
}

func (p *platform) dispatch(r *http.Request, body []byte) *answer {
	segments := demokit.Map(strings.Split(strings.TrimSuffix(r.URL.EscapedPath(), "/"), "/"), func(s string) string {
		plain, _ := url.PathUnescape(s) // EscapedPath is always valid
		return plain
	})
	method := r.Method
	if override := r.Header.Get("X-HTTP-METHOD"); method == http.MethodPost && override != "" {
		method = override
	}
	for _, route := range p.routes {
		if route.method != method ||
			!slices.EqualFunc(
				route.segments,
				segments,
				func(want, got string) bool { return want == "*" || want == got },
			) {
			continue
		}
		c := &call{Request: r, query: r.URL.Query(), body: body}
		for i, segment := range route.segments {
			if segment == "*" {
				c.args = append(c.args, segments[i])
			}
		}
		if refusal := c.checkQuery(); refusal != nil {
			return refusal
		}
		return route.handle(c)
	}
	return notImplemented(r)
}

func (p *platform) do(method, target, body string) *answer {
	r, err := http.NewRequest(method, target, nil)
	if err != nil {
		return refuse(http.StatusBadRequest, "general/badRequest", "%v", err)
	}
	r.Header.Set("Content-Type", "application/json")
	return p.dispatch(r, []byte(body))
}

// checkQuery refuses times and page numbers that are none, so that handlers need not.
func (c *call) checkQuery() *answer {
	for name := range c.query {
		value := c.query.Get(name)
		if _, err := parseTime(
			value,
		); err != nil &&
			(strings.HasSuffix(name, "From") || strings.HasSuffix(name, "To")) {
			return invalid("The parameter %s is not a time in ISO 8601 format: '%s'", name, value)
		}
		if n, err := strconv.ParseInt(
			value,
			10,
			32,
		); (err != nil || n < 1) &&
			(name == "pageSize" || name == "currentPage") {
			return invalid("The parameter %s must be a positive number: '%s'", name, value)
		}
	}
	return nil
}

// withBody decodes a JSON object for a handler.
func withBody(handle func(*call, record) *answer) handler {
	return func(c *call) *answer {
		if !c.sends("json") {
			return refuse(
				http.StatusUnsupportedMediaType,
				"general/unsupportedMediaType",
				"The media type is not supported.",
			)
		}
		var body record
		if err := json.Unmarshal(c.body, &body); err != nil || body == nil {
			return invalid("The request body is not a JSON object.")
		}
		return handle(c, body)
	}
}

// records decodes a member that is a list of objects.
func (r record) records(name string) ([]record, *answer) {
	var list []record
	if err := json.Unmarshal(
		r[name],
		&list,
	); err != nil ||
		slices.ContainsFunc(list, func(r record) bool { return r == nil }) {
		return nil, invalid("The member %s must be a list of objects.", name)
	}
	return list, nil
}

// sends reports whether the request's media type has this part, in lower case.
func (c *call) sends(part string) bool {
	return strings.Contains(strings.ToLower(c.Header.Get("Content-Type")), part)
}

func (c *call) flag(name string) bool { return strings.EqualFold(c.query.Get(name), "true") }

// list returns the values of a parameter that is repeated or comma-joined.
func (c *call) list(name string) []string {
	return strings.FieldsFunc(strings.Join(c.query[name], ","), func(r rune) bool { return r == ',' })
}

// is reports whether a filter is absent or has this value.
func (c *call) is(name, value string) bool {
	return c.query.Get(name) == "" || c.query.Get(name) == value
}

// among reports whether a filter that takes a list is absent or holds this value.
func (c *call) among(name, value string) bool {
	return c.query.Get(name) == "" || slices.Contains(c.list(name), value)
}

// names reports whether a filter is absent or names a member of the record.
func (c *call) names(name string, r record) bool {
	return c.query.Get(name) == "" || r.has(c.query.Get(name))
}

// spans reports whether a member's time lies within a pair of filters, such as
// dateFrom and dateTo for the prefix "date".
func (c *call) spans(prefix string, r record, member string) bool {
	from, noFrom := parseTime(c.query.Get(prefix + "From"))
	to, noTo := parseTime(c.query.Get(prefix + "To"))
	return (noFrom != nil || !r.time(member).Before(from)) && (noTo != nil || r.time(member).Before(to))
}

// reverted reports whether the order is to be turned, which only a range query can ask.
func (c *call) reverted() bool {
	return c.flag("revert") && (c.query.Has("dateFrom") || c.query.Has("dateTo"))
}
