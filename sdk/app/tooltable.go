package app

import (
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/toolmill/toolmill/internal/engine/policy"
	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/sdk/app/internal/markdown"
)

// toolTable is what --list-tools prints.
func toolTable(tools []*sdk.Tool) string {
	var table strings.Builder
	columns := tabwriter.NewWriter(&table, 0, 0, 1, ' ', 0)
	writeRow := func(cells ...string) {
		for i, cell := range cells {
			cells[i] = strings.ReplaceAll(markdown.OneLine(cell), "|", "¦")
		}
		_, _ = fmt.Fprintln(columns, strings.Join(cells, "\t| "))
	}
	writeRow("Name", "Collection", "Slices", "RO", "Destr", "Idem", "Description")
	for _, tool := range tools {
		hints := tool.Annotations()
		writeRow(
			tool.Name,
			tool.Collection,
			strings.Join(policy.Slices(tool), ","),
			yesOrNo(hints.ReadOnly),
			yesOrNo(hints.Destructive),
			yesOrNo(hints.Idempotent),
			firstWords(tool.Description),
		)
	}
	_ = columns.Flush() // A strings.Builder does not fail.

	header, rows, _ := strings.Cut(table.String(), "\n")
	return header + "\n" + ruleUnder(header) + "\n" + rows
}

func yesOrNo(yes bool) string {
	if yes {
		return "Y"
	}
	return "N"
}

func ruleUnder(header string) string {
	return strings.Map(func(r rune) rune {
		if r == '|' {
			return '+'
		}
		return '-'
	}, header)
}

// firstWords returns the first sentence of a description, or as much as fits the table.
func firstWords(description string) string {
	const (
		width    = 60
		ellipsis = "..."
	)
	sentence, _, _ := strings.Cut(markdown.OneLine(description), ". ")
	if runes := []rune(sentence); len(runes) > width {
		return string(runes[:width-len(ellipsis)]) + ellipsis
	}
	return strings.TrimSuffix(sentence, ".")
}
