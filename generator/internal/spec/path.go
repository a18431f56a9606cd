package spec

import (
	"slices"
	"strings"

	"github.com/toolmill/toolmill/generator/internal/naming"
)

// readPath makes the path sendable, and its parameters agree with it.
func (d *Document) readPath(op *Operation) {
	path, _, _ := strings.Cut(strings.TrimSpace(op.Key), "#")
	path, query := cutQuery(path)
	fixed := op.readQuery(query)
	if !strings.HasPrefix(path, "/") {
		path = "/" + path
	}
	op.Path = op.respell(path)
	if op.Path != path {
		d.Note(Repaired, op.At, "%s: read the path as %s", op.Route(), op.Path)
	}
	names := Variables(op.Path)
	op.Params = slices.DeleteFunc(op.Params, func(p *Param) bool {
		if p.In != "path" || slices.Contains(names, p.Name) {
			return false
		}
		i := slices.IndexFunc(names, func(name string) bool {
			return naming.Kebab(name) == naming.Kebab(p.Name) && op.param("path", name) == nil
		})
		if i < 0 {
			d.Note(
				Repaired,
				p.At,
				"%s: ignored the path parameter %q, which the path does not have",
				op.Route(),
				p.Name,
			)
			return true
		}
		d.Note(Repaired, p.At, "%s: read the path parameter %q as %q", op.Route(), p.Name, names[i])
		p.Name = names[i]
		return false
	})
	for _, name := range names {
		if op.param("path", name) == nil {
			d.Note(
				Repaired,
				op.At,
				"%s: added the path parameter %q, which the spec does not declare",
				op.Route(),
				name,
			)
			op.Params = append(op.Params, &Param{At: op.At, Name: name, In: "path", Required: true})
		}
	}
	if len(fixed) > 0 {
		op.Path += "?" + strings.Join(fixed, "&")
	}
}

// cutQuery splits a path key at a "?" that stands in no pattern, as in {id:a?}.
// The query of RFC 6570, /search{?q,page}, keeps its braces.
func cutQuery(key string) (path, query string) {
	depth := 0
	for i, c := range key {
		switch {
		case strings.HasPrefix(key[i:], "{?"):
			return key[:i], key[i:]
		case c == '{':
			depth++
		case c == '}':
			depth--
		case c == '?' && depth <= 0:
			return key[:i], key[i+1:]
		}
	}
	return key, ""
}

// readQuery turns the variables in a path key's query into parameters, and
// returns the pairs that are always sent.
func (o *Operation) readQuery(query string) (fixed []string) {
	if strings.HasPrefix(query, "{?") {
		for _, name := range strings.FieldsFunc(query, func(r rune) bool { return strings.ContainsRune("{?&,*} ", r) }) {
			if moved := o.param("path", name); moved != nil && o.param("query", name) == nil {
				moved.In, moved.Required = "query", moved.At.Get("required").True()
			} else if o.param("query", name) == nil {
				o.Params = append(o.Params, &Param{At: o.At, Name: name, In: "query"})
			}
		}
		return nil
	}
	for pair := range strings.SplitSeq(query, "&") {
		name, value, _ := strings.Cut(pair, "=")
		variable := strings.Trim(value, "{}")
		switch declared := o.param("query", name); {
		case pair == "":
		case variable == value && declared != nil && value == "":
		case variable == value:
			fixed = append(fixed, pair)
			o.Params = slices.DeleteFunc(o.Params, func(p *Param) bool { return p == declared })
		case declared != nil:
		case o.param("path", variable) != nil:
			moved := o.param("path", variable)
			moved.In = "query"
			moved.Name = name
		default:
			o.Params = append(o.Params, &Param{At: o.At, Name: name, In: "query", Required: true})
		}
	}
	return fixed
}

// respell writes as {id} the ways in which routers spell a parameter: :id,
// <id>, <int:id>, {{id}}, {id:[0-9]+}, {id=things/*}, {+id}, {id+} and {*id}.
func (o *Operation) respell(path string) string {
	var out strings.Builder
	for path != "" {
		length, name, spans := o.variableAt(path, strings.HasSuffix(out.String(), "/"))
		if length == 0 {
			out.WriteByte(path[0])
			path = path[1:]
			continue
		}
		if param := o.param("path", name); param != nil && spans {
			param.Spans = true
		}
		out.WriteString("{" + name + "}")
		path = path[length:]
	}
	return out.String()
}

// variableAt reads the parameter that text starts with, if there is one, and
// says whether it may span several segments.
func (o *Operation) variableAt(text string, startsSegment bool) (length int, name string, spans bool) {
	switch text[0] {
	case ':', '<':
		// These also stand in plain paths, so the parameter must be declared.
		name, _, _ = strings.Cut(text[1:], "/")
		length = 1 + len(name)
		if inner, _, closed := strings.Cut(name, ">"); closed && text[0] == '<' {
			length = len(inner) + 2
			name = inner[strings.LastIndex(inner, ":")+1:]
			spans = strings.HasPrefix(inner, "path:")
		} else if !startsSegment || text[0] == '<' {
			return 0, "", false
		}
		if o.param("path", name) != nil {
			return length, name, spans
		}
	case '{':
		length = closingBrace(text) + 1
		if length == 0 {
			break
		}
		inner := text[1 : length-1]
		name := strings.Trim(inner, "{} ")
		pattern := ""
		if i := strings.IndexAny(name, ":="); i > 0 {
			name, pattern = strings.TrimSpace(name[:i]), strings.TrimSpace(name[i+1:])
		}
		bare := strings.Trim(name, "+*")
		declared := func(name string) bool { return o.param("path", name) != nil }
		if bare == "" || declared(inner) && !strings.ContainsAny(inner, "{/") {
			return length, inner, bare != name
		}
		return length, strings.TrimSuffix(bare, "?"),
			bare != name || slices.Contains([]string{".*", ".+", "path"}, pattern) || strings.Contains(pattern, "**") ||
				strings.Contains(pattern, "/*")
	}
	return 0, "", false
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

func (o *Operation) param(in, name string) *Param {
	for _, param := range o.Params {
		if param != nil && param.In == in && param.Name == name {
			return param
		}
	}
	return nil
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
