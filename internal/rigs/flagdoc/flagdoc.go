// Package flagdoc writes the manual's flag references, so that each flag is
// described on one page.
package flagdoc

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/toolmill/toolmill/sdk/app"
	"github.com/toolmill/toolmill/sdk/app/specapp"
	"github.com/toolmill/toolmill/sdk/rest"
)

// Shared returns the reference of the flags that a generated project has.
func Shared() string {
	service := func() rest.Service { return rest.Service{} }
	return app.Server{Prefix: "prefix", Features: specapp.Features(service)}.Settings().Markdown()
}

// Own returns what a server's page must say beside [Shared]: its own flags, the
// shared ones that differ, and those that it lacks.
func Own(server app.Server) string {
	shared := rowsOf(Shared())
	own := rowsOf(server.Settings().Markdown())
	var text strings.Builder
	text.WriteString("\nIt adds or changes these:\n\n| Flag | Variable | Meaning |\n|---|---|---|\n")
	for _, row := range own {
		at := slices.IndexFunc(shared, row.sharesName)
		switch {
		case at < 0 || row.usage != shared[at].usage:
			text.WriteString(row.markdown(row.usage))
		case row.flag != shared[at].flag || row.fallback != shared[at].fallback:
			text.WriteString(row.markdown("As in every server."))
		}
	}

	var lacking []string
	for _, row := range shared {
		if !slices.ContainsFunc(own, row.sharesName) {
			lacking = append(lacking, "`"+row.names[0]+"`")
		}
	}
	if len(lacking) > 0 {
		fmt.Fprintf(&text, "\nIt does not have %s.\n", strings.Join(lacking, ", "))
	}
	return text.String()
}

// row is one flag of a reference.
type row struct {
	// flag and variables are the first two cells.
	flag, variables string
	// usage and fallback are the meaning, and the sentence that gives the default.
	usage, fallback string
	names           []string
}

func rowsOf(reference string) []row {
	flagName := regexp.MustCompile(`--[\w-]+`)
	var rows []row
	for line := range strings.Lines(reference) {
		if !strings.HasPrefix(line, "| `") {
			continue
		}
		cells := strings.Split(strings.TrimSuffix(strings.TrimPrefix(line, "| "), " |\n"), " | ")
		usage, _, _ := strings.Cut(cells[2], " Default: ")
		rows = append(rows, row{
			flag:      cells[0],
			variables: cells[1],
			usage:     usage,
			fallback:  strings.TrimPrefix(cells[2], usage),
			names:     flagName.FindAllString(cells[0], -1),
		})
	}
	return rows
}

func (r row) sharesName(other row) bool {
	return slices.ContainsFunc(r.names, func(name string) bool { return slices.Contains(other.names, name) })
}

func (r row) markdown(usage string) string {
	return fmt.Sprintf("| %s | %s | %s%s |\n", r.flag, r.variables, usage, r.fallback)
}
