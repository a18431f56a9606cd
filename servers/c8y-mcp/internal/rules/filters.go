package rules

import (
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/toolmill/toolmill/internal/backend/httpapi"
	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/sdk/rest"
	"github.com/toolmill/toolmill/sdk/rest/cmdtable"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/route"
)

// checkFilters refuses a change to a whole collection. A tenant ignores a filter
// that is empty or that it does not know, so those are refused too.
func (r *Rules) checkFilters(method string, path route.Path, query url.Values) error {
	filters, changesCollection := r.filtersOf(method, path)
	if !changesCollection {
		return nil
	}
	isBlank := func(value string) bool { return strings.Trim(value, ", \t") == "" }
	isNarrowed := false
	for name, values := range query {
		if !slices.Contains(filters, name) {
			const message = "is no filter of this request, so the tenant would ignore it " +
				"and change more than is meant; the filters are %q"
			return sdk.Invalidf(name, message, filters)
		}
		if slices.ContainsFunc(values, isBlank) {
			return sdk.Invalidf(name, "is empty, so the tenant would ignore it and change more than is meant")
		}
		// A parameter such as withSourceAssets only widens another filter.
		if !strings.HasPrefix(name, "with") {
			isNarrowed = true
		}
	}
	if isNarrowed {
		return nil
	}
	const message = "%s on a collection needs a filter; without one it would change every item of the tenant."
	refusal := sdk.Refusedf(message, method)
	refusal.Hint = "Add a filter such as --device, --type or --dateTo, or name the items by id."
	return refusal
}

// filtersOf reports whether a request changes a collection, and returns the query
// parameters that narrow the change.
func (r *Rules) filtersOf(method string, path route.Path) (filters []string, changesCollection bool) {
	updatesAlarms := httpapi.EffectOf(method) == sdk.Update && path.Is("/alarm/alarms")
	if method != http.MethodDelete && !updatesAlarms {
		return nil, false
	}
	routes := r.table.Routes(method, path)
	if len(routes) == 0 {
		// The spec has no such delete, but an older tenant may.
		return nil, r.isCollection(path)
	}
	for _, found := range routes {
		if namesOneItem := strings.HasSuffix(found.Op.Path, "}"); namesOneItem {
			continue
		}
		for _, param := range found.Op.Params {
			if param.In == rest.InQuery {
				filters = append(filters, param.Name)
			}
		}
	}
	return filters, filters != nil
}

// isCollection reports whether a GET of a path gives a list.
func (r *Rules) isCollection(path route.Path) bool {
	lists := func(command *cmdtable.Command) bool { return command.Items != "" }
	for _, found := range r.table.Routes(http.MethodGet, path) {
		if slices.ContainsFunc(found.Commands, lists) {
			return true
		}
	}
	return false
}
