// Package redact takes a known secret out of text that may echo it.
package redact

import (
	"net/url"
	"strings"

	"github.com/toolmill/toolmill/internal/text/rawjson"
	"github.com/toolmill/toolmill/sdk"
)

const (
	// MinSecret is the length below which a secret cannot be told from ordinary
	// content, and is masked only where it stands as a word of its own.
	MinSecret = 8
	// Ellipsis must end every excerpt of what an upstream said, so that a
	// secret which was cut there is still found.
	Ellipsis = "…"
)

// Text puts [sdk.Mask] in place of a secret: as it is, under the escapes of
// URLs, JSON and HTML in any mix, and cut short by an [Ellipsis].
func Text(text, secret string) string {
	text = replace(text, secret)
	escapable := strings.ContainsFunc(secret, Escapable)
	if escapable {
		quoted := rawjson.Quote(secret)
		query := url.QueryEscape(secret)
		for _, form := range [...]string{query, strings.ReplaceAll(query, "+", "%20"), url.PathEscape(secret), string(quoted[1 : len(quoted)-1])} {
			text = replace(text, form)
		}
	}
	if len(secret) >= MinSecret &&
		(escapable && strings.Contains(text, Trace(secret)) || strings.Contains(text, Ellipsis)) {
		return replaceEchoes(text, secret)
	}
	return text
}

// Trace returns the longest part of a secret that no encoder would escape.
// Text without it does not hold the whole secret in any form.
func Trace(secret string) (longest string) {
	for run := range strings.FieldsFuncSeq(secret, Escapable) {
		if len(run) > len(longest) {
			longest = run
		}
	}
	return longest
}

// Escapable reports whether an encoder may have a reason to escape r.
func Escapable(r rune) bool { return !alphanumeric(r) && r != '-' && r != '_' && r != '.' }

func alphanumeric(r rune) bool { return r >= '0' && r <= '9' || r|0x20 >= 'a' && r|0x20 <= 'z' }

func replace(text, secret string) string {
	if secret == "" || !strings.Contains(text, secret) || strings.Contains(sdk.Mask, secret) {
		return text
	}
	if len(secret) >= MinSecret {
		return strings.ReplaceAll(text, secret, sdk.Mask)
	}
	var out strings.Builder
	parts := strings.Split(text, secret)
	for i, before := range parts[:len(parts)-1] {
		out.WriteString(before)
		if after := parts[i+1]; before != "" && alphanumeric(rune(before[len(before)-1])) ||
			after != "" && alphanumeric(rune(after[0])) {
			out.WriteString(secret)
		} else {
			out.WriteString(sdk.Mask)
		}
	}
	return out.String() + parts[len(parts)-1]
}
