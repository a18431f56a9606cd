package pages

import (
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

// Encode writes a query with %20 for a space, which no server misreads.
func Encode(params url.Values) string { return strings.ReplaceAll(params.Encode(), "+", "%20") }

// Params returns the query parameters of a path.
func Params(path string) url.Values {
	_, query, _ := strings.Cut(path, "?")
	params, _ := url.ParseQuery(query) // This server has encoded it.
	return params
}

// WithParams returns a path with more parameters, which replace any of the same name.
func WithParams(path string, more url.Values) string {
	if len(more) == 0 {
		return path
	}
	params := Params(path)
	maps.Copy(params, more)
	withoutQuery, _, _ := strings.Cut(path, "?")
	return withoutQuery + "?" + Encode(params)
}

// IsPagingParam reports whether a parameter only says how a list is cut into pages.
func IsPagingParam(name string) bool {
	switch name {
	case "pageSize", "currentPage", "withTotalPages", "withTotalElements":
		return true
	}
	return false
}

// Next returns the path of the page that follows one, or "" at the end. Only the
// query of the tenant's link is taken, since the link may name another host. A
// filter that the link leaves out still holds.
func Next(path string, page gjson.Result) string {
	link, err := url.Parse(page.Get("next").Str)
	if err != nil || link.RawQuery == "" {
		return ""
	}
	next := WithParams(path, link.Query())
	if maps.EqualFunc(Params(next), Params(path), slices.Equal) {
		return ""
	}
	return next
}

// At returns the path of a collection's page of that size and number.
func At(path string, size, number int64) string {
	return WithParams(path, url.Values{
		"pageSize":    {strconv.FormatInt(size, 10)},
		"currentPage": {strconv.FormatInt(number, 10)},
	})
}

// Number returns the currentPage of a path, or 0. For some users it is an offset.
func Number(path string) int64 {
	number, _ := strconv.ParseInt(Params(path).Get("currentPage"), 10, 64)
	return number
}

// Size returns the number of items that a full page at a path has.
func Size(path string) int64 {
	size, err := strconv.ParseInt(Params(path).Get("pageSize"), 10, 64)
	if err != nil || size < 1 {
		return defaultSize
	}
	return min(size, MaxSize)
}
