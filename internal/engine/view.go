package engine

import (
	"fmt"
	"slices"
	"strings"

	"github.com/toolmill/toolmill/internal/engine/policy"
	"github.com/toolmill/toolmill/internal/engine/problemtype"
	"github.com/toolmill/toolmill/sdk"
)

// view is the tools as one kind of caller sees them.
type view struct {
	selection *policy.Selection
	// front, if not nil, is listed in place of the selection's tools.
	front []*sdk.Tool
}

func (e *Engine) viewOf(caller sdk.Caller) *view {
	selection := e.options.Selection.For(caller)
	known, ok := e.views.Load(selection)
	if !ok {
		made := &view{selection: selection}
		if e.options.Front != nil {
			made.front = e.options.Front(selection)
		}
		known, _ = e.views.LoadOrStore(selection, made)
	}
	return known.(*view)
}

// Tools returns the tools that a caller is listed.
func (e *Engine) Tools(caller sdk.Caller) []*sdk.Tool {
	view := e.viewOf(caller)
	if view.front != nil {
		return view.front
	}
	return view.selection.Tools
}

// find returns the tool that a client means by a name. It also finds one that
// only the caller's own limit keeps off the list, so that the guard can say
// which limit the call would need.
func (e *Engine) find(caller sdk.Caller, name string) (*sdk.Tool, error) {
	view := e.viewOf(caller)
	if view.front == nil {
		return view.selection.Find(name)
	}
	for _, tool := range slices.Concat(view.front, e.viewOf(sdk.Caller{}).front) {
		if tool.Name == name {
			return tool, nil
		}
	}
	var names []string
	for _, tool := range view.front {
		names = append(names, tool.Name)
	}
	return nil, &sdk.Problem{
		Type:   problemtype.UnknownTool,
		Title:  "Unknown Tool",
		Status: 404,
		Detail: fmt.Sprintf("%.100q is not listed", name),
		Hint:   "This server's tools are reached through " + strings.Join(names, ", ") + ".",
	}
}
