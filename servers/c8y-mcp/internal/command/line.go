package command

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/toolmill/toolmill/internal/engine/mask"
	"github.com/toolmill/toolmill/internal/text/rawjson"
	"github.com/toolmill/toolmill/internal/text/suggest"
	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/sdk/rest/cmdtable"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/line"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/session"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/table"
)

const lineSchema = `{"type":"object","properties":{` +
	`"command":{"type":"string","maxLength":1000000,"description":"A c8y command line, quoted as for a shell. The leading c8y is optional."},` +
	`"stdin":{"type":"string","description":"Ids or names, one a line, to run the command for each. With --data -, the body instead. Leave it out if there is none: an empty one names nothing to act on."},` +
	`"timeoutSeconds":{"type":"integer","minimum":0,"description":"How long the command may take, if not the server's default."}},"required":["command"]}`

// lineTool returns c8y_read or c8y_write.
func (s *Surface) lineTool(most sdk.Effect) *sdk.Tool {
	tool := &sdk.Tool{
		Name:       "c8y_write",
		Collection: "commands",
		Slices:     []string{"create", "update", "delete"},
		Effect:     most,
		OpenWorld:  true,
		Schema:     lineSchema,
		Description: "Runs one c8y command that creates, changes or deletes something in the Cumulocity tenant, as far as the mode and policy allow, " +
			"such as: alarms update --id 123 --status ACKNOWLEDGED. Use c8y_read for reads, for --help, and to preview a write with --dry.",
	}
	if most == sdk.Read {
		tool.Name = "c8y_read"
		tool.Slices = []string{"read"}
		tool.HideFields = true
		tool.Description = "Runs one c8y command that only reads from the Cumulocity tenant: list, get, find, count, wait, api GET, " +
			"such as: alarms list --device 'Pump 1' --dateFrom -1h --select id,text. Start with --help, which works after any group or command. " +
			"A write with --dry is shown and not sent."
	}
	tool.Handler = sdk.HandlerFunc(func(ctx context.Context, args jsontext.Value) (sdk.Action, error) {
		return s.prepareLine(ctx, gjson.ParseBytes(args), most)
	})
	return tool
}

// readLine does all that needs no session. It returns a parser that has taken
// the words of a command, or else the line's answer or error.
func (s *Surface) readLine(ctx context.Context, in gjson.Result) (*parser, sdk.Action, error) {
	words, err := line.Split(strings.TrimPrefix(in.Get("command").Str, "\uFEFF"))
	concealSecrets(ctx, words)
	if err != nil {
		return nil, nil, sdk.Invalidf("command", "%v", err)
	}
	if len(words) > 0 && strings.EqualFold(words[0], "c8y") {
		words = words[1:]
	}
	if len(words) > 0 && strings.EqualFold(words[0], "help") {
		words = append([]string{"--help"}, words[1:]...)
	}
	leading, words := leadingFlags(words)
	c, group, rest := s.table.Find(words)
	rest = slices.Concat(leading, rest)
	if c == nil {
		help, err := s.group(group, rest)
		return nil, help, err
	}
	if c.Instead != "" {
		return nil, nil, s.notOffered(c)
	}
	if err := s.rules.Command(c); err != nil {
		return nil, nil, err
	}
	if wantsHelp(rest) {
		help, err := answer(s.commandHelp(c))
		return nil, help, err
	}
	p, err := newParser(c, rest, in.Get("stdin"))
	return p, nil, err
}

func (s *Surface) prepareLine(ctx context.Context, in gjson.Result, most sdk.Effect) (sdk.Action, error) {
	p, help, err := s.readLine(ctx, in)
	if p == nil {
		return help, err
	}
	// A line that ends in help or a refusal has spared the user a login.
	if _, err := session.Open(ctx); err != nil {
		return nil, err
	}
	c := p.command
	args, err := p.arguments(ctx)
	if err != nil {
		return nil, err
	}
	if seconds := in.Get(timeoutArg); seconds.Type == gjson.Number {
		args = rawjson.AppendMember(args, timeoutArg, jsontext.Value(seconds.Raw))
	}
	tool := s.tool(c, s.effect(c, gjson.ParseBytes(args)))
	if tool.Effect > most && (!gjson.GetBytes(args, "dry").Bool() || c.Words == table.SSH) {
		refusal := sdk.Refusedf("%q would %s, and c8y_read only reads.", c.Words, tool.Effect)
		if current := session.From(ctx).Mode; current.Allows(tool.Effect) {
			refusal.Hint = "Call c8y_write with the same command."
		} else {
			refusal.Detail += fmt.Sprintf(" Nor does %s mode allow it.", current)
		}
		return nil, refusal
	}
	tool.Schema = schema(flagsOf(c), false)
	return s.delegate(ctx, c, tool, p.input(args)), nil
}

