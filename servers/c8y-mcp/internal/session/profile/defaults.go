package profile

import (
	"net/http"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/route"
)

// ProcessingModeHeader says whether the tenant stores a write, and whom it tells.
const ProcessingModeHeader = "X-Cumulocity-Processing-Mode"

// pair is one entry of the CLI's default headers or query parameters.
type pair struct{ name, value string }

// queryParams reads the query parameters that every command gets.
func (l *layers) queryParams() url.Values {
	params := url.Values{}
	for _, param := range l.pairs(keyQueryParams) {
		params.Add(param.name, param.value)
	}
	return params
}

// header reads the headers that every request gets.
func (l *layers) header() http.Header {
	header := http.Header{}
	for _, given := range l.pairs(keyHeader) {
		name := http.CanonicalHeaderKey(given.name)
		switch {
		case name == "Authorization", name == "Host", route.OverridesMethod(name):
			l.failf("%s must not set %s, which would change the user, the tenant or the method", keyHeader, name)
		case name == "Accept", name == "Accept-Encoding", strings.HasPrefix(name, "Content-"):
			// These restrict nothing, and each request has its own.
		case strings.ContainsFunc(given.value, unicode.IsControl):
			l.failf("%s must not have a line break or another control character", keyHeader)
		default:
			header.Add(name, given.value)
		}
	}
	return header
}

// pairs reads a list of "name: value" or "name=value". Its errors never quote an
// entry, which may hold a key.
func (l *layers) pairs(key string) []pair {
	entries := l.list(key)
	if len(entries) == 1 {
		entries = splitPairs(entries[0])
	}
	var pairs []pair
	if l.hasKeysBelow(key) {
		l.failf("%s must be a list of name=value or name: value, and not a mapping", key)
	}
	for _, entry := range entries {
		parsed, isPair := parsePair(entry)
		if isPair {
			pairs = append(pairs, parsed)
		} else if strings.TrimSpace(entry) != "" {
			l.failf("%s must be a list of name=value or name: value", key)
		}
	}
	return pairs
}

// splitPairs serves a variable or a flat file, which has a list as one text. The
// text is split at its commas, or else at its spaces, if that leaves only pairs.
func splitPairs(text string) []string {
	isNoPair := func(piece string) bool {
		parsed, isPair := parsePair(piece)
		return !isPair || parsed.value == ""
	}
	for _, pieces := range [][]string{strings.Split(text, ","), strings.Fields(text)} {
		if len(pieces) > 1 && !slices.ContainsFunc(pieces, isNoPair) {
			return pieces
		}
	}
	return []string{text}
}

func parsePair(entry string) (parsed pair, isPair bool) {
	separator := strings.IndexAny(entry, ":=")
	if separator < 0 {
		return pair{}, false
	}
	parsed.name = strings.TrimSpace(entry[:separator])
	parsed.value = strings.TrimSpace(entry[separator+1:])
	return parsed, parsed.name != "" && !strings.ContainsFunc(parsed.name, isForeignToName)
}

func isForeignToName(r rune) bool {
	return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("-_.$", r)
}
