package model

import (
	"cmp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/toolmill/toolmill/generator/internal/config"
	"github.com/toolmill/toolmill/generator/internal/naming"
	"github.com/toolmill/toolmill/generator/internal/schema"
	"github.com/toolmill/toolmill/generator/internal/spec"
	"github.com/toolmill/toolmill/internal/text/suggest"
	"github.com/toolmill/toolmill/sdk/rest/cmdtable"
)

// flags returns a command's own flags, and then those of its sets that it
// does not override.
func (t *tableBuilder) flags(command config.Entry[config.Command], endpoints []*endpoint) (flags []cmdtable.Flag) {
	entries := slices.Clone(command.Value.Flags)
	for _, name := range command.Value.FlagSets {
		set, found := t.source.FlagSets.Get(name)
		if !found {
			hint := suggest.DidYouMean(name, t.source.FlagSets.Keys())
			t.fail(command.At, "%q is not defined under flagSets%s", name, hint)
		}
		for _, entry := range set {
			if _, overridden := entries.Get(entry.Key); !overridden {
				entry.At = command.At
				entries = append(entries, entry)
			}
		}
	}
	for _, entry := range entries {
		flag := t.flag(entry, endpoints)
		if flag.To == cmdtable.Choice {
			flag.OneOf = command.Value.Requests.Keys()
		}
		if flag.Each && slices.ContainsFunc(flags, func(f cmdtable.Flag) bool { return f.Each }) {
			t.fail(entry.At, "only one flag of %q can have each", command.Key)
		}
		flags = append(flags, flag)
	}
	return flags
}

func (t *tableBuilder) flag(entry config.Entry[config.Flag], endpoints []*endpoint) cmdtable.Flag {
	from := &entry.Value
	shared, _ := t.source.Flags.Get(entry.Key)
	flag := cmdtable.Flag{
		Name:        entry.Key,
		Aliases:     from.Aliases,
		Description: cmp.Or(from.Description, shared),
		Kind:        from.Kind,
		Format:      from.Format,
		Default:     asTyped(from.Default),
		OneOf:       from.OneOf,
		Required:    from.Required,
		Each:        from.Each,
		Secret:      from.Secret,
	}
	flag.Fixed = from.Fixed != nil
	if flag.Fixed {
		flag.Default = asTyped(from.Fixed)
		flag.Description = ""
	}
	switch {
	case !naming.IsKey(flag.Name):
		t.fail(entry.At, "the flag name %q is not letters, digits and _", flag.Name)
	case flag.Description == "" && !flag.Fixed:
		t.fail(entry.At, "the flag %q needs a description, of its own or under flags", flag.Name)
	}
	value := t.place(entry, &flag, endpoints)
	// These are in the order of the constants of cmdtable.Type.
	types := []string{"string", "boolean", "integer", "number", "list", "json"}
	switch {
	case from.Type != "":
		flag.Type = cmdtable.Type(slices.Index(types, from.Type))
	case value != nil && flag.Kind == "":
		flag.Type = flagType(value)
	}
	return flag
}

// asTyped returns a YAML scalar as a user would type it.
func asTyped(value jsontext.Value) string { return gjson.ParseBytes(value).String() }

// place sets where the flag's value goes, and returns what the spec says of
// the value there, if anything.
func (t *tableBuilder) place(
	entry config.Entry[config.Flag],
	flag *cmdtable.Flag,
	endpoints []*endpoint,
) *schema.Schema {
	to := entry.Value.To
	if to == "" {
		to = inferPlace(flag.Name, endpoints)
	}
	in, wire, _ := strings.Cut(to, ".")
	// These are in the order of the constants of cmdtable.Place.
	places := []string{"none", "query", "path", "header", "body", "term", "choice"}
	index := slices.Index(places, in)
	if index < 0 {
		t.fail(entry.At, "to starts with one of %s, not %q", strings.Join(places, ", "), in)
		return nil
	}
	flag.To = cmdtable.Place(index)
	flag.Wire = wire

	var value *schema.Schema
	for _, target := range endpoints {
		switch {
		case flag.To == cmdtable.Query || flag.To == cmdtable.Path:
			value = t.paramOfFlag(entry.At, flag, target.spec, in)
		case flag.To == cmdtable.Term:
			// A term is only a part of its parameter, so it has a type of its own.
			t.paramOfFlag(entry.At, flag, target.spec, inQuery)
		case flag.To == cmdtable.Body && target.body == nil:
			t.fail(entry.At, "%s has no body for the flag %q, and no parameter of that name",
				target.spec.Route(), flag.Name)
		case flag.To == cmdtable.Body:
			value = memberAt(target.body, wire)
		}
	}
	return value
}

// paramOfFlag returns the schema of the parameter that a flag fills, or nil if there is none.
func (t *tableBuilder) paramOfFlag(
	at config.Position,
	flag *cmdtable.Flag,
	op *spec.Operation,
	in string,
) *schema.Schema {
	for _, param := range op.Params {
		if param.Name == flag.Wire && param.In == in {
			return t.schemas.Read(param.Schema)
		}
	}
	t.fail(at, "%s has no %s parameter %q for the flag %q; an overlay can add it", op.Route(), in, flag.Wire, flag.Name)
	return nil
}

// inferPlace finds a parameter of the flag's name, or else takes it for a
// member of the body.
func inferPlace(name string, endpoints []*endpoint) string {
	if len(endpoints) == 0 {
		return "none"
	}
	for _, param := range endpoints[0].spec.Params {
		if param.Name == name {
			return param.In + "." + name
		}
	}
	return "body." + name
}

// memberAt returns the schema at a dotted path, or nil if it is not declared.
func memberAt(s *schema.Schema, path string) *schema.Schema {
	for name := range strings.FieldsFuncSeq(path, func(r rune) bool { return r == '.' }) {
		property := s.Property(name)
		if property == nil {
			return nil
		}
		s = property.Schema.Get()
	}
	return s
}

func flagType(s *schema.Schema) cmdtable.Type {
	switch s.Types {
	case schema.Boolean:
		return cmdtable.Bool
	case schema.Integer:
		return cmdtable.Integer
	case schema.Number:
		return cmdtable.Number
	case schema.Array:
		return cmdtable.List
	case schema.Object:
		return cmdtable.JSON
	}
	return cmdtable.String
}
