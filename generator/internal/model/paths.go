package model

import (
	"slices"
	"strings"
)

// withoutQuery returns a path template without the query that is always sent.
func withoutQuery(path string) string {
	path, _, _ = strings.Cut(path, "?")
	return path
}

// replaceParameters returns a template with mark in place of each of its parameters.
func replaceParameters(template, mark string) string {
	if !strings.Contains(template, "{") {
		return template
	}
	var out strings.Builder
	out.Grow(len(template))
	for {
		literal, rest, _ := strings.Cut(template, "{")
		_, rest, isClosed := strings.Cut(rest, "}")
		if !isClosed {
			out.WriteString(template)
			return out.String()
		}
		out.WriteString(literal)
		out.WriteString(mark)
		template = rest
	}
}

func splitAtSlashes(path string) []string {
	return slices.DeleteFunc(strings.Split(path, "/"), func(segment string) bool { return segment == "" })
}

// literalSegments returns the parts of a path without their parameters.
func literalSegments(path string) []string {
	return splitAtSlashes(replaceParameters(withoutQuery(path), ""))
}

// requestShape leaves out the names of path parameters, which a spec may change
// while the request stays the same.
func requestShape(request string) string { return replaceParameters(request, "{}") }

// outline returns a path without the names of its parameters and without a
// slash at its end, neither of which makes it the path of something else.
func outline(path string) string {
	path, query, _ := strings.Cut(path, "?")
	return strings.TrimSuffix(requestShape(path), "/") + "?" + query
}

// lastSegment returns the last part of a path, or what follows a colon in it, as
// the "cancel" of /jobs/{id}:cancel does.
func lastSegment(path string) string {
	path = strings.TrimSuffix(withoutQuery(path), "/")
	return path[strings.LastIndexAny(path, "/:")+1:]
}

// namesItem reports whether a path ends in a parameter, as /pets/{id} and
// /pets/{id}.json do. The one in /pets.{format} names no item.
func namesItem(path string) bool { return strings.HasPrefix(lastSegment(path), "{") }
