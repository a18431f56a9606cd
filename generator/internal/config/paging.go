package config

import (
	"cmp"
	"slices"
)

// Paging is a named way to page.
type Paging struct {
	// Kind is `offset` (the default), `page`, `token` or `link`.
	Kind string `yaml:"kind" oneof:"offset page token link"`
	// Position is the query parameter for the offset, page number or token.
	Position string `yaml:"position"`
	// Carry lists further query parameters to take from a link. Nothing but these and `position`
	// is taken from it, so neither a link nor a cursor can send a request to another host or
	// operation.
	Carry []string `yaml:"carry"`
	// Size is the query parameter for the page size, if there is one.
	Size string `yaml:"size"`
	// PageSize is what is sent in `size`. The default is the parameter's default in the spec, or
	// else 100.
	PageSize int `yaml:"pageSize"`
	// FromZero says that the first page is 0 and not 1.
	FromZero bool `yaml:"fromZero"`
	// Aligned makes an offset always move by the page size. Set it for an API that wants a
	// multiple of the size, or that hides items from a page after counting them. Without it, a
	// short page is taken for a cap on the size, and the next page starts where it ended.
	Aligned bool `yaml:"aligned"`
	// Items is the member that holds the page. The default is the response if it is a list, or
	// else its only list. An operation whose response has no such list keeps its own parameters.
	Items string `yaml:"items"`
	// Total is the member that counts all items. With neither this nor `more`, the kinds `offset`
	// and `page` go on until a page is empty, because a short page may only mean that the API caps
	// its size.
	Total string `yaml:"total"`
	// More is the member that is false on the last page.
	More string `yaml:"more"`
	// Next is the member that holds the next token or link. Without it, a link is taken from the
	// `Link` header.
	Next string `yaml:"next"`
	// NextHeader is the response header that holds the next token.
	NextHeader string `yaml:"nextHeader"`
	// NextFromLast is the member of the last item that holds the next token.
	NextFromLast string `yaml:"nextFromLast"`
}

// The values of [Paging.Kind].
const (
	byOffset = "offset"
	byPage   = "page"
	byToken  = "token"
	byLink   = "link"
)

// fault says what is wrong with a preset, or returns "".
func (p Paging) fault() string {
	kind := cmp.Or(p.Kind, byOffset)
	tokenSources := slices.DeleteFunc([]string{p.Next, p.NextHeader, p.NextFromLast},
		func(source string) bool { return source == "" })
	switch {
	case p.Position == "":
		return "needs position, the name of the query parameter that says where a page starts"
	case p.PageSize < 0, p.PageSize > 0 && p.Size == "":
		return "can have a pageSize only above 0, and with size, the query parameter to send it in"
	case kind == byToken && len(tokenSources) != 1:
		return "needs exactly one of next, nextHeader and nextFromLast, to say where the token comes from"
	case kind != byToken && (p.NextHeader != "" || p.NextFromLast != ""):
		return "has nextHeader or nextFromLast, which are for kind token"
	case kind != byToken && kind != byLink && p.Next != "":
		return "has next, which is for the kinds token and link"
	case kind != byLink && len(p.Carry) > 0:
		return "has carry, which is for kind link"
	case kind != byPage && p.FromZero:
		return "has fromZero, which is for kind page"
	case p.Aligned && (p.Size == "" || kind != byOffset):
		return "has aligned, which is for kind offset with a size"
	default:
		return ""
	}
}
