package wording

import (
	"strings"

	"github.com/toolmill/toolmill/generator/internal/naming"
)

// split returns the words of an identifier, with two-part verbs as one word.
func split(identifier string) []string { return joinParticles(naming.Words(identifier)) }

// appendSplit adds the words of an identifier to a list, and also returns them alone.
func appendSplit(list []string, identifier string) (longer, added []string) {
	start := len(list)
	list = naming.AppendWords(list, identifier)
	added = joinParticles(list[start:])
	return list[:start+len(added)], added
}

// joinParticles makes one word of "log out", "clean up" and "de-authorize".
func joinParticles(words []string) []string {
	joined := words[:0]
	for _, word := range words {
		last := len(joined) - 1
		if last >= 0 && (isParticle(word) || isPrefix(joined[last])) {
			whole := strings.TrimSuffix(joined[last], "s") + word
			if lookUp(whole).usage >= sometimes || whole == "endpoint" {
				joined[last] = whole
				continue
			}
		}
		joined = append(joined, word)
	}
	return joined
}

func isParticle(word string) bool {
	switch word {
	case "out", "in", "off", "on", "up", "down", "back", "point":
		return true
	}
	return false
}

func isPrefix(word string) bool {
	return word == "un" || word == "re" || word == "de" || word == "auto"
}

// opening returns as much of a summary or a description as is read.
func opening(text string) string {
	const mostBytes = 400
	return text[:min(len(text), mostBytes)]
}

// nextSentence returns the words and commas of the first sentence of Markdown
// or HTML, in lower case, and the text after it. It skips what is in brackets.
func nextSentence(text string) (words []string, rest string) {
	words = make([]string, 0, 16)
	for i := 0; i < len(text); i++ {
		char := text[i]
		hasBegun := len(words) > 0
		switch {
		case isWordByte(char):
			length := wordLength(text[i:])
			words = append(words, strings.ToLower(text[i:i+length]))
			i += length - 1
		case char == '<' || char == '(' || char == '{' || char == '[' && !hasBegun:
			endsBlock := isBlockEnd(text[i:])
			i += bracketLength(text[i:])
			if endsBlock && hasBegun {
				return joinParticles(words), text[i+1:]
			}
		case !hasBegun:
			// Marks before the first word, such as those of a heading, say nothing.
		case char == ',' || char == '/':
			words = append(words, text[i:i+1])
		case char == '&':
			words = append(words, "and")
		case endsSentence(text, i):
			return joinParticles(words), text[i+1:]
		}
	}
	return joinParticles(words), ""
}

func isWordByte(c byte) bool {
	return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9' || c >= 0x80
}

// wordLength measures the word that text starts with.
func wordLength(text string) int {
	length := 1
	for length < len(text) && (isWordByte(text[length]) || text[length] == '\'' || text[length] == '_') {
		length++
	}
	return length
}

// bracketLength returns the offset of the bracket that closes the one that text
// starts with, or 0 if there is none.
func bracketLength(text string) int {
	closing := ">)]}"[strings.IndexByte("<([{", text[0])]
	return max(0, strings.IndexByte(text, closing))
}

// isBlockEnd reports whether text starts with an HTML tag that ends a line.
func isBlockEnd(text string) bool {
	tag := text[:min(len(text), 3)]
	return tag == "</p" || tag == "</h" || tag == "<br"
}

func endsSentence(text string, i int) bool {
	beforeSpace := i+1 == len(text) || !isWordByte(text[i+1])
	switch text[i] {
	case '.', ':', '!', '?', ';':
		return beforeSpace
	case '-', '|':
		return beforeSpace && text[i-1] == ' '
	case '\n':
		// A line that goes on in lower case was only wrapped.
		return beforeSpace || text[i+1] < 'a'
	}
	return false
}

// wordAt returns words[i], or "" if there is no such word.
func wordAt(words []string, i int) string {
	if i < 0 || i >= len(words) {
		return ""
	}
	return words[i]
}

func lastWord(words []string) string { return wordAt(words, len(words)-1) }

// firstWords returns up to count words.
func firstWords(words []string, count int) []string { return words[:min(len(words), count)] }
