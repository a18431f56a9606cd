package command

import (
	"bytes"
	"context"
	"math"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/toolmill/toolmill/internal/text/rawjson"
	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/lookup"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/pages"
)

// maxGathered is how many bytes of items one call reads before it stops at
// the end of a page, and says where to go on.
const maxGathered = 32 << 20

// list is the items of one or more pages.
type list struct {
	items []jsontext.Value
	// files takes the place of items if the pages came in a format such as CSV.
	files      []sdk.Media
	isExport   bool
	statistics string
	// next is the target of the first page that was not read.
	next string
}

// wantedPages is how many pages the caller asked for, or 0 if they did not say.
func (o *output) wantedPages() int64 {
	wanted := o.args["totalPages"].Int()
	if wanted == 0 && o.args["includeAll"].Bool() {
		return math.MaxInt64
	}
	return wanted
}

// listOf returns the list that starts with a job's first answer. It returns nil
// if that answer is to be passed on as it is.
func (o *output) listOf(ctx context.Context, j *job, first *sdk.Result) (*list, error) {
	wanted := o.wantedPages()
	page := gjson.ParseBytes(first.JSON)
	path := j.items
	if path == "" && (j.guessItems || j.paged) {
		path = guessItems(page)
	}
	isPage := pages.Holds(page, path)
	switch {
	case !isPage && j.paged && j.method == http.MethodGet && j.header.Get("Accept") != "":
		return o.gather(ctx, j, first, &list{isExport: true})
	case !isPage && j.paged && (wanted > 0 || page.Get("error").Exists()):
		return nil, pages.NoPage(j.target, first.JSON)
	case !isPage, o.args["raw"].Bool() && wanted <= 1:
		return nil, nil
	case j.items == "" && wanted == 0 && !o.selectsItems(page):
		return nil, nil
	}
	j.items = path
	return o.gather(ctx, j, first, &list{statistics: page.Get("statistics").Raw})
}

// gather reads pages into a list until it has as many as were asked for. An
// empty page does not count, because more can follow it.
func (o *output) gather(ctx context.Context, j *job, answer *sdk.Result, found *list) (*list, error) {
	r := j.request
	walk := pages.Walk{Target: r.target}
	for left := max(o.wantedPages(), 1); ; {
		page, count, err := o.take(ctx, j, r, answer, found)
		if err != nil || r.method != http.MethodGet {
			return found, err
		}
		if err := walk.Advance(page, count); err != nil {
			return nil, err
		}
		if count > 0 {
			left--
		}
		found.next = walk.Target
		if found.next == "" || left == 0 || walk.Idle() || o.gathered > maxGathered {
			return found, nil
		}
		sdk.Progress(ctx, float64(o.fetched), 0, strconv.Itoa(o.gathered)+" bytes of items")
		r.target = found.next
		if answer, err = o.fetch(ctx, r); err != nil {
			return nil, err
		}
	}
}

// take adds the answer to one request to a list. It returns the page as JSON,
// and the number of its items.
func (o *output) take(
	ctx context.Context,
	j *job,
	r request,
	answer *sdk.Result,
	found *list,
) (page gjson.Result, count int, err error) {
	text := answer.JSON
	if found.isExport {
		// A file has no link to the next page, and its rows are not the page's
		// items, so only the same page as JSON can tell whether more follows.
		r.header = r.header.Clone()
		r.header.Del("Accept")
		asJSON, err := o.fetch(ctx, r)
		if err != nil {
			return page, 0, err
		}
		text = asJSON.JSON
	}
	page = gjson.ParseBytes(text)
	if j.items == "" {
		j.items = guessItems(page)
	}
	if !pages.Holds(page, j.items) {
		return page, 0, pages.NoPage(r.target, text)
	}
	items := page.Get(j.items).Array()
	if found.isExport {
		if len(items) > 0 && !found.fits(answer.Media) {
			return page, 0, pages.NoPage(r.target, answer.JSON)
		}
		for _, file := range answer.Media {
			found.addFile(file)
			o.gathered += len(file.Data)
		}
		return page, len(items), nil
	}
	for _, item := range items {
		found.items = append(found.items, jsontext.Value(item.Raw))
		o.gathered += len(item.Raw)
	}
	return page, len(items), nil
}

// fits reports whether an answer is a file of the same type as those before it.
func (l *list) fits(answer []sdk.Media) bool {
	return len(answer) > 0 && (l.files == nil || answer[0].Type == l.files[0].Type)
}

// addFile joins pages of CSV under one header. Any other page stays a file of its own.
func (l *list) addFile(file sdk.Media) {
	header, rows, _ := bytes.Cut(file.Data, []byte("\n"))
	if len(l.files) != 1 || file.Type != "text/csv" || !bytes.HasPrefix(l.files[0].Data, header) {
		l.files = append(l.files, file)
		return
	}
	joined := &l.files[0]
	if len(rows) > 0 && !bytes.HasSuffix(joined.Data, []byte("\n")) {
		joined.Data = append(joined.Data, '\n')
	}
	joined.Data = append(joined.Data, rows...)
}

// guessItems finds the list in a page of a collection that the table may not know.
func guessItems(page gjson.Result) (path string) {
	for name, value := range page.ForEach {
		if value.IsArray() && path == "" && (page.Get("statistics").Exists() || page.Get("next").Exists()) {
			path = gjson.Escape(name.Str)
		}
	}
	return path
}

// selectsItems reports whether --select names nothing of a page itself, and so
// means the page's items, as it does with a list command.
func (o *output) selectsItems(page gjson.Result) bool {
	return o.args["select"].Exists() && !slices.ContainsFunc(o.args["select"].Array(), func(path gjson.Result) bool {
		first, _, _ := strings.Cut(path.Str, ".")
		return first != "self" && lookup.Member(page, first).Exists()
	})
}

// nextPage returns the member that leads to the page at a target: the value for
// --currentPage or, if the link has none, the path to read with api.
func nextPage(target string) jsontext.Value {
	number := pages.Number(target)
	switch {
	case target == "":
		return nil
	case number == 0:
		return rawjson.Quote(target)
	}
	return strconv.AppendInt(nil, number, 10)
}
