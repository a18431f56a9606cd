package mask

import (
	"bytes"
	"html"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/toolmill/toolmill/sdk"
)

const (
	// minStart is how much of a cut secret must show to be taken for it.
	minStart = 4
	// maxEscape is the longest escape, and so the most that a cut leaves of one.
	maxEscape = 10
	// maxStarts bounds the places that are tried before one ellipsis.
	maxStarts = 16
)

// reading is text with every escape undone. A secret and its echo have the
// same one, whichever escapes either went through.
type reading struct {
	plain []byte
	// from holds, for each byte of plain, where its source starts in the text.
	from []int32
}

func read(text string) reading {
	r := reading{make([]byte, 0, len(text)), make([]int32, 0, len(text)+1)}
	for i := range len(text) {
		r.push(text[i], int32(i))
	}
	// Backslashes double with each level of JSON, a form writes a space as a
	// plus, and excerpts close up spaces.
	kept := 0
	for i, c := range r.plain {
		if c == '+' || c == '\t' {
			c = ' '
		}
		if c != '\\' && (c != ' ' || kept == 0 || r.plain[kept-1] != ' ') {
			r.plain[kept], r.from[kept] = c, r.from[i]
			kept++
		}
	}
	return reading{r.plain[:kept], append(r.from[:kept], int32(len(text)))}
}

// push adds a byte, and undoes the escape that it completes.
func (r *reading) push(c byte, from int32) {
	r.plain, r.from = append(r.plain, c), append(r.from, from)
	if meant, size := lastEscape(r.plain); size > 0 {
		start := len(r.plain) - size
		from, r.plain, r.from = r.from[start], r.plain[:start], r.from[:start]
		for i := range len(meant) {
			r.push(meant[i], from)
		}
	}
}

// lastEscape returns what the escape at the end of text means, and its length.
func lastEscape(text []byte) (meant string, size int) {
	switch n := len(text); {
	case text[n-1] == ';':
		tail := text[max(0, n-maxEscape):]
		if at := bytes.LastIndexByte(tail, '&'); at >= 0 {
			entity := string(tail[at:])
			meant = html.UnescapeString(entity)
			if len(meant) < len(entity) {
				return meant, len(entity)
			}
		}
	case n >= 3 && text[n-3] == '%':
		if code, err := strconv.ParseUint(string(text[n-2:]), 16, 8); err == nil {
			return string([]byte{byte(code)}), 3
		}
	case n >= 6 && text[n-6] == '\\' && text[n-5] == 'u':
		if code, err := strconv.ParseUint(string(text[n-4:]), 16, 16); err == nil {
			return string(rune(code)), 6
		}
	}
	return "", 0
}

// replaceEchoes masks what reads as the secret, or as its start before an ellipsis.
func replaceEchoes(text, secret string) string {
	want := bytes.TrimSpace(read(secret).plain)
	if len(want) < minStart || bytes.Contains([]byte(sdk.Mask), want) {
		return text
	}
	r := read(text)
	var out strings.Builder
	copied := 0
	mask := func(start, end int) {
		out.WriteString(text[copied:r.from[start]] + sdk.Mask)
		copied = int(r.from[end])
	}
	at := 0
	for between := range bytes.SplitSeq(r.plain, want) {
		for excerpt := range bytes.SplitAfterSeq(between, []byte(Ellipsis)) {
			if shown, cut := bytes.CutSuffix(excerpt, []byte(Ellipsis)); cut {
				if start := cutStart(shown, want); start >= 0 {
					mask(at+start, at+len(shown))
				}
			}
			at += len(excerpt)
		}
		if at < len(r.plain) {
			mask(at, at+len(want))
			at += len(want)
		}
	}
	if copied == 0 {
		return text
	}
	return out.String() + text[copied:]
}

// cutStart returns where the start of a secret ends an excerpt, or -1. Part of
// an escape may follow it.
func cutStart(excerpt, secret []byte) int {
	start := max(0, len(excerpt)-len(secret)-maxEscape)
	for range maxStarts {
		found := bytes.Index(excerpt[start:], secret[:minStart])
		if found < 0 {
			break
		}
		start += found
		end := start
		for end < len(excerpt) && end-start < len(secret) && excerpt[end] == secret[end-start] {
			end++
		}
		if end == len(excerpt) ||
			len(excerpt)-end <= maxEscape &&
				(bytes.ContainsAny(excerpt[max(start, len(excerpt)-maxEscape):], "%&") || excerpt[end] == 'u' || excerpt[end] >= utf8.RuneSelf) {
			return start
		}
		start++
	}
	return -1
}
