package setting

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Help lists the settings by group, for a terminal.
func (s *Set) Help() string {
	const indent, width = "        ", 72
	var b strings.Builder
	group := "\x00"
	for _, entry := range s.Grouped() {
		if entry.Group != group {
			group = entry.Group
			fmt.Fprintf(&b, "\n%s:\n", cmp.Or(group, "Options"))
		}
		fmt.Fprintf(&b, "  %s", entry.synopsis())
		if variables := s.Variables(&entry.Spec); len(variables) > 0 {
			fmt.Fprintf(&b, "  [%s]", strings.Join(variables, ", "))
		}
		column := width
		for word := range strings.FieldsSeq(entry.description()) {
			if column+len(word) >= width {
				b.WriteString("\n" + indent[1:])
				column = 0
			}
			b.WriteString(" " + word)
			column += len(word) + 1
		}
		b.WriteString("\n")
	}
	if s.PrefixFlags {
		fmt.Fprintf(&b, "\nEach flag that has a variable may also be spelt --%s-NAME.\n", s.Prefix)
	}
	return b.String()
}

// Markdown lists the settings as a table for each group, for a reference page.
func (s *Set) Markdown() string {
	var b strings.Builder
	cell := strings.NewReplacer("|", `\|`, "\n", " ").Replace
	prose := strings.NewReplacer("*", `\*`, "<", `\<`).Replace
	group := "\x00"
	for _, entry := range s.Grouped() {
		if entry.Group != group {
			group = entry.Group
			fmt.Fprintf(&b, "\n### %s\n\n| Flag | Variable | Meaning |\n|---|---|---|\n", cmp.Or(group, "Options"))
		}
		variables := ""
		if names := s.Variables(&entry.Spec); len(names) > 0 {
			variables = "`" + strings.Join(names, "`, `") + "`"
		}
		fmt.Fprintf(&b, "| `%s` | %s | %s |\n", cell(entry.synopsis()), variables, cell(prose(entry.description())))
	}
	return b.String()
}

// Grouped returns the settings on offer, in the order that help shows them.
func (s *Set) Grouped() []*Entry {
	order := []string{GroupUpstream, GroupSelect, GroupGuard, GroupPresent, GroupHTTP, GroupSources, GroupPrint}
	entries := s.Entries()
	slices.SortStableFunc(entries, func(a, b *Entry) int {
		return cmp.Or(slices.Index(order, a.Group)-slices.Index(order, b.Group), cmp.Compare(a.Group, b.Group))
	})
	return entries
}

func (s *Spec) synopsis() string {
	var flags []string
	for _, name := range append([]string{s.Name}, s.Aliases...) {
		flags = append(flags, "--"[:min(len(name), 2)]+name)
	}
	if s.Kind == KindBool {
		return strings.Join(flags, ", ")
	}
	return strings.Join(
		flags,
		", ",
	) + " " + cmp.Or(
		s.Placeholder,
		strings.Join(s.Choices, "|"),
		strings.ToUpper(string(s.Kind)),
	)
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
