// Package awkward makes the input that readers and writers of text get wrong.
// It is the same in every run, so a fuzz target that is seeded from it is also
// a property test whose failures repeat.
package awkward

import (
	"math/rand/v2"
	"strings"

	"golang.org/x/text/encoding/unicode"
)

// Texts returns each piece, and then n texts of up to six pieces.
func Texts(n int, pieces ...string) []string {
	random := rand.New(rand.NewPCG(1, uint64(len(pieces))))
	texts := append([]string(nil), pieces...)
	for range n {
		var text strings.Builder
		for range 2 + random.IntN(5) {
			text.WriteString(pieces[random.IntN(len(pieces))])
		}
		texts = append(texts, text.String())
	}
	return texts
}

// Saved returns a file's text in the forms that editors and shells give it,
// by name. A reader must take them all alike.
func Saved(text string) map[string]string {
	crlf := strings.ReplaceAll(text, "\n", "\r\n")
	utf16 := func(order unicode.Endianness) string {
		encoder := unicode.UTF16(order, unicode.UseBOM).NewEncoder()
		encoded, _ := encoder.String(crlf) // It replaces what it cannot encode.
		return encoded
	}
	return map[string]string{
		"clean":            text,
		"BOM":              "\uFEFF" + text,
		"CRLF":             crlf,
		"UTF-16LE":         utf16(unicode.LittleEndian),
		"UTF-16BE":         utf16(unicode.BigEndian),
		"blank lines":      "\n\n" + strings.ReplaceAll(text, "\n", "\n\n") + "\n",
		"no final newline": strings.TrimRight(text, "\n"),
	}
}
