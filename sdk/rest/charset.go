package rest

import (
	"mime"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"

	"github.com/toolmill/toolmill/sdk"
)

// charsetOf returns the charset that a media type names, or nil if that is
// none, UTF-8 or unknown.
func charsetOf(mediaType string) encoding.Encoding {
	lower := strings.ToLower(mediaType)
	if !strings.Contains(lower, "charset") || strings.Contains(lower, "utf-8") {
		return nil
	}
	_, parameters, _ := mime.ParseMediaType(mediaType)
	charset, _ := htmlindex.Get(parameters["charset"])
	return charset
}

// withText gives a content its text, in the charset of its media type. Where that
// names none, servers assume Latin-1, so UTF-8 is named if it matters.
func (b *Body) withText(content Content, text string) (Content, error) {
	content.Bytes = []byte(text)
	if charset := charsetOf(content.MediaType); charset != nil {
		encoded, err := charset.NewEncoder().Bytes(content.Bytes)
		if err != nil {
			return Content{}, sdk.Invalidf(b.Arg, "has a character that %s cannot hold", content.MediaType)
		}
		content.Bytes = encoded
		return content, nil
	}
	lower := strings.ToLower(content.MediaType)
	lacksCharset := strings.HasPrefix(lower, "text/") && !strings.Contains(lower, "charset")
	isASCII := utf8.RuneCountInString(text) == len(text)
	if lacksCharset && !isASCII {
		content.MediaType += "; charset=utf-8"
	}
	return content, nil
}
