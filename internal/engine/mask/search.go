package mask

import (
	"slices"
	"strings"
)

// containsLong is [strings.Contains] for a long needle in a long text, where it
// is several times as quick. Any match spans one of a few evenly spaced places,
// so it is enough to ask whether the four bytes at each of those are in the needle.
func containsLong(text, needle string) bool {
	const leastNeedle, leastText, mostIndexed = 8, 256, 48
	if len(needle) < leastNeedle || len(text) < leastText {
		return strings.Contains(text, needle)
	}
	const hashBits = 12
	var inNeedle [1 << hashBits / 64]uint64
	step := min(len(needle), mostIndexed) - gramSize + 1
	for i := range step {
		bit := hash(gramAt(needle, i)) >> (16 - hashBits)
		inNeedle[bit/64] |= 1 << (bit % 64)
	}
	for at := 0; at+gramSize <= len(text); at += step {
		bit := hash(gramAt(text, at)) >> (16 - hashBits)
		if inNeedle[bit/64]&(1<<(bit%64)) == 0 {
			continue
		}
		if strings.Contains(text[max(0, at-step):min(len(text), at+len(needle))], needle) {
			return true
		}
	}
	return false
}

// containsFold looks for a word of ASCII in any letter case. It goes by the word's
// rarest letter, which the processor finds many bytes at a time.
func containsFold(text, word string) bool {
	const commonFirst = "eatiodcnsrlbfumphgyvkwxjqz"
	offset := 0
	highestRank := -1
	for i := range len(word) {
		if rank := strings.IndexByte(commonFirst, lower(word[i])); rank > highestRank {
			offset = i
			highestRank = rank
		}
	}
	for _, letter := range [...]byte{word[offset], word[offset] ^ caseBit} {
		for at := offset; at < len(text); at++ {
			distance := strings.IndexByte(text[at:], letter)
			if distance < 0 {
				break
			}
			at += distance
			if hasPrefixFold(text[at-offset:], word) {
				return true
			}
		}
	}
	return false
}

// mentions reports whether the text holds any of the phrases.
func mentions(text string, phrases ...string) bool {
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(text, phrase) })
}

// isOneOf compares a name with others in any letter case.
func isOneOf(name string, names ...string) bool {
	for _, other := range names {
		if len(other) == len(name) && strings.EqualFold(other, name) {
			return true
		}
	}
	return false
}

func hasPrefixFold(text, prefix string) bool {
	return len(text) >= len(prefix) && strings.EqualFold(text[:len(prefix)], prefix)
}

func hasSuffixFold(text, suffix string) bool {
	return len(text) >= len(suffix) && strings.EqualFold(text[len(text)-len(suffix):], suffix)
}

// indexOrEnd returns where the first of the characters is, or the length of the text.
func indexOrEnd(text, chars string) int {
	if at := strings.IndexAny(text, chars); at >= 0 {
		return at
	}
	return len(text)
}

// caseBit is all that tells a small ASCII letter from its capital.
const caseBit = 0x20

func lower(letter byte) byte     { return letter | caseBit }
func isLower(c byte) bool        { return 'a' <= c && c <= 'z' }
func isUpper(c byte) bool        { return 'A' <= c && c <= 'Z' }
func isDigit(c byte) bool        { return '0' <= c && c <= '9' }
func isLetter(c byte) bool       { return isLower(lower(c)) }
func isAlphanumeric(c byte) bool { return isLetter(c) || isDigit(c) }
