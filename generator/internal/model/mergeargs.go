package model

import (
	"cmp"
	"slices"
	"strings"

	"github.com/toolmill/toolmill/generator/internal/schema"
	"github.com/toolmill/toolmill/sdk/merge"
	"github.com/toolmill/toolmill/sdk/rest"
)

// partialArgs returns the schema that clients are shown: the operation's arguments,
// of which a call may leave out what the read supplies, and those of the merge itself.
func (m *mergeDraft) partialArgs(item *schema.Schema) *schema.Schema {
	shape := &m.result.Shape
	args := m.args.Copy()
	m.makeIfMatchOptional(args)
	if name := m.request.Body.Arg; name == "" {
		m.loosen(args, shape, item, m.memberOfArg)
	} else {
		body := args.Property(name)
		partial := body.Schema.Get().Copy()
		m.loosen(partial, shape, item, sameName)
		body.Schema = schema.Of(partial)
		args.Require(name, len(partial.Required) > 0)
		m.loosenBranches(partial, shape, item)
	}

	if lists := shape.Lists(); len(lists) > 0 {
		m.result.Remove = m.addMergeArg(args, "remove", schema.Schema{
			Types: schema.Object, Description: removeHelp(shape, lists),
		})
	}
	replace := m.addMergeArg(args, "replace", schema.Schema{
		Types: schema.Boolean, Description: "Send as given; what is left out is lost.",
	})
	m.result.Replace = []string{replace}
	if m.asked.ReplaceAlias != "" {
		alias := m.addMergeArg(args, m.asked.ReplaceAlias, schema.Schema{
			Types: schema.Boolean, Description: "The same as " + replace + ".",
		})
		m.result.Replace = append(m.result.Replace, alias)
	}
	return args
}

// addMergeArg adds an argument of the merge itself, and returns the name that it got.
func (m *mergeDraft) addMergeArg(args *schema.Schema, name string, value schema.Schema) string {
	name = m.taken.Claim(name)
	m.origins[name] = origin{name: name}
	args.Properties = append(args.Properties, newProperty(name, &value))
	return name
}

// makeIfMatchOptional lets a caller leave out a required If-Match, which the read supplies.
func (m *mergeDraft) makeIfMatchOptional(args *schema.Schema) {
	for i := range m.request.Params {
		param := &m.request.Params[i]
		if param.In == rest.InHeader && strings.EqualFold(param.Name, "If-Match") && param.Required {
			args.Require(cmp.Or(param.Arg, param.Name), false)
			param.Required = false
			m.result.NeedsIfMatch = true
		}
	}
}

// checkedArgs returns the schema that calls are checked against, or nil if that is
// the listed one. What a read gave may be sent back, though clients are not shown how.
func (m *mergeDraft) checkedArgs(listed *schema.Schema) *schema.Schema {
	var sentBack []string
	for _, mapping := range m.result.Mappings {
		if strings.HasPrefix(mapping.From, mapping.Name+".") {
			sentBack = append(sentBack, mapping.Name)
		}
	}
	name := m.request.Body.Arg
	if name == "" {
		for _, member := range m.result.Shape.ReadOnly {
			if !m.taken.Has(member) {
				sentBack = append(sentBack, member)
			}
		}
	}
	switch {
	case len(sentBack) == 0:
		return nil
	case name == "":
		return withAnyValue(listed, sentBack)
	}
	checked := listed.Copy()
	checked.Property(name).Schema = schema.Of(withAnyValue(memberOf(listed, name), sentBack))
	return checked
}

// withAnyValue returns an object in which the named members may be anything.
func withAnyValue(object *schema.Schema, names []string) *schema.Schema {
	object = object.Copy()
	object.Properties = slices.DeleteFunc(object.Properties, func(property schema.Property) bool {
		return slices.Contains(names, property.Name)
	})
	for _, name := range names {
		object.Properties = append(object.Properties, schema.Property{Name: name})
	}
	return object
}

// memberOfArg returns the member of a flat body that an argument stands for, or ""
// if the argument is a parameter or also names the item.
func (m *mergeDraft) memberOfArg(arg string) string {
	namesTheItem := slices.ContainsFunc(m.result.Read.Params, func(param rest.Param) bool { return param.Arg == arg })
	if m.origins[arg].in != "" || namesTheItem {
		return ""
	}
	return m.origins[arg].name
}

