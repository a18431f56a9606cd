package shape

import (
	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/toolmill/toolmill/internal/engine/contract"
)

// pageOf returns the list that a result's nextCursor comes after, or nil.
//
// A hand-written tool may give a nextCursor and declare no page, or move the
// list that was declared. Its largest list is then taken for the page, with no
// cursor into its middle: the result's own is held back until the list's last
// item has been shown, since following it earlier would skip the others.
func pageOf(root gjson.Result, declared *contract.Page, r Request) *contract.Page {
	if declared != nil {
		if list, _ := (place{at: declared.Items}).find(root); list.IsArray() {
			return declared
		}
	}
	if !r.Repeatable || root.Get(contract.NextCursor).Str == "" {
		return nil
	}
	at, size := largestList(root, "", 0)
	if size == 0 {
		return nil
	}
	return &contract.Page{Items: at, Resume: func(int) string { return "" }}
}

// largestList looks through objects, and not into lists.
func largestList(value gjson.Result, at jsontext.Pointer, depth int) (found jsontext.Pointer, size int) {
	if value.IsArray() {
		return at, len(value.Raw)
	}
	if value.IsObject() && depth < maxDescent {
		for name, member := range value.ForEach {
			inner, innerSize := largestList(member, at.AppendToken(name.Str), depth+1)
			if innerSize > size {
				found = inner
				size = innerSize
			}
		}
	}
	return found, size
}
