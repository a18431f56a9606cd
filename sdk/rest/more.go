package rest

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolmill/toolmill/internal/engine/continuation"
	"github.com/toolmill/toolmill/internal/text/rawjson"
	"github.com/toolmill/toolmill/internal/text/toolschema"
)

// wayToMore returns the value of [contract.MoreMember], for an operation with no
// [Paging] whose response leads on in the named headers.
func (a *Action) wayToMore(response *Response, headers []string) jsontext.Value {
	const (
		withArguments = "There is more. Call again with these arguments, and the others unchanged."
		withHeaders   = "There is more, and these headers lead to it. " +
			"Pass their value in the argument for paging, or narrow the query if the tool has none."
	)
	if args := a.argumentsOfNextPage(response, headers); args != nil {
		more := rawjson.AppendMember(nil, "note", rawjson.Quote(withArguments))
		return rawjson.AppendMember(more, "arguments", args)
	}
	more := rawjson.AppendMember(nil, "note", rawjson.Quote(withHeaders))
	return rawjson.AppendMember(more, "headers", headersObject(response.Header, headers))
}

// argumentsOfNextPage returns the arguments that the headers call for, or nil.
func (a *Action) argumentsOfNextPage(response *Response, headers []string) jsontext.Value {
	link := continuation.Link(response.Header["Link"], "next")
	if args := a.argumentsOfLink(link); args != nil {
		return args
	}
	for _, name := range slices.Sorted(slices.Values(headers)) {
		if name == "Link" {
			continue
		}
		if args := a.argumentsOfToken(name, response.Header.Get(name)); args != nil {
			return args
		}
	}
	return nil
}

// leadsToSamePage reports whether a header leads to the page that was just read.
// Some APIs end a list that way, and some echo the token that they were given.
func (a *Action) leadsToSamePage(name string, values []string) bool {
	if name == "Link" {
		link := continuation.Link(values, "next")
		return strings.Contains(link, "?") && strings.HasSuffix(a.request.url, link)
	}
	token := values[0]
	if a.request.Header.Get(name) == token {
		return true
	}
	// A number may equal that of another parameter by chance.
	if _, err := strconv.Atoi(token); err == nil {
		return false
	}
	for _, sent := range queryOfURL(a.request.url) {
		if slices.Contains(sent, token) {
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
		if p := a.op.queryParam(name); p != nil {
			args = a.appendArgument(args, p, next.Get(name))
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
	schema := toolschema.Of(a.tool.Schema).Property(p.arg())
	if !schema.Exists() || schema.HasType("array") {
		return args
	}
	_, err := strconv.ParseFloat(text, 64)
	isNumber := err == nil && jsontext.Value(text).IsValid()
	fitsAsNumber := isNumber && (schema.HasType("integer") || schema.HasType("number"))
	fitsAsBoolean := (text == "true" || text == "false") && schema.HasType("boolean")
	if fitsAsNumber || fitsAsBoolean {
		return rawjson.AppendMember(args, p.arg(), jsontext.Value(text))
	}
	return rawjson.AppendMember(args, p.arg(), rawjson.Quote(text))
}
