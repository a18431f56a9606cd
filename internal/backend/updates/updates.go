// Package updates holds what packages merge and rest share about partial updates,
// and a user of the SDK does not need.
package updates

import (
	"fmt"
	"net/http"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolmill/toolmill/sdk"
)

// Loss is a value that was sent, and that the API did not keep as it was.
type Loss struct {
	Field string         `json:"field"`
	Sent  jsontext.Value `json:"sent,omitzero"`
	// Now is what the item holds instead, if anything.
	Now jsontext.Value `json:"now,omitzero"`
}

// Misfit says what an answer looks like instead of the item, such as "a list".
type Misfit string

// LikeAnError is the misfit of an answer that reports a failure.
const LikeAnError Misfit = "what looks like an error"

// Conflict is the problem of an update whose fields someone else changed first.
func Conflict(fields []string) *sdk.Problem {
	return &sdk.Problem{
		Type:   "conflict",
		Title:  "Changed By Someone Else",
		Status: http.StatusConflict,
		Detail: "Since this update was prepared, someone else changed " + Enumerate(fields) + ".",
		Hint:   "Nothing was written. Read the item, then decide whether to call again.",
	}
}

// Enumerate lists names in a message of bounded size.
func Enumerate(names []string) string {
	const most = 20
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}

// HoldsMask reports whether a text has [sdk.Mask] in it, even if the mask's
// punctuation is escaped as JSON or a URL would do it.
func HoldsMask(text string) bool {
	const longestColon = len(`\\\\u003a`)
	for {
		_, after, found := strings.Cut(text, "toolmill")
		if !found {
			return false
		}
		near := after[:min(len(after), longestColon+len("masked"))]
		between, _, found := strings.Cut(near, "masked")
		isColon := between == ":" || strings.HasSuffix(strings.ToLower(between), "3a")
		if found && isColon {
			return true
		}
		text = after
	}
}

// PlainName returns a name in lower case and without "_" and "-", so that the
// usual spellings of one word compare equal.
func PlainName(name string) string {
	name = strings.ReplaceAll(name, "_", "")
	name = strings.ReplaceAll(name, "-", "")
	return strings.ToLower(name)
}