// delegate hands a line to its command's tool. That tool's arguments are shown
// in previews and errors, so they hold a file's content only for a real write.
func (s *Surface) delegate(ctx context.Context, c *cmdtable.Command, tool *sdk.Tool, in input) sdk.Action {
	delegation := &sdk.Delegation{Tool: tool, Args: jsontext.Value(in.args.Raw)}
	if in.contents == nil || !in.inlinesFile(ctx, c) {
		return delegation
	}
	mayWrite := tool.Effect != sdk.Read && session.From(ctx).Mode.Allows(tool.Effect)
	if mayWrite && !in.args.Get("dry").Bool() && !s.forcedDry(ctx, c, in.args) {
		return delegation
	}
	delegation.Args = jsontext.Value(in.withheld.Raw)
	delegation.Handler = sdk.HandlerFunc(func(ctx context.Context, checked jsontext.Value) (sdk.Action, error) {
		in.withheld = gjson.ParseBytes(checked)
		return s.prepare(ctx, c, in)
	})
	return delegation
}

// leadingFlags takes off the flags that stand before a command's words.
func leadingFlags(words []string) (flags, rest []string) {
	at := 0
	for at < len(words) && strings.HasPrefix(words[at], "-") {
		name := strings.TrimLeft(words[at], "-")
		if flag := findFlag(
			new(cmdtable.Command),
			name,
		); flag != nil && flag.Type != cmdtable.Bool ||
			ignoredFlag(name) == takesValue {
			at++
		}
		at++
	}
	at = min(at, len(words))
	return words[:at], words[at:]
}

func wantsHelp(words []string) bool {
	if end := slices.Index(words, "--"); end >= 0 {
		words = words[:end]
	}
	return slices.ContainsFunc(
		words,
		func(word string) bool { return word == "--help" || word == "-h" || word == "--examples" },
	)
}

// group answers a line that ends before it names a command.
func (s *Surface) group(group string, rest []string) (sdk.Action, error) {
	for _, word := range rest {
		name, _, _ := strings.Cut(strings.TrimLeft(word, "-"), "=")
		if err := refusedFlag(name); err != nil && word != name {
			return nil, err
		}
	}
	if below := s.table.Below(
		group,
	); !slices.ContainsFunc(
		below,
		func(c *cmdtable.Command) bool { return c.Instead == "" },
	) {
		return nil, s.notOffered(below[0])
	}
	at := slices.IndexFunc(rest, func(word string) bool { return !strings.HasPrefix(word, "-") })
	if at < 0 {
		return answer(s.groupHelp(group))
	}
	problem := sdk.Invalidf(
		"command",
		"has %q, which is no command of %s%s",
		rest[at],
		cmp.Or(group, "c8y"),
		suggest.DidYouMean(rest[at], s.table.Next(group)),
	)
	problem.Hint = fmt.Sprintf("%q lists the commands.", strings.TrimSpace(group+" --help"))
	if group == "" {
		problem.Hint += " The CLI's extensions and aliases are not offered; use api to call the endpoints behind one."
	}
	return nil, problem
}

func (s *Surface) notOffered(c *cmdtable.Command) error {
	if err := s.rules.Command(c); err != nil {
		refusal := sdk.Failure(err)
		refusal.Hint = c.Instead
		return refusal
	}
	return &sdk.Problem{
		Type:   "not_offered",
		Title:  "Not Offered",
		Status: http.StatusNotImplemented,
		Detail: fmt.Sprintf("This server does not run %q.", c.Words),
		Hint:   c.Instead,
	}
}

// answer is the action of a result that needs no request.
func answer[T any](value T) (sdk.Action, error) {
	preview := sdk.Preview{Steps: []sdk.Step{{Effect: sdk.Read, Note: "answers without a request"}}}
	return sdk.Plan(preview, func(context.Context) (*sdk.Result, error) { return sdk.NewResult(value) }), nil
}

// concealSecrets comes before all else, so that a line that fails is masked too.
func concealSecrets(ctx context.Context, words []string) {
	masker := mask.NewLine(words, "-P")
	masker.Words(words)
	sdk.Conceal(ctx, masker.Secrets...)
}
