package command

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/toolmill/toolmill/internal/text/rawjson"
	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/sdk/rest"
	"github.com/toolmill/toolmill/sdk/rest/cmdtable"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/line"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/lookup"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/session"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/table"
)

// binding gathers what the flags of a command put into its request.
type binding struct {
	*values
	op     *rest.Operation
	params jsontext.Value
	header http.Header
	// The body is these three laid over one another, and over the command's own.
	defaults, data, members jsontext.Value
	query                   expression
	// file is the flag that names a local file to send, if one was given.
	file *cmdtable.Flag
}

// bind makes the job of one run of a command of the table.
func bind(ctx context.Context, v *values, effect sdk.Effect) (*job, error) {
	b := &binding{values: v, op: v.command.Requests[0].Op, params: jsontext.Value("{}"), header: http.Header{}}
	for i := range v.command.Flags {
		if err := b.add(ctx, &v.command.Flags[i]); err != nil {
			return nil, err
		}
	}
	if text := b.query.String(); text != "" {
		b.params = rawjson.AppendMember(b.params, b.query.param, rawjson.Quote(text))
	}
	client := session.From(ctx).Client
	addressed := *b.op
	addressed.Body = nil
	built, err := addressed.Request(ctx, client, b.params)
	if err != nil {
		return nil, err
	}
	r := request{
		method: b.op.Method, target: strings.TrimPrefix(built.Step().URL, client.BaseURL()),
		effect: effect, accept: b.op.Accept, header: b.header,
	}
	if err := r.addCommon(v.args, v.command.Items != "" || table.HasQuery(b.op, "pageSize")); err != nil {
		return nil, err
	}
	j := &job{request: r, items: v.command.Items, paged: table.HasQuery(b.op, "pageSize")}
	if findFlag(v.command, "limit") != nil && (v.args["includeAll"].Bool() || v.args["totalPages"].Exists()) {
		return nil, sdk.Invalidf(
			"includeAll",
			"and totalPages do not work with this command, whose rows are counted by --limit",
		)
	}
	if b.op.Body == nil {
		return j, nil
	}
	return j, b.addBody(ctx, j)
}

func (b *binding) add(ctx context.Context, flag *cmdtable.Flag) error {
	raw, weak, err := b.resolve(ctx, flag)
	if err != nil || raw == nil {
		return err
	}
	value := gjson.ParseBytes(raw)
	if flag.Type == cmdtable.Bool && flag.Format != "" && !value.Bool() {
		return nil
	}
	isBlank := func(item gjson.Result) bool { return strings.TrimSpace(item.String()) == "" }
	if flag.Each && namesTarget(flag) && isBlank(value) && value.Type == gjson.String {
		return sdk.Invalidf(flag.Name, "must not be empty")
	}
	if (flag.To == cmdtable.Query || flag.To == cmdtable.Term) && slices.ContainsFunc(value.Array(), isBlank) {
		return sdk.Invalidf(flag.Name, "must not be empty; leave it out for no filter")
	}
	text := strings.ReplaceAll(cmp.Or(flag.Format, "%s"), "%s", value.String())
	switch {
	case flag.Kind == "file", flag.Kind == "upload":
		b.file = flag
	case flag.To == cmdtable.Choice:
		b.op = b.command.Requests[slices.Index(flag.OneOf, value.Str)].Op
	case flag.To == cmdtable.Term:
		b.query.add(flag, value.String())
	case flag.To == cmdtable.Header:
		b.header.Set(flag.Wire, text)
	case flag.To == cmdtable.Query, flag.To == cmdtable.Path:
		if flag.Format != "" {
			raw = rawjson.Quote(text)
		}
		b.params = rawjson.AppendMember(b.params, flag.Wire, raw)
	case flag.To == cmdtable.Body:
		if flag.Format != "" {
			raw = jsontext.Value(flag.Format)
		}
		layer := &b.members
		if weak {
			layer = &b.defaults
		} else if flag.Type == cmdtable.JSON {
			layer = &b.data
		}
		*layer = line.Merge(*layer, nest(flag.Wire, raw))
	}
	return nil
}

func nest(wire string, value jsontext.Value) jsontext.Value {
	return line.Nest(strings.FieldsFunc(wire, func(r rune) bool { return r == '.' }), value)
}

