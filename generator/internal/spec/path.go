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
	d.matchPathParams(op)
	if len(fixed) > 0 {
		op.Path += "?" + strings.Join(fixed, "&")
	}
}

// matchPathParams gives the operation a path parameter for each variable of its
// path, and no other.
func (d *Document) matchPathParams(op *Operation) {
	names := Variables(op.Path)
	var kept []*Param
	for _, param := range op.Params {
		if param.In == inPath && !slices.Contains(names, param.Name) {
			name, found := op.variableMeantBy(param, names)
			if !found {
				d.Note(Repaired, param.At,
					"%s: ignored the path parameter %q, which the path does not have", op.Route(), param.Name)
				continue
			}
			d.Note(Repaired, param.At, "%s: read the path parameter %q as %q", op.Route(), param.Name, name)
			param.Name = name
		}
		kept = append(kept, param)
	}
	op.Params = kept
	for _, name := range names {
		if !op.hasPathParam(name) {
			d.Note(Repaired, op.At,
				"%s: added the path parameter %q, which the spec does not declare", op.Route(), name)
			op.Params = append(op.Params, &Param{At: op.At, Name: name, In: inPath, Required: true})
		}
	}
}

// variableMeantBy finds an undeclared variable that is the parameter's name in
// another style, as user_id is for userId.
func (o *Operation) variableMeantBy(param *Param, names []string) (name string, found bool) {
	for _, name := range names {
		if naming.Kebab(name) == naming.Kebab(param.Name) && !o.hasPathParam(name) {
			return name, true
		}
	}
	return "", false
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
		o.readQueryTemplate(query)
		return nil
	}
	for pair := range strings.SplitSeq(query, "&") {
		if pair == "" {
			continue
		}
		name, value, _ := strings.Cut(pair, "=")
		variable := strings.Trim(value, "{}")
		declared := o.param(inQuery, name)
		switch isConstant := variable == value; {
		case declared != nil && (value == "" || !isConstant):
			// The pair only mentions a parameter that is declared.
		case isConstant:
			fixed = append(fixed, pair)
			o.Params = slices.DeleteFunc(o.Params, func(p *Param) bool { return p == declared })
		case o.hasPathParam(variable):
			moved := o.param(inPath, variable)
			moved.In = inQuery
			moved.Name = name
		default:
			o.Params = append(o.Params, &Param{At: o.At, Name: name, In: inQuery, Required: true})
		}
	}
	return fixed
}

// readQueryTemplate makes a query parameter of each name in {?q,page}.
func (o *Operation) readQueryTemplate(template string) {
	isMark := func(r rune) bool { return strings.ContainsRune("{?&,*} ", r) }
	for name := range strings.FieldsFuncSeq(template, isMark) {
		if o.param(inQuery, name) != nil {
			continue
		}
		if moved := o.param(inPath, name); moved != nil {
			moved.In = inQuery
			moved.Required = moved.At.Get("required").True()
		} else {
			o.Params = append(o.Params, &Param{At: o.At, Name: name, In: inQuery})
		}
	}
}

func (o *Operation) hasPathParam(name string) bool { return o.param(inPath, name) != nil }

func (o *Operation) param(in, name string) *Param {
	for _, param := range o.Params {
		if param.In == in && param.Name == name {
			return param
		}
	}
	return nil
}
