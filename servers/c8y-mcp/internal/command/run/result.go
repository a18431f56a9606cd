package run

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/toolmill/toolmill/internal/engine/contract"
	"github.com/toolmill/toolmill/internal/engine/shape"
	"github.com/toolmill/toolmill/internal/text/rawjson"
	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/pages"
)

// runSingle returns the result of a command that has one target.
func (r *runner) runSingle(ctx context.Context, job *Job) (*sdk.Result, error) {
	answer, found, err := r.runJob(ctx, job)
	if err != nil {
		return nil, err
	}
	if found == nil {
		return r.answerResult(job, answer), nil
	}
	result := &sdk.Result{Media: found.files}
	if found.files == nil {
		result = r.itemsResult(found.items, "nextPage")
	}
	if found.statistics != nil {
		result.Add("statistics", found.statistics)
	}
	if found.next != "" {
		result.Add("nextPage", nextPageValue(found.next))
	}
	return filesFirst(result), nil
}

// answerResult passes on an answer that is not taken as a list.
func (r *runner) answerResult(job *Job, answer *sdk.Result) *sdk.Result {
	next := pages.Next(job.Path, gjson.ParseBytes(answer.JSON))
	if r.selectsWithinItems(answer.JSON) {
		answer.JSON = r.selectFields(answer.JSON, "items.")
	} else {
		answer.JSON = r.selectFields(answer.JSON, "")
	}
	// A page must not look whole because --select left its link out.
	if next != "" && !gjson.GetBytes(answer.JSON, "next").Exists() {
		answer.Add("nextPage", nextPageValue(next))
	}
	return answer
}

// itemsResult returns a list. If that is cut for its size, the member named
// nextMember is held back until the last item is shown, so that paging on skips none.
func (r *runner) itemsResult(items []jsontext.Value, nextMember string) *sdk.Result {
	result := &sdk.Result{JSON: contract.AsObject(rawjson.Array(items...))}
	result.Page = &contract.Page{Items: "/items", Next: nextMember, Resume: func(int) string { return "" }}
	if len(items) > 0 {
		result.JSON = r.selectFields(result.JSON, "items.")
	}
	return result
}

// filesFirst makes the JSON of a result that has files one more file, the last.
// A client that is given a structured result may show only that, and no file.
func filesFirst(result *sdk.Result) *sdk.Result {
	if len(result.Media) == 0 || len(result.JSON) == 0 {
		return result
	}
	details := sdk.Media{Type: "application/json", Data: result.JSON}
	return &sdk.Result{Media: append(result.Media, details)}
}

// selectFields applies --select, whose paths start below prefix.
func (r *runner) selectFields(object jsontext.Value, prefix string) jsontext.Value {
	if len(r.options.Select) == 0 || len(object) == 0 {
		return object
	}
	paths := make([]string, len(r.options.Select))
	for i, path := range r.options.Select {
		paths[i] = prefix + path
	}
	return shape.Select(object, paths)
}

// selectsWithinItems reports whether an answer is a bare array, which was wrapped
// as {"items":[...]}, and --select names the fields of its items.
func (r *runner) selectsWithinItems(answer jsontext.Value) bool {
	namesWrapper := func(path string) bool { return strings.HasPrefix(path, "items") }
	if len(r.options.Select) == 0 || slices.ContainsFunc(r.options.Select, namesWrapper) {
		return false
	}
	members := gjson.ParseBytes(answer).Map()
	return len(members) == 1 && members["items"].IsArray()
}

// nextPageValue returns how a caller reaches the page at a path: by the value for
// --currentPage or, if the link has none, by the path itself, with api.
func nextPageValue(path string) jsontext.Value {
	number := pages.Number(path)
	if number == 0 {
		return rawjson.Quote(path)
	}
	return strconv.AppendInt(nil, number, 10)
}
