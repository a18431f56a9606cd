package shape

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/toolmill/toolmill/internal/engine/contract"
	"github.com/toolmill/toolmill/internal/text/rawjson"
	"github.com/toolmill/toolmill/sdk"
)

const (
	// maxDescent bounds how often one byte is scanned. What lies deeper is
	// left for a request of its own.
	maxDescent = 16
	// markCost is the most that the mark within a cut value takes.
	markCost = len(contract.Cut) + len(`,"… 99999999 earlier characters":true`)
	// leastText is how much of a string is shown whatever the limit, so that
	// asking for the rest always gets further.
	leastText = 16
)

// cutter writes as much of a value as a limit allows. The limits that its
// methods take are for out and parts together.
type cutter struct {
	out []byte
	// parts lists the cuts, as the items of a JSON array.
	parts      []byte
	repeatable bool
	// terse leaves out the path of a part whose rest holds it too, for paths
	// so long that the limit has no room for both.
	terse bool
	page  *contract.Page
	// next names the member that leads on from a page. pageCursor is its JSON,
	// and cursor what it becomes once the page's items have been written.
	next, cursor, pageCursor string
	// endings are the API's own ways past its pages.
	endings []ending
	queries queries
}

// cut fits a result's object, or the rest of one of its values, to a limit.
func cut(result *sdk.Result, from *place, paths []string, r Request) (jsontext.Value, error) {
	queries := queriesOf(r, paths)
	if from != nil {
		if err := queries.check(*from); err != nil {
			return nil, err
		}
	}
	out, err := (&cutter{queries: queries}).cut(result, from, r)
	if r.Repeatable && r.Limit > 0 && len(out) > r.Limit {
		return (&cutter{queries: queries, terse: true}).cut(result, from, r)
	}
	return out, err
}

func (c *cutter) cut(result *sdk.Result, from *place, r Request) (jsontext.Value, error) {
	root := gjson.ParseBytes(result.JSON)
	c.repeatable = r.Repeatable
	c.page = pageOf(root, result.Page, r)
	note := note(result, r)
	limit := math.MaxInt
	if r.Limit > 0 {
		limit = r.Limit - len(`,"_truncated":{"note":,"parts":[]}`) - len(note)
	}
	if c.page != nil {
		c.next = cmp.Or(c.page.Next, contract.NextCursor)
		if next := root.Get(c.next); next.String() != "" {
			c.pageCursor = next.Raw
		}
		limit -= len(c.next) + len(`,"":`) + max(len(c.pageCursor), len(c.resume(len(result.JSON))))
	}
	if result.Problem == nil && !r.DryRun {
		c.endings = endingsOf(root, c.next)
	}
	root, heldBytes := c.holdBack(root)
	limit -= heldBytes
	if from == nil {
		from = new(place)
	}
	value, err := from.find(root)
	if err != nil {
		return nil, err
	}
	if from.at == "" {
		c.object(value, *from, limit, 0)
	} else {
		c.rest(value, *from, limit)
	}
	c.release()
	if c.cursor != "" {
		c.out = rawjson.AppendMember(c.out, c.next, jsontext.Value(c.cursor))
	}
	if len(c.parts) > 0 {
		c.out = rawjson.AppendMember(
			c.out,
			"_truncated",
			fmt.Appendf(nil, `{"note":%s,"parts":[%s]}`, note, c.parts[1:]),
		)
	}
	return c.out, nil
}

// note says what became of the call, which a cut result may no longer show.
func note(result *sdk.Result, r Request) jsontext.Value {
	var advice string
	switch {
	case result.Problem != nil:
		advice = "The call failed, and this says only part of why."
	case r.DryRun:
		advice = "This is a dry run: nothing was changed, and only the preview is cut."
	case r.Repeatable:
		advice = `Call again, adding a part's "rest" to _fields.`
	default:
		advice = "The call succeeded. Do not repeat it for the rest; use a read tool."
	}
	return rawjson.Quote(fmt.Sprintf("%s Over %d bytes. %s", contract.Cut, r.Limit, advice))
}

// rest writes what follows a place, as the one member of an object.
func (c *cutter) rest(value gjson.Result, from place, limit int) {
	name := "value"
	if from.at.Parent() == "" {
		name = from.at.LastToken()
	}
	c.out = append(c.out, '{')
	if from.sum != "" && from.sum != checksum(value.Str) {
		c.out = append(c.out, `"_changed":"This text changed since its start was read. Do not join the parts.",`...)
	}
	c.out = append(append(c.out, rawjson.Quote(name)...), ':')
	c.open(value, from, limit-1, 0)
	c.out = append(c.out, '}')
}

func (c *cutter) used() int { return len(c.out) + len(c.parts) }

