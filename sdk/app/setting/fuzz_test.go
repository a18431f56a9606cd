package setting_test

import (
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/toolmill/toolmill/internal/rigs/awkward"
)

func FuzzAnEnvFileGivesAValueAsTypedOrSaysWhyNot(f *testing.F) {
	for _, text := range awkward.Texts(250, "a", "$HOME", "${A}", `\`, `\n`, `"`, "'", "#", " ", "=", ":", "é", "\u00a0", "\t", "\n", "\r", "\xff", "export ", "ACME_SECRET=", "`") {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		// No line hides a guard that follows it, and no error shows a value.
		if !strings.Contains(strings.ToUpper(text), "READONLY") && !strings.Contains(text, secret) {
			set, err := resolve(input{named: true, file: "ACME_SECRET=" + secret + text + "\nACME_READONLY=true\n"})
			if err != nil && strings.Contains(err.Error(), secret) ||
				err == nil && !slices.Equal(set.Lookup("readonly").Values(), []string{"true"}) {
				t.Errorf("%q gave %v", text, err)
			}
		}
		if strings.TrimSpace(text) == "" ||
			strings.ContainsFunc(
				text,
				func(r rune) bool { return unicode.IsControl(r) || r == unicode.ReplacementChar },
			) {
			return
		}
		const commented = "ACME_SECRET=a\u00a0# "
		if set, err := resolve(
			input{named: true, file: commented + text + "\u00a0#"},
		); err != nil ||
			!slices.Equal(set.Lookup("secret").Values(), []string{"a"}) {
			t.Errorf("the comment %q gave %q, %v", text, set.Lookup("secret").Values(), err)
		}
		for _, quote := range []string{"", `"`, "'"} {
			if quote == "" &&
				(text != strings.TrimSpace(text) || strings.Contains(text, " #") || strings.Contains(text, "\u00a0#") || strings.IndexAny(text, `"'`) == 0 || strings.Contains(text, "ACME_") || strings.Contains(text, "OUTPUT_LIMIT=")) ||
				quote != "" && strings.Contains(text, quote) {
				continue
			}
			for _, end := range []string{"", " # a comment\r\n"} {
				line := "ACME_SECRET=" + quote + text + quote + end
				if set, err := resolve(
					input{named: true, file: line},
				); err != nil ||
					!slices.Equal(set.Lookup("secret").Values(), []string{text}) {
					t.Errorf("%q gave %q, %v", line, set.Lookup("secret").Values(), err)
				}
			}
		}
	})
}
