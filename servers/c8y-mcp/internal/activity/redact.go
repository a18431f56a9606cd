package activity

import (
	"strings"

	"github.com/toolmill/toolmill/internal/engine/mask"
	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/line"
)

func hasMask(text string) bool { return strings.Contains(text, sdk.Mask) }

// redactor masks the words of a line, which may never have been bound to a
// tool, and what the tenant repeats of them.
type redactor struct {
	line *mask.Line
	// hasMasked says that anything was masked.
	hasMasked bool
}

func newRedactor(words []string) *redactor {
	return &redactor{line: mask.NewLine(words, line.PasswordFlag)}
}

func (r *redactor) words(words []string) []string {
	masked := r.line.Words(words)
	r.hasMasked = len(r.line.Secrets) > 0
	return masked
}

func (r *redactor) text(text string) string {
	masked := r.line.Text(text)
	r.hasMasked = r.hasMasked || masked != text
	return masked
}
