package check

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"github.com/toolmill/toolmill/sdk"
)

// A rule says what is wrong with a string, or returns "".
type rule func(string) string

// sanitize checks every string by its role. It refuses and never rewrites.
func sanitize(args map[string]any, roles *sdk.Roles) []sdk.FieldError {
	var w walker
	for _, role := range []struct {
		paths []string
		rule  rule
	}{
		{roles.Argument, Argument},
		{roles.Identifier, Identifier},
		{roles.Key, keyRule},
		{roles.Name, nameRule},
		{roles.Header, singleLine},
		{roles.LocalPath, singleLine},
	} {
		for _, path := range role.paths {
			w.along(args, path, role.rule)
		}
	}
	w.everywhere(args, freeText)
	return w.errs
}

type walker struct {
	// at is the way to the current value: names, and indexes into lists.
	at   []place
	errs []sdk.FieldError
	// seen keeps a field from being reported under two roles.
	seen map[string]bool
}

// place is an index into a list or, if that is -1, the name of a member.
type place struct {
	name  string
	index int
}

func (w *walker) report(message string) {
	if message == "" {
		return
	}
	var field string
	for _, p := range w.at {
		if p.index >= 0 {
			p.name = strconv.Itoa(p.index)
		}
		field = join(field, p.name)
	}
	if !w.seen[field] {
		if w.seen == nil {
			w.seen = map[string]bool{}
		}
		w.seen[field] = true
		w.errs = append(w.errs, sdk.FieldError{Field: field, Message: message})
	}
}

func (w *walker) push(name string, index int) { w.at = append(w.at, place{name, index}) }
func (w *walker) pop()                        { w.at = w.at[:len(w.at)-1] }

// along applies a rule to all that lies at a dotted path.
func (w *walker) along(node any, path string, check rule) {
	if path == "" {
		w.everywhere(node, check)
		return
	}
	switch n := node.(type) {
	case []any:
		for i, item := range n {
			w.push("", i)
			w.along(item, path, check)
			w.pop()
		}
	case map[string]any:
		// A member's own name may hold dots, so each prefix is tried.
		for end := 1; end <= len(path); end++ {
			if end < len(path) && path[end] != '.' {
				continue
			}
			if member, ok := n[path[:end]]; ok {
				w.push(path[:end], -1)
				w.along(member, path[min(end+1, len(path)):], check)
				w.pop()
			}
		}
	}
}

func (w *walker) everywhere(node any, check rule) {
	switch n := node.(type) {
	case string:
		w.report(check(n))
	case []any:
		for i, item := range n {
			w.push("", i)
			w.everywhere(item, check)
			w.pop()
		}
	case map[string]any:
		for name, member := range n {
			w.push(name, -1)
			w.report(freeText(name))
			w.everywhere(member, check)
			w.pop()
		}
	}
}

func freeText(s string) string { return control(s, "\t\r\n") }

func singleLine(s string) string { return control(s, "") }

func control(s, allowed string) string {
	for _, r := range s {
		if (r < ' ' || r > '~') && unicode.IsControl(r) && !strings.ContainsRune(allowed, r) {
			return fmt.Sprintf("must not contain the control character U+%04X", r)
		}
	}
	return ""
}

// Identifier says what keeps s from naming a remote thing, or returns "".
func Identifier(s string) string {
	if message := Segment(s); message != "" {
		return message
	}
	if at := strings.IndexByte(s, '?'); at >= 0 && at < len(s)-1 {
		return `must not contain a query ("?..."); pass each option as its own argument`
	}
	for i := 0; i+2 < len(s); i++ {
		if s[i] == '%' && isHex(s[i+1]) && isHex(s[i+2]) {
			return "must not be percent-encoded; send the plain value, which is encoded for you"
		}
	}
	return singleLine(s)
}

// nameRule is for an id or a path that is data, and no part of a URL's path.
func nameRule(s string) string {
	for segment := range strings.FieldsFuncSeq(s, isSlash) {
		if segment == ".." {
			return `must not contain a ".." path segment (path traversal)`
		}
	}
	return singleLine(s)
}

// keyRule is for an id in a query, where an empty one may match everything.
func keyRule(s string) string {
	if s == "" {
		return "must not be empty"
	}
	return nameRule(s)
}

func isSlash(r rune) bool { return r == '/' || r == '\\' }

// Segment says what would make s leave its place in a path, however it is
// encoded, or returns "".
func Segment(s string) string {
	if s == "" {
		return "must not be empty"
	}
	for segment := range strings.FieldsFuncSeq(s, isSlash) {
		if segment == "." || segment == ".." {
			return `must not contain a "." or ".." path segment (path traversal)`
		}
	}
	return ""
}

// Argument is [Identifier] for a value that reaches a command line.
func Argument(s string) string {
	if strings.HasPrefix(s, "-") {
		return `must not start with "-"`
	}
	return Identifier(s)
}

func isHex(c byte) bool { return strings.IndexByte("0123456789abcdefABCDEF", c) >= 0 }
