// Package discover lets four tools stand for any number: an agent searches for
// a tool, reads its schema, and calls it through one of two others.
package discover

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/toolmill/toolmill/internal/engine"
	"github.com/toolmill/toolmill/internal/engine/policy"
	"github.com/toolmill/toolmill/internal/text/suggest"
	"github.com/toolmill/toolmill/sdk"
)

const (
	callRead, callWrite = "call-read-tool", "call-write-tool"

	defaultLimit = 8
	maxLine      = 160
)

// Instructions tell a model how the tools that a server's own instructions
// name are reached.
const Instructions = "Find any tool with search-tools, and run it with " + callRead + " or " + callWrite + "."

type searchArgs struct {
	Query      string `json:"query,omitzero" max:"500" desc:"The task in a few words. Leave it empty to list the collections."`
	Collection string `json:"collection,omitzero" desc:"Only this collection; with no query, all of it."`
	Limit      int    `json:"limit,omitzero" min:"1" max:"200"`
}

type nameArgs struct {
	Name string `json:"name"`
}

type callArgs struct {
	Name      string         `json:"name"`
	Arguments jsontext.Value `json:"arguments"`
}

const callSchema = `{"type":"object","properties":{"name":{"type":"string"},` +
	`"arguments":{"type":"object","description":"As describe-tool gives them."}},"required":["name"]}`

type desk struct {
	selection *policy.Selection
	index     func() *Index
}

// Tools returns the tools that stand for a selection. There is none to write
// with if it has no tool that writes. Nothing is indexed before the first search.
func Tools(selection *policy.Selection, synonyms [][]string) []*sdk.Tool {
	d := &desk{selection, sync.OnceValue(func() *Index { return NewIndex(selection.Tools, synonyms) })}
	tool := func(name, schema, description string, effect sdk.Effect) sdk.Tool {
		return sdk.Tool{
			Name:        name,
			Schema:      schema,
			Description: description,
			Effect:      effect,
			Collection:  "discovery",
			HideFields:  true,
		}
	}
	read := tool(callRead, callSchema, "Run a tool whose effect is read. Its arguments may include _fields.", sdk.Read)
	write := tool(callWrite, callSchema, "Run a tool that creates, updates or deletes.", 0)
	for _, inner := range selection.Tools {
		stand := &read
		if inner.Effect > sdk.Read {
			stand = &write
		}
		stand.Effect, stand.OpenWorld = max(stand.Effect, inner.Effect), stand.OpenWorld || inner.OpenWorld
		stand.MayDelete = stand.MayDelete || inner.MayDelete
	}
	tools := []*sdk.Tool{
		sdk.Func(
			tool(
				"search-tools",
				"",
				"Find the tools for a task, best first, each with its effect and required arguments. Start here.",
				sdk.Read,
			),
			d.search,
		),
		sdk.Func(
			tool(
				"describe-tool",
				"",
				"Get a tool's whole description, its input schema and an outline of what it returns.",
				sdk.Read,
			),
			d.describe,
		),
		sdk.Planned(read, d.call(callRead)),
	}
	if write.Effect == 0 {
		return tools
	}
	return append(tools, sdk.Planned(write, d.call(callWrite)))
}

func (d *desk) call(via string) func(context.Context, callArgs) (sdk.Action, error) {
	return func(_ context.Context, in callArgs) (sdk.Action, error) {
		tool, err := d.selection.Find(in.Name)
		if err != nil {
			return nil, err
		}
		right := callWrite
		if tool.Effect == sdk.Read {
			right = callRead
		}
		if via != right {
			return nil, sdk.Invalidf(
				"name",
				"%s has the effect %s, so it is run with %s",
				tool.Name,
				tool.Effect,
				right,
			)
		}
		return &sdk.Delegation{Tool: tool, Args: in.Arguments}, nil
	}
}

func (d *desk) describe(_ context.Context, in nameArgs) (*sdk.Result, error) {
	tool, err := d.selection.Find(in.Name)
	if err != nil {
		return nil, err
	}
	return &sdk.Result{JSON: engine.Describe(tool)}, nil
}

type hit struct {
	Name        string     `json:"name"`
	Description string     `json:"description"`
	Effect      sdk.Effect `json:"effect"`
	Required    []string   `json:"required"`
}

type found struct {
	Items []hit `json:"items"`
	// More counts the tools of a collection that the limit left out.
	More int `json:"more,omitzero"`
	// Collections counts the tools of each.
	Collections map[string]int `json:"collections,omitempty"`
	// SwitchedOff names collections that the server has and does not serve.
	SwitchedOff []string `json:"switchedOff,omitempty"`
}

func (d *desk) search(_ context.Context, in searchArgs) (found, error) {
	var out found
	var tools []*sdk.Tool
	if in.Collection != "" {
		tools = slices.DeleteFunc(
			slices.Clone(d.selection.Tools),
			func(t *sdk.Tool) bool { return !strings.EqualFold(t.Collection, in.Collection) },
		)
		if len(tools) == 0 {
			served := slices.Sorted(maps.Keys(d.collections().Collections))
			return out, sdk.Invalidf(
				"collection",
				"is none that is served%s",
				cmp.Or(suggest.DidYouMean(in.Collection, served), "; an empty query lists them"),
			)
		}
	}
	if strings.TrimSpace(in.Query) != "" {
		tools = d.index().Search(in.Query, in.Collection, cmp.Or(in.Limit, defaultLimit))
	} else if in.Limit > 0 && len(tools) > in.Limit {
		tools, out.More = tools[:in.Limit], len(tools)-in.Limit
	}
	if len(tools) == 0 {
		return d.collections(), nil
	}
	for _, tool := range tools {
		h := hit{Name: tool.Name, Description: line(tool.Description), Effect: tool.Effect}
		for _, name := range gjson.Get(tool.Schema, "required").Array() {
			h.Required = append(h.Required, name.Str)
		}
		out.Items = append(out.Items, h)
	}
	return out, nil
}

func (d *desk) collections() found {
	out := found{Collections: map[string]int{}}
	for _, tool := range d.selection.Tools {
		out.Collections[tool.Collection]++
	}
	for tool := range d.selection.Hidden {
		if out.Collections[tool.Collection] == 0 {
			out.SwitchedOff = append(out.SwitchedOff, tool.Collection)
		}
	}
	slices.Sort(out.SwitchedOff)
	out.SwitchedOff = slices.Compact(out.SwitchedOff)
	return out
}

// line returns as many whole sentences of a description's first paragraph as
// fit a line, or else the start of the first.
func line(description string) string {
	text, _, _ := strings.Cut(description, "\n\n")
	text = strings.Join(strings.Fields(text), " ")
	if len(text) <= maxLine {
		return text
	}
	if end := strings.LastIndex(text[:maxLine], ". "); end > 0 {
		return text[:end+1]
	}
	return strings.ToValidUTF8(text[:maxLine], "") + "…"
}
