package rest

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/toolmill/toolmill/internal/engine/continuation"
	"github.com/toolmill/toolmill/internal/engine/contract"
	"github.com/toolmill/toolmill/internal/text/rawjson"
	"github.com/toolmill/toolmill/sdk"
)

// Paging replaces an operation's paging parameters, which stay in Params but
// not in the tool's schema, with [CursorArg] and a nextCursor in the result.
// Members of the response are named by dotted paths.
type Paging struct {
	Kind PagingKind
	// Position is the query parameter that holds the offset, page or token.
	Position string
	// Carry names further query parameters that are taken from a next link.
	Carry []string
	// Size is the query parameter that holds the page size, if there is one,
	// and PageSize is what is sent in it.
	Size     string
	PageSize int
	// FromZero says that pages are numbered from 0 and not from 1.
	FromZero bool
	// Aligned says that an offset must be a multiple of the page size, and that
	// a short page is one from which the API hid items. Without it a short page
	// may mean that the API caps its size, so the next starts where it ended.
	Aligned bool
	// Items is the member that holds the page; empty if the response is the list.
	Items string
	// Total is the member that counts all items, and More one that is false on
	// the last page. With neither, offsets and page numbers go on until a page
	// is empty, since a short page may only mean that the API caps its size.
	Total, More string
	// Next is the member that holds the next token or link. A link is in the
	// Link header if Next is empty.
	Next string
	// NextHeader is the response header that holds the next token.
	NextHeader string
	// NextFromLast is the member of the page's last item that is the next token.
	NextFromLast string
}

// PagingKind is the way an API pages.
type PagingKind uint8

// The kinds of paging.
const (
	// ByOffset counts the items to skip.
	ByOffset PagingKind = iota
	// ByPage numbers the pages.
	ByPage
	// ByToken hands back a value that the last response gave.
	ByToken
	// ByLink takes Position and Carry from the query of a link, and nothing
	// else of it.
	ByLink
)

// openPage swaps the cursor among the arguments for the paging parameters. Typed
// callers may pass those themselves, for where a walk starts.
func (op *Operation) openPage(args *arguments, query *continuation.Query) (position, error) {
	p := op.Paging
	at := position{Take: args.take(op.argOf(p.Size), strconv.Itoa(p.PageSize)).Int()}
	firstPage := int64(1)
	if p.FromZero {
		firstPage = 0
	}
	switch p.Kind {
	case ByOffset:
		at.Skip = args.take(op.argOf(p.Position), "0").Int()
	case ByPage:
		at.Page = args.take(op.argOf(p.Position), strconv.FormatInt(firstPage, 10)).Int() - firstPage
	default:
		for _, name := range p.carried() {
			at.Values = append(at.Values, scalar(args.take(op.argOf(name), `""`)))
		}
	}
	query.Cursor = args.take(CursorArg, "").Str
	if query.Cursor != "" {
		given, err := p.readCursor(*query, at.Take)
		if err != nil {
			return at, err
		}
		at = given
	}
	add := func(name, value string) {
		if name != "" && value != "" {
			*args = append(*args, argument{op.argOf(name), gjson.Result{Type: gjson.String, Str: value}})
		}
	}
	switch p.Kind {
	case ByOffset:
		add(p.Position, strconv.FormatInt(at.Skip, 10))
	case ByPage:
		add(p.Position, strconv.FormatInt(firstPage+at.Page, 10))
	default:
		for i, value := range at.Values {
			add(p.carried()[i], value)
		}
	}
	add(p.Size, strconv.FormatInt(at.Take, 10))
	return at, nil
}

func (p *Paging) carried() []string { return append([]string{p.Position}, p.Carry...) }

// argOf returns the argument's name of a query parameter.
func (op *Operation) argOf(name string) string {
	if i := slices.IndexFunc(op.Params, func(p Param) bool { return p.In == InQuery && p.Name == name }); i >= 0 {
		return op.Params[i].arg()
	}
	return name
}

