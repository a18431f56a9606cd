package activity

import (
	"strings"

	"github.com/toolmill/toolmill/internal/engine/mask"
	"github.com/toolmill/toolmill/sdk"
)

func hasMask(text string) bool { return strings.Contains(text, sdk.Mask) }

// redactor masks the words of a line, which may never have been bound to a
// tool, and what the tenant repeats of them.
type redactor struct {
	line *mask.Line
	// found says that anything was masked.
	found bool
}

func newRedactor(words []string) *redactor {
	return &redactor{line: mask.NewLine(words, "-P")}
}

func (r *redactor) words(words []string) []string {
	masked := r.line.Words(words)
	r.found = len(r.line.Secrets) > 0
	return masked
}

func (r *redactor) text(text string) string {
	masked := r.line.Text(text)
	r.found = r.found || masked != text
	return masked
}
