package shape

import (
	"cmp"
	"fmt"
	"math"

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
	// so long that both would not fit the limit.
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
		truncated := fmt.Appendf(nil, `{"note":%s,"parts":[%s]}`, note, c.parts[len(","):])
		c.out = rawjson.AppendMember(c.out, "_truncated", truncated)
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

// resume returns the JSON of the cursor that follows some of a page's items, or "".
func (c *cutter) resume(shown int) string {
	if cursor := c.page.Resume(shown); cursor != "" {
		return string(rawjson.Quote(cursor))
	}
	return ""
}

func (c *cutter) isPage(at jsontext.Pointer) bool { return c.page != nil && at == c.page.Items }
