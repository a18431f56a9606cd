package mask

import (
	"strings"
	"sync"
)

// mayHoldSecret is the quick test that spares most text a reading. It is true
// for all text in which a name or a form would be taken for a secret's.
func mayHoldSecret(text string) bool {
	return stems().foundIn(text) || hasKey(text) || hasUserInURL(text)
}

// minStem is the length from which a stem is found by looking at four bytes
// in every second place.
const minStem = 5

// stemIndex finds any of many stems, in any letter case, in one pass.
type stemIndex struct {
	// hashes marks the hash of each gram, which is four bytes in small letters.
	hashes [1 << 16]bool
	// second marks another hash, which spares most false hits the map.
	second [1 << 12]bool
	grams  map[uint32][]stemAt
}

// stemAt is a stem that has a gram at an offset.
type stemAt struct {
	stem   string
	offset int
}

var stems = sync.OnceValue(func() *stemIndex {
	index := &stemIndex{grams: make(map[uint32][]stemAt, 256)}
	for word := range strings.FieldsSeq(passwords + " " + secrets + " " + doubtful + " token") {
		index.addWord(word)
	}
	for word := range strings.FieldsSeq(secretCodes) {
		for _, separator := range [...]string{"", "_", "-", " "} {
			index.add(word[len(word)-3:] + separator + "code")
			index.add(word[len(word)-3:] + separator + "phrase")
		}
	}
	for _, stem := range [...]string{
		"nstring", "n_str", "n-str", "n string", "nnstr", "ctstring", "ct_str", // a connection string
		`"pw":`, `_pw":`, `wpw":`, `tpw":`, "sasur", "sas_ur", `"kty"`, `"kty\`, "sensitive", `secure"`, `secured"`, "securestring", `masked"`,
		`\u004`, `\u005`, `\u006`, `\u007`, // A letter may be escaped.
	} {
		index.add(stem)
	}
	return index
})

// addWord adds a word, or for a short one the ways in which a name ends with it.
func (x *stemIndex) addWord(word string) {
	if len(word) >= minStem {
		x.add(word)
		return
	}
	for _, ending := range [...]string{`":`, `" `, `",`, `"}`, `\"`, `: `, `1"`, `2"`, "_h", "hash", "code", "_c"} {
		x.add(word + ending)
	}
	if len(word) == minStem-1 {
		x.add(word + "=")
		return
	}
	for _, before := range `"_-;?& ` {
		x.add(string(before) + word + "=")
	}
}

func (x *stemIndex) add(stem string) {
	for offset := range 2 {
		gram := gramAt(stem, offset)
		x.hashes[hash(gram)], x.second[secondHash(gram)] = true, true
		x.grams[gram] = append(x.grams[gram], stemAt{stem, offset})
	}
}

func gramAt(text string, i int) uint32 {
	b := text[i : i+4]
	return uint32(b[0]) | uint32(b[1])<<8 | uint32(b[2])<<16 | uint32(b[3])<<24 | 0x20202020
}

func hash(gram uint32) uint32 { return gram * 0x9E3779B1 >> 16 }

func secondHash(gram uint32) uint32 { return gram * 0x85EBCA6B >> 20 }

func (x *stemIndex) foundIn(text string) bool {
	for at := 0; at+4 <= len(text); {
		at += x.skip(text[at:])
		for end := at + stride; at < end && at+4 <= len(text); at += 2 {
			gram := gramAt(text, at)
			if x.hashes[hash(gram)] && x.second[secondHash(gram)] && x.hasStemAt(text, at) {
				return true
			}
		}
	}
	return false
}

// stride is how many bytes skip passes at a time.
const stride = 16

// skip returns how much of the start of text surely has no stem. All the time
// of a scan is spent here, which is why the loop is unrolled.
func (x *stemIndex) skip(text string) int {
	rest, marked := text, &x.hashes
	for len(rest) >= stride+4 {
		if marked[hash(gramAt(rest, 0))] || marked[hash(gramAt(rest, 2))] ||
			marked[hash(gramAt(rest, 4))] || marked[hash(gramAt(rest, 6))] ||
			marked[hash(gramAt(rest, 8))] || marked[hash(gramAt(rest, 10))] ||
			marked[hash(gramAt(rest, 12))] || marked[hash(gramAt(rest, 14))] {
			break
		}
		rest = rest[stride:]
	}
	return len(text) - len(rest)
}

func (x *stemIndex) hasStemAt(text string, at int) bool {
	for _, candidate := range x.grams[gramAt(text, at)] {
		if at >= candidate.offset && hasPrefixFold(text[at-candidate.offset:], candidate.stem) {
			return true
		}
	}
	return false
}

func hasPrefixFold(text, prefix string) bool {
	return len(text) >= len(prefix) && strings.EqualFold(text[:len(prefix)], prefix)
}

// hasKey looks for "key", which is too short for a stem and has a rare letter.
func hasKey(text string) bool {
	for _, letter := range [...]byte{'k', 'K'} {
		rest := text
		for at := strings.IndexByte(rest, letter); at >= 0; at = strings.IndexByte(rest, letter) {
			rest = rest[at+1:]
			if len(rest) >= 2 && rest[0]|0x20 == 'e' && rest[1]|0x20 == 'y' {
				return true
			}
		}
	}
	return false
}

// hasUserInURL looks for an at sign that follows a colon within one word.
func hasUserInURL(text string) bool {
	for at := strings.IndexByte(text, '@'); at >= 0; at = strings.IndexByte(text, '@') {
		for i := at - 1; i >= 0 && text[i] != '"' && text[i] != ' '; i-- {
			if text[i] == ':' {
				return true
			}
		}
		text = text[at+1:]
	}
	return false
}
