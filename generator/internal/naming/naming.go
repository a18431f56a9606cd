// Package naming makes names for tools, arguments and Go code from the names
// in a spec, which may hold anything.
package naming

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

func isLower(c byte) bool  { return 'a' <= c && c <= 'z' }
func isUpper(c byte) bool  { return 'A' <= c && c <= 'Z' }
func isLetter(c byte) bool { return isLower(c) || isUpper(c) }
func isDigit(c byte) bool  { return '0' <= c && c <= '9' }

// Words splits a name at case changes and at all but ASCII letters and digits.
// The words are in lower case and have lost their accents.
func Words(name string) []string { return AppendWords(nil, name) }

// AppendWords adds the [Words] of a name to a list.
func AppendWords(words []string, name string) []string {
	name = strings.ReplaceAll(withoutAccents(name), "OAuth", "Oauth")
	lower := lowerASCII(name)
	start := 0
	for i := 0; i <= len(name); i++ {
		isSeparator := i == len(name) || !isLetter(name[i]) && !isDigit(name[i])
		if !isSeparator && !startsWord(name, i) {
			continue
		}
		if i > start {
			if words == nil {
				words = make([]string, 0, 1+len(name)/4) // Few names have shorter words.
			}
			words = append(words, lower[start:i])
		}
		start = i
		if isSeparator {
			start++
		}
	}
	return words
}

// lowerASCII changes no byte but A to Z, so that offsets into the name stay valid.
func lowerASCII(name string) string {
	var lower []byte
	for i := range len(name) {
		if !isUpper(name[i]) {
			continue
		}
		if lower == nil {
			lower = []byte(name)
		}
		lower[i] += 'a' - 'A'
	}
	if lower == nil {
		return name
	}
	return string(lower)
}

func withoutAccents(name string) string {
	if isASCII(name) {
		return name
	}
	return strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Mn, r) {
			return -1
		}
		return r
	}, norm.NFKD.String(name))
}

func isASCII(name string) bool {
	for i := range len(name) {
		if name[i] > unicode.MaxASCII {
			return false
		}
	}
	return true
}

// startsWord finds the W in "getWord" and "XMLWord", but not the D in "IDs".
func startsWord(name string, i int) bool {
	if i == 0 || !isUpper(name[i]) {
		return false
	}
	if !isUpper(name[i-1]) {
		return true
	}
	rest := name[i+1:]
	plural := strings.HasPrefix(rest, "s") && (len(rest) == 1 || !isLower(rest[1]))
	return rest != "" && isLower(rest[0]) && !plural
}

// Kebab returns a name's words joined with hyphens.
func Kebab(name string) string { return strings.Join(Words(name), "-") }

// Go returns an exported Go identifier, or "" if name has no words.
func Go(name string) string {
	var out strings.Builder
	for _, word := range Words(name) {
		if out.Len() == 0 && isDigit(word[0]) {
			out.WriteByte('N')
		}
		out.WriteString(goWord(word))
	}
	return out.String()
}

// goWord capitalizes a word as Go code does, with initialisms all in capitals.
func goWord(word string) string {
	switch word {
	case "api", "css", "dns", "guid", "html", "http", "https", "id", "ip", "json", "sha", "sql", "ssh", "tls",
		"uri", "url", "uuid", "xml":
		return strings.ToUpper(word)
	case "ids":
		return "IDs"
	case "urls":
		return "URLs"
	}
	return strings.ToUpper(word[:1]) + word[1:]
}

// maxKey is the longest argument name that all clients accept.
const maxKey = 64

// IsKey reports whether all clients accept name for an argument.
func IsKey(name string) bool {
	for i := range len(name) {
		isAllowed := isLetter(name[i]) || name[i] == '_' || i > 0 && isDigit(name[i])
		if !isAllowed {
			return false
		}
	}
	return name != "" && len(name) <= maxKey
}

// Key returns the nearest name that [IsKey] accepts. Comparison signs become
// words, so that StartTime< and StartTime> stay apart.
func Key(name string) string {
	if IsKey(name) {
		return name
	}
	spelled := strings.NewReplacer("<=", " lte ", ">=", " gte ", "!=", " not ", "<", " lt ", ">", " gt ").Replace(name)
	isRefused := func(r rune) bool { return !IsKey("_" + string(r)) }
	key := strings.Join(strings.FieldsFunc(norm.NFKD.String(spelled), isRefused), "_")
	switch {
	case key == "":
		return "arg_" + Hash(name)
	case isDigit(key[0]):
		key = "_" + key
	}
	// The rest is for a hash, and for the suffix that makes a name unique.
	const longestStem = maxKey - 12
	if len(key) > longestStem {
		key = key[:longestStem] + "_" + Hash(name)
	}
	return key
}

// Hash returns four characters that depend on text alone.
func Hash(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:2])
}

// Set hands out names that differ from each other. It holds, for each name that
// is taken, the number to try next after it.
type Set map[string]int

// NewSet returns a set in which the names are taken.
func NewSet(reserved ...string) Set {
	s := Set{}
	for _, name := range reserved {
		s.Claim(name)
	}
	return s
}

// Has reports whether name is taken, alone or with any of the suffixes.
func (s Set) Has(name string, suffixes ...string) bool {
	return s[name] != 0 || slices.ContainsFunc(suffixes, func(suffix string) bool { return s[name+suffix] != 0 })
}

// Claim takes name, alone and with each of the suffixes, and returns it. If it
// is taken already, it gets a number.
func (s Set) Claim(name string, suffixes ...string) string {
	const firstNumber = 2
	unique := name
	for number := max(s[name], firstNumber); s.Has(unique, suffixes...); number++ {
		unique = name + strconv.Itoa(number)
		if s.Has(name) {
			s[name] = number + 1 // The next claim need not try these numbers again.
		}
	}
	s[unique] = firstNumber
	for _, suffix := range suffixes {
		s[unique+suffix] = firstNumber
	}
	return unique
}
