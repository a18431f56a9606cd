// Package pages reads from the session's tenant, and follows its collections.
package pages

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/sdk/rest"
)

// MaxSize is the largest page that a tenant gives.
const MaxSize = 2000

// maxEmpty is how many empty pages with consecutive numbers are followed.
const maxEmpty = 5

// Get returns the JSON at an encoded path with its query.
func Get(ctx context.Context, target string) (gjson.Result, error) {
	client, err := rest.ClientFrom(ctx)
	if err != nil {
		return gjson.Result{}, err
	}
	response, err := client.Send(ctx, client.NewRequest(http.MethodGet, target, rest.Content{}))
	if err != nil {
		return gjson.Result{}, err
	}
	return gjson.ParseBytes(response.Body), nil
}

// Holds reports whether an answer is a page with a list at that gjson path.
func Holds(page gjson.Result, path string) bool {
	list, _, _ := strings.Cut(path, ".#")
	return path != "" && page.Get(list).IsArray()
}

// NoPage is the problem of a successful answer that lacks the expected list.
func NoPage(target string, answer jsontext.Value) *sdk.Problem {
	problem := failed("the tenant's answer to %s is not a page of the list", target)
	if answer.IsValid() {
		problem.Upstream = answer
	}
	return problem
}

func failed(format string, args ...any) *sdk.Problem {
	return &sdk.Problem{
		Type: "paging_failed", Title: "Paging Failed", Status: http.StatusBadGateway,
		Detail: fmt.Sprintf(format, args...),
		Hint:   "No items are returned, because they would not be all. Call again, or read page by page.",
	}
}

// Walk is a position in a collection. Only the tenant's links decide where the
// collection ends: a user with inventory roles gets short and even empty pages
// before the last.
type Walk struct {
	// Target is the page to read next, or "" after the last.
	Target string

	read map[string]bool
	// empty counts the latest pages that were empty and linked to the next number.
	empty int
}

// Advance moves on from the page at Target, which had that many items.
func (w *Walk) Advance(page gjson.Result, items int) error {
	current := w.Target
	w.Target = Next(current, page)
	if w.read == nil {
		w.read = map[string]bool{}
	}
	w.read[current] = true
	if w.read[w.Target] {
		return failed("the page %s links back to one that was read already", current)
	}
	if items == 0 && Number(w.Target) <= max(Number(current), 1)+1 {
		w.empty++
	} else {
		w.empty = 0
	}
	return nil
}

// Idle reports that the links only count on through empty pages. Where items
// are hidden from the user, a link skips ahead by all that the tenant searched.
func (w *Walk) Idle() bool { return w.empty >= maxEmpty }

// Next returns the target of the page that follows one, or "" at the end. Only
// the query of the tenant's link is taken, since it may name another host.
func Next(target string, page gjson.Result) string {
	link, err := url.Parse(page.Get("next").Str)
	if err != nil || link.RawQuery == "" {
		return ""
	}
	path, rawQuery, _ := strings.Cut(target, "?")
	query, _ := url.ParseQuery(rawQuery) // Encode wrote it.
	before := Encode(query)
	// A filter that the link leaves out still holds.
	maps.Copy(query, link.Query())
	if Encode(query) == before {
		return ""
	}
	return path + "?" + Encode(query)
}

// Number returns a target's currentPage, or 0. For some users it is an offset.
func Number(target string) int64 {
	_, rawQuery, _ := strings.Cut(target, "?")
	query, _ := url.ParseQuery(rawQuery) // Encode wrote it.
	number, _ := strconv.ParseInt(query.Get("currentPage"), 10, 64)
	return number
}

// Encode writes a query with %20 for a space, which no server misreads.
func Encode(query url.Values) string { return strings.ReplaceAll(query.Encode(), "+", "%20") }
