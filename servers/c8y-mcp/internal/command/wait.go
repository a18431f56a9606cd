package command

import (
	"context"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/sdk/rest"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/lookup"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/table"
)

const (
	firstPoll = 50 * time.Millisecond
	lastPoll  = time.Second
)

// A state says what an object still lacks, or "" if nothing, and whether that is final.
type state func(object gjson.Result) (lacks string, final bool)

// bindWait makes the job of operations wait or inventory wait.
func bindWait(ctx context.Context, v *values, effect sdk.Effect) (*job, error) {
	text := v.text("duration")
	if _, err := strconv.ParseFloat(text, 64); err == nil {
		text += "s"
	}
	duration, err := time.ParseDuration(text)
	if err != nil || duration < 0 {
		return nil, sdk.Invalidf("duration", "must be a length of time, such as 30s or 5m")
	}
	collection := "/devicecontrol/operations"
	check := state(nil)
	id := v.text("id")
	if v.command.Words == table.InventoryWait {
		collection = lookup.Inventory
		found, err := v.named(ctx, findFlag(v.command, "id"))
		if err != nil {
			return nil, err
		}
		id = gjson.ParseBytes(found).Str
		if check, err = hasFragments(v.args["fragments"].Array()); err != nil {
			return nil, err
		}
	} else {
		wanted, _ := v.given(findFlag(v.command, "status"))
		check = hasStatus(wanted.Array())
	}
	if strings.TrimSpace(id) == "" {
		return nil, sdk.Invalidf("id", "must not be empty")
	}
	j := &job{request: request{method: http.MethodGet, target: collection + "/" + rest.Escape(id), effect: effect}}
	j.until = func(ctx context.Context, r request, began time.Time) (*sdk.Result, error) {
		return poll(ctx, r, began, duration, check)
	}
	return j, nil
}

// poll reads the object at least once, even if the time is over already.
func poll(ctx context.Context, r request, began time.Time, duration time.Duration, check state) (*sdk.Result, error) {
	end := began.Add(duration)
	// Ending before the call does lets the answer tell the last state.
	if deadline, ok := ctx.Deadline(); ok {
		if last := deadline.Add(-min(lastPoll, deadline.Sub(began)/4)); last.Before(end) {
			end = last
		}
	}
	for pause := firstPoll; ; pause = min(2*pause, lastPoll) {
		result, err := r.send(ctx)
		if err != nil {
			return nil, err
		}
		lacks, final := check(gjson.ParseBytes(result.JSON))
		switch {
		case lacks == "":
			return result, nil
		case final:
			return nil, &sdk.Problem{
				Type:     "operation_ended",
				Title:    "Operation Ended Otherwise",
				Status:   http.StatusConflict,
				Detail:   lacks,
				Upstream: result.JSON,
			}
		case !time.Now().Before(end):
			return nil, &sdk.Problem{
				Type:     "timeout",
				Title:    "Timed Out",
				Status:   http.StatusGatewayTimeout,
				Upstream: result.JSON,
				Detail:   fmt.Sprintf("after %s, %s", time.Since(began).Round(100*time.Millisecond), lacks),
				Hint:     "The device may be offline. Wait again, with a longer --duration and timeoutSeconds; do not create the operation anew.",
			}
		}
		if err := sleep(ctx, min(pause, time.Until(end))); err != nil {
			return nil, err
		}
	}
}

func hasStatus(wanted []gjson.Result) state {
	return func(operation gjson.Result) (string, bool) {
		status := operation.Get("status").Str
		if slices.ContainsFunc(wanted, func(w gjson.Result) bool { return w.Str == status }) {
			return "", true
		}
		return strings.TrimSuffix(
				"the operation is "+status+": "+operation.Get("failureReason").Str,
				": ",
			), status == "FAILED" ||
				status == "SUCCESSFUL"
	}
}

func hasFragments(conditions []gjson.Result) (state, error) {
	patterns := make([]*regexp.Regexp, len(conditions))
	for i, condition := range conditions {
		_, pattern, _ := strings.Cut(condition.Str, "=")
		var err error
		if patterns[i], err = regexp.Compile(pattern); err != nil {
			return nil, sdk.Invalidf("fragments", "has a pattern that cannot be read: %v", err)
		}
	}
	return func(object gjson.Result) (string, bool) {
		for i, condition := range conditions {
			path, _, _ := strings.Cut(condition.Str, "=")
			path, negated := strings.CutPrefix(path, "!")
			if value := lookup.Member(
				object,
				path,
			); (value.Exists() && patterns[i].MatchString(value.String())) == negated {
				return fmt.Sprintf("%q does not hold", condition.Str), false
			}
		}
		return "", true
	}, nil
}
