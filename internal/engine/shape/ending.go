package shape

import (
	"slices"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/toolmill/toolmill/internal/engine/continuation"
	"github.com/toolmill/toolmill/internal/text/rawjson"
)

// ending holds the members that lead past a page, or say that nothing follows it.
// A reader who acted on them before the page's last item would skip the others.
type ending struct {
	items   jsontext.Pointer
	members []continuation.Member
	// reached says that the page's last item has been written.
	reached bool
}

// endingsOf finds the endings of a result's pages, but for the member that a
// declared page names, which the cutter holds back itself.
func endingsOf(root gjson.Result, declared string) (endings []ending) {
	for _, page := range continuation.Find(root) {
		members := slices.DeleteFunc(page.Ends(), func(m continuation.Member) bool {
			return declared != "" && m.At == jsontext.Pointer("").AppendToken(declared)
		})
		if page.Items != "" && len(members) > 0 {
			endings = append(endings, ending{items: page.Items, members: members[:min(len(members), maxEnding)]})
		}
	}
	return endings
}

// maxEnding is how many members are held back for one page.
const maxEnding = 16

// holdsBack reports whether an ending waits for its page's last item. That is so
// if the reader has another way to the items that were cut.
func (c *cutter) holdsBack(e ending) bool { return c.repeatable || c.isPage(e.items) }

// holdBack returns the root without the members of its endings, and the most
// bytes that they take when they are put back.
func (c *cutter) holdBack(root gjson.Result) (rest gjson.Result, size int) {
	if len(c.endings) == 0 {
		return root, 0
	}
	text := jsontext.Value(root.Raw)
	for _, e := range c.endings {
		if !c.holdsBack(e) {
			continue
		}
		for _, m := range e.members {
			path := slices.Collect(m.At.Tokens())
			text = rawjson.Delete(text, path...)
			size += len(withMember(nil, path, m.Value.Raw))
		}
	}
	return gjson.ParseBytes(text), size
}

// reach notes that a value has been written to its end, with any page within it.
func (c *cutter) reach(within func(items jsontext.Pointer) bool) {
	for i := range c.endings {
		if within(c.endings[i].items) {
			c.endings[i].reached = true
		}
	}
}

// release puts back the endings of the pages whose last item has been written.
func (c *cutter) release() {
	for _, e := range c.endings {
		if !e.reached || !c.holdsBack(e) {
			continue
		}
		for _, m := range e.members {
			c.out = withMember(c.out, slices.Collect(m.At.Tokens()), m.Value.Raw)
		}
	}
}

// endingNote returns what the part of a cut page says of the API's own way to
// the next page, as a member with its comma, or "".
func (c *cutter) endingNote(at jsontext.Pointer) string {
	for _, e := range c.endings {
		if e.items != at {
			continue
		}
		name := e.members[0].At.LastToken()
		if !c.repeatable {
			return `,"warning":` + string(rawjson.Quote("following "+name+" skips these; ask for smaller pages"))
		}
		return `,"then":` + string(rawjson.Quote(name))
	}
	return ""
}
