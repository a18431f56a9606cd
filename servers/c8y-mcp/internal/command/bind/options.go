package bind

import (
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/toolmill/toolmill/internal/backend/httpapi"
	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/command/flags"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/command/run"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/pages"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/session/profile"
)

// applyOptions adds the flags that every command takes to a request. The
// parameters of paging are added only if the endpoint may return a list.
func applyOptions(request *run.Request, options *flags.Options, mayList bool) error {
	if err := refusePagedChange(request.Method, options); err != nil {
		return err
	}
	query := url.Values{}
	if mayList {
		query = pagingParams(request, options)
	}
	if err := addCustomParams(query, options.QueryParams); err != nil {
		return err
	}
	request.Path = pages.WithParams(request.Path, query)

	if options.ProcessingMode != "" {
		request.Header.Set(profile.ProcessingModeHeader, options.ProcessingMode)
	}
	return addHeaders(request.Header, options.Headers)
}

// refusePagedChange stops a caller who believes that paging limits an update or a delete.
func refusePagedChange(method string, options *flags.Options) error {
	if httpapi.EffectOf(method) <= sdk.Create {
		return nil
	}
	const message = "does not limit what a %s changes; " +
		"a change to a collection needs a filter that fits only the items that are meant"
	switch {
	case options.PageSize != 0:
		return sdk.Invalidf("pageSize", message, method)
	case options.CurrentPage != 0:
		return sdk.Invalidf("currentPage", message, method)
	case options.TotalPages != 0:
		return sdk.Invalidf("totalPages", message, method)
	}
	return nil
}

func pagingParams(request *run.Request, options *flags.Options) url.Values {
	query := url.Values{}
	readsAll := options.IncludeAll && request.Method == http.MethodGet
	switch {
	case options.PageSize != 0:
		query.Set("pageSize", strconv.FormatInt(options.PageSize, 10))
	case readsAll && !pages.Params(request.Path).Has("pageSize"):
		query.Set("pageSize", strconv.Itoa(pages.MaxSize))
	}
	if options.CurrentPage != 0 {
		query.Set("currentPage", strconv.FormatInt(options.CurrentPage, 10))
	}
	if options.WithTotalPages {
		query.Set("withTotalPages", "true")
	}
	if options.WithTotalElements {
		query.Set("withTotalElements", "true")
	}
	return query
}

func addCustomParams(query url.Values, entries []string) error {
	params, err := readPairs("customQueryParam", entries, "=")
	if err != nil {
		return err
	}
	for _, param := range params {
		if param.value == "" {
			const message = "gives %s no value, so the tenant would ignore it; leave it out for no filter"
			return sdk.Invalidf("customQueryParam", message, param.name)
		}
		query.Add(param.name, param.value)
	}
	return nil
}

func addHeaders(header http.Header, entries []string) error {
	headers, err := readPairs("header", entries, ":")
	if err != nil {
		return err
	}
	for _, given := range headers {
		if !slices.Contains(harmlessHeaders(), http.CanonicalHeaderKey(given.name)) {
			const message = "The header %q could change the request's credentials, target, method or meaning. " +
				"These can be set: %s."
			return sdk.Refusedf(message, given.name, strings.Join(harmlessHeaders(), ", "))
		}
		header.Set(given.name, given.value)
	}
	return nil
}

// harmlessHeaders are those that an agent may set. A list of the dangerous ones
// could never be complete.
func harmlessHeaders() []string {
	return []string{
		"Accept", "Accept-Language", "Cache-Control",
		"If-Match", "If-None-Match", "If-Modified-Since", "If-Unmodified-Since", "Range",
		profile.ProcessingModeHeader, "X-Cumulocity-System-Of-Units",
		"X-Request-Id", "X-Correlation-Id",
	}
}

type pair struct{ name, value string }

// readPairs reads entries of a name, a separator and a value. An entry with no
// separator is the rest of a value that had a comma.
func readPairs(flagName string, entries []string, separator string) ([]pair, error) {
	var pairs []pair
	for _, entry := range entries {
		name, value, hasSeparator := strings.Cut(entry, separator)
		name = strings.TrimSpace(name)
		switch {
		case hasSeparator && name != "":
			pairs = append(pairs, pair{name: name, value: strings.TrimSpace(value)})
		case !hasSeparator && len(pairs) > 0:
			pairs[len(pairs)-1].value += "," + entry
		default:
			return nil, sdk.Invalidf(flagName, "must be NAME%sVALUE", separator)
		}
	}
	return pairs, nil
}

// applySessionDefaults adds the session's query parameters to a request. They
// and the session's headers may confine what a command reaches, so a command
// cannot give one of them another value. The session's client adds the headers.
func applySessionDefaults(request *run.Request, limits *profile.Limits) error {
	for name, values := range request.Header {
		fixed, isFixed := limits.Header[name]
		if isFixed && !slices.Equal(values, fixed) {
			return sdk.Refusedf("The session's settings.defaults.header fixes the header %s.", name)
		}
	}
	if len(limits.QueryParams) == 0 {
		return nil
	}
	given := pages.Params(request.Path)
	missing := url.Values{}
	for name, fixed := range limits.QueryParams {
		switch {
		case pages.IsPagingParam(name):
			// It confines nothing, so it is only a default, and only for a read.
			if !given.Has(name) && request.Method == http.MethodGet {
				missing[name] = fixed
			}
		case !given.Has(name):
			missing[name] = fixed
		case !slices.Equal(given[name], fixed):
			const message = "The session's settings.defaults.customQueryParam fixes the parameter %q, " +
				"and this command gives it another value."
			return sdk.Refusedf(message, name)
		}
	}
	request.Path = pages.WithParams(request.Path, missing)
	return nil
}
