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
				err == nil && !slices.Equal(entry(set, "readonly").Values(), []string{"true"}) {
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
		set, err := resolve(input{named: true, file: commented + text + "\u00a0#"})
		if err != nil || !slices.Equal(entry(set, "secret").Values(), []string{"a"}) {
			t.Errorf("the comment %q gave %q, %v", text, entry(set, "secret").Values(), err)
		}
		for _, quote := range []string{"", `"`, "'"} {
			if !canBeWritten(text, quote) {
				continue
			}
			for _, end := range []string{"", " # a comment\r\n"} {
				line := "ACME_SECRET=" + quote + text + quote + end
				set, err := resolve(input{named: true, file: line})
				if err != nil || !slices.Equal(entry(set, "secret").Values(), []string{text}) {
					t.Errorf("%q gave %q, %v", line, entry(set, "secret").Values(), err)
				}
			}
		}
	})
}

// canBeWritten reports whether a .env file can hold the text between those quotes.
func canBeWritten(text, quote string) bool {
	if quote != "" {
		return !strings.Contains(text, quote)
	}
	for _, commentOrSetting := range []string{" #", "\u00a0#", "ACME_", "OUTPUT_LIMIT="} {
		if strings.Contains(text, commentOrSetting) {
			return false
		}
	}
	return text == strings.TrimSpace(text) && strings.IndexAny(text, `"'`) != 0
}
