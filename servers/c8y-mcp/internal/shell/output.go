package shell

import (
	"sort"
	"strings"

	"github.com/toolmill/toolmill/internal/text/rawjson"
)

// otherMembers is the bytes that are kept for the members of an answer beside the output.
const otherMembers = 600

// output is what a command printed. The counts are of bytes that were left off its end.
type output struct {
	ExitCode      *int   `json:"exitCode,omitzero"`
	Signal        string `json:"signal,omitzero"`
	Stdout        string `json:"stdout"`
	Stderr        string `json:"stderr"`
	StdoutOmitted int64  `json:"stdoutOmitted,omitzero"`
	StderrOmitted int64  `json:"stderrOmitted,omitzero"`
	Note          string `json:"note,omitzero"`
}

// capture keeps the start of a stream and counts the rest, so that a command
// that prints too much still comes to its own end.
type capture struct {
	limit int
	kept  []byte
	total int64
}

func (c *capture) Write(chunk []byte) (int, error) {
	c.kept = append(c.kept, chunk[:min(len(chunk), c.limit-len(c.kept))]...)
	c.total += int64(len(chunk))
	return len(chunk), nil
}

// text returns the longest start whose JSON fits the budget, and the count of the bytes after it.
func (c *capture) text(budget int) (string, int64) {
	isTooLong := func(last int) bool { return len(rawjson.Quote(string(c.kept[:last+1]))) > budget }
	length := sort.Search(len(c.kept), isTooLong)
	// The search ends inside a character only if the limit did, whose broken end is then replaced.
	return strings.ToValidUTF8(string(c.kept[:length]), "\uFFFD"), c.total - int64(length)
}

// fit divides the limit between the streams. Stderr gets a fifth, and whatever stdout leaves.
func fit(stdout, stderr *capture, limit int) (out output) {
	budget := max(limit-otherMembers, limit/2)
	out.Stderr, _ = stderr.text(budget / 5)
	out.Stdout, out.StdoutOmitted = stdout.text(budget - len(rawjson.Quote(out.Stderr)))
	out.Stderr, out.StderrOmitted = stderr.text(budget - len(rawjson.Quote(out.Stdout)))
	if out.StdoutOmitted+out.StderrOmitted > 0 {
		out.Note = "The output was cut. Narrow it on the device, with grep, head or tail."
	}
	return out
}
