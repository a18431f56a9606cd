// Command git-readonly lets an agent read the history of the git repository
// in the working folder. It shows tools that wrap a program.
package main

import (
	"context"
	"fmt"
	"path/filepath"

	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/sdk/app"
	"github.com/toolmill/toolmill/sdk/command"
)

type logArgs struct {
	Revision string   `json:"revision,omitzero" desc:"A branch, tag or range. Default: HEAD."`
	Message  string   `json:"message,omitzero" desc:"Only commits whose message has this text."`
	Paths    []string `json:"paths,omitzero" desc:"Only commits that touch these files."`
}

type showArgs struct {
	Object string `json:"object" desc:"A commit, or REVISION:PATH for a file."`
}

func main() { server().Main() }

func server() app.Server {
	return app.Server{
		Name:     "git-readonly",
		Summary:  "Reads a git repository.",
		Features: []app.Feature{app.Standard, gitTools},
	}
}

func gitTools(a *app.App) {
	git := &command.Program{Dir: a.Dir, Env: command.Keep(a.Env, "PATH", "HOME", "SystemRoot")}
	a.Catalog = a.Catalog.With(logTool(git), showTool(git))
	a.OnConnect(func(context.Context) error {
		path, found := command.Find("git", filepath.SplitList(a.Getenv("PATH"))...)
		if !found {
			return fmt.Errorf("%w: git is not on PATH", app.ErrNotConfigured)
		}
		git.Path = path
		return nil
	})
}

func logTool(git *command.Program) *sdk.Tool {
	tool := sdk.Tool{Name: "log", Description: "List the latest 50 commits, newest first."}
	return command.Tool[logArgs](tool, git, command.Verb{
		Effect: sdk.Read,
		Words:  []string{"log", "--max-count=50", "--fixed-strings", "--no-show-signature", "--format=%h %as %an: %s"},
		Params: []command.Param{
			{Arg: "message", Flag: "--grep="},
			{Arg: "revision"},
			{Flag: "--"},
			{Arg: "paths"},
		},
	})
}

func showTool(git *command.Program) *sdk.Tool {
	tool := sdk.Tool{Name: "show", Description: "Show a commit with its changes, or a file as it was."}
	return command.Tool[showArgs](tool, git, command.Verb{
		Effect: sdk.Read,
		// A repository's configuration can name programs for these to run.
		Words:  []string{"show", "--no-ext-diff", "--no-textconv", "--no-show-signature"},
		Params: []command.Param{{Arg: "object"}, {Flag: "--"}},
	})
}
