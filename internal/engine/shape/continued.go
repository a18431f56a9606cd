package shape

import (
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/toolmill/toolmill/internal/engine/continuation"
	"github.com/toolmill/toolmill/internal/engine/contract"
	"github.com/toolmill/toolmill/internal/text/rawjson"
	"github.com/toolmill/toolmill/sdk"
)

// selectFields is [Select] for a result. Whatever the paths name, it keeps the
// response's headers and all that shows that a list goes on.
func selectFields(result *sdk.Result, paths []string) jsontext.Value {
	selected := Select(result.JSON, paths)
	whole := gjson.ParseBytes(result.JSON)
	kept := []string{contract.HeadersMember, "_masked"}
	switch {
	case result.Page == nil:
		selected = withSigns(selected, whole, 0)
	case result.Page.Next != "":
		kept = append(kept, result.Page.Next)
	}
	for _, name := range kept {
		if !strings.Contains(whole.Raw, name) {
			continue
		}
		if value := child(whole, name); value.Exists() {
			selected = withMember(selected, []string{name}, value.Raw)
		}
	}
	return selected
}

// withSigns adds to the selected part of an object the members of the whole by
// which an API says that one of its lists has more items.
func withSigns(selected jsontext.Value, whole gjson.Result, depth int) jsontext.Value {
	selected = withSignsInItems(gjson.ParseBytes(selected), whole, depth)
	for _, page := range continuation.Find(whole) {
		signs := page.Signs()
		if signs == nil {
			continue
		}
		list, _ := place{at: page.Items}.find(gjson.ParseBytes(selected))
		for _, sign := range signs {
			// A total is noise where its list is not shown, and a result's own token never is.
			if list.IsArray() || sign.Certain && depth == 0 {
				selected = withMember(selected, slices.Collect(sign.At.Tokens()), sign.Value.Raw)
			}
		}
	}
	return selected
}

// withSignsInItems does the same for each item that has a selected list of its own.
func withSignsInItems(selected, whole gjson.Result, depth int) jsontext.Value {
	if len(selected.Raw) == len(whole.Raw) && selected.Raw == whole.Raw || depth > maxDescent ||
		!holdsListInList(selected) {
		return jsontext.Value(selected.Raw)
	}
	originals := map[string]gjson.Result{}
	for key, value := range whole.ForEach {
		originals[key.String()] = value
	}
	out := jsontext.Value{selected.Raw[0]}
	for key, value := range selected.ForEach {
		if selected.IsObject() {
			out = append(append(out, key.Raw...), ':')
		}
		switch original := originals[key.String()]; {
		case selected.IsArray() && value.IsObject() && strings.Contains(value.Raw, "["):
			out = append(out, withSigns(jsontext.Value(value.Raw), original, depth+1)...)
		case value.Type == gjson.JSON:
			out = append(out, withSignsInItems(value, original, depth+1)...)
		default:
			out = append(out, value.Raw...)
		}
		out = append(out, ',')
	}
	if len(out) == 1 {
		return jsontext.Value(selected.Raw)
	}
	out[len(out)-1] = selected.Raw[len(selected.Raw)-1]
	return out
}

// holdsListInList is the quick test that spares most selections a second reading.
func holdsListInList(value gjson.Result) bool { return strings.Count(value.Raw, "[") > 1 }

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
// room that they take when they are put back.
func (c *cutter) holdBack(root gjson.Result) (rest gjson.Result, room int) {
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
			room += len(withMember(nil, path, m.Value.Raw))
		}
	}
	return gjson.ParseBytes(text), room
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