// body returns the JSON of the body, with one more layer on top.
func (b *binding) body(top jsontext.Value) (jsontext.Value, error) {
	members := line.Merge(b.members, top)
	if b.data.Kind() == '[' {
		if members != nil || b.command.Requires != nil || b.command.Body != "" {
			return nil, sdk.Invalidf("data", "must be an object")
		}
		return b.data, nil
	}
	body := line.Merge(jsontext.Value(cmp.Or(b.command.Body, "{}")), b.defaults)
	// A path such as list.0.name is a member of a list's one item.
	if i := slices.IndexFunc(
		b.command.Flags,
		func(f cmdtable.Flag) bool { return strings.Contains(f.Wire, ".0.") },
	); i >= 0 {
		list, _, _ := strings.Cut(b.command.Flags[i].Wire, ".0.")
		if gjson.GetBytes(b.data, list).Exists() {
			return nil, sdk.Invalidf(
				"data",
				"must not have %s, which this command writes from its flags; for your own list use operations create",
				list,
			)
		}
		body = line.Merge(line.Merge(body, b.data), members)
		body = line.Merge(body, nest(list, line.Array(jsontext.Value(gjson.GetBytes(body, list+".0").Raw))))
	} else {
		body = line.Merge(line.Merge(body, b.data), members)
	}
	var missing []sdk.FieldError
	for _, path := range b.command.Requires {
		if b.withheld || gjson.GetBytes(body, path).Exists() {
			continue
		}
		fault := sdk.FieldError{Field: "data", Message: "must have " + path}
		if i := slices.IndexFunc(b.command.Flags, func(f cmdtable.Flag) bool {
			return f.To == cmdtable.Body && strings.HasPrefix(f.Wire+".", path+".")
		}); i >= 0 {
			fault = sdk.FieldError{Field: b.command.Flags[i].Name, Message: "is required, unless data has " + path}
		}
		missing = append(missing, fault)
	}
	if missing != nil {
		return nil, sdk.Invalid(missing...)
	}
	return body, nil
}

func (b *binding) addBody(ctx context.Context, j *job) (err error) {
	mediaType := b.op.Body.MediaType
	if b.file != nil && b.file.Kind == "upload" {
		return b.addUpload(ctx, j)
	}
	body, err := b.body(nil)
	switch {
	case err != nil:
	case b.file != nil && b.file.Wire == "":
		j.content, err = wholeFile(ctx, b.text(b.file.Name), mediaType)
	case b.file != nil:
		j.content, err = form(
			ctx,
			body,
			b.file.Wire,
			b.text(b.file.Name),
			strings.HasSuffix(b.op.Path, "/binaries") && !strings.HasPrefix(b.op.Path, lookup.Applications),
		)
	case string(body) == "{}" && b.op.Method == http.MethodPut:
		err = sdk.Invalidf("data", "or another flag must say what to change")
	default:
		j.content = jsonContent(mediaType, body)
	}
	return err
}

func jsonContent(mediaType string, body jsontext.Value) rest.Content {
	return rest.Content{MediaType: mediaType, Bytes: body, Shown: body}
}

// expression is a query in the inventory's language, made of several flags.
type expression struct {
	param           string
	terms           []string
	free            string
	template, order string
	// ordered says that the free text brought its own order.
	ordered bool
}

func (e *expression) add(flag *cmdtable.Flag, value string) {
	e.param = flag.Wire
	switch {
	case flag.Kind == "template":
		e.template = value
	case flag.Kind == "order" && (!e.ordered || value != flag.Default):
		e.order = value
	case flag.Kind == "order":
	case flag.Kind == "expression" && !flag.Fixed:
		filter, order, ordered := strings.Cut(value, "$orderby=")
		e.free = strings.Trim(strings.TrimPrefix(strings.TrimSpace(filter), "$filter="), " +")
		if ordered {
			e.order, e.ordered = order, true
		}
	case flag.Fixed:
		e.terms = append(e.terms, value)
	default:
		e.terms = append(e.terms, strings.ReplaceAll(flag.Format, "%s", lookup.Quote(value)))
	}
}

func (e *expression) String() string {
	terms := e.terms
	if free := strings.ReplaceAll(cmp.Or(e.template, "%s"), "%s", e.free); free != "" {
		terms = append(slices.Clip(terms), free)
	}
	var parts []string
	switch {
	case len(terms) == 1:
		parts = append(parts, "$filter=("+terms[0]+")")
	case len(terms) > 1:
		parts = append(parts, "$filter=(("+strings.Join(terms, ") and (")+"))")
	}
	if e.order != "" {
		parts = append(parts, "$orderby="+e.order)
	}
	return strings.Join(parts, " ")
}
