// Package pages reads from the session's tenant, and follows its collections
// from page to page. A path here is encoded, and may have a query.
package pages

import (
	"context"
	"fmt"
	"net/http"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/sdk/rest"
)

const (
	// MaxSize is the largest page that a tenant gives.
	MaxSize = 2000
	// defaultSize is the size of a page if the request names none.
	defaultSize = 5
	// maxEmpty is how many empty pages with consecutive numbers are followed.
	maxEmpty = 5
)

// Get returns the JSON at a path.
func Get(ctx context.Context, path string) (gjson.Result, error) {
	client, err := rest.ClientFrom(ctx)
	if err != nil {
		return gjson.Result{}, err
	}
	response, err := client.Send(ctx, client.NewRequest(http.MethodGet, path, rest.Content{}))
	if err != nil {
		return gjson.Result{}, err
	}
	return gjson.ParseBytes(response.Body), nil
}

// Holds reports whether an answer is a page with a list at a gjson path.
func Holds(page gjson.Result, itemsPath string) bool {
	list, _, _ := strings.Cut(itemsPath, ".#")
	return itemsPath != "" && page.Get(list).IsArray()
}

// GuessItems returns the gjson path of the list in a page of an unknown
// collection. It returns "" if the answer does not look like a page.
func GuessItems(page gjson.Result) string {
	if !page.Get("statistics").Exists() && !page.Get("next").Exists() {
		return ""
	}
	for name, value := range page.ForEach {
		if value.IsArray() {
			return gjson.Escape(name.Str)
		}
	}
	return ""
}

// NotAPage is the problem of a successful answer that lacks the expected list.
func NotAPage(path string, answer jsontext.Value) *sdk.Problem {
	problem := pagingFailed("the tenant's answer to %s is not a page of the list", path)
	if answer.IsValid() {
		problem.Upstream = answer
	}
	return problem
}

func pagingFailed(format string, args ...any) *sdk.Problem {
	return &sdk.Problem{
		Type:   "paging_failed",
		Title:  "Paging Failed",
		Status: http.StatusBadGateway,
		Detail: fmt.Sprintf(format, args...),
		Hint:   "No items are returned, because they would not be all. Call again, or read page by page.",
	}
}

// Walk is a position in a collection. Only the tenant's links decide where the
// collection ends, because a user with inventory roles gets short and even empty
// pages before the last.
type Walk struct {
	// Path is the page to read next, or "" after the last.
	Path string

	visited map[string]bool
	// emptyInARow counts the latest pages that were empty and linked to the next number.
	emptyInARow int
}

// Advance moves on from the page at Path, which had that many items.
func (w *Walk) Advance(page gjson.Result, items int) error {
	current := w.Path
	w.Path = Next(current, page)
	if w.visited == nil {
		w.visited = map[string]bool{}
	}
	w.visited[current] = true
	if w.visited[w.Path] {
		return pagingFailed("the page %s links back to one that was read already", current)
	}
	skipsAhead := Number(w.Path) > max(Number(current), 1)+1
	if items > 0 || skipsAhead {
		w.emptyInARow = 0
	} else {
		w.emptyInARow++
	}
	return nil
}

// Stalled reports whether the links only count on through empty pages. That is
// not how items are hidden from a user: a link then skips all that was searched.
func (w *Walk) Stalled() bool { return w.emptyInARow >= maxEmpty }
