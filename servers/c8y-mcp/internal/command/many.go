package command

import (
	"context"
	"fmt"
	"net/http"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/toolmill/toolmill/internal/text/rawjson"
	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/line"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/session"
)

// maxJoined is how many bytes the answers for several values may have together.
const maxJoined = 128 << 20

// maxNamedFailures is how many failures a problem's detail spells out.
const maxNamedFailures = 5

// batch gathers what a command gave for each value of its main flag.
type batch struct {
	flag                  string
	items, more, outcomes []jsontext.Value
	media                 []sdk.Media
	failures              []*sdk.Problem
}

// many runs the jobs for several values, and gives each value an outcome. If
// any fails, so does the call.
func (o *output) many(ctx context.Context, flag string, jobs []*job) (*sdk.Result, error) {
	b := &batch{flag: flag}
	stopped := false
	for _, j := range jobs {
		if stopped {
			b.record(j, "skipped", nil)
			continue
		}
		if o.fetched > maxJoined {
			return nil, &sdk.Problem{
				Type:   "response_too_large",
				Title:  "Response Too Large",
				Status: http.StatusBadGateway,
				Detail: fmt.Sprintf(
					"the answers before %s %q have more than the limit of %d bytes together",
					flag,
					j.value,
					maxJoined,
				),
				Hint: "Give fewer values in one call.",
			}
		}
		result, found, err := o.run(ctx, j)
		switch {
		case err != nil:
			b.addFailure(j, sdk.Failure(err))
			stopped = b.mustStop(ctx, j)
		case found != nil:
			b.addList(j, found)
		default:
			b.addAnswer(j, result)
		}
	}
	result := o.items(b.items, "more")
	if b.more != nil {
		result.Add("more", line.Array(b.more...))
	}
	result.Add("outcomes", line.Array(b.outcomes...))
	if b.failures != nil {
		return nil, b.problem(result.JSON)
	}
	result.Media = b.media
	return result, nil
}

// mustStop reports whether the failure of a job ends the batch. Reads go on,
// since each has an answer of its own, unless the rest would fail alike.
func (b *batch) mustStop(ctx context.Context, j *job) bool {
	status := b.failures[len(b.failures)-1].Status
	limit := session.From(ctx).Limits.AbortOnErrors
	return j.method != http.MethodGet && j.effect != sdk.Read || ctx.Err() != nil ||
		status == http.StatusUnauthorized || status == http.StatusTooManyRequests ||
		limit > 0 && len(b.failures) >= limit
}

// labelled returns an object that names a job's value, and then has these members.
func (b *batch) labelled(j *job, members jsontext.Value) jsontext.Value {
	return line.Merge(rawjson.AppendMember(nil, b.flag, rawjson.Quote(j.value)), members)
}

func (b *batch) record(j *job, outcome string, details jsontext.Value) {
	members := line.Merge(rawjson.AppendMember(nil, "outcome", rawjson.Quote(outcome)), details)
	b.outcomes = append(b.outcomes, b.labelled(j, members))
}

func (b *batch) addList(j *job, found *list) {
	b.items = append(b.items, found.items...)
	b.media = append(b.media, found.files...)
	if found.next != "" {
		b.more = append(b.more, b.labelled(j, rawjson.AppendMember(nil, "nextPage", nextPage(found.next))))
	}
	if found.isExport {
		b.record(j, "succeeded", nil)
		return
	}
	b.record(j, "succeeded", rawjson.AppendMember(nil, "items", jsontext.Value(strconv.Itoa(len(found.items)))))
}

func (b *batch) addAnswer(j *job, result *sdk.Result) {
	b.record(j, "succeeded", nil)
	b.media = append(b.media, result.Media...)
	switch {
	case len(result.JSON) == 0:
	case gjson.GetBytes(result.JSON, "id").Exists():
		b.items = append(b.items, result.JSON)
	default:
		// An answer such as a count does not say what it is about.
		b.items = append(b.items, b.labelled(j, result.JSON))
	}
}

func (b *batch) addFailure(j *job, problem *sdk.Problem) {
	details := rawjson.AppendMember(nil, "error", rawjson.Quote(problem.Type))
	b.record(j, "failed", rawjson.AppendMember(details, "detail", rawjson.Quote(problem.Detail)))
	problem.Detail = fmt.Sprintf("at %s %q: %s", b.flag, j.value, problem.Detail)
	b.failures = append(b.failures, problem)
}

// problem is the first failure, with the other failures and all that succeeded.
func (b *batch) problem(gathered jsontext.Value) *sdk.Problem {
	var details []string
	for _, failure := range b.failures[:min(len(b.failures), maxNamedFailures)] {
		details = append(details, failure.Detail)
	}
	problem := b.failures[0]
	problem.Detail = fmt.Sprintf("%d of %d failed: %s", len(b.failures), len(b.outcomes), strings.Join(details, "; "))
	// The outcomes go first, so that they are the last to be cut.
	problem.Extra = line.Merge(rawjson.AppendMember(nil, "outcomes", line.Array(b.outcomes...)), gathered)
	return problem
}
