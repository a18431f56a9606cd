package check

import (
	"encoding/base64"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolmill/toolmill/internal/text/rawjson"
)

// fileOf returns the file argument that a bare string stands for. In doubt that
// is a path: the file guard refuses a wrong one, whereas a name such as
// Makefile, taken for base64, would upload six stray bytes.
func fileOf(text string) jsontext.Value {
	if isBase64(text) {
		return rawjson.AppendMember(nil, "base64", rawjson.Quote(text))
	}
	return rawjson.AppendMember(nil, "path", rawjson.Quote(text))
}

func isBase64(text string) bool {
	if strings.HasPrefix(text, "data:") && strings.Contains(text, ";base64,") {
		return true
	}
	data, err := base64.StdEncoding.Strict().DecodeString(text)
	if err != nil || len(data) == 0 {
		return false
	}
	isText := utf8.Valid(data) &&
		!strings.ContainsFunc(string(data), func(r rune) bool { return !unicode.IsPrint(r) && !unicode.IsSpace(r) })
	return isText || strings.Contains(text, "=") || slices.ContainsFunc(strings.Split(text, "/"), isTooLongForName)
}

// isTooLongForName knows a run of base64 that is too long for a name, and no hash in hex.
func isTooLongForName(run string) bool {
	const longestName = 40
	return len(run) > longestName && strings.Trim(run, "0123456789abcdefABCDEF") != ""
}
