// Package markdown keeps text from a spec plain where it is put into Markdown or a terminal.
package markdown

import (
	"strings"
	"unicode"
)

// OneLine joins the lines of a text. It also drops control characters, which a
// terminal would obey.
func OneLine(text string) string {
	isGap := func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }
	words := strings.FieldsFunc(strings.ToValidUTF8(text, "\uFFFD"), isGap)
	return strings.Join(words, " ")
}

// Prose keeps text from becoming a heading, a list, a fence, a link or HTML.
// Emphasis and code spans stay as they are.
func Prose(text string) string {
	text = OneLine(text)
	blockMark := indexOfBlockMark(text)
	var escaped strings.Builder
	for i, r := range text {
		endsLinkText := strings.HasPrefix(text[i:], "](") || strings.HasPrefix(text[i:], "]:")
		if i == blockMark || r == '<' || r == '\\' || endsLinkText {
			escaped.WriteByte('\\')
		}
		escaped.WriteRune(r)
	}
	return escaped.String()
}

// indexOfBlockMark returns where a line has the character that would make it more
// than a paragraph, or -1.
func indexOfBlockMark(line string) int {
	if strings.IndexAny(line, "#>~-*+_") == 0 || strings.HasPrefix(line, "```") {
		return 0
	}
	// A numbered list starts with "1." or "1)".
	firstWord, _, _ := strings.Cut(line, " ")
	afterDigits := strings.TrimLeft(firstWord, "0123456789")
	if afterDigits == "." || afterDigits == ")" {
		return len(firstWord) - 1
	}
	return -1
}

// Word is [Prose] for text that has a code span after it on its line, which a
// backtick or a bracket could pair with.
func Word(text string) string {
	return strings.NewReplacer(`\`, `\\`, "<", `\<`, "`", "\\`", "[", `\[`, "]", `\]`).Replace(OneLine(text))
}

// Code returns text as a code span, whatever backticks it holds.
func Code(text string) string {
	text = OneLine(text)
	fence := "`"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	if fence != "`" {
		text = " " + text + " "
	}
	return fence + text + fence
}
