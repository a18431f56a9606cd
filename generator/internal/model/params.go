package model

import (
	"cmp"
	"regexp/syntax"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolmill/toolmill/generator/internal/config"
	"github.com/toolmill/toolmill/generator/internal/naming"
	"github.com/toolmill/toolmill/generator/internal/schema"
	"github.com/toolmill/toolmill/generator/internal/spec"
	"github.com/toolmill/toolmill/sdk/rest"
)

// addParams adds the parameters. Those whose names clients accept go first in
// choosing, so that a mended name never displaces one that needed no mending.
func (d *draft) addParams() {
	d.request.Security = d.security(d.op) // credentials are the parameters that are no arguments
	params := slices.DeleteFunc(slices.Clone(d.op.Params), d.isNoArgument)
	names := make([]string, len(params))
	for _, mend := range []bool{false, true} {
		for i, param := range params {
			if name := d.wanted(param.Name); names[i] == "" && (mend || naming.IsKey(name) && !d.taken.Has(name)) {
				names[i] = d.claim(param.Name, param.In)
			}
		}
	}
	for i, param := range params {
		d.addParam(param, names[i])
	}
}

// isNoArgument knows credentials, and headers that the HTTP client sets itself.
func (d *draft) isNoArgument(param *spec.Param) bool {
	if d.doc.IsCredential(param) {
		return true
	}
	_, curated := d.entry.Args.Get(param.Name)
	return param.In == "header" && !curated &&
		slices.Contains(
			[]string{
				"accept",
				"accept-encoding",
				"content-type",
				"content-length",
				"host",
				"trailer",
				"transfer-encoding",
			},
			strings.ToLower(param.Name),
		)
}

func (d *draft) addParam(param *spec.Param, name string) {
	s := d.schemas.Read(param.Schema).Copy()
	s.ReadOnly = false
	if s.IsAny() && param.Style != spec.StyleJSON && param.Style != "deepObject" {
		s.Types = schema.String
	}
	if d.prose {
		s.Description = cmp.Or(param.Description, s.Description)
	}
	sent := rest.Param{Name: param.Name, In: location(param.In), Style: style(param.Style), Reserved: param.Reserved}
	if name != param.Name {
		sent.Arg = name
	}
	// Explode changes nothing for a scalar, so it would only be noise there.
	sent.Explode = param.Explode && (s.Types == 0 || s.Types&(schema.Array|schema.Object) != 0)

	if d.pagesBy(param, s) {
		d.paged = append(d.paged, schema.Property{Name: name, Schema: schema.Of(s)})
		d.request.Params = append(d.request.Params, sent)
		return
	}

	arg, at := d.argument(param.Name)
	sent.Required = param.In != "path" && (param.Required || isRequired(arg, false))
	if sent.Style != rest.AsJSON && slices.Contains([]string{"[]", "{}"}, string(s.Default)) {
		s.Default = nil // A model would send it, and be refused.
	}
	sent.Default = string(sentDefault(arg))
	if param.In == "path" {
		sent.KeepSlash = param.Spans || spansSegments(s.Pattern) || d.shared[param.Name].KeepSlash
		if arg.KeepSlash != nil {
			sent.KeepSlash = *arg.KeepSlash
		}
		if sent.Default == "" && (arg.Hidden || !isRequired(arg, true)) {
			d.fail(at, "%q is part of the path, so it needs a value; give it a default or make it fixed", param.Name)
		}
	} else if arg.KeepSlash != nil {
		d.fail(at, "keepSlash is for path parameters, and %q is none", param.Name)
	}
	if !isHidden(arg) {
		if arg.Default != nil {
			s.Default = arg.Default
		}
		d.offer(name, origin{param.Name, param.In}, s, isRequired(arg, param.Required))
	}
	if !isHidden(arg) || sent.Default != "" {
		d.request.Params = append(d.request.Params, sent)
	}
}

// spansSegments reports whether a path parameter's pattern spells out several
// segments, as ^projects/[^/]+$ does. One with a colon is that of a URL or an
// ARN, which is a single value whose slashes are encoded.
func spansSegments(pattern string) bool {
	if !strings.Contains(pattern, "/") {
		return false
	}
	parsed, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil {
		return false
	}
	var literals []rune
	for queue := []*syntax.Regexp{parsed}; len(queue) > 0; queue = append(queue[1:], queue[0].Sub...) {
		if queue[0].Op == syntax.OpLiteral {
			literals = append(literals, queue[0].Rune...)
		}
	}
	return slices.Contains(literals, '/') && !slices.Contains(literals, ':')
}

// wanted returns the name that a parameter or property would like to have.
func (d *draft) wanted(wire string) string {
	arg, _ := d.entry.Args.Get(wire)
	return cmp.Or(arg.Name, wire)
}

// claim returns an argument name that clients accept and nothing else has.
func (d *draft) claim(wire, in string) string {
	wanted := d.wanted(wire)
	name := naming.Key(wanted)
	if d.taken.Has(name) {
		name = naming.Key(name + "_" + in)
	}
	name = d.taken.Claim(name)
	switch {
	case name == wanted:
	case wanted != wire:
		d.fail(d.entry.At, "the argument name %q is taken, or is not letters, digits and _", wanted)
	default:
		d.doc.Note(spec.Renamed, d.op.At, "%s: %q is the argument %s", d.op.Route(), wire, name)
	}
	return name
}

func (d *draft) offer(name string, from origin, s *schema.Schema, required bool) {
	d.origins[name] = from
	d.args.Properties = append(d.args.Properties, schema.Property{Name: name, Schema: schema.Of(s)})
	if required {
		d.args.Required = append(d.args.Required, name)
	}
}

// argument returns what the entry says of a path, and notes that it matched.
func (d *draft) argument(path string) (config.Arg, config.Position) {
	for _, entry := range d.entry.Args {
		if entry.Key == path {
			d.curated[path] = true
			return entry.Value, entry.At
		}
	}
	if len(d.entry.Args) > 0 {
		d.known = append(d.known, path)
	}
	return config.Arg{}, d.entry.At
}

func isHidden(arg config.Arg) bool { return arg.Hidden || arg.Fixed != nil }

func isRequired(arg config.Arg, bySpec bool) bool {
	if arg.Required != nil {
		return *arg.Required
	}
	return bySpec && arg.Default == nil
}

func sentDefault(arg config.Arg) jsontext.Value {
	if arg.Fixed != nil {
		return arg.Fixed
	}
	return arg.Default
}

func location(in string) rest.Location {
	switch in {
	case "path":
		return rest.InPath
	case "header":
		return rest.InHeader
	case "cookie":
		return rest.InCookie
	case spec.InQueryString:
		return rest.InQueryString
	}
	return rest.InQuery
}

func style(name string) rest.Style {
	switch name {
	case "label":
		return rest.Label
	case "matrix":
		return rest.Matrix
	case "spaceDelimited":
		return rest.SpaceDelimited
	case "pipeDelimited":
		return rest.PipeDelimited
	case spec.StyleTabs:
		return rest.TabDelimited
	case "deepObject":
		return rest.DeepObject
	case spec.StyleJSON:
		return rest.AsJSON
	}
	return rest.Plain
}
