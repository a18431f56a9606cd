package run

import (
	"bytes"
	"cmp"
	"context"

	"github.com/tidwall/gjson"

	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/pages"
)

// export gathers pages that come as files, such as CSV or Excel.
//
// A file has no link to the next page, and its rows are not the page's items, so
// only JSON can tell whether more follows. If the tenant numbers its pages, one
// item past each page tells that. A user with inventory roles gets offsets that
// only the tenant can work out, so each of their pages is also read as JSON.
type export struct {
	*runner
	job   *Job
	found list
	// isNumbered says that page n starts after n-1 full pages.
	isNumbered bool
}

func (r *runner) listExport(ctx context.Context, job *Job, first *sdk.Result) (*list, error) {
	e := &export{runner: r, job: job, found: list{isExport: true}}
	var err error
	if e.isNumbered, err = e.hasNumberedPages(ctx); err != nil {
		return nil, err
	}
	take := func(answer *sdk.Result, walk *pages.Walk) (bool, error) { return e.take(ctx, answer, walk) }
	e.found.next, err = r.readPages(ctx, job.Request, first, take)
	return &e.found, err
}

// hasNumberedPages reads the first few items. The link after them leads to page 2
// if pages are numbered, and otherwise to an offset that is at least their count.
func (e *export) hasNumberedPages(ctx context.Context) (bool, error) {
	const sampleSize = 3
	path := pages.At(e.job.Path, sampleSize, 1)
	page, count, err := e.readAsJSON(ctx, path)
	return count == sampleSize && pages.Number(pages.Next(path, page)) == 2, err
}

func (e *export) take(ctx context.Context, answer *sdk.Result, walk *pages.Walk) (isEmpty bool, err error) {
	isFile := e.isNextFile(answer)
	if isFile && e.isNumbered {
		e.addFiles(answer.Media)
		return false, e.advanceByNumber(ctx, walk)
	}
	page, count, err := e.readAsJSON(ctx, walk.Path)
	if err != nil {
		return false, err
	}
	if count > 0 && !isFile {
		return false, pages.NotAPage(walk.Path, answer.JSON)
	}
	e.addFiles(answer.Media)
	return count == 0, walk.Advance(page, count)
}

// advanceByNumber goes to the next page if that has a first item.
func (e *export) advanceByNumber(ctx context.Context, walk *pages.Walk) error {
	size := pages.Size(walk.Path)
	number := max(pages.Number(walk.Path), 1)
	_, count, err := e.readAsJSON(ctx, pages.At(walk.Path, 1, number*size+1))
	if err != nil {
		return err
	}
	if count == 0 {
		walk.Path = ""
	} else {
		walk.Path = pages.At(walk.Path, size, number+1)
	}
	return nil
}

// readAsJSON returns the page at a path, and the number of its items.
func (e *export) readAsJSON(ctx context.Context, path string) (page gjson.Result, count int, err error) {
	request := e.job.Request
	request.Path = path
	request.Header = request.Header.Clone()
	request.Header.Del("Accept")
	answer, err := e.fetch(ctx, request)
	if err != nil {
		return page, 0, err
	}
	page = gjson.ParseBytes(answer.JSON)
	itemsPath := cmp.Or(e.job.Items, pages.GuessItems(page))
	if !pages.Holds(page, itemsPath) {
		return page, 0, pages.NotAPage(path, answer.JSON)
	}
	return page, len(page.Get(itemsPath).Array()), nil
}

// isNextFile reports whether an answer is a file of the same type as those before it.
func (e *export) isNextFile(answer *sdk.Result) bool {
	if len(answer.Media) == 0 {
		return false
	}
	return e.found.files == nil || answer.Media[0].Type == e.found.files[0].Type
}

// addFiles joins pages of CSV under one header. Any other page stays a file of its own.
func (e *export) addFiles(pageFiles []sdk.Media) {
	for _, file := range pageFiles {
		e.listedBytes += len(file.Data)
		header, rows, _ := bytes.Cut(file.Data, []byte("\n"))
		continuesCSV := file.Type == "text/csv" && len(e.found.files) == 1 &&
			bytes.HasPrefix(e.found.files[0].Data, header)
		if !continuesCSV {
			e.found.files = append(e.found.files, file)
			continue
		}
		joined := &e.found.files[0]
		if len(rows) > 0 && !bytes.HasSuffix(joined.Data, []byte("\n")) {
			joined.Data = append(joined.Data, '\n')
		}
		joined.Data = append(joined.Data, rows...)
	}
}
