package command

import (
	"iter"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolmill/toolmill/internal/text/rawjson"
	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/sdk/rest/cmdtable"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/table"
)

// help is the answer to --help. Its objects map a name to its meaning.
type help struct {
	Usage       string         `json:"usage"`
	Description string         `json:"description,omitempty"`
	Effect      string         `json:"effect,omitempty"`
	Requests    []string       `json:"requests,omitempty"`
	Groups      jsontext.Value `json:"groups,omitzero"`
	Reads       jsontext.Value `json:"reads,omitzero"`
	Writes      jsontext.Value `json:"writes,omitzero"`
	Flags       jsontext.Value `json:"flags,omitzero"`
	Needs       []string       `json:"bodyNeeds,omitempty"`
	Examples    []string       `json:"examples,omitempty"`
	Denied      []string       `json:"denied,omitempty"`
}

func (s *Surface) groupHelp(group string) help {
	h := help{
		Usage:       strings.TrimSpace(group + " COMMAND [flags], or add --help to any"),
		Description: s.groupDescription(group),
	}
	offered := func(c *cmdtable.Command) bool { return c.Instead == "" }
	usable := func(c *cmdtable.Command) bool { return offered(c) && s.rules.Command(c) == nil }
	for _, word := range s.table.Next(group) {
		words := strings.TrimSpace(group + " " + word)
		commands := s.table.Below(words)
		c := s.table.Command(words)
		if c != nil {
			commands = []*cmdtable.Command{c}
		}
		switch {
		case !slices.ContainsFunc(commands, offered):
		case !slices.ContainsFunc(commands, usable):
			h.Denied = append(h.Denied, word)
		case c == nil:
			h.Groups = rawjson.AppendMember(h.Groups, word, rawjson.Quote(s.groupDescription(words)))
		case s.rules.Effect(c, c.Effect) == sdk.Read || c.Words == table.API:
			h.Reads = rawjson.AppendMember(h.Reads, word, rawjson.Quote(c.Description))
		default:
			h.Writes = rawjson.AppendMember(h.Writes, word, rawjson.Quote(c.Description))
		}
	}
	if group == "" {
		h.Flags = flagHelp(flagsOf(new(cmdtable.Command)))
	}
	return h
}

func (s *Surface) groupDescription(words string) string {
	if i := slices.IndexFunc(s.table.Groups, func(g cmdtable.Group) bool { return g.Words == words }); i >= 0 {
		return s.table.Groups[i].Description
	}
	return ""
}

func (s *Surface) commandHelp(c *cmdtable.Command) help {
	effect := s.rules.Effect(c, c.Effect)
	h := help{
		Usage:       c.Words + " [flags]",
		Description: c.Description,
		Effect:      effect.String(),
		Flags:       flagHelp(shownFlags(c, effect)),
		Needs:       c.Requires,
		Examples:    c.Examples,
	}
	if c.Words == table.API {
		h.Usage = "api [METHOD] PATH [flags]"
		h.Effect = "that of its method"
	}
	for _, request := range c.Requests {
		h.Requests = append(h.Requests, request.Op.Method+" "+request.Op.Path)
	}
	return h
}

func flagHelp(flags iter.Seq[*cmdtable.Flag]) (object jsontext.Value) {
	for flag := range flags {
		value := [...]string{cmdtable.String: " TEXT", cmdtable.Bool: "", cmdtable.Integer: " N", cmdtable.Number: " N", cmdtable.List: " A,B", cmdtable.JSON: " JSON"}[flag.Type]
		text := describe(flag)
		if flag.OneOf != nil {
			value = " " + strings.Join(flag.OneOf, "|")
		}
		if flag.Required && flag.Default == "" {
			text = "Required. " + text
		}
		switch {
		case flag.Type == cmdtable.JSON:
			text += " Also pairs such as a.b=1,c=two, a file's path, or - for stdin."
		case flag.Each && namesTarget(flag):
			text += " Several, as 1,2,3 or one a line in stdin, run the command for each."
		}
		object = rawjson.AppendMember(object, "--"+flag.Name+value, rawjson.Quote(text))
	}
	return object
}
