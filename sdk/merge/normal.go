package merge

import (
	"math/big"
	"slices"
	"strings"
	"time"
)

// maxComparisons bounds the search for the entries of a list among another's.
const maxComparisons = 1 << 20

// isBlank reports whether a value is absent, null, or has nothing in it.
func isBlank(n *node) bool {
	if n.isObject() {
		return !slices.ContainsFunc(n.open().kids, func(kid *node) bool { return !isBlank(kid) })
	}
	return n.isNull() || n.raw == `""` || n.isList() && len(n.open().kids) == 0
}

// isZero reports whether a value is one that many APIs leave out of an answer.
func isZero(n *node) bool {
	if n.isObject() {
		return !slices.ContainsFunc(n.open().kids, func(kid *node) bool { return !isZero(kid) })
	}
	return isBlank(n) || n.raw == "false" || n.raw == "0"
}

// holds reports whether what is stored at a spot is the value that was sent, or
// a normal form of it. An object may have gained members, and a list may be in
// another order.
func holds(at spot, sent *node) bool {
	stored := at.stored
	switch {
	case at.writeOnly, isPlaceholder(stored), same(sent, stored):
		return true
	case sent.isNull():
		return isZero(stored)
	case stored.isNull():
		return isZero(sent)
	case sent.isObject() && stored.isObject():
		for i, name := range sent.open().names {
			// In place of a null, the API may put its default.
			if !sent.kids[i].isNull() && !holds(at.member(name), sent.kids[i]) {
				return false
			}
		}
		return true
	case sent.isList() && stored.isList():
		return holdsEntries(at, sent.open().kids)
	case isScalar(sent) && isScalar(stored):
		return meanTheSame(sent.text(), stored.text())
	}
	return false
}

func holdsEntries(list spot, sent []*node) bool {
	left := slices.Clone(list.stored.open().kids)
	if len(left) != len(sent) {
		return false
	}
	comparisons := 0
	for _, entry := range sent {
		found := slices.IndexFunc(left, func(stored *node) bool {
			comparisons++
			at := list
			at.stored = stored
			return holds(at, entry)
		})
		if found < 0 || comparisons > len(sent)+maxComparisons {
			return false
		}
		left[found] = left[0]
		left = left[1:]
	}
	return true
}

// meanTheSame compares two scalars as text, as numbers and as times.
func meanTheSame(a, b string) bool {
	plain := func(text string) string {
		text = strings.TrimSpace(strings.ReplaceAll(text, "\r\n", "\n"))
		if strings.Contains(text, "://") {
			return strings.TrimSuffix(text, "/")
		}
		return text
	}
	if strings.EqualFold(plain(a), plain(b)) {
		return true
	}
	if x, y := number(a), number(b); x != nil && y != nil {
		return x.Cmp(y) == 0
	}
	x := instant(a)
	y := instant(b)
	return !x.IsZero() && x.Unix() == y.Unix()
}

// number returns the exact value of a decimal number, or nil. A long exponent
// would take long to work out, and is not read.
func number(text string) *big.Rat {
	const longest, longestExponent = 100, 4
	_, exponent, _ := strings.Cut(strings.ToLower(text), "e")
	if len(text) > longest || len(exponent) > longestExponent || strings.Trim(text, "0123456789+-.eE") != "" {
		return nil
	}
	value, _ := new(big.Rat).SetString(text)
	return value
}

// instant returns the time that a text names, or the zero time.
func instant(text string) time.Time {
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05", time.DateTime, time.DateOnly} {
		if parsed, err := time.Parse(layout, text); err == nil {
			return parsed
		}
	}
	return time.Time{}
}