// cost is the most that one cut at a place takes, with its mark.
func (c *cutter) cost(at jsontext.Pointer) int {
	return len(c.part(place{at: at, offset: 99999999, sum: "00000000"}, 99999999, "characters")) + markCost
}

func (c *cutter) part(p place, total int, unit string) []byte {
	p.query = c.queries.call
	if unit == "members" {
		p.query = c.queries.withFields
	}
	part := fmt.Appendf(nil, `,{"path":%s,"leftOut":"%d %s"`, rawjson.Quote(string(p.at)), total-p.offset, unit)
	switch {
	case c.isPage(p.at) && p.offset > 0 && c.page.Resume(p.offset) != "":
		part = append(part, `,"use":"`+c.next+`"`...)
	case c.terse:
		part = fmt.Appendf(nil, `,{"leftOut":"%d %s","rest":%s`, total-p.offset, unit, rawjson.Quote(p.String()))
	case c.repeatable:
		part = append(append(part, `,"rest":`...), rawjson.Quote(p.String())...)
		part = append(part, c.endingNote(p.at)...)
	default:
		part = append(part, c.endingNote(p.at)...)
	}
	return append(part, '}')
}

// leave records a cut, and returns the text that marks it in the value.
func (c *cutter) leave(p place, total int, unit string) string {
	c.parts = append(c.parts, c.part(p, total, unit)...)
	return fmt.Sprintf("%s %d more %s", contract.Cut, total-p.offset, unit)
}

// earlier returns the mark of a value's last part, which is no more the whole
// value than its first part is.
func earlier(from place, unit string) string {
	return fmt.Sprintf("%s %d earlier %s", contract.Cut, from.offset, unit)
}

// earlierCost is the room that the mark of a last part needs.
func earlierCost(from place) int {
	if from.offset == 0 {
		return 0
	}
	return markCost
}

// resume returns the JSON of the cursor that follows some of a page's items, or "".
func (c *cutter) resume(shown int) string {
	if cursor := c.page.Resume(shown); cursor != "" {
		return string(rawjson.Quote(cursor))
	}
	return ""
}

func (c *cutter) isPage(at jsontext.Pointer) bool { return c.page != nil && at == c.page.Items }

// whole writes a value uncut.
func (c *cutter) whole(value gjson.Result, at jsontext.Pointer) {
	c.out = append(c.out, value.Raw...)
	c.reach(at.Contains)
	if c.page != nil && at.Contains(c.page.Items) {
		c.cursor = c.pageCursor
	}
}

// fit writes a value whole, in part, or as a mark alone if there is no room.
func (c *cutter) fit(value gjson.Result, at jsontext.Pointer, limit, depth int) {
	switch room := limit - c.used(); {
	case len(value.Raw) <= room || value.Type != gjson.JSON && value.Type != gjson.String || len(value.Raw) <= c.cost(at):
		c.whole(value, at)
	case depth > maxDescent || room < c.cost(at)+leastText && !c.isPage(at):
		c.out = append(c.out, rawjson.Quote(c.leave(place{at: at}, len(value.Raw), "bytes"))...)
	default:
		c.open(value, place{at: at}, limit, depth)
	}
}

// open writes at least one thing of a value, from an offset on.
func (c *cutter) open(value gjson.Result, from place, limit, depth int) {
	switch {
	case value.Type == gjson.String:
		c.text(value.Str, from, limit)
	case value.IsArray():
		c.list(value, from, limit, depth)
	case value.IsObject():
		c.object(value, from, limit, depth)
	default:
		c.whole(value, from.at)
	}
}

func (c *cutter) text(text string, from place, limit int) {
	start := len(text)
	count := 0
	for i := range text {
		if count == from.offset {
			start = i
			break
		}
		count++
	}
	var lastMark string
	if from.offset > 0 {
		lastMark = "…" + earlier(from, "characters")
	}
	if quoted := rawjson.Quote(text[start:] + lastMark); c.used()+len(quoted) <= limit {
		c.out = append(c.out, quoted...)
		return
	}
	room := max(limit-c.used()-c.cost(from.at), leastText)
	end := start
	for ; room > 0 && end < len(text); count++ {
		r, size := utf8.DecodeRuneInString(text[end:])
		end += size
		room -= size
		switch {
		case r == '"' || r == '\\' || r == '\n' || r == '\r' || r == '\t':
			room--
		case r < ' ':
			room -= len(`u0000`)
		}
	}
	shown := text[start:end]
	if end < len(text) {
		next := place{at: from.at, offset: count, sum: checksum(text)}
		shown += "…" + c.leave(next, count+utf8.RuneCountInString(text[end:]), "characters")
	} else {
		shown += lastMark
	}
	c.out = append(c.out, rawjson.Quote(shown)...)
}

