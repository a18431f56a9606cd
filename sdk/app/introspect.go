package app

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolmill/toolmill/internal/engine"
	"github.com/toolmill/toolmill/internal/engine/policy"
	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/sdk/app/setting"
)

// Introspection offers --list-tools, --describe-tool and --generate-context,
// which print what a client would be served.
func Introspection(a *App) {
	flag := func(name, placeholder, usage string, needs ...string) setting.Spec {
		return setting.Spec{
			Name:        name,
			Placeholder: placeholder,
			Usage:       usage,
			Needs:       needs,
			Group:       setting.GroupPrint,
			FlagOnly:    true,
		}
	}
	list := a.Settings.Bool(flag("list-tools", "", "Print a table of the tools that a client is served."))
	asJSON := a.Settings.Bool(
		flag("json", "", "With --list-tools, print the JSON array of tools/list instead.", "list-tools"),
	)
	describe := a.Settings.String(flag("describe-tool", "NAME", "Print one tool's input schema and metadata as JSON."))
	generate := a.Settings.Bool(
		flag("generate-context", "", "Print a CONTEXT.md for an agent: conventions, workflows and every tool."),
	)
	all := a.Settings.Bool(
		flag("all-tools", "", "Print every tool that passes the filters, with no credentials and no network.",
			"list-tools", "describe-tool", "generate-context"),
	)

	command := func(flag *setting.Entry, show func(*Session) error) {
		a.OnCommand(flag, func(ctx context.Context) error {
			session, err := a.inspect(ctx, all.Get())
			if err != nil {
				return err
			}
			// An interrupted login must not pass for a list of every tool.
			<-session.ready
			if ctx.Err() != nil {
				return ctx.Err()
			}
			return show(session)
		})
	}
	command(list.Entry, func(s *Session) error {
		if asJSON.Get() {
			return a.PrintJSON(engine.List(s.Tools(sdk.Caller{})))
		}
		return a.Print(toolTable(s.Tools(sdk.Caller{})))
	})
	command(describe.Entry, func(s *Session) error { return a.describe(s, describe.Get()) })
	command(
		generate.Entry,
		func(s *Session) error { return a.Print(a.contextFile(s.Tools(sdk.Caller{}), s.Selection().Tools)) },
	)
}

func (a *App) inspect(ctx context.Context, all bool) (*Session, error) {
	if all {
		return a.offline(policy.Access{})
	}
	session, cause := a.openSession(ctx)
	if !errors.Is(cause, ErrNotConfigured) {
		return session, cause
	}
	session, err := a.offline(policy.Access{Restricted: true})
	if err != nil {
		return nil, err
	}
	skipped := 0
	for _, reason := range session.Selection().Hidden {
		if reason == policy.ByGrants {
			skipped++
		}
	}
	if skipped > 0 {
		a.Logf("%v", cause)
		a.Logf(
			"skipped %d tools that depend on the API user's access; give credentials, or add --all-tools to see them",
			skipped,
		)
	}
	return session, nil
}

// PrintJSON writes JSON to stdout, indented. Digits and order are kept.
func (a *App) PrintJSON(value jsontext.Value) error {
	value = value.Clone()
	if err := value.Indent(jsontext.WithIndent("  ")); err != nil {
		return fmt.Errorf("printing the result: %w", err)
	}
	return a.Print(string(value) + "\n")
}

func (a *App) describe(s *Session, name string) error {
	tool, err := a.find(s, name)
	if err != nil {
		return err
	}
	return a.PrintJSON(engine.Describe(tool))
}

// find returns a served tool. With no credentials there is no user to judge
// by, so a tool that was skipped for that reason alone is found too.
func (a *App) find(s *Session, name string) (*sdk.Tool, error) {
	if i := slices.IndexFunc(s.Tools(sdk.Caller{}), func(t *sdk.Tool) bool { return t.Name == name }); i >= 0 {
		return s.Tools(sdk.Caller{})[i], nil
	}
	selection := s.Selection()
	if s.offline {
		var err error
		if selection, err = a.Select(policy.Access{}); err != nil {
			return nil, err
		}
	}
	tool, err := selection.Find(name)
	if err != nil {
		return nil, errors.New(sdk.Failure(err).Detail)
	}
	if s.Selection().Hidden[tool] != "" {
		a.Logf("%s is one of the skipped tools: it is served only to an API user who may use it", name)
	}
	return tool, nil
}

func toolTable(tools []*sdk.Tool) string {
	var b strings.Builder
	w := tabwriter.NewWriter(&b, 0, 0, 1, ' ', 0)
	row := func(cells ...string) {
		for i, cell := range cells {
			cells[i] = strings.ReplaceAll(cell, "|", "¦")
		}
		_, _ = fmt.Fprintln(w, strings.Join(cells, "\t| "))
	}
	mark := map[bool]string{true: "Y", false: "N"}
	row("Name", "Collection", "Slices", "RO", "Destr", "Idem", "Description")
	for _, tool := range tools {
		hints := tool.Annotations()
		row(tool.Name, oneLine(tool.Collection), oneLine(strings.Join(policy.Slices(tool), ",")),
			mark[hints.ReadOnly], mark[hints.Destructive], mark[hints.Idempotent], brief(tool.Description))
	}
	_ = w.Flush() // A strings.Builder does not fail.
	header, rows, _ := strings.Cut(b.String(), "\n")
	rule := strings.Map(func(r rune) rune {
		if r == '|' {
			return '+'
		}
		return '-'
	}, header)
	return header + "\n" + rule + "\n" + rows
}

// brief is the start of a description, to fit a table.
func brief(description string) string {
	const width = 60
	sentence, _, _ := strings.Cut(oneLine(description), ". ")
	if runes := []rune(sentence); len(runes) > width {
		return string(runes[:width-3]) + "..."
	}
	return strings.TrimSuffix(sentence, ".")
}
