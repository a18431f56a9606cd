package csy

import (
	"strings"
	"unicode"
)

// Quote returns text as one word that a person can paste into sh, PowerShell
// or cmd. These quote differently, so text that would need more than plain
// double quotes has no such form, and ok is false.
func Quote(text string) (word string, ok bool) {
	isUnsafe := func(r rune) bool {
		isAlphanumeric := unicode.IsLetter(r) || unicode.IsMark(r) || unicode.IsDigit(r)
		return !isAlphanumeric && !strings.ContainsRune("._:/+- ", r)
	}
	if text == "" || text[0] == '-' || strings.ContainsFunc(text, isUnsafe) {
		return "", false
	}
	if strings.Contains(text, " ") {
		return `"` + text + `"`, true
	}
	return text, true
}