// entry is an item of a list, or a member of an object with its quoted name.
type entry struct {
	key   string
	token string
	value gjson.Result
}

func (e entry) size() int { return len(e.key) + len(e.value.Raw) + len(",") }

// entries returns what follows an offset, as far as could fit in room, and
// how many entries there are in all.
func (c *cutter) entries(value gjson.Result, from place, room int) (found []entry, total int) {
	for key, inner := range value.ForEach {
		if from.at == "" && c.page != nil && key.Str == c.next {
			continue
		}
		total++
		if total <= from.offset || room < 0 && len(found) > 0 {
			continue
		}
		e := entry{token: strconv.Itoa(total - 1), value: inner}
		if key.Type == gjson.String {
			e.key = key.Raw + ":"
			e.token = key.Str
		}
		found = append(found, e)
		room = room - len(e.key) - len("0,")
	}
	return found, total
}

// prefix writes whole entries while they fit, or part of the first if none
// does, and returns the offset after them.
func (c *cutter) prefix(entries []entry, total int, from place, limit, depth int) int {
	needed := earlierCost(from)
	for _, e := range entries {
		needed += e.size()
	}
	if left := total - from.offset; left > len(entries) || left > 1 && c.used()+needed > limit {
		limit -= c.cost(from.at)
	} else {
		limit -= earlierCost(from)
	}
	for i, e := range entries {
		if i > 0 && c.used()+e.size() > limit {
			return from.offset + i
		}
		c.out = append(c.out, e.key...)
		c.fit(e.value, from.at.AppendToken(e.token), limit-1, depth+1)
		c.out = append(c.out, ',')
	}
	return from.offset + len(entries)
}

func (c *cutter) list(value gjson.Result, from place, limit, depth int) {
	c.out = append(c.out, '[')
	entries, total := c.entries(value, from, limit-c.used())
	end := c.prefix(entries, total, from, limit, depth)
	if c.isPage(from.at) {
		c.cursor = c.pageCursor
		if end < total {
			c.cursor = c.resume(end)
		}
	}
	var mark string
	if end < total {
		mark = c.leave(place{at: from.at, offset: end}, total, "items")
	} else {
		c.reach(func(items jsontext.Pointer) bool { return items == from.at })
		if from.offset > 0 {
			mark = earlier(from, "items")
		}
	}
	// A page is a part of its list whether or not it is cut, and its cursor says so.
	if mark != "" && !c.isPage(from.at) {
		c.out = append(c.out, rawjson.Quote(mark)...)
	}
	c.close(']')
}

// object keeps every member if it can, by cutting the large ones alike.
func (c *cutter) object(value gjson.Result, from place, limit, depth int) {
	c.out = append(c.out, '{')
	entries, total := c.entries(value, from, limit-c.used())
	share := fairShare(entries, limit-c.used()-earlierCost(from))
	crowded := slices.ContainsFunc(entries, func(e entry) bool {
		return len(e.value.Raw) > share && share < c.cost(from.at.AppendToken(e.token))+leastText &&
			!c.isPage(from.at.AppendToken(e.token))
	})
	if crowded || from.offset+len(entries) < total {
		c.closeObject(from, c.prefix(entries, total, from, limit, depth), total)
		return
	}
	for _, e := range entries {
		c.out = append(c.out, e.key...)
		c.fit(e.value, from.at.AppendToken(e.token), c.used()+min(share, len(e.value.Raw)), depth+1)
		c.out = append(c.out, ',')
	}
	c.closeObject(from, total, total)
}

// closeObject ends an object whose members were written up to end, with a mark
// unless those are all of them.
func (c *cutter) closeObject(from place, end, total int) {
	var mark string
	switch {
	case end < total:
		mark = c.leave(place{at: from.at, offset: end}, total, "members")
	case from.offset > 0:
		mark = earlier(from, "members")
	}
	if mark != "" {
		c.out = append(append(c.out, rawjson.Quote(mark)...), ":true"...)
	}
	c.close('}')
}

// fairShare is the size to which the largest values must shrink for all the
// entries to fit in room.
func fairShare(entries []entry, room int) int {
	sizes := make([]int, len(entries))
	for i, e := range entries {
		sizes[i] = len(e.value.Raw)
		room -= e.size() - sizes[i]
	}
	slices.Sort(sizes)
	for i, size := range sizes {
		if share := room / (len(sizes) - i); size > share {
			return share
		}
		room -= size
	}
	return math.MaxInt
}

func (c *cutter) close(bracket byte) { c.out = append(bytes.TrimSuffix(c.out, []byte(",")), bracket) }
