package command

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/toolmill/toolmill/internal/engine/shape"
	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/sdk/rest"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/line"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/pages"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/rules"
)

// job is one run of a command.
type job struct {
	request
	// items is where the answer has its list, unless that must be guessed.
	items      string
	guessItems bool
	// paged says that the endpoint gives its list in pages.
	paged  bool
	upload *upload
	// until, if set, repeats the request until it says that the wait is over.
	// The time is when the call began, from which all its targets are waited for.
	until func(context.Context, request, time.Time) (*sdk.Result, error)
	// value is that of the main flag, where a call has several.
	value string
}

func (j *job) steps(ctx context.Context) (steps []sdk.Step, err error) {
	requests := []request{j.request}
	if j.upload != nil {
		requests = []request{
			j.upload.store,
			j.request,
			j.upload.link(sdk.Later("id"), sdk.Later("id of the stored file")),
		}
	}
	for _, r := range requests {
		action, err := r.build(ctx)
		if err != nil {
			return nil, err
		}
		steps = append(steps, action.Preview().Steps...)
	}
	if j.upload != nil {
		// Building the request has encoded its placeholder.
		steps[2].URL = strings.Replace(steps[2].URL, rest.Escape(sdk.Later("id")), sdk.Later("id"), 1)
		steps[1].Provisional = true
		steps[2].Provisional = true
	}
	return steps, nil
}

// output runs the jobs of one call, and makes its result.
type output struct {
	rules    *rules.Rules
	args     map[string]gjson.Result
	gathered int
	// fetched is the size of all answers so far.
	fetched int
	// began is when the first job started.
	began time.Time
}

// run returns a list if the answer is one, and otherwise the answer.
func (o *output) run(ctx context.Context, j *job) (result *sdk.Result, found *list, err error) {
	if err := o.pace(ctx); err != nil {
		return nil, nil, err
	}
	switch {
	case j.upload != nil:
		result, err = j.upload.run(ctx, j.request)
	case j.until != nil:
		result, err = j.until(ctx, j.request, o.began)
	default:
		result, err = o.fetch(ctx, j.request)
	}
	if err != nil {
		return nil, nil, err
	}
	found, err = o.listOf(ctx, j, result)
	return result, found, err
}

func (o *output) fetch(ctx context.Context, r request) (*sdk.Result, error) {
	result, err := r.send(ctx)
	if err != nil {
		return nil, err
	}
	result.JSON = o.rules.Mask(result.JSON)
	o.fetched += len(result.JSON)
	for i := range result.Media {
		o.fetched += len(result.Media[i].Data)
		// An Accept header can have the same JSON come back under another label.
		if data := jsontext.Value(result.Media[i].Data); data.IsValid() {
			result.Media[i].Data = o.rules.Mask(data)
		}
	}
	return result, nil
}

func (o *output) one(ctx context.Context, j *job) (*sdk.Result, error) {
	result, found, err := o.run(ctx, j)
	switch {
	case err != nil:
		return nil, err
	case found == nil:
		next := pages.Next(j.target, gjson.ParseBytes(result.JSON))
		result.JSON = o.selected(result.JSON, "")
		// A page must not look whole because --select left its link out.
		if next != "" && !gjson.GetBytes(result.JSON, "next").Exists() {
			result.Add("nextPage", nextPage(next))
		}
		return result, nil
	case found.files != nil:
		result = &sdk.Result{Media: found.files}
	default:
		result = o.items(found.items, "nextPage")
	}
	if found.statistics != "" {
		result.Add("statistics", jsontext.Value(found.statistics))
	}
	if found.next != "" {
		result.Add("nextPage", nextPage(found.next))
	}
	return result, nil
}

// items returns a list. If that is cut for its size, the member next is held
// back until its last item is shown, so that paging on skips none.
func (o *output) items(items []jsontext.Value, next string) *sdk.Result {
	result := sdk.WrapResult(line.Array(items...))
	result.Page = &sdk.Page{Items: "/items", Next: next, Resume: func(int) string { return "" }}
	if len(items) > 0 {
		result.JSON = o.selected(result.JSON, "items.")
	}
	return result
}

// selected applies --select, whose paths start at an item.
func (o *output) selected(object jsontext.Value, prefix string) jsontext.Value {
	var paths []string
	for _, path := range o.args["select"].Array() {
		paths = append(paths, prefix+path.Str)
	}
	if paths == nil || len(object) == 0 {
		return object
	}
	// An answer that is a list itself has been wrapped.
	if wrapped := gjson.ParseBytes(object).Map(); prefix == "" && len(wrapped) == 1 && wrapped["items"].IsArray() &&
		!slices.ContainsFunc(paths, func(path string) bool { return strings.HasPrefix(path, "items") }) {
		return o.selected(object, "items.")
	}
	return shape.Select(object, paths)
}
