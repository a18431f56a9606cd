package rules_test

import (
	"net/url"
	"path"
	"regexp"
	"strings"
	"testing"

	"github.com/toolmill/toolmill/internal/rigs/awkward"
	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/rules"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/table"
)

func FuzzAPatternDeniesEachCommandThatItSpells(f *testing.F) {
	for _, text := range awkward.Texts(40, "alarms", "USERS", " ", "\t", "*", "?", "* delete", "dev*", " list", "[", "[a-c]*", `\`, "getbootstrapuser") {
		f.Add(text)
	}
	commands := table.New()
	simple := regexp.MustCompile(`^[\w*?\s]+$`)
	f.Fuzz(func(t *testing.T, text string) {
		if rules.CheckPattern(text) != nil {
			return
		}
		denying, err := rules.New(commands, rules.Lists{Deny: []string{text}, NoDefaultDeny: true}, t.Logf)
		allowing, _ := rules.New(
			commands,
			rules.Lists{Allow: []string{text}, NoDefaultDeny: true},
			func(string, ...any) {},
		)
		if !simple.MatchString(text) || len(text) > 200 {
			return
		}
		spelt := regexp.MustCompile(
			`(?i)^` + strings.NewReplacer("*", `\S*`, "?", `\S`).
				Replace(strings.Join(strings.Fields(text), " ")) +
				`( |$)`,
		)
		matched := false
		for _, c := range commands.Commands {
			named := spelt.MatchString(c.Words)
			matched = matched || named
			if named && denying.Command(c) == nil || named != (allowing.Command(c) == nil) {
				t.Fatalf("%q and %q: denied %v, allowed %v", text, c.Words, denying.Command(c), allowing.Command(c))
			}
		}
		if matched != (err == nil) {
			t.Errorf("%q matches a command: %t, and gave %v", text, matched, err)
		}
	})
}

func FuzzNoSpellingOfADeniedRoutePassesTheGate(f *testing.F) {
	parts := awkward.Texts(
		250,
		"",
		"",
		"/",
		"/.",
		"/x/..",
		";a=b",
		"%2F",
		"%2e%2e/",
		"%252F",
		`\`,
		"%5C",
		"%20",
		".json",
		"?",
		"%3F",
		"%",
	)
	for i := range parts {
		f.Add(parts[i%16], parts[i/16%16], parts[i], uint32(i*i*i))
	}
	gate, err := rules.New(table.New(), rules.Lists{Deny: []string{"events delete"}}, f.Logf)
	if err != nil {
		f.Fatal(err)
	}
	denied := regexp.MustCompile(`(?i)^/event/events/[^/]+$`)
	matrix := regexp.MustCompile(`;[^/]*`)
	f.Fuzz(func(t *testing.T, first, second, third string, bits uint32) {
		// The bits choose letters to put in upper case or to encode.
		disguise := func(word string) (out string) {
			for _, letter := range word {
				out += [...]string{string(letter), string(letter), strings.ToUpper(string(letter)), "%" + string("0123456789abcdef"[letter>>4]) + string("0123456789abcdef"[letter&15])}[bits&3]
				bits >>= 2
			}
			return out
		}
		target := first + "/" + disguise("event") + second + "/" + disguise("events") + "/7" + third
		if !strings.HasPrefix(target, "/") ||
			gate.Gate(t.Context(), sdk.Step{Method: "DELETE", URL: "http://127.0.0.1:1" + target}) != nil {
			return
		}
		// A servlet container, behind no proxy or behind one that decodes.
		raw, _, _ := strings.Cut(target, "?")
		for range 2 {
			read, err := url.PathUnescape(matrix.ReplaceAllString(raw, ""))
			if err == nil && denied.MatchString(path.Clean(read)) &&
				!strings.ContainsAny(path.Base(path.Clean(read)), "; \t") {
				t.Fatalf("%s passed, and reads as %s", target, path.Clean(read))
			}
			raw, _ = url.PathUnescape(raw)
		}
	})
}
