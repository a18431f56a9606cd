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

// plainText is text with every escape undone. A secret and its echo are then
// the same, whichever escapes either went through.
type plainText struct {
	plain []byte
	// from holds, for each byte of plain, where its source starts in the text.
	from []int32
}

func undoEscapes(text string) plainText {
	t := plainText{make([]byte, 0, len(text)), make([]int32, 0, len(text)+1)}
	for i := range len(text) {
		t.push(text[i], int32(i))
	}
	// Backslashes double with each level of JSON, a form writes a space as a
	// plus, and excerpts close up spaces.
	kept := 0
	for i, c := range t.plain {
		if c == '+' || c == '\t' {
			c = ' '
		}
		repeatsSpace := c == ' ' && kept > 0 && t.plain[kept-1] == ' '
		if c != '\\' && !repeatsSpace {
			t.plain[kept] = c
			t.from[kept] = t.from[i]
			kept++
		}
	}
	return plainText{t.plain[:kept], append(t.from[:kept], int32(len(text)))}
}

// push adds a byte, and undoes the escape that it completes.
func (t *plainText) push(c byte, from int32) {
	t.plain = append(t.plain, c)
	t.from = append(t.from, from)
	if meant, size := lastEscape(t.plain); size > 0 {
		start := len(t.plain) - size
		from = t.from[start]
		t.plain = t.plain[:start]
		t.from = t.from[:start]
		for i := range len(meant) {
			t.push(meant[i], from)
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
	want := bytes.TrimSpace(undoEscapes(secret).plain)
	if len(want) < minStart || bytes.Contains([]byte(sdk.Mask), want) {
		return text
	}
	t := undoEscapes(text)
	var out strings.Builder
	copied := 0
	mask := func(start, end int) {
		out.WriteString(text[copied:t.from[start]] + sdk.Mask)
		copied = int(t.from[end])
	}
	at := 0
	for between := range bytes.SplitSeq(t.plain, want) {
		for excerpt := range bytes.SplitAfterSeq(between, []byte(Ellipsis)) {
			if shown, cut := bytes.CutSuffix(excerpt, []byte(Ellipsis)); cut {
				if start := cutStart(shown, want); start >= 0 {
					mask(at+start, at+len(shown))
				}
			}
			at += len(excerpt)
		}
		if at < len(t.plain) {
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
		if end == len(excerpt) || endsWithinEscape(excerpt[start:], end-start) {
			return start
		}
		start++
	}
	return -1
}

// endsWithinEscape reports whether what follows the matched bytes of an excerpt
// could be an escape, or a character, that was cut in two.
func endsWithinEscape(excerpt []byte, matched int) bool {
	if len(excerpt)-matched > maxEscape {
		return false
	}
	tail := excerpt[max(0, len(excerpt)-maxEscape):]
	next := excerpt[matched]
	return bytes.ContainsAny(tail, "%&") || next == 'u' || next >= utf8.RuneSelf
}