func sameName(name string) string { return name }

// loosen changes a copy of an object's schema so that a caller may leave out what
// the read supplies. MemberName gives a property's member, or "" to leave it alone.
func (m *mergeDraft) loosen(
	object *schema.Schema,
	shape *merge.Shape,
	read *schema.Schema,
	memberName func(string) string,
) {
	object.Closed = false
	object.Origin = nil
	given := allProperties(read)
	isRoot := shape == &m.result.Shape
	// An object of one member, such as a reference, says nothing without it.
	isReference := len(object.Properties) == 1 && !isRoot && shape.Name != m.result.Wrapper
	for i, property := range object.Properties {
		name := memberName(property.Name)
		if name == "" || !property.Offered() {
			continue
		}
		isSupplied := isRoot && m.isMapped(name) || gives(given, schema.Property{Name: name, Schema: property.Schema})
		if isSupplied && !isReference && !isInOnlyKey(shape, name) {
			object.Require(property.Name, false)
		}

		member := property.Schema.Get()
		inner := shape.Member(name)
		isOptional := slices.Contains(shape.Optional, name)
		if m.result.Inferred && member.Default == nil && inner == nil && !isOptional {
			continue // This saves a copy of a member that would stay as it is.
		}
		member = m.partial(member, inner, memberOf(given, name))
		member.Default = nil // What is left out keeps its value, whatever the default.
		member.Nullable = member.Nullable || isOptional
		object.Properties[i].Schema = schema.Of(member)
	}
	if shape.Map && object.Additional != nil {
		values := object.Additional.Get().Copy()
		values.Nullable = true
		object.Additional = schema.Of(values)
	}
}

func (m *mergeDraft) isMapped(name string) bool {
	return slices.ContainsFunc(m.result.Mappings, func(mapping rest.Mapping) bool { return mapping.Name == name })
}

// isInOnlyKey reports whether an entry of a list cannot be found without the member.
func isInOnlyKey(shape *merge.Shape, name string) bool {
	return len(shape.Keys) == 1 && slices.ContainsFunc(shape.Keys[0], func(path string) bool {
		return path == name || strings.HasPrefix(path, name+".")
	})
}

// loosenBranches loosens each alternative of an item that is a union.
func (m *mergeDraft) loosenBranches(object *schema.Schema, shape *merge.Shape, read *schema.Schema) {
	for _, union := range object.Unions {
		for i := range union {
			branch := union[i].Get().Copy()
			m.loosen(branch, shape, read, sameName)
			union[i] = schema.Of(branch)
		}
	}
}

// partial returns a copy of a member's schema, loosened where it is merged.
func (m *mergeDraft) partial(member *schema.Schema, shape *merge.Shape, read *schema.Schema) *schema.Schema {
	isList := member.Types == schema.Array
	switch {
	case shape == nil:
		return member.Copy()
	case shape.Whole || isList && len(shape.Keys) == 0:
		return opened(member, shape)
	}
	member = member.Copy()
	if !isList {
		m.loosen(member, shape, read, sameName)
		m.loosenBranches(member, shape, read)
		return member
	}
	member.Origin = nil
	member.Limits = nil // Limits are for the merged list.
	entry := member.Items.Get().Copy()
	m.loosen(entry, shape, entryOf(read), sameName)
	member.Items = schema.Of(entry)
	return member
}

// removeHelp gives the form of the argument remove, such as {values:[{alias,culture}]}.
func removeHelp(root *merge.Shape, lists []string) string {
	var forms []string
	for _, path := range lists {
		list := root
		for name := range strings.SplitSeq(path, ".") {
			list = cmp.Or(list.Member(name), list)
		}
		if list.Permanent != "" || len(list.Keys) == 0 {
			continue
		}
		var members []string
		for _, member := range list.Keys[len(list.Keys)-1] {
			members = append(members, sketch(member, ""))
		}
		forms = append(forms, sketch(path, "[{"+strings.Join(members, ",")+"}]"))
	}
	return "Entries to remove, by key: {" + strings.Join(forms, ",") + "}"
}

// sketch writes a dotted path as members within members, such as a:{b:value}.
func sketch(path, value string) string {
	if name, rest, deeper := strings.Cut(path, "."); deeper {
		return name + ":{" + sketch(rest, value) + "}"
	}
	return strings.TrimSuffix(path+":"+value, ":")
}
