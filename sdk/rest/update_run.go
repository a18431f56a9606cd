package rest

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/sdk/merge"
)

// maxWrites is how often an update is sent while others keep changing the item.
const maxWrites = 4

// Run implements [sdk.Action]. The lock is taken only here, so none is held
// while a person decides.
func (u *update) Run(ctx context.Context) (*sdk.Result, error) {
	planned := u.planned.action.request
	if planned.effect == sdk.Read {
		response, err := u.planned.send(ctx)
		if err != nil {
			return nil, err
		}
		return u.finish(u.planned, response, "wouldChange", "")
	}
	unlock, err := sdk.Lock(ctx, planned.route.Base, cmp.Or(u.read, planned).item())
	if err != nil {
		return nil, err
	}
	defer unlock()
	w, response, err := u.write(ctx)
	if err != nil {
		return nil, err
	}
	if u.isTrial() {
		return u.finish(w, response, "wouldChange", "")
	}
	notice := u.settle(ctx, w, response)
	return u.finish(w, response, "changed", notice)
}

// isTrial reports whether the caller asked the API itself for a dry run, whose
// answer shows a change that was not stored.
func (u *update) isTrial() bool {
	return slices.ContainsFunc(u.params, func(param argument) bool {
		name := strings.ToLower(strings.NewReplacer("_", "", "-", "").Replace(param.name))
		isSet := param.value.Bool() || strings.EqualFold(param.value.Str, "all")
		return isSet && (name == "dryrun" || name == "validateonly")
	})
}

func (u *update) finish(w *write, response *Response, verb, notice string) (*sdk.Result, error) {
	result, err := w.action.result(response)
	if err != nil {
		return nil, err
	}
	return w.report(result, verb, notice), nil
}

// write merges into the item as it is now, and sends it. It starts again if the
// API says that someone else wrote in between.
func (u *update) write(ctx context.Context) (*write, *Response, error) {
	var refused *write
	var refusal error
	for range maxWrites {
		w, err := u.mergeAnew(ctx, refused != nil)
		if err != nil {
			return nil, nil, err
		}
		if refused != nil && !w.mayFareBetter(refused, refusal) {
			return nil, nil, refusal
		}
		response, err := w.send(ctx)
		overtaken := w.conditional && hasStatus(err, http.StatusPreconditionFailed)
		if !overtaken && !hasStatus(err, http.StatusConflict) {
			return w, response, err
		}
		refused, refusal = w, err
	}
	problem := sdk.Failure(refusal)
	problem.Hint = fmt.Sprintf("Nothing was written. The update was sent %d times, and each time "+
		"someone else had changed the item first. Call again later.", maxWrites)
	return nil, nil, problem
}

// mergeAnew reads the item and applies the patch to it. It stops if someone else
// changed a field that this update changes, unless this update may simply win:
// nobody approved it, and the API does not ask its writers to keep in step.
func (u *update) mergeAnew(ctx context.Context, wasRefused bool) (*write, error) {
	now, err := u.start(ctx)
	if err != nil {
		return nil, err
	}
	if u.first.isAbsent() && now.missing == nil && !u.replaces {
		return nil, merge.Conflict([]string{"the item, by creating it"})
	}
	w, err := u.apply(ctx, now)
	if err != nil {
		return nil, err
	}
	inStep := !u.replaces && (wasRefused || now.etag != "" || u.hasVersion(now))
	if !inStep && !sdk.CallFrom(ctx).Approved {
		return w, nil
	}
	if fields := w.Differences(u.planned.Outcome); len(fields) > 0 {
		return nil, merge.Conflict(fields)
	}
	return w, nil
}

// hasVersion reports whether the item has a member by which APIs tell that a
// write is out of date.
func (u *update) hasVersion(r *snapshot) bool {
	item := gjson.ParseBytes(within(r.item, u.op.Merge.Wrapper))
	return slices.ContainsFunc(members(item), func(member argument) bool {
		switch strings.ToLower(strings.ReplaceAll(member.name, "_", "")) {
		case "version", "resourceversion", "lockversion", "rowversion", "rev", "revision", "etag":
			return true
		case "metadata":
			return member.value.Get("resourceVersion").Exists()
		}
		return false
	})
}

// mayFareBetter reports whether there is reason to send a write after an earlier
// one was refused. Where the item has not changed, nobody else was the cause.
func (w *write) mayFareBetter(earlier *write, refusal error) bool {
	if w.from.etag != earlier.from.etag || !bytes.Equal(w.Body, earlier.Body) {
		return true
	}
	if !hasStatus(refusal, http.StatusPreconditionFailed) || w.from.missing != nil {
		return false
	}
	if isInexact(w.from.etag) && !w.action.op.Merge.NeedsIfMatch {
		// The API gave this tag again, so it cannot match it at all.
		w.action.request.Header.Del("If-Match")
		w.conditional = false
	}
	return true
}

// isInexact knows the tags that a server may refuse although they are current.
// RFC 9110 lets no weak tag match, yet many APIs ask for theirs, and proxies
// weaken a tag or add to it when they compress.
func isInexact(etag string) bool {
	return strings.HasPrefix(etag, "W/") || strings.HasSuffix(etag, `-gzip"`)
}

// addCondition makes a write depend on the item being as it was read. A
// condition of the caller's or of the settings stands instead.
func (u *update) addCondition(w *write) error {
	request := w.action.request
	needed := u.op.Merge.NeedsIfMatch
	for _, name := range [...]string{"If-Match", "If-None-Match"} {
		if request.Header.Get(name) != "" || u.client.config.Header.Get(name) != "" {
			return nil
		}
	}
	etag := w.from.etag
	if etag == "" && needed {
		etag = gjson.GetBytes(w.from.item, `[etag,eTag,_etag,\@odata\.etag].0`).Str
	}
	switch {
	case request.effect == sdk.Read, u.replaces && !needed:
	case w.from.isAbsent():
		request.SetHeader("If-None-Match", "*")
		w.conditional = true
	case etag != "":
		request.SetHeader("If-Match", etag)
		w.conditional = true
	case needed:
		return sdk.Invalidf("If-Match", "is required, and the read of the item gave no ETag")
	}
	return nil
}
