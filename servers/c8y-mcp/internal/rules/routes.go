package rules

import (
	"context"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/sdk/rest"
	"github.com/toolmill/toolmill/sdk/rest/cmdtable"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/lookup"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/route"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/table"
)

// Judge decides on all that a prepared command declares. It may read from the
// tenant to learn what a write would touch.
func (r *Rules) Judge(ctx context.Context, c *cmdtable.Command, steps []sdk.Step) error {
	for _, step := range steps {
		if err := r.Gate(ctx, step); err != nil {
			return err
		}
		for _, path := range readings(ctx, step) {
			if c.Words == table.API {
				if err := r.root(path); err != nil {
					return err
				}
			}
			if step.Method != "" && rest.EffectOf(step.Method) != sdk.Read {
				if err := r.objects(ctx, c, step, path); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// Gate decides on one request by its route alone. Every request passes it as
// it leaves, the lookups of names too.
func (r *Rules) Gate(ctx context.Context, step sdk.Step) error {
	if step.Method == "" {
		return nil
	}
	_, rawQuery := route.Split(step.URL)
	query, err := url.ParseQuery(rawQuery)
	if err != nil {
		return sdk.Refusedf("The request's query cannot be read: %v.", err)
	}
	for name := range query {
		if strings.EqualFold(strings.TrimSpace(name), "_method") || strings.Contains(strings.ToLower(name), "-method") {
			return sdk.Refusedf("The query parameter %q could change the request's method.", name)
		}
	}
	for _, path := range readings(ctx, step) {
		if err := r.route(step.Method, path); err != nil {
			return err
		}
		if err := r.filtered(step.Method, path, query); err != nil {
			return err
		}
	}
	return nil
}

// readings leaves out the path of the session's base URL, if it has one.
func readings(ctx context.Context, step sdk.Step) []route.Path {
	if client, err := rest.ClientFrom(ctx); err == nil {
		return route.Readings(strings.TrimPrefix(step.URL, client.BaseURL()))
	}
	return route.Readings(step.URL)
}

func (r *Rules) route(method string, path route.Path) error {
	switch {
	case path.Under("/tenant/oauth"):
		return sdk.Refusedf("Logging in is the server's own job, and its answer is a credential.")
	case path.Under("/s"):
		return sdk.Refusedf(
			"SmartREST is not offered, since its templates can stand for any request. Use the commands or the REST API.",
		)
	case path.Under("/notification/realtime"),
		path.Under("/notification/operations"),
		path.Under("/cep/realtime"),
		path.Under("/devicecontrol/notifications"):
		return &sdk.Problem{
			Type:   "not_offered",
			Title:  "Not Offered",
			Status: http.StatusNotImplemented,
			Detail: "Subscriptions are not offered.",
			Hint:   "Call a list command with --dateFrom again as needed, or use `operations wait`.",
		}
	}
	if by := r.deny.everyDelete(); by != "" && rest.EffectOf(method) == sdk.Delete {
		return sdk.Refusedf("Every delete is denied by the pattern %q.", by)
	}
	for _, found := range r.routes(method, path) {
		for _, c := range found.Commands {
			if c.Narrow {
				continue
			}
			if by := r.deny.find(c.Words); by != "" {
				return sdk.Refusedf(
					"%s %s belongs to %q, which is denied by the pattern %q.",
					found.Op.Method,
					found.Op.Path,
					c.Words,
					by,
				)
			}
		}
	}
	return nil
}

// routes returns the routes of a request, and those whose work it does as well:
// a batch is no way around the command for one item.
func (r *Rules) routes(method string, path route.Path) []*table.Route {
	found := r.table.Routes(method, path)
	also := func(method string, segments ...string) { found = append(found, r.table.Routes(method, segments)...) }
	switch {
	case rest.EffectOf(method) == sdk.Update && path.Is(lookup.Inventory),
		method == http.MethodDelete && path.Is(lookup.Inventory+"/{id}/{children}"):
		also(method, append(slices.Clone(path), "{id}")...)
	case method != http.MethodPost:
	case path.Is("/alarm/alarms/upsert"):
		also(http.MethodPost, "alarm", "alarms")
		also(http.MethodPut, "alarm", "alarms", "{id}")
	case path.Is("/devicecontrol/bulkNewDeviceRequests"):
		also(http.MethodPost, "devicecontrol", "newDeviceRequests")
	case path.Is("/tenant/tenants/{tenant}/trusted-certificates/bulk"):
		also(http.MethodPost, path[:len(path)-1]...)
	case path.Is("/identity/search"):
		also(http.MethodGet, "identity", "externalIds", "{type}", "{id}")
	}
	// What a known path does on a method that the spec lacks is anyone's guess.
	if len(found) == 0 {
		for _, other := range []string{http.MethodGet, http.MethodPost, http.MethodPut, http.MethodDelete} {
			also(other, path...)
		}
	}
	return found
}

// root keeps api from all that lies below a denied group, known to the table or not.
func (r *Rules) root(path route.Path) error {
	for _, group := range r.table.Groups {
		if group.Root != "" && path.Under(group.Root) {
			if by := r.deny.find(group.Words); by != "" {
				return sdk.Refusedf(
					"api cannot reach %s, since %q is denied by the pattern %q.",
					group.Root,
					group.Words,
					by,
				)
			}
		}
	}
	return nil
}

// filtered refuses a change to a whole collection. A tenant ignores a filter
// that is empty or that it does not know, so those are refused too.
func (r *Rules) filtered(method string, path route.Path, query url.Values) error {
	filters, isCollection := r.filters(method, path)
	if !isCollection {
		return nil
	}
	narrowed := false
	for name, values := range query {
		switch {
		case !slices.Contains(filters, name):
			return sdk.Invalidf(
				name,
				"is no filter of this request, so the tenant would ignore it and change more than is meant; the filters are %q",
				filters,
			)
		case slices.ContainsFunc(values, func(value string) bool { return strings.Trim(value, ", \t") == "" }):
			return sdk.Invalidf(name, "is empty, so the tenant would ignore it and change more than is meant")
		}
		narrowed = narrowed || !strings.HasPrefix(name, "with")
	}
	if narrowed {
		return nil
	}
	refusal := sdk.Refusedf(
		"%s on a collection needs a filter; without one it would change every item of the tenant.",
		method,
	)
	refusal.Hint = "Add a filter such as --device, --type or --dateTo, or name the items by id."
	return refusal
}

func (r *Rules) filters(method string, path route.Path) (filters []string, isCollection bool) {
	if method != http.MethodDelete && (rest.EffectOf(method) != sdk.Update || !path.Is("/alarm/alarms")) {
		return nil, false
	}
	routes := r.table.Routes(method, path)
	if len(routes) == 0 {
		// The spec has no such delete, but an older tenant may.
		return nil, slices.ContainsFunc(r.table.Routes(http.MethodGet, path), func(found *table.Route) bool {
			return slices.ContainsFunc(found.Commands, func(c *cmdtable.Command) bool { return c.Items != "" })
		})
	}
	for _, found := range routes {
		for _, param := range found.Op.Params {
			if param.In == rest.InQuery && !strings.HasSuffix(found.Op.Path, "}") {
				filters = append(filters, param.Name)
			}
		}
	}
	return filters, filters != nil
}