// pageResult is the result of a paged response: the items that the cursor has
// not had yet, and the cursor of those after them.
func (op *Operation) pageResult(at position, query continuation.Query, response *Response) (*sdk.Result, error) {
	p := op.Paging
	items := member(response.Body, p.Items)
	if !items.IsArray() {
		// Many APIs leave an empty list out, and may still have a page after it.
		if p.Kind != ByToken && p.Kind != ByLink && p.Total == "" && p.More == "" {
			return response.result(op.ResultKey), nil
		}
		items = gjson.Parse("[]")
		at.Shown = 0
	}
	var count int64
	var last gjson.Result
	unseen := len(items.Raw) - len("]")
	for _, item := range items.ForEach {
		if count == int64(at.Shown) {
			unseen = item.Index - items.Index
		}
		count, last = count+1, item
	}
	next, err := p.after(at, response, count, last)
	if err != nil {
		return nil, err
	}
	if at.Shown > 0 {
		response.Body = slices.Concat(response.Body[:items.Index+len("[")], response.Body[items.Index+unseen:])
	}
	result := response.result(op.ResultKey)
	// Ours replaces an API's own member of that name, on the last page too.
	dropMember(result, contract.NextCursor)
	if next != nil {
		result.Add(contract.NextCursor, rawjson.Quote(next.cursor(query)))
	}
	result.Page = &contract.Page{Resume: func(shown int) string {
		resumed := at
		resumed.Shown += shown
		return resumed.cursor(query)
	}}
	for name := range strings.FieldsFuncSeq(cmp.Or(strings.Trim(op.ResultKey+"."+p.Items, "."), "items"), func(r rune) bool { return r == '.' }) {
		result.Page.Items = result.Page.Items.AppendToken(name)
	}
	return result, nil
}

// member returns the value at a dotted path, with its offset in the text.
func member(text []byte, path string) gjson.Result {
	if path == "" {
		return gjson.ParseBytes(text)
	}
	value := gjson.GetBytes(text, strings.ReplaceAll(gjson.Escape(path), `\.`, "."))
	if !value.Exists() {
		// The dots may be the name's own, as in "@odata.nextLink".
		return gjson.GetBytes(text, gjson.Escape(path))
	}
	return value
}

// after returns the position after a page, or nil if it was the last.
func (p *Paging) after(at position, response *Response, count int64, last gjson.Result) (*position, error) {
	next := &position{Skip: at.Skip + count, Take: at.Take}
	if p.More != "" && member(response.Body, p.More).Type == gjson.False {
		return nil, nil
	}
	switch p.Kind {
	case ByToken:
		token := response.Header.Get(p.NextHeader)
		if p.Next != "" {
			token = scalar(member(response.Body, p.Next))
		} else if p.NextFromLast != "" {
			token = scalar(member([]byte(last.Raw), p.NextFromLast))
		}
		next.Values = []string{token}
	case ByLink:
		link := continuation.Link(response.Header.Values("Link"), "next")
		if p.Next != "" {
			link = member(response.Body, p.Next).Str
		}
		if link == "" {
			return nil, nil
		}
		query := queryOfURL(link)
		for _, name := range p.carried() {
			next.Values = append(next.Values, query.Get(name))
		}
		if strings.Join(next.Values, "") == "" {
			return nil, &sdk.Problem{
				Type: "paging_failed", Title: "Paging Failed", Status: 502,
				Detail: "the link to the next page has none of the query parameters " + strings.Join(p.carried(), ", "),
				Hint:   "The person who runs this server must correct the operation's paging in toolmill.yaml.",
			}
		}
	default:
		return p.afterCounted(at, response, count), nil
	}
	// Some APIs end by giving the same token again.
	if strings.Join(next.Values, "") == "" || slices.Equal(next.Values, at.Values) {
		return nil, nil
	}
	return next, nil
}

// afterCounted is after for offsets and page numbers.
func (p *Paging) afterCounted(at position, response *Response, count int64) *position {
	next := &position{Skip: at.Skip + count, Take: at.Take}
	longest := max(at.Longest, count)
	if longest != at.Take && !p.Aligned {
		next.Longest = longest
	}
	// A page covers at least as many items as the longest one has shown.
	width := cmp.Or(longest, at.Take)
	passed := next.Skip
	switch {
	case p.Kind == ByPage:
		next.Page = at.Page + 1
		if count == 0 {
			passed = max(passed, next.Page*width)
		}
	case p.Aligned:
		next.Skip = at.Skip + at.Take
	case count == 0:
		next.Skip = at.Skip + width
	}
	hasMore := count > 0 || p.More != "" && member(response.Body, p.More).Type == gjson.True
	if p.Total != "" {
		// An API may take the items that it hid from this page off the total, so
		// the total is compared with the items that were shown.
		if total := member(response.Body, p.Total); total.Type == gjson.Number {
			hasMore = passed < total.Int()
		}
	}
	if !hasMore || width == 0 {
		return nil
	}
	return next
}
