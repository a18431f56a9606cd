package mask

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

// Known masks secrets whose values are known. It finds each as it is, under the
// escapes of URLs, JSON and HTML in any mix, and cut short by an [Ellipsis].
func Known(text string, secrets ...string) string {
	for _, secret := range secrets {
		text = replaceAnyForm(text, secret)
	}
	return text
}

func replaceAnyForm(text, secret string) string {
	text = replaceExact(text, secret)
	escapable := strings.ContainsFunc(secret, isEscapable)
	if escapable {
		for _, form := range usualEscapes(secret) {
			text = replaceExact(text, form)
		}
	}
	if len(secret) < MinSecret {
		return text
	}
	mayBeEscaped := escapable && strings.Contains(text, unescapedPart(secret))
	if mayBeEscaped || strings.Contains(text, Ellipsis) {
		return replaceEchoes(text, secret)
	}
	return text
}

// usualEscapes returns a secret as a query, a path and a JSON string hold it.
func usualEscapes(secret string) []string {
	query := url.QueryEscape(secret)
	quoted := rawjson.Quote(secret)
	return []string{
		query,
		strings.ReplaceAll(query, "+", "%20"),
		url.PathEscape(secret),
		string(quoted[1 : len(quoted)-1]),
	}
}

// unescapedPart returns the longest part of a secret that no encoder would escape.
// Text without that part does not hold the whole secret in any form.
func unescapedPart(secret string) (longest string) {
	start := 0
	for end := 0; end <= len(secret); end++ {
		if end < len(secret) && !isEscapable(rune(secret[end])) {
			continue
		}
		if end-start > len(longest) {
			longest = secret[start:end]
		}
		start = end + 1
	}
	return longest
}

// isEscapable reports whether an encoder may have a reason to escape r.
func isEscapable(r rune) bool {
	if r > '~' {
		return true
	}
	return !isAlphanumeric(byte(r)) && r != '-' && r != '_' && r != '.'
}

// replaceExact masks the secret where the text has it letter for letter.
func replaceExact(text, secret string) string {
	if secret == "" || !strings.Contains(text, secret) || strings.Contains(sdk.Mask, secret) {
		return text
	}
	if len(secret) >= MinSecret {
		return strings.ReplaceAll(text, secret, sdk.Mask)
	}
	var out strings.Builder
	parts := strings.Split(text, secret)
	for i, before := range parts[:len(parts)-1] {
		after := parts[i+1]
		endsWord := before != "" && isAlphanumeric(before[len(before)-1])
		startsWord := after != "" && isAlphanumeric(after[0])
		out.WriteString(before)
		if endsWord || startsWord {
			out.WriteString(secret)
		} else {
			out.WriteString(sdk.Mask)
		}
	}
	return out.String() + parts[len(parts)-1]
}
