package rest

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/toolmill/toolmill/internal/engine/check"
	"github.com/toolmill/toolmill/sdk"
)

// arguments are the members of a call's object, in the caller's order.
type arguments []argument

type argument struct {
	name  string
	value gjson.Result
}

func members(object gjson.Result) (all arguments) {
	object.ForEach(func(name, value gjson.Result) bool {
		all = append(all, argument{name.Str, value})
		return true
	})
	return all
}

// take removes an argument and returns its value, or else the fallback JSON.
func (a *arguments) take(name, fallback string) gjson.Result {
	i := slices.IndexFunc(*a, func(arg argument) bool { return arg.name == name })
	if i < 0 {
		return gjson.Parse(fallback)
	}
	value := (*a)[i].value
	*a = slices.Delete(*a, i, i+1)
	return value
}

// Request builds the operation's request from a JSON object of arguments.
// No argument can change its host, method or route.
func (op *Operation) Request(ctx context.Context, c *Client, args jsontext.Value) (*Request, error) {
	return op.build(ctx, c, members(gjson.ParseBytes(args)))
}

func (op *Operation) build(ctx context.Context, c *Client, args arguments) (*Request, error) {
	route, err := c.Route(op.Server)
	if err != nil {
		return nil, err
	}
	r := &Request{
		method: op.Method, template: op.Path, effect: cmp.Or(op.Effect, EffectOf(op.Method)),
		accept: op.Accept, security: op.Security, route: route,
	}
	path, fixedQuery, _ := strings.Cut(op.Path, "?")
	w := paramWriter{
		request: r, preset: c.presetAt(route), path: path, fixedQuery: fixedQuery,
		query:   pairs{text: []byte(escapeBut(fixedQuery, legalInURL)), separator: "&"},
		cookies: pairs{separator: "; "},
	}
	var errs []sdk.FieldError
	for i := range op.Params {
		p := &op.Params[i]
		if fault := w.write(p, args.take(p.arg(), "")); fault != "" {
			errs = append(errs, sdk.FieldError{Field: p.arg(), Message: fault})
		}
	}
	errs = append(errs, w.query.collisions()...)
	errs = append(errs, w.cookies.collisions()...)
	if len(errs) > 0 {
		return nil, sdk.Invalid(errs...)
	}
	if err := op.checkRoute(w.path); err != nil {
		return nil, err
	}
	if len(w.cookies.text) > 0 {
		r.SetHeader("Cookie", string(w.cookies.text))
	}
	r.url = route.Base + escapeBut(w.path, legalInURL)
	if len(w.query.text) > 0 {
		r.url += "?" + string(w.query.text)
	}
	if op.Body != nil {
		r.content, err = op.Body.encode(ctx, args, op.emptiesInForm())
	}
	return r, err
}

func (p *Param) arg() string { return cmp.Or(p.Arg, p.Name) }

// rerouting returns the name, among those that a caller chose for a query, by
// which a server would pick another operation: a method override, or one that
// the operation's own path fixes.
func rerouting(chosen, fixed string) string {
	taken, _ := url.ParseQuery(strings.ToLower(fixed)) // What it could read is enough.
	for pair := range strings.FieldsFuncSeq(chosen, func(r rune) bool { return r == '&' || r == ';' }) {
		name, _, _ := strings.Cut(pair, "=")
		name, _ = url.QueryUnescape(name)
		if lower := strings.ToLower(strings.TrimSpace(name)); lower == "_method" || taken.Has(lower) {
			return name
		}
	}
	return ""
}

// checkRoute refuses a filled path that would reach something else.
func (op *Operation) checkRoute(path string) error {
	if !strings.Contains(op.Path, "{") {
		return nil
	}
	// Values that are harmless alone can make a dot segment side by side.
	if strings.Contains(path, "/.") || strings.Contains(path, "%2F.") || strings.Contains(path, "%5C.") {
		decoded, _ := url.PathUnescape(escapeBut(path, legalInURL)) // Each % of it starts an escape.
		if fault := check.Segment(decoded); fault != "" {
			return sdk.Invalidf(op.pathArgs(), "%s", fault)
		}
	}
	for _, shadow := range op.Shadows {
		if spells(path, shadow) || spells(strings.ReplaceAll(path, "%2F", "/"), shadow) {
			return sdk.Invalidf(op.pathArgs(), "would turn the request into another operation's: %s", shadow)
		}
	}
	return nil
}

func (op *Operation) pathArgs() string {
	var names []string
	for i := range op.Params {
		if p := &op.Params[i]; p.In == InPath {
			names = append(names, p.arg())
		}
	}
	return strings.Join(names, ", ")
}

// spells reports whether a server could route path to a path template. Many
// servers ignore letter case and repeated slashes.
func spells(path, template string) bool {
	isSlash := func(r rune) bool { return r == '/' }
	return slices.EqualFunc(
		strings.FieldsFunc(path, isSlash),
		strings.FieldsFunc(template, isSlash),
		func(have, want string) bool {
			have, _ = url.PathUnescape(have)
			have = strings.ToLower(have)
			want = strings.ToLower(want)
			open := strings.IndexByte(want, '{')
			end := strings.LastIndexByte(want, '}')
			if open < 0 || end < open {
				return have == want
			}
			return strings.HasPrefix(have, want[:open]) && strings.HasSuffix(have, want[end+1:])
		},
	)
}

// inPath writes a path parameter, or says what is wrong with its value.
func (p *Param) inPath(value gjson.Result) (text, fault string) {
	if value.Type == gjson.Null {
		return "", "is required"
	}
	if p.Style != AsJSON && isEmpty(value) {
		return "", "must not be empty"
	}
	encode := func(part string) string {
		fault = cmp.Or(fault, check.Segment(part))
		if p.KeepSlash {
			return strings.ReplaceAll(Escape(part), "%2F", "/")
		}
		return Escape(part)
	}
	switch {
	case p.Style == Label && p.Explode:
		text = "." + p.joined(value, ".", encode)
	case p.Style == Label:
		text = "." + p.joined(value, ",", encode)
	case p.Style == Matrix && p.Explode && value.IsObject():
		text = ";" + p.joined(value, ";", encode)
	case p.Style == Matrix && p.Explode:
		text = fmt.Sprintf(";%s=%s", Escape(p.Name), p.joined(value, ";"+Escape(p.Name)+"=", encode))
	case p.Style == Matrix:
		text = fmt.Sprintf(";%s=%s", Escape(p.Name), p.joined(value, ",", encode))
	default:
		text = p.joined(value, delimiter(p.Style, Escape), encode)
	}
	if p.KeepSlash {
		// The template has the slash that goes before the value.
		text = strings.TrimLeft(text, "/")
	}
	if text == "" {
		fault = "must not be empty"
	}
	return text, fault
}
