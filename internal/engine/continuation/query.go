package continuation

import (
	"crypto/sha256"
	"encoding/binary"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"
)

// Query is the call that a cursor or the rest of a result belongs to. These hold
// its checksum and never its arguments, so every argument of a later call is
// validated, sanitized and masked as usual.
type Query struct {
	// Name tells the tool from all others.
	Name string
	Args jsontext.Value
	// Cursor is the cursor among the arguments, if it is no part of the query.
	// It is known by its value, since a hand-written tool may give it any name.
	Cursor string
}

// Sum returns a checksum that is never zero. The order of members does not count,
// nor does a null or an empty value, which clients send for what is left out.
func (q Query) Sum() uint32 {
	return max(1, checksum(q.Name)+q.sumOf(gjson.ParseBytes(q.Args), 0))
}

// sumOf adds up the checksums of the scalars in a value, each with its place.
func (q Query) sumOf(value gjson.Result, place uint32) (sum uint32) {
	at := strconv.FormatUint(uint64(place), 16)
	switch {
	case value.Type == gjson.JSON:
		for key, inner := range value.ForEach {
			sum += q.sumOf(inner, checksum(at+"/"+key.String()))
		}
		return sum
	case value.Type == gjson.Null, value.Raw == `""`, q.Cursor != "" && strings.Contains(value.Str, q.Cursor):
		return 0
	default:
		return checksum(at + "=" + value.String())
	}
}

// checksum is not linear, as a CRC is, so values that trade places change a sum of them.
func checksum(text string) uint32 {
	hash := sha256.Sum256([]byte(text))
	return binary.BigEndian.Uint32(hash[:])
}
