package rest

import (
	"iter"
	"net/url"
	"strconv"
	"strings"

	"github.com/toolmill/toolmill/internal/backend/httpapi"
)

// These are the characters that [escapeExcept] is asked to keep.
const (
	// legalInURL mends the spec's own text. With one illegal character in a
	// path, package url would encode all of it anew, and %2F would become "/".
	legalInURL = "/?:@!$&'()*+,;=[]"
	// reservedInValue is OpenAPI's allowReserved, less what would end or change the value.
	reservedInValue = "/?:@!$'()*,="
	// legalInCookie is RFC 6265's cookie-octet.
	legalInCookie = "!#$%&'()*+/:<=>?@[]^`{|}"
	// legalInCookieName is sent as it is, since no server decodes a cookie's name.
	legalInCookieName = "!#$&'*+^`|:[]"
)

// escapeExcept is [httpapi.Escape] that leaves the kept characters, and what is
// encoded already. It allocates only if something has to be encoded.
func escapeExcept(text, kept string) string {
	var out []byte
	copied := 0
	for i := range len(text) {
		if isAlphanumeric(text[i]) || !needsEscape(text[i:], kept) {
			continue
		}
		out = append(out, text[copied:i]...)
		out = append(out, httpapi.Escape(text[i:i+1])...)
		copied = i + 1
	}
	if out == nil {
		return text
	}
	return string(out) + text[copied:]
}

func isAlphanumeric(c byte) bool {
	return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9'
}

// needsEscape judges the first byte of a text, which is no letter or digit.
func needsEscape(text, kept string) bool {
	c := text[0]
	if c == '%' && len(text) >= len("%00") {
		_, err := strconv.ParseUint(text[1:3], 16, 8)
		return err != nil
	}
	isUnreserved := c == '-' || c == '.' || c == '_' || c == '~'
	return !isUnreserved && strings.IndexByte(kept, c) < 0
}

func verbatim(text string) string { return text }

// unescapeOrKeep decodes percent-encoding. Text that is not so encoded stays as it is.
func unescapeOrKeep(text string) string {
	decoded, err := url.PathUnescape(text)
	if err != nil {
		return text
	}
	return decoded
}

// splitPairs returns the names and values of a query, a form or a Cookie header,
// still encoded. It leaves out pairs that have neither.
func splitPairs(text, separator string) iter.Seq2[string, string] {
	return func(yield func(name, value string) bool) {
		for pair := range strings.SplitSeq(text, separator) {
			if strings.TrimSpace(pair) == "" {
				continue
			}
			name, value, _ := strings.Cut(pair, "=")
			if !yield(strings.TrimSpace(name), strings.TrimSpace(value)) {
				return
			}
		}
	}
}

// queryOfURL returns as much of the query of a URL as can be read.
func queryOfURL(address string) url.Values {
	address, _, _ = strings.Cut(address, "#")
	_, rawQuery, _ := strings.Cut(address, "?")
	query, _ := url.ParseQuery(rawQuery)
	return query
}
