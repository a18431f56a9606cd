package spec

import "strings"

// variable is a parameter as a path spells it.
type variable struct {
	// length is that of its spelling. It is 0 if there is no variable.
	length int
	name   string
	// spans says that the value may hold slashes.
	spans bool
}

// respell writes as {id} the ways in which routers spell a parameter: :id,
// <id>, <int:id>, {{id}}, {id:[0-9]+}, {id=things/*}, {+id}, {id+} and {*id}.
func (o *Operation) respell(path string) string {
	var out strings.Builder
	for path != "" {
		var found variable
		switch path[0] {
		case '{':
			found = o.variableInBraces(path)
		case '<':
			found = o.variableInAngles(path)
		case ':':
			if strings.HasSuffix(out.String(), "/") {
				found = o.variableAfterColon(path)
			}
		}
		if found.length == 0 {
			out.WriteByte(path[0])
			path = path[1:]
			continue
		}
		if param := o.param(inPath, found.name); param != nil && found.spans {
			param.Spans = true
		}
		out.WriteString("{" + found.name + "}")
		path = path[found.length:]
	}
	return out.String()
}

// variableAfterColon reads :id. A colon also stands in plain paths, so the
// parameter must be declared.
func (o *Operation) variableAfterColon(text string) variable {
	name, _, _ := strings.Cut(text[1:], "/")
	if !o.hasPathParam(name) {
		return variable{}
	}
	return variable{length: len(":") + len(name), name: name}
}

// variableInAngles reads <id> and <int:id>. It too must be declared.
func (o *Operation) variableInAngles(text string) variable {
	segment, _, _ := strings.Cut(text[1:], "/")
	inner, _, closed := strings.Cut(segment, ">")
	name := inner[strings.LastIndex(inner, ":")+1:]
	if !closed || !o.hasPathParam(name) {
		return variable{}
	}
	return variable{length: len("<>") + len(inner), name: name, spans: strings.HasPrefix(inner, "path:")}
}

// variableInBraces reads {id}, with whatever pattern or marks a router adds to it.
func (o *Operation) variableInBraces(text string) variable {
	end := closingBrace(text)
	if end < 0 {
		return variable{}
	}
	inner := text[1:end]
	marked := strings.Trim(inner, "{} ")
	pattern := ""
	if i := strings.IndexAny(marked, ":="); i > 0 {
		pattern = strings.TrimSpace(marked[i+1:])
		marked = strings.TrimSpace(marked[:i])
	}
	name := strings.Trim(marked, "+*")
	hasMark := name != marked
	isDeclaredAsSpelt := o.hasPathParam(inner) && !strings.ContainsAny(inner, "{/")
	if name == "" || isDeclaredAsSpelt {
		return variable{length: end + 1, name: inner, spans: hasMark}
	}
	return variable{length: end + 1, name: strings.TrimSuffix(name, "?"), spans: hasMark || matchesSlashes(pattern)}
}

// matchesSlashes knows the patterns with which routers let a value span segments.
func matchesSlashes(pattern string) bool {
	switch pattern {
	case ".*", ".+", "path":
		return true
	}
	return strings.Contains(pattern, "**") || strings.Contains(pattern, "/*")
}

// closingBrace finds the brace that matches the one that text starts with.
func closingBrace(text string) int {
	const longest = 512 // keeps a path of open braces from taking quadratic time
	depth := 0
	for i, c := range text[:min(len(text), longest)] {
		switch c {
		case '{':
			depth++
		case '}':
			depth--
			if depth == 0 {
				return i
			}
		}
	}
	return -1
}

// Variables returns the names that a path template holds in braces.
func Variables(path string) []string {
	var names []string
	for {
		_, rest, _ := strings.Cut(path, "{")
		name, rest, closed := strings.Cut(rest, "}")
		if !closed {
			return names
		}
		names = append(names, name)
		path = rest
	}
}
