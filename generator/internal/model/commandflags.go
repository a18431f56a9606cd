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
func (t *tabler) flags(command config.Entry[config.Command], endpoints []*endpoint) (flags []cmdtable.Flag) {
	entries := slices.Clone(command.Value.Flags)
	for _, name := range command.Value.FlagSets {
		set, found := t.source.FlagSets.Get(name)
		if !found {
			t.fail(
				command.At,
				"%q is not defined under flagSets%s",
				name,
				suggest.DidYouMean(name, t.source.FlagSets.Keys()),
			)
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

func (t *tabler) flag(entry config.Entry[config.Flag], endpoints []*endpoint) cmdtable.Flag {
	from := &entry.Value
	shared, _ := t.source.Flags.Get(entry.Key)
	flag := cmdtable.Flag{
		Name:        entry.Key,
		Aliases:     from.Aliases,
		Description: cmp.Or(from.Description, shared),
		Kind:        from.Kind,
		Format:      from.Format,
		Default:     typed(from.Default),
		OneOf:       from.OneOf,
		Required:    from.Required,
		Each:        from.Each,
		Secret:      from.Secret,
	}
	flag.Fixed = from.Fixed != nil
	if flag.Fixed {
		flag.Default = typed(from.Fixed)
		flag.Description = ""
	}
	switch {
	case !naming.IsKey(flag.Name):
		t.fail(entry.At, "the flag name %q is not letters, digits and _", flag.Name)
	case flag.Description == "" && !flag.Fixed:
		t.fail(entry.At, "the flag %q needs a description, of its own or under flags", flag.Name)
	}
	s := t.place(entry, &flag, endpoints)
	switch types := []string{"string", "boolean", "integer", "number", "list", "json"}; {
	case from.Type != "":
		flag.Type = cmdtable.Type(slices.Index(types, from.Type))
	case s != nil && flag.Kind == "":
		flag.Type = flagType(s)
	}
	return flag
}

// typed returns a YAML scalar as a user would type it.
func typed(value jsontext.Value) string { return gjson.ParseBytes(value).String() }

// place sets where the flag's value goes, and returns what the spec says of
// the value there, if anything.
func (t *tabler) place(entry config.Entry[config.Flag], flag *cmdtable.Flag, endpoints []*endpoint) (s *schema.Schema) {
	to := entry.Value.To
	if to == "" {
		to = inferPlace(flag.Name, endpoints)
	}
	in, wire, _ := strings.Cut(to, ".")
	places := []string{"none", "query", "path", "header", "body", "term", "choice"}
	at := slices.Index(places, in)
	if at < 0 {
		t.fail(entry.At, "to starts with one of %s, not %q", strings.Join(places, ", "), in)
		return nil
	}
	flag.To = cmdtable.Place(at)
	flag.Wire = wire
	for _, e := range endpoints {
		switch flag.To {
		case cmdtable.Query, cmdtable.Path, cmdtable.Term:
			in = strings.Replace(in, "term", "query", 1)
			i := slices.IndexFunc(e.spec.Params, func(p *spec.Param) bool { return p.Name == wire && p.In == in })
			if i < 0 {
				t.fail(
					entry.At,
					"%s has no %s parameter %q for the flag %q; an overlay can add it",
					e.spec.Route(),
					in,
					wire,
					flag.Name,
				)
			} else if flag.To != cmdtable.Term {
				s = t.schemas.Read(e.spec.Params[i].Schema)
			}
		case cmdtable.Body:
			if e.body == nil {
				t.fail(
					entry.At,
					"%s has no body for the flag %q, and no parameter of that name",
					e.spec.Route(),
					flag.Name,
				)
				continue
			}
			s = memberSchema(e.body, wire)
		}
	}
	return s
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

func memberSchema(s *schema.Schema, path string) *schema.Schema {
	for name := range strings.FieldsFuncSeq(path, func(r rune) bool { return r == '.' }) {
		i := slices.IndexFunc(s.Properties, func(p schema.Property) bool { return p.Name == name })
		if i < 0 {
			return nil
		}
		s = s.Properties[i].Schema.Get()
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
