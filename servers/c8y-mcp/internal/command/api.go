package command

import (
	"cmp"
	"context"
	"mime"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/sdk/rest"
	"github.com/toolmill/toolmill/sdk/rest/cmdtable"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/pages"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/route"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/table"
)

// effect returns what a command counts as with these arguments.
func (s *Surface) effect(c *cmdtable.Command, args gjson.Result) sdk.Effect {
	return s.rules.Effect(c, s.ownEffect(c, args))
}

// ownEffect returns what a command does with these arguments, whatever --read says.
func (s *Surface) ownEffect(c *cmdtable.Command, args gjson.Result) sdk.Effect {
	if c.Words != table.API {
		return c.Effect
	}
	method := cmp.Or(args.Get("method").Str, http.MethodGet)
	effect := rest.EffectOf(method)
	writes := func(target gjson.Result) bool {
		return slices.ContainsFunc(route.Readings(target.Str), func(path route.Path) bool {
			routes := s.table.Routes(method, path)
			return len(routes) != 1 ||
				slices.ContainsFunc(routes[0].Commands, func(c *cmdtable.Command) bool { return c.Effect != sdk.Read })
		})
	}
	// A few POSTs only read, and the table knows them.
	if targets := args.Get("url").
		Array(); effect == sdk.Create && len(targets) > 0 &&
		!slices.ContainsFunc(targets, writes) {
		return sdk.Read
	}
	return effect
}

// bindAPI makes the job of one run of api.
func (s *Surface) bindAPI(ctx context.Context, v *values, effect sdk.Effect) (*job, error) {
	target, err := apiTarget(v.text("url"))
	if err != nil {
		return nil, err
	}
	j := &job{
		request:    request{method: v.text("method"), target: target, effect: effect, header: http.Header{}},
		guessItems: true,
	}
	// Whether a route is paged matters only for other formats and further pages.
	if v.args["accept"].Exists() || v.args["header"].Exists() || v.args["includeAll"].Bool() ||
		v.args["totalPages"].Exists() {
		j.paged = s.isPagedRoute(j.method, target)
	}
	if accept := v.text("accept"); accept != "" {
		j.header.Set("Accept", accept)
	}
	if err := j.addCommon(v.args, true); err != nil {
		return nil, err
	}
	data := jsontext.Value(v.args["data"].Raw)
	file := v.text("file")
	switch {
	case len(data) == 0 && file == "":
	case rest.EffectOf(j.method) == sdk.Read:
		return nil, sdk.Invalidf(
			"method",
			"is %s, which takes no body; put parameters in the path's query, or name another method",
			j.method,
		)
	case file != "" && !s.takesForm(j.method, target):
		return nil, sdk.Invalidf(
			"file",
			"is sent as a form, which this endpoint does not take and the policy cannot inspect; send a JSON file with --data FILE",
		)
	case file != "":
		body := jsontext.Value("{}")
		if len(data) > 0 {
			body = nest("object", data)
		}
		j.content, err = form(ctx, body, "file", file, true)
	default:
		// Another type or charset would make the tenant read other data than was judged.
		mediaType, params, err := mime.ParseMediaType(cmp.Or(v.text("contentType"), "application/json"))
		if err != nil || mediaType != "application/json" && !strings.HasSuffix(mediaType, "+json") ||
			!strings.EqualFold(cmp.Or(params["charset"], "utf-8"), "utf-8") {
			return nil, sdk.Invalidf("contentType", "must be application/json or a type that ends in +json, in UTF-8")
		}
		j.content = jsonContent(mediaType, data)
	}
	return j, err
}

func (s *Surface) isPagedRoute(method, target string) bool {
	isPaged := func(r *table.Route) bool { return table.HasQuery(r.Op, "pageSize") }
	return slices.ContainsFunc(route.Readings(target), func(path route.Path) bool {
		return slices.ContainsFunc(s.table.Routes(method, path), isPaged)
	})
}

// takesForm reports whether api may send a file, whose content no guard reads.
// It may to an endpoint that stores files, and to an unknown one that is not
// among those whose bodies the policy judges.
func (s *Surface) takesForm(method, target string) bool {
	other := func(r *table.Route) bool { return r.Op.Body == nil || r.Op.Body.MediaType != "multipart/form-data" }
	return !slices.ContainsFunc(route.Readings(target), func(path route.Path) bool {
		routes := s.table.Routes(method, path)
		return slices.ContainsFunc(routes, other) ||
			len(routes) == 0 && (path.Under("/devicecontrol") || path.Under("/inventory"))
	})
}

// apiTarget encodes a path and its query exactly once, whether or not the
// caller did. It refuses what servers do not agree on.
func apiTarget(text string) (string, error) {
	text = strings.TrimSpace(text)
	path, query, hasQuery := strings.Cut(text, "?")
	if !hasQuery {
		// The CLI also takes the first & for the ?.
		if before, after, found := strings.Cut(text, "&"); found && strings.Contains(after, "=") {
			path, query = before, after
		}
	}
	switch {
	case strings.Contains(path, "://"), strings.HasPrefix(path, "//"):
		return "", sdk.Refusedf(
			"api takes a path of the session's tenant, such as /inventory/managedObjects, and no host.",
		)
	case strings.ContainsAny(path, `;#\`):
		return "", sdk.Invalidf("url", `must not have ; # or \ in its path; within a value, write %%3B, %%23 or %%5C`)
	}
	var encoded strings.Builder
	for segment := range strings.FieldsFuncSeq(path, func(r rune) bool { return r == '/' }) {
		segment = unescaped(segment)
		if slices.ContainsFunc(
			strings.FieldsFunc(unescaped(segment), func(r rune) bool { return r == '/' || r == '\\' || r == ';' }),
			isDots,
		) ||
			strings.ContainsFunc(segment, func(r rune) bool { return r < ' ' || r == 0x7f }) {
			return "", sdk.Invalidf("url", `must not have a "." or ".." segment or a control character, encoded or not`)
		}
		encoded.WriteString("/" + rest.Escape(segment))
	}
	if strings.HasSuffix(path, "/") || encoded.Len() == 0 {
		encoded.WriteByte('/')
	}
	if query == "" {
		return encoded.String(), nil
	}
	// A + is a space, except in the zone of a timestamp.
	if strings.Contains(query, "+") {
		query = strings.ReplaceAll(
			regexp.MustCompile(`(:\d\d(?:\.\d+)?)\+(\d\d)`).ReplaceAllString(query, "$1%2B$2"),
			"+",
			" ",
		)
	}
	values := url.Values{}
	for pair := range strings.FieldsFuncSeq(query, func(r rune) bool { return r == '&' }) {
		name, value, _ := strings.Cut(pair, "=")
		values.Add(unescaped(name), unescaped(value))
	}
	return encoded.String() + "?" + pages.Encode(values), nil
}

func isDots(segment string) bool {
	segment = strings.TrimSpace(segment)
	return segment == "." || segment == ".."
}

// unescaped takes text that is not validly encoded, such as 100%, as plain.
func unescaped(text string) string {
	if plain, err := url.PathUnescape(text); err == nil {
		return plain
	}
	return text
}
