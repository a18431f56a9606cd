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

func isLower(c byte) bool { return 'a' <= c && c <= 'z' }
func isUpper(c byte) bool { return 'A' <= c && c <= 'Z' }
func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// Words splits a name at case changes and at all but ASCII letters and digits.
// The words are in lower case and have lost their accents.
func Words(name string) []string {
	name = strings.ReplaceAll(withoutAccents(name), "OAuth", "Oauth")
	var words []string
	start := 0
	for i := 0; i <= len(name); i++ {
		separator := i == len(name) || !isLower(name[i]) && !isUpper(name[i]) && !isDigit(name[i])
		if !separator && !startsWord(name, i) {
			continue
		}
		if i > start {
			if words == nil {
				words = make([]string, 0, 1+len(name)/4) // Few names have shorter words.
			}
			words = append(words, strings.ToLower(name[start:i]))
		}
		start = i
		if separator {
			start++
		}
	}
	return words
}

func withoutAccents(name string) string {
	if !strings.ContainsFunc(name, func(r rune) bool { return r > unicode.MaxASCII }) {
		return name
	}
	return strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Mn, r) {
			return -1
		}
		return r
	}, norm.NFKD.String(name))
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
		switch word {
		case "api",
			"css",
			"dns",
			"guid",
			"html",
			"http",
			"https",
			"id",
			"ip",
			"json",
			"sha",
			"sql",
			"ssh",
			"tls",
			"uri",
			"url",
			"uuid",
			"xml":
			out.WriteString(strings.ToUpper(word))
		case "ids", "urls":
			out.WriteString(strings.ToUpper(word[:len(word)-1]) + "s")
		default:
			if out.Len() == 0 && isDigit(word[0]) {
				out.WriteByte('N')
			}
			out.WriteString(strings.ToUpper(word[:1]) + word[1:])
		}
	}
	return out.String()
}

// maxKey is the longest argument name that all clients accept.
const maxKey = 64

// IsKey reports whether all clients accept name for an argument.
func IsKey(name string) bool {
	for i := range len(name) {
		if c := name[i]; !isLower(c) && !isUpper(c) && c != '_' && (i == 0 || !isDigit(c)) {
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
	key := strings.Join(
		strings.FieldsFunc(norm.NFKD.String(spelled), func(r rune) bool { return !IsKey("_" + string(r)) }),
		"_",
	)
	switch {
	case key == "":
		return "arg_" + Hash(name)
	case isDigit(key[0]):
		key = "_" + key
	}
	const room = maxKey - 12 // for a hash, and for what makes a name unique
	if len(key) > room {
		key = key[:room] + "_" + Hash(name)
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
	const first = 2
	unique := name
	for n := max(s[name], first); s.Has(unique, suffixes...); n++ {
		unique = name + strconv.Itoa(n)
		if s.Has(name) {
			s[name] = n + 1
		}
	}
	s[unique] = first
	for _, suffix := range suffixes {
		s[unique+suffix] = first
	}
	return unique
}
