package setting

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Help lists the settings by group, for a terminal.
func (s *Set) Help() string {
	var help strings.Builder
	entries := s.Grouped()
	for i, entry := range entries {
		if i == 0 || entry.Group != entries[i-1].Group {
			fmt.Fprintf(&help, "\n%s:\n", entry.heading())
		}
		fmt.Fprintf(&help, "  %s", entry.synopsis())
		if variables := s.Variables(&entry.Spec); len(variables) > 0 {
			fmt.Fprintf(&help, "  [%s]", strings.Join(variables, ", "))
		}
		writeWrapped(&help, entry.description())
	}
	if s.PrefixFlags {
		fmt.Fprintf(&help, "\nEach flag that has a variable may also be spelt --%s-NAME.\n", s.Prefix)
	}
	return help.String()
}

// writeWrapped ends the current line, and writes text as an indented paragraph.
func writeWrapped(help *strings.Builder, text string) {
	const (
		// The space before each word completes the indent.
		indent = "       "
		width  = 72
	)
	column := width
	for word := range strings.FieldsSeq(text) {
		if column+len(word) >= width {
			help.WriteString("\n" + indent)
			column = 0
		}
		help.WriteString(" " + word)
		column += len(word) + 1
	}
	help.WriteString("\n")
}

// Markdown lists the settings as a table for each group, for a reference page.
func (s *Set) Markdown() string {
	escapeCell := strings.NewReplacer("|", `\|`, "\n", " ").Replace
	escapeProse := strings.NewReplacer("*", `\*`, "<", `\<`).Replace

	var page strings.Builder
	entries := s.Grouped()
	for i, entry := range entries {
		if i == 0 || entry.Group != entries[i-1].Group {
			fmt.Fprintf(&page, "\n### %s\n\n", entry.heading())
			page.WriteString("| Flag | Variable | Meaning |\n|---|---|---|\n")
		}
		variables := ""
		if names := s.Variables(&entry.Spec); len(names) > 0 {
			variables = "`" + strings.Join(names, "`, `") + "`"
		}
		meaning := escapeCell(escapeProse(entry.description()))
		fmt.Fprintf(&page, "| `%s` | %s | %s |\n", escapeCell(entry.synopsis()), variables, meaning)
	}
	return page.String()
}

// Grouped returns the settings in the order that help shows them.
func (s *Set) Grouped() []*Entry {
	order := []string{GroupUpstream, GroupSelect, GroupGuard, GroupPresent, GroupHTTP, GroupSources, GroupPrint}
	entries := s.Entries()
	slices.SortStableFunc(entries, func(a, b *Entry) int {
		return cmp.Or(slices.Index(order, a.Group)-slices.Index(order, b.Group), cmp.Compare(a.Group, b.Group))
	})
	return entries
}

func (s *Spec) heading() string { return cmp.Or(s.Group, "Options") }

// synopsis is the flag as help shows it, such as "--base-url URL".
func (s *Spec) synopsis() string {
	var flags []string
	for _, name := range append([]string{s.Name}, s.Aliases...) {
		if len(name) == 1 {
			flags = append(flags, "-"+name)
		} else {
			flags = append(flags, "--"+name)
		}
	}
	spellings := strings.Join(flags, ", ")
	if s.Kind == KindBool {
		return spellings
	}
	placeholder := cmp.Or(s.Placeholder, strings.Join(s.Choices, "|"), strings.ToUpper(string(s.Kind)))
	return spellings + " " + placeholder
}

func (s *Spec) description() string {
	text := s.Usage
	if s.Kind == KindRepeated {
		text += " May be repeated."
	}
	if s.Default != "" && !s.Secret {
		text += " Default: " + s.Default + "."
	}
	return text
}
