package shape

import (
	"fmt"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolmill/toolmill/internal/engine/contract"
	"github.com/toolmill/toolmill/internal/text/rawjson"
)

// The functions here describe a cut: by a mark within the value, and by a part
// under "_truncated" that says how to get the rest.

// unit is what is counted of a value that was cut.
type unit string

const (
	inCharacters unit = "characters"
	inItems      unit = "items"
	inMembers    unit = "members"
	inBytes      unit = "bytes"
)

// cost is the most that one cut at a place takes, with its mark.
func (c *cutter) cost(at jsontext.Pointer) int {
	const largeCount = 99999999
	longest := place{at: at, offset: largeCount, sum: "00000000"}
	return len(c.part(longest, largeCount, inCharacters)) + markCost
}

// part returns the entry that describes a cut, with the comma before it.
func (c *cutter) part(p place, total int, counted unit) []byte {
	p.query = c.queries.call
	if counted == inMembers {
		p.query = c.queries.withFields
	}
	part := fmt.Appendf(nil, `,{"path":%s,"leftOut":"%d %s"`, rawjson.Quote(string(p.at)), total-p.offset, counted)
	switch {
	case c.isPage(p.at) && p.offset > 0 && c.page.Resume(p.offset) != "":
		part = append(part, `,"use":"`+c.next+`"`...)
	case c.terse:
		part = fmt.Appendf(nil, `,{"leftOut":"%d %s","rest":%s`, total-p.offset, counted, rawjson.Quote(p.String()))
	case c.repeatable:
		part = append(append(part, `,"rest":`...), rawjson.Quote(p.String())...)
		part = append(part, c.endingNote(p.at)...)
	default:
		part = append(part, c.endingNote(p.at)...)
	}
	return append(part, '}')
}

// leave records a cut, and returns the text that marks it in the value.
func (c *cutter) leave(p place, total int, counted unit) string {
	c.parts = append(c.parts, c.part(p, total, counted)...)
	return fmt.Sprintf("%s %d more %s", contract.Cut, total-p.offset, counted)
}

// earlier returns the mark of a value's last part, which is no more the whole
// value than its first part is.
func earlier(from place, counted unit) string {
	return fmt.Sprintf("%s %d earlier %s", contract.Cut, from.offset, counted)
}

// earlierCost is how many bytes the mark of a last part needs.
func earlierCost(from place) int {
	if from.offset == 0 {
		return 0
	}
	return markCost
}
