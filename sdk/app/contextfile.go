package app

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"

	"github.com/toolmill/toolmill/internal/engine/policy"
	"github.com/toolmill/toolmill/sdk"
)

// Workflow is a recipe in the context file. It is shown only if each of its
// tools is served, so that an agent is never sent to one that it lacks.
type Workflow struct {
	Title string
	Steps []WorkflowStep
}

// WorkflowStep is one call of a workflow.
type WorkflowStep struct {
	Tool string
	// How is Markdown that says what to pass, and what to take from the result.
	How string
}

const conventions = `- Arguments are one JSON object. An unknown argument is an error.
- A result is one JSON object. A list comes as ` + "`{\"items\": [...]}`" + `, and a write with no answer gives its ` + "`status`" + ` and the ` + "`id`" + ` that it created.
- If a result has ` + "`nextCursor`" + `, there is more: pass it as ` + "`cursor`" + ` to the same tool, with the same arguments.
- A read tool also takes ` + "`_fields`" + `, a list of dotted paths such as ` + "`items.id`" + `, and returns only those. A result with ` + "`_truncated`" + ` was too large, and says how to get the rest.
- A failure is an RFC 7807 object. ` + "`errors`" + ` names every bad field, ` + "`hint`" + ` says what to do next, and ` + "`applied`" + ` lists writes that went through before it.
- Send ids and paths as they are, never percent-encoded, and with no ` + "`..`" + ` segment or ` + "`?query`" + `. Other text is passed on unchanged.
`

// contextFile holds no time, URL or user, so that it can be committed.
// Listed is what a client sees, which under --discovery stands for the tools.
func (a *App) contextFile(listed, tools []*sdk.Tool) string {
	var b strings.Builder
	fmt.Fprintf(
		&b,
		"# %s\n\n> Version %s, %d tools. %s\n\n## Conventions\n\n",
		a.Name,
		a.Version,
		len(tools),
		a.Summary,
	)
	if a.Instructions != "" {
		b.WriteString(strings.TrimSpace(a.Instructions) + "\n\nFor every tool:\n\n")
	}
	b.WriteString(conventions)
	if a.DryRun {
		b.WriteString(
			"- This server is in dry-run mode: a write changes nothing, and returns `dryRun: true` with the `requests` that it would send.\n",
		)
	}
	writeWorkflows(&b, a.Workflows, tools)

	collections := map[string][]*sdk.Tool{}
	for _, tool := range tools {
		collections[tool.Collection] = append(collections[tool.Collection], tool)
	}
	behind := !slices.Equal(listed, tools)
	if behind {
		b.WriteString(
			"\n## Listed tools\n\nOnly these are called directly. They find, describe and run those of the workflows and collections.\n",
		)
		for _, tool := range listed {
			writeTool(&b, tool)
		}
	}
	b.WriteString("\n## Collections\n")
	for _, name := range slices.Sorted(maps.Keys(collections)) {
		if name != "" {
			fmt.Fprintf(&b, "\n### %s\n", prose(name))
		}
		if behind {
			writeNames(&b, collections[name])
			continue
		}
		for _, tool := range collections[name] {
			writeTool(&b, tool)
		}
	}
	return b.String()
}

// writeNames gives only names, since whoever chose --discovery wants to spare the context.
func writeNames(b *strings.Builder, tools []*sdk.Tool) {
	b.WriteString("\n")
	for effect := sdk.Read; effect <= sdk.Delete; effect++ {
		var names []string
		for _, tool := range tools {
			if tool.Effect == effect {
				names = append(names, code(tool.Name))
			}
		}
		if names != nil {
			fmt.Fprintf(b, "- %s: %s\n", effect, strings.Join(names, ", "))
		}
	}
}

func writeWorkflows(b *strings.Builder, workflows []Workflow, tools []*sdk.Tool) {
	lacking := func(step WorkflowStep) bool {
		return !slices.ContainsFunc(tools, func(t *sdk.Tool) bool { return t.Name == step.Tool })
	}
	heading := "\n## Workflows\n"
	for _, workflow := range workflows {
		if slices.ContainsFunc(workflow.Steps, lacking) {
			continue
		}
		fmt.Fprintf(b, "%s\n### %s\n\n", heading, workflow.Title)
		heading = ""
		for i, step := range workflow.Steps {
			fmt.Fprintf(b, "%d. `%s`: %s\n", i+1, step.Tool, step.How)
		}
	}
}

