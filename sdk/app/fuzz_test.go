package app_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"

	"github.com/toolmill/toolmill/internal/rigs/awkward"
	"github.com/toolmill/toolmill/internal/text/rawjson"
	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/sdk/app"
	"github.com/toolmill/toolmill/sdk/rest"
	"github.com/toolmill/toolmill/sdk/sdktest"
)

// outline lists the blocks, links and HTML of a page as an independent parser
// sees them, and counts the code spans that hold the word.
func outline(page, word string) (kinds []string, spans int) {
	source := []byte(page)
	root := goldmark.New(goldmark.WithExtensions(extension.Table)).Parser().Parse(text.NewReader(source))
	_ = ast.Walk(root, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		switch kind := node.Kind(); {
		case !entering, kind == ast.KindText, kind == ast.KindEmphasis:
		case kind == ast.KindCodeSpan:
			if inner, ok := node.FirstChild().(*ast.Text); ok && strings.HasPrefix(string(inner.Value(source)), word) {
				spans++
			}
		default:
			kinds = append(kinds, kind.String())
		}
		return ast.WalkContinue, nil
	})
	return kinds, spans
}

func FuzzNoSpecTextLeavesItsPlaceInTheContextFileOrTheTable(f *testing.F) {
	for _, seed := range awkward.Texts(100, "a", " ", "`", "```", "~~~", "\n", "# ", "|", "\t", "<b>", "[a](b)", "![", "]", "[a]: b", `\`, "1. ", "2)", "___", "---", "=", "\x1b[2J", "\xff", "\u2028", "1.") {
		f.Add(seed)
	}
	show := func(t *testing.T, flag, words string) string {
		coded := rawjson.Quote("coded" + words + "<i>")
		tool := &sdk.Tool{
			Name:        "get-it",
			Effect:      sdk.Read,
			Description: words,
			Collection:  words,
			Outline:     "coded" + words,
			Handler:     &rest.Operation{},
			Schema: fmt.Sprintf(
				`{"type":"object","properties":{%s:{"type":"string","format":%s,"default":%[1]s,"description":%[2]s},"b":{"enum":[%[1]s]}}}`,
				coded,
				rawjson.Quote(words),
			),
		}
		server := app.Server{
			Name:     "shop",
			Prefix:   "shop",
			Catalog:  sdk.Catalog{Tools: []*sdk.Tool{tool}},
			Features: []app.Feature{app.Introspection},
		}
		out := sdktest.Run(t, server, sdktest.Options{Args: []string{flag}, Dir: "."})
		if out.Code != 0 {
			t.Fatal(out.Stderr)
		}
		if strings.ContainsFunc(out.Stdout, func(r rune) bool { return r != '\n' && unicode.IsControl(r) }) {
			t.Errorf("%s printed a control character: %q", flag, out.Stdout)
		}
		return out.Stdout
	}
	var want []string
	f.Fuzz(func(t *testing.T, words string) {
		if strings.Contains(words, "coded") ||
			!strings.ContainsFunc(words, func(r rune) bool { return !unicode.IsSpace(r) && !unicode.IsControl(r) }) {
			return
		}
		if want == nil {
			want, _ = outline(show(t, "--generate-context", "plain"), "coded")
		}
		page := show(t, "--generate-context", words)
		if got, spans := outline(page, "coded"); !slices.Equal(got, want) || spans != 2 {
			t.Errorf(
				"%q changed the page, which has %d of 2 code spans:\n%s",
				words,
				spans,
				page[strings.Index(page, "## Collections"):],
			)
		}
		table := show(t, "--list-tools", words)
		rows := strings.Split(table, "\n")
		if len(rows) != 4 || strings.Count(rows[2], "|") != strings.Count(rows[0], "|") {
			t.Errorf("%q changed the table:\n%s", words, table)
		}
	})
}
