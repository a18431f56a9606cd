package command

import (
	"context"
	"iter"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/sdk/rest/cmdtable"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/table"
)

// maxEach is the most values that one call runs a command for.
const maxEach = 500

// timeoutArg is the one argument of a command's tool that is no flag.
const timeoutArg = "timeoutSeconds"

// typedTools returns a tool for each command that the rules let run.
func (s *Surface) typedTools() (tools []*sdk.Tool) {
	var scratch []byte // Garbage here would bring a collection into the launch.
	for _, c := range s.table.Commands {
		if c.Instead != "" || s.rules.Command(c) != nil {
			continue
		}
		tool := s.tool(c, s.rules.Effect(c, c.Effect))
		scratch = appendSchema(scratch[:0], shownFlags(c, tool.Effect), true)
		tool.Schema = string(scratch)
		tools = append(tools, tool)
		if c.Words == table.API {
			tool.Check = schema(flagsOf(c), false)
			// Its own tool, since a client grants by tool and prod lists no writer.
			reader, writer := *tool, *tool
			reader.Name = "api-read"
			reader.Effect = sdk.Read
			reader.Slices = []string{"read"}
			reader.Secrets = nil
			reader.Description = "Read any path of the tenant, such as a microservice's, by GET."
			writer.Name = "api-write"
			writer.Effect = sdk.Update
			writer.Slices = []string{"create", "update"}
			writer.Description = "Send a POST, PUT or PATCH to any path of the tenant, such as a microservice's."
			tools = append(tools, &reader, &writer)
		}
	}
	return tools
}

// tool returns a command as a tool that may do as much as effect. It has no schema yet.
func (s *Surface) tool(c *cmdtable.Command, effect sdk.Effect) *sdk.Tool {
	collection, _, _ := strings.Cut(c.Words, " ")
	tool := &sdk.Tool{
		Name: toolName(c.Words), Description: c.Description, Collection: collection, Slices: []string{effect.String()},
		Effect: effect, OpenWorld: true, HideFields: true,
		Idempotent: len(c.Requests) > 0 && c.Requests[0].Op.Method != "POST",
		Handler: sdk.HandlerFunc(func(ctx context.Context, args jsontext.Value) (sdk.Action, error) {
			parsed := gjson.ParseBytes(args)
			return s.prepare(ctx, c, input{args: parsed, withheld: parsed})
		}),
	}
	if effect == sdk.Read && c.Items != "" {
		tool.Slices = []string{"list"}
	}
	for i := range c.Flags {
		switch flag := &c.Flags[i]; {
		case flag.Secret:
			tool.Secrets = append(tool.Secrets, flag.Name)
		case flag.To == cmdtable.Header:
			tool.Roles.Header = append(tool.Roles.Header, flag.Name)
		case flag.Kind == "id", flag.Kind == "tenant", flag.Kind == "" && flag.To == cmdtable.Path:
			tool.Roles.Identifier = append(tool.Roles.Identifier, flag.Name)
		}
	}
	tool.Roles.Header = append(tool.Roles.Header, "header", "contentType")
	return tool
}

// toolName is the words in kebab case, split at capitals unless that is too long.
func toolName(words string) string {
	var name strings.Builder
	name.Grow(2 * len(words))
	for i, r := range words {
		if i > 0 && unicode.IsUpper(r) && unicode.IsLower(rune(words[i-1])) {
			name.WriteByte(' ')
		}
		name.WriteRune(r)
	}
	if name.Len() <= sdk.MaxNameLength {
		words = name.String()
	}
	return strings.ReplaceAll(strings.ToLower(words), " ", "-")
}

// schema returns the JSON Schema of flags. The one that clients are shown has
// descriptions; the one that calls are checked against also takes a list for
// the flag that repeats the command, and for a body.
func schema(flags iter.Seq[*cmdtable.Flag], shown bool) string {
	return string(appendSchema(nil, flags, shown))
}

func appendSchema(text []byte, flags iter.Seq[*cmdtable.Flag], shown bool) []byte {
	text = append(text, `{"type":"object","properties":{`...)
	var required []string
	for flag := range flags {
		// The generator has seen that a flag's name needs no escaping.
		text = appendType(append(append(append(text, '"'), flag.Name...), `":{`...), flag, shown)
		if shown {
			text, _ = jsontext.AppendQuote(append(text, `,"description":`...), describe(flag)) // It is valid UTF-8.
		}
		text = append(text, "},"...)
		if flag.Required && flag.Default == "" {
			required = append(required, flag.Name)
		}
	}
	// The instructions describe it once for all tools.
	text = append(text, `"`+timeoutArg+`":{"type":"integer"}}`...)
	if required != nil {
		text = append(text, `,"required":["`+strings.Join(required, `","`)+`"]`...)
	}
	return append(text, '}')
}

func appendType(out []byte, flag *cmdtable.Flag, shown bool) []byte {
	text := `"type":"string"`
	if flag.OneOf != nil {
		text += `,"enum":["` + strings.Join(flag.OneOf, `","`) + `"]`
	}
	switch {
	case flag.Type == cmdtable.Bool:
		text = `"type":"boolean"`
	case flag.Name == "pageSize":
		text = `"type":"integer","minimum":1,"maximum":2000`
	case flag.Name == "currentPage", flag.Name == "totalPages":
		text = `"type":"integer","minimum":1`
	case flag.Type == cmdtable.Integer:
		text = `"type":"integer"`
	case flag.Type == cmdtable.Number:
		text = `"type":"number"`
	case flag.Name == "select":
		text = `"type":"array","maxItems":100,"items":{"type":"string","maxLength":1000}`
	case flag.Type == cmdtable.List:
		text = `"type":"array","minItems":1,"items":{` + text + `}`
	case flag.Type == cmdtable.JSON && !shown && flag.Wire == "":
		text = `"type":["object","array"]`
	case flag.Type == cmdtable.JSON:
		text = `"type":"object"`
	case flag.Each && !shown:
		text = `"type":["string","array"],"minItems":1,"maxItems":` + strconv.Itoa(maxEach) + `,"items":{` + text + `}`
	}
	return append(out, text...)
}

// describe adds to a flag's description what its kind and default imply.
func describe(flag *cmdtable.Flag) string {
	parts := append(make([]string, 0, 3), flag.Description)
	kind, _, isLookup := lookupOf(flag)
	switch {
	case isLookup && !kind.IsID("a"):
		parts = append(parts, "A name or an id.")
	case flag.Kind == "time", flag.Kind == "date":
		parts = append(parts, "A timestamp, or an offset from now such as -1h.")
	case flag.Kind == "tenant":
		parts = append(parts, "Default: the session's.")
	case strings.HasPrefix(flag.Kind, "from."):
		parts = append(parts, "Default: that in the repository.")
	case flag.To == cmdtable.Term && strings.Contains(flag.Format, " eq '%s'") && !slices.Contains([]string{"availability", "status"}, flag.Name):
		parts = append(parts, "* stands for any text.")
	}
	if flag.Default != "" {
		parts = append(parts, "Default: "+flag.Default+".")
	}
	return strings.Join(parts, " ")
}
