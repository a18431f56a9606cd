package command

import (
	"context"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/sdk/rest"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/pages"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/route"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/session"
)

// request is a request below the base URL of whichever session sends it.
type request struct {
	method string
	// target is the path and the query, encoded.
	target  string
	effect  sdk.Effect
	accept  string
	header  http.Header
	content rest.Content
}

func (r request) build(ctx context.Context) (*rest.Action, error) {
	if err := r.useProcessingMode(ctx); err != nil {
		return nil, err
	}
	client := session.From(ctx).Client
	op := rest.Operation{Method: r.method, Path: r.target, Effect: r.effect, Accept: r.accept}
	if accept := r.header.Get("Accept"); accept != "" {
		op.Accept = accept
	}
	built, err := op.Request(ctx, client, jsontext.Value("{}"))
	if err != nil {
		return nil, err
	}
	built.Header = r.header
	built.SetContent(r.content)
	return client.Action(built), nil
}

func (r request) send(ctx context.Context) (*sdk.Result, error) {
	action, err := r.build(ctx)
	if err != nil {
		return nil, err
	}
	return action.Run(ctx)
}

// addCommon applies the flags that every command takes. Paged says that the
// endpoint may take the parameters of paging.
func (r *request) addCommon(args map[string]gjson.Result, paged bool) error {
	for _, name := range []string{"pageSize", "currentPage", "totalPages"} {
		if args[name].Exists() && rest.EffectOf(r.method) > sdk.Create {
			return sdk.Invalidf(
				name,
				"does not limit what a %s changes; a change to a collection needs a filter that fits only the items that are meant",
				r.method,
			)
		}
	}
	query := url.Values{}
	if paged {
		for _, name := range []string{"pageSize", "currentPage"} {
			if args[name].Exists() {
				query.Set(name, strconv.FormatInt(args[name].Int(), 10))
			}
		}
		for _, name := range []string{"withTotalPages", "withTotalElements"} {
			if args[name].Bool() {
				query.Set(name, "true")
			}
		}
		if args["includeAll"].Bool() && r.method == http.MethodGet && !query.Has("pageSize") &&
			!strings.Contains(r.target, "pageSize=") {
			query.Set("pageSize", strconv.Itoa(pages.MaxSize))
		}
	}
	custom, err := pairs(args["customQueryParam"], "customQueryParam", "=")
	if err != nil {
		return err
	}
	for _, pair := range custom {
		if pair[1] == "" {
			return sdk.Invalidf(
				"customQueryParam",
				"gives %s no value, so the tenant would ignore it; leave it out for no filter",
				pair[0],
			)
		}
		query.Add(pair[0], pair[1])
	}
	r.setQuery(query)
	if mode := args["processingMode"].Str; mode != "" {
		r.header.Set(processingModeHeader, mode)
	}
	headers, err := pairs(args["header"], "header", ":")
	for _, pair := range headers {
		if !slices.ContainsFunc(openHeaders(), func(name string) bool { return strings.EqualFold(name, pair[0]) }) {
			return sdk.Refusedf(
				"The header %q could change the request's credentials, target, method or meaning. These can be set: %s.",
				pair[0],
				strings.Join(openHeaders(), ", "),
			)
		}
		r.header.Set(pair[0], pair[1])
	}
	return err
}

// openHeaders are those that an agent may set. A list of the dangerous ones
// could never be complete.
func openHeaders() []string {
	return []string{
		"Accept",
		"Accept-Language",
		"Cache-Control",
		"If-Match",
		"If-None-Match",
		"If-Modified-Since",
		"If-Unmodified-Since",
		"Range",
		"X-Cumulocity-Processing-Mode",
		"X-Cumulocity-System-Of-Units",
		"X-Request-Id",
		"X-Correlation-Id",
	}
}

// setQuery adds parameters, in place of any of the same name.
func (r *request) setQuery(more url.Values) {
	if len(more) == 0 {
		return
	}
	path, rawQuery := route.Split(r.target)
	query, _ := url.ParseQuery(rawQuery) // This package encoded it.
	for name, values := range more {
		query[name] = values
	}
	r.target = path + "?" + pages.Encode(query)
}

// pairs reads a list of name and value. An entry with no separator is the
// rest of a value that had a comma.
func pairs(list gjson.Result, flag, separator string) (all [][2]string, err error) {
	for _, item := range list.Array() {
		name, value, found := strings.Cut(item.Str, separator)
		switch {
		case found && strings.TrimSpace(name) != "":
			all = append(all, [2]string{strings.TrimSpace(name), strings.TrimSpace(value)})
		case !found && len(all) > 0:
			all[len(all)-1][1] += "," + item.Str
		default:
			return nil, sdk.Invalidf(flag, "must be NAME%sVALUE", separator)
		}
	}
	return all, nil
}
