package rest

import (
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/toolmill/toolmill/internal/engine/continuation"
	"github.com/toolmill/toolmill/internal/text/rawjson"
)

// more returns the value of [contract.MoreMember], for an operation with no [Paging]
// whose response leads on in the named headers.
func (a *Action) more(response *Response, names []string) jsontext.Value {
	slices.Sort(names)
	var next jsontext.Value
	link := continuation.Link(response.Header["Link"], "next")
	if link != "" {
		next = a.argumentsOfLink(link)
	}
	for _, name := range names {
		if next == nil && name != "Link" {
			next = a.argumentsOfToken(name, response.Header.Get(name))
		}
	}
	if next != nil {
		note := rawjson.Quote("There is more. Call again with these arguments, and the others unchanged.")
		return rawjson.AppendMember(rawjson.AppendMember(nil, "note", note), "arguments", next)
	}
	note := rawjson.Quote("There is more, and these headers lead to it. " +
		"Pass their value in the argument for paging, or narrow the query if the tool has none.")
	return rawjson.AppendMember(
		rawjson.AppendMember(nil, "note", note),
		"headers",
		headersObject(response.Header, names),
	)
}

// repeats reports whether a header leads to the page that was just read. Some
// APIs end a list that way, and some echo the token that they were given.
func (a *Action) repeats(name string, values []string) bool {
	if name == "Link" {
		link := continuation.Link(values, "next")
		return strings.Contains(link, "?") && strings.HasSuffix(a.request.url, link)
	}
	if a.request.Header.Get(name) == values[0] {
		return true
	}
	// A number may equal that of another parameter by chance.
	if _, err := strconv.Atoi(values[0]); err == nil {
		return false
	}
	for _, sent := range queryOfURL(a.request.url) {
		if slices.Contains(sent, values[0]) {
			return true
		}
	}
	return false
}

// argumentsOfLink returns the arguments in which a link differs from the request, or nil.
func (a *Action) argumentsOfLink(link string) (args jsontext.Value) {
	sent := queryOfURL(a.request.url)
	next := queryOfURL(link)
	for _, name := range slices.Sorted(maps.Keys(next)) {
		if slices.Equal(next[name], sent[name]) || next.Get(name) == "" {
			continue
		}
		for i := range a.op.Params {
			if p := &a.op.Params[i]; p.In == InQuery && p.Name == name {
				args = a.appendArgument(args, p, next.Get(name))
			}
		}
	}
	return args
}

// argumentsOfToken returns the argument that takes the token of a header, or nil.
func (a *Action) argumentsOfToken(header, token string) jsontext.Value {
	if strings.Contains(token, "://") {
		return a.argumentsOfLink(token)
	}
	names := make([]string, len(a.op.Params))
	for i, p := range a.op.Params {
		if p.In == InQuery || p.In == InHeader {
			names[i] = p.Name
		}
	}
	i := continuation.Parameter(header, names)
	if i < 0 {
		return nil
	}
	return a.appendArgument(nil, &a.op.Params[i], token)
}

// appendArgument adds a parameter's value in the type that the called tool wants.
// It adds nothing if that tool has no such argument.
func (a *Action) appendArgument(args jsontext.Value, p *Param, text string) jsontext.Value {
	if a.tool == nil {
		return args
	}
	schema := gjson.Get(a.tool.Schema, "properties."+gjson.Escape(p.arg()))
	types := schema.Get("[type,anyOf.#.type,oneOf.#.type]").Raw
	_, notNumber := strconv.ParseFloat(text, 64)
	isNumber := notNumber == nil && jsontext.Value(text).IsValid()
	switch {
	case !schema.Exists() || strings.Contains(types, "array"):
		return args
	case isNumber && (strings.Contains(types, "integer") || strings.Contains(types, "number")),
		(text == "true" || text == "false") && strings.Contains(types, "boolean"):
		return rawjson.AppendMember(args, p.arg(), jsontext.Value(text))
	default:
		return rawjson.AppendMember(args, p.arg(), rawjson.Quote(text))
	}
}

// queryOfURL returns as much of the query of a URL as can be read.
func queryOfURL(address string) url.Values {
	address, _, _ = strings.Cut(address, "#")
	_, rawQuery, _ := strings.Cut(address, "?")
	query, _ := url.ParseQuery(rawQuery)
	return query
}
