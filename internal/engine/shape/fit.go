package shape

import (
	"bytes"
	"math"
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/toolmill/toolmill/internal/text/rawjson"
)

// The methods here write one value of each kind, as far as a limit allows.

// whole writes a value uncut.
func (c *cutter) whole(value gjson.Result, at jsontext.Pointer) {
	c.out = append(c.out, value.Raw...)
	c.reach(at.Contains)
	if c.page != nil && at.Contains(c.page.Items) {
		c.cursor = c.pageCursor
	}
}

// fit writes a value whole, in part, or as a mark alone if nothing of it would fit.
func (c *cutter) fit(value gjson.Result, at jsontext.Pointer, limit, depth int) {
	available := limit - c.used()
	canBeCut := value.Type == gjson.JSON || value.Type == gjson.String
	switch {
	case len(value.Raw) <= available, !canBeCut, len(value.Raw) <= c.cost(at):
		c.whole(value, at)
	case depth > maxDescent, c.isTooSmallToOpen(available, at):
		c.out = append(c.out, rawjson.Quote(c.leave(place{at: at}, len(value.Raw), inBytes))...)
	default:
		c.open(value, place{at: at}, limit, depth)
	}
}

// isTooSmallToOpen reports whether a cut at a place would leave nothing to show of
// its value. A page is always opened, since its cursor must move on.
func (c *cutter) isTooSmallToOpen(available int, at jsontext.Pointer) bool {
	return available < c.cost(at)+leastText && !c.isPage(at)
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

// text writes a string from an offset, which counts characters.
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
		lastMark = "…" + earlier(from, inCharacters)
	}
	if quoted := rawjson.Quote(text[start:] + lastMark); c.used()+len(quoted) <= limit {
		c.out = append(c.out, quoted...)
		return
	}
	available := max(limit-c.used()-c.cost(from.at), leastText)
	end := start
	for ; available > 0 && end < len(text); count++ {
		r, size := utf8.DecodeRuneInString(text[end:])
		end += size
		available -= size + escapeCost(r)
	}
	shown := text[start:end]
	if end < len(text) {
		next := place{at: from.at, offset: count, sum: checksum(text)}
		shown += "…" + c.leave(next, count+utf8.RuneCountInString(text[end:]), inCharacters)
	} else {
		shown += lastMark
	}
	c.out = append(c.out, rawjson.Quote(shown)...)
}

// escapeCost is how many bytes JSON adds to a character by escaping it.
func escapeCost(r rune) int {
	switch r {
	case '"', '\\', '\n', '\r', '\t':
		return len(`\`)
	}
	if r < ' ' {
		return len(`u0000`)
	}
	return 0
}

// entry is an item of a list, or a member of an object with its quoted name.
type entry struct {
	key   string
	token string
	value gjson.Result
}

func (e entry) size() int { return len(e.key) + len(e.value.Raw) + len(",") }

// entries returns what follows an offset, as far as could fit in the available bytes, and
// how many entries there are in all.
func (c *cutter) entries(value gjson.Result, from place, available int) (found []entry, total int) {
	for key, inner := range value.ForEach {
		if from.at == "" && c.page != nil && key.Str == c.next {
			continue
		}
		total++
		isFull := available < 0 && len(found) > 0
		if total <= from.offset || isFull {
			continue
		}
		e := entry{token: strconv.Itoa(total - 1), value: inner}
		if key.Type == gjson.String {
			e.key = key.Raw + ":"
			e.token = key.Str
		}
		found = append(found, e)
		available -= len(e.key) + len("0,")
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
	left := total - from.offset
	overflows := left > 1 && c.used()+needed > limit
	if left > len(entries) || overflows {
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
		mark = c.leave(place{at: from.at, offset: end}, total, inItems)
	} else {
		c.reach(func(items jsontext.Pointer) bool { return items == from.at })
		if from.offset > 0 {
			mark = earlier(from, inItems)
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
		return len(e.value.Raw) > share && c.isTooSmallToOpen(share, from.at.AppendToken(e.token))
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
		mark = c.leave(place{at: from.at, offset: end}, total, inMembers)
	case from.offset > 0:
		mark = earlier(from, inMembers)
	}
	if mark != "" {
		c.out = append(append(c.out, rawjson.Quote(mark)...), ":true"...)
	}
	c.close('}')
}

// fairShare is the size to which the largest values must shrink for all the
// entries to fit in the available bytes.
func fairShare(entries []entry, available int) int {
	sizes := make([]int, len(entries))
	for i, e := range entries {
		sizes[i] = len(e.value.Raw)
		available -= e.size() - sizes[i]
	}
	slices.Sort(sizes)
	for i, size := range sizes {
		if share := available / (len(sizes) - i); size > share {
			return share
		}
		available -= size
	}
	return math.MaxInt
}

func (c *cutter) close(bracket byte) { c.out = append(bytes.TrimSuffix(c.out, []byte(",")), bracket) }