func writeTool(b *strings.Builder, tool *sdk.Tool) {
	effect := tool.Effect.String()
	if tool.Annotations().Destructive {
		effect += ", destructive"
	}
	fmt.Fprintf(
		b,
		"\n#### %s\n\n%s\n\nEffect: %s. Slices: %s.",
		tool.Name,
		prose(tool.Description),
		effect,
		word(strings.Join(policy.Slices(tool), ", ")),
	)
	if tool.Outline != "" {
		fmt.Fprintf(b, " Returns %s.", code(tool.Outline))
	}
	b.WriteString("\n")
	if schema := gjson.Parse(tool.Schema); len(schema.Get("properties").Map()) > 0 {
		b.WriteString("\n")
		writeArguments(b, schema, "")
	}
}

// writeArguments lists an object's properties, and theirs to a depth that
// still reads well. The rest is for --describe-tool.
func writeArguments(b *strings.Builder, object gjson.Result, indent string) {
	const deepest = len("    ")
	required := object.Get("required").Array()
	for name, schema := range object.Get("properties").ForEach {
		facts := typeName(schema)
		if slices.ContainsFunc(required, func(r gjson.Result) bool { return r.Str == name.Str }) {
			facts += ", required"
		}
		if fallback := schema.Get("default"); fallback.Exists() {
			facts += ", default " + code(fallback.Raw)
		}
		fmt.Fprintf(b, "%s- %s (%s)", indent, code(name.Str), facts)
		if description := schema.Get("description").Str; description != "" {
			b.WriteString(": " + prose(description))
		}
		b.WriteString("\n")
		if len(indent) < deepest {
			writeArguments(b, innerObject(schema), indent+"  ")
		}
	}
}

// innerObject looks through lists, and through the choice of one thing or null.
func innerObject(schema gjson.Result) gjson.Result {
	if items := schema.Get("items"); items.IsObject() {
		return innerObject(items)
	}
	choices := slices.DeleteFunc(
		schema.Get("anyOf").Array(),
		func(c gjson.Result) bool { return c.Get("type").Str == "null" },
	)
	if len(choices) == 1 {
		return innerObject(choices[0])
	}
	return schema
}

func typeName(schema gjson.Result) string {
	var names []string
	for _, value := range schema.Get("enum").Array() {
		names = append(names, code(value.Raw))
	}
	for _, choice := range schema.Get("anyOf").Array() {
		if name := typeName(choice); !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	switch kind, format := schema.Get("type").Str, schema.Get("format").Str; {
	case len(names) > 0:
		return strings.Join(names, " or ")
	case kind == "array":
		return "list of " + typeName(schema.Get("items"))
	case kind == "string" && format != "":
		return word(format)
	case kind == "":
		return "any"
	default:
		return word(kind)
	}
}

// oneLine also drops control characters, which a terminal would obey.
func oneLine(text string) string {
	return strings.Join(
		strings.FieldsFunc(
			strings.ToValidUTF8(text, "\uFFFD"),
			func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) },
		),
		" ",
	)
}

// prose keeps text from a spec from becoming a heading, a list, a fence, a link or HTML.
func prose(text string) string {
	text = oneLine(text)
	afterNumber := len(text) - len(strings.TrimLeft(text, "0123456789"))
	var b strings.Builder
	for i, r := range text {
		if i == afterNumber && (r == '.' || r == ')') && (i+1 == len(text) || text[i+1] == ' ') ||
			r == '<' || r == '\\' || strings.HasPrefix(text[i:], "](") || strings.HasPrefix(text[i:], "]:") ||
			i == 0 && (strings.ContainsRune("#>~-*+_", r) || strings.HasPrefix(text, "```")) {
			b.WriteByte('\\')
		}
		b.WriteRune(r)
	}
	return b.String()
}

// word is prose for text with a code span after it on its line, which a
// backtick or a bracket could pair with.
func word(text string) string {
	return strings.NewReplacer(`\`, `\\`, "<", `\<`, "`", "\\`", "[", `\[`, "]", `\]`).Replace(oneLine(text))
}

func code(text string) string {
	text = oneLine(text)
	fence := "`"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	if fence != "`" {
		text = " " + text + " "
	}
	return fence + text + fence
}
