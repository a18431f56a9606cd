package model

import (
	"cmp"
	"slices"
	"strings"

	"github.com/toolmill/toolmill/generator/internal/naming"
	"github.com/toolmill/toolmill/generator/internal/schema"
	"github.com/toolmill/toolmill/generator/internal/spec"
	"github.com/toolmill/toolmill/sdk/rest"
)

// outline returns a path without the names of its parameters and without a
// slash at its end, neither of which makes it the path of something else.
func outline(path string) string {
	path, query, _ := strings.Cut(path, "?")
	var out strings.Builder
	for path != "" {
		literal, variable, found := strings.Cut(path, "{")
		out.WriteString(literal)
		if found {
			out.WriteString("{}")
		}
		_, path, _ = strings.Cut(variable, "}")
	}
	return strings.TrimSuffix(out.String(), "/") + "?" + query
}

// twins returns the GETs of a path, with the one that spells it alike first.
func (b *builder) twins(path string) []*spec.Operation {
	if b.gets == nil {
		b.gets = map[string][]*spec.Operation{}
		for _, op := range b.doc.Operations {
			if op.Method == "GET" {
				key := outline(op.Path)
				b.gets[key] = append(b.gets[key], op)
			}
		}
	}
	twins := b.gets[outline(path)]
	if alike := slices.IndexFunc(twins, func(op *spec.Operation) bool { return op.Path == path }); alike >= 0 {
		return twins[alike : alike+1]
	}
	return twins
}

// readsByID returns the GET /pets/{id} of a PUT /pets whose body is one whole pet.
func (m *merging) readsByID(body *schema.Schema) []*spec.Operation {
	if body.Origin == nil || m.request.Body.Arg != "" || strings.Contains(m.op.Path, "?") {
		return nil
	}
	below := m.twins(strings.TrimSuffix(m.op.Path, "/") + "/{id}")
	return slices.DeleteFunc(slices.Clone(below), func(op *spec.Operation) bool {
		_, answer := m.reader(op)
		return answer == nil || answer.Origin != body.Origin
	})
}

// inferParams gives a read the write's arguments. It returns the name of a
// parameter that the read needs and the write cannot supply.
func (m *merging) inferParams(read *rest.Operation, op *spec.Operation, body *schema.Schema) (lacking string) {
	for _, param := range op.Params {
		shared, found := m.sharedParam(op, param)
		member := m.idArgument(param, body)
		switch {
		case found:
			read.Params = append(read.Params, shared)
		case !param.Required || m.isNoArgument(param):
		case member != "":
			read.Params = append(
				read.Params,
				rest.Param{Name: param.Name, Arg: member, In: location(param.In), Required: true},
			)
		default:
			s := m.schemas.Read(param.Schema)
			value := s.Default
			if len(s.Enum) == 1 {
				value = s.Enum[0]
			}
			if value == nil || narrowsAnswer(param.Name) {
				return param.Name
			}
			// No argument's name has a space, so the value is fixed.
			fixed := rest.Param{Name: param.Name, Arg: "no argument", In: location(param.In), Default: string(value)}
			read.Params = append(read.Params, fixed)
		}
	}
	return ""
}

// sharedParam returns the write's counterpart of a parameter of the read.
func (m *merging) sharedParam(op *spec.Operation, param *spec.Param) (shared rest.Param, found bool) {
	name := param.Name
	isCondition := param.In == "header" && strings.HasPrefix(strings.ToLower(name), "if-")
	if isCondition || param.In != "path" && !param.Required && narrowsAnswer(name) {
		return shared, false
	}
	if param.In == "path" && outline(op.Path) == outline(m.op.Path) {
		if at := slices.Index(spec.Variables(op.Path), name); at >= 0 && at < len(spec.Variables(m.op.Path)) {
			name = spec.Variables(m.op.Path)[at]
		}
	}
	at := slices.IndexFunc(m.request.Params, func(p rest.Param) bool {
		return p.In == location(param.In) &&
			(p.Name == name || p.In == rest.InHeader && strings.EqualFold(p.Name, name))
	})
	if at < 0 {
		return shared, false
	}
	shared = m.request.Params[at]
	if shared.Name != param.Name {
		shared.Name, shared.Arg = param.Name, cmp.Or(shared.Arg, shared.Name)
	}
	return shared, true
}

// narrowsAnswer knows the parameters that choose which fields an answer has. A
// read with one would give a part of the item, to be written back as the whole.
func narrowsAnswer(name string) bool {
	words := naming.Words(name)
	if len(words) == 0 {
		return false
	}
	return slices.Contains(
		[]string{
			"fields",
			"select",
			"expand",
			"include",
			"exclude",
			"embed",
			"view",
			"projection",
			"attributes",
			"excluded",
		},
		words[0],
	) ||
		words[len(words)-1] == "fields"
}

// idArgument returns the argument for the member of the body that a parameter
// of the read stands for, or "".
func (m *merging) idArgument(param *spec.Param, body *schema.Schema) string {
	member := param.Name
	words := naming.Words(param.Name)
	endsInID := len(words) > 1 && words[len(words)-1] == "id"
	if param.In == "path" && endsInID && body.Property(member) == nil {
		member = "id"
	}
	if body.Property(member) == nil {
		return ""
	}
	for _, property := range m.args.Properties {
		if m.origins[property.Name] == (origin{name: member}) {
			return property.Name
		}
	}
	return ""
}

// mayCreate reports whether a merge that toolmill.yaml asks for creates an item
// that its read does not find. The spec says no by giving the write a 404.
func (m *merging) mayCreate(read *spec.Operation) bool {
	responses := m.op.At.Get("responses")
	samePlace := m.op.Method == "PUT" && outline(read.Path) == outline(m.op.Path)
	return samePlace && len(m.result.Mappings) == 0 && (responses.Get("404") == nil || responses.Get("201") != nil)
}

// liftIfMatch lets a caller leave out a required If-Match, which the read supplies.
func (m *merging) liftIfMatch(listed *schema.Schema) {
	for i := range m.request.Params {
		param := &m.request.Params[i]
		if param.In == rest.InHeader && strings.EqualFold(param.Name, "If-Match") && param.Required {
			listed.Require(cmp.Or(param.Arg, param.Name), false)
			param.Required = false
			m.result.NeedsIfMatch = true
		}
	}
}
