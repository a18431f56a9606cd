// Package csy runs the read verbs of the operator's csy CLI, and no others.
package csy

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/sdk/app"
	"github.com/toolmill/toolmill/sdk/app/setting"
	"github.com/toolmill/toolmill/sdk/command"
)

const versionTimeout = 10 * time.Second

// CLI is the installed csy. It is usable once the app has connected.
type CLI struct {
	program command.Program
	home    string
	version string
}

// Add offers the settings that find and bound csy, and --check.
func Add(a *app.App) *CLI {
	path := a.Settings.String(setting.Spec{
		Name: "csy-path", Placeholder: "FILE", Group: setting.GroupUpstream,
		Usage: "The csy program. Default: the one beside csy-mcp, else the one on PATH.",
	})
	timeout := a.Settings.Duration(setting.Spec{
		Name: "timeout", Default: "60s", Group: setting.GroupUpstream, Usage: "End a csy that runs longer than this.",
	})
	check := a.Settings.Bool(setting.Spec{
		Name: "check", Group: setting.GroupPrint, FlagOnly: true,
		Usage: "Verify each wrapped verb and flag against the installed csy's own help, and print both versions.",
	})
	c := new(CLI)
	connect := func(ctx context.Context) error {
		c.home = cmp.Or(a.Getenv("HOME"), a.Getenv("USERPROFILE"))
		c.program = command.Program{
			Env:     command.Drop(a.Env, tokenVariable),
			Dir:     a.Dir,
			Timeout: timeout.Get(),
			Explain: c.explain,
		}
		var err error
		if c.program.Path, err = locate(a, path.Get()); err != nil {
			return err
		}
		if c.version, err = c.ask(ctx, "--version"); err != nil {
			return fmt.Errorf("%s --version does not run: %w", c.program.Path, err)
		}
		return nil
	}
	a.Conceal(func() []string { return []string{a.Getenv(tokenVariable)} })
	a.OnConnect(connect)
	a.OnCommand(check.Entry, func(ctx context.Context) error {
		if err := connect(ctx); err != nil {
			return app.Usage(err)
		}
		return c.check(ctx, a)
	})
	return c
}

func locate(a *app.App, named string) (string, error) {
	if named != "" {
		path, err := filepath.Abs(a.Path(named))
		if err == nil {
			path, err = exec.LookPath(path)
		}
		if err != nil {
			return "", fmt.Errorf("--csy-path names no program: %w", err)
		}
		return path, nil
	}
	folders := filepath.SplitList(a.Getenv("PATH"))
	if self, err := os.Executable(); err == nil {
		folders = append([]string{filepath.Dir(self)}, folders...)
	}
	if path, ok := command.Find("csy", folders...); ok {
		return path, nil
	}
	return "", fmt.Errorf(
		"%w: csy is neither beside csy-mcp nor on PATH; install it, or give --csy-path",
		app.ErrNotConfigured,
	)
}

// ask runs csy with fixed words that make it describe itself.
func (c *CLI) ask(ctx context.Context, words ...string) (string, error) {
	program := c.program
	program.Timeout = min(cmp.Or(program.Timeout, versionTimeout), versionTimeout)
	action, err := command.Prepare(&program, command.Verb{Effect: sdk.Read, Words: words}, struct{}{})
	if err != nil {
		return "", err
	}
	out, err := action.Output(ctx)
	if err != nil {
		return "", fmt.Errorf("%s", sdk.Failure(err).Detail)
	}
	if out.Code != 0 {
		return "", fmt.Errorf("it exited with code %d: %s", out.Code, out.Message())
	}
	return strings.TrimSpace(string(out.Stdout) + string(out.Stderr)), nil
}

// Prepare returns the action of one read, filled from the JSON names of args.
func Prepare[A any](c *CLI, read Read, args A) (sdk.Action, error) {
	action, err := command.Prepare(&c.program, verbs()[read], args)
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(action.Preview().Steps[0].Argv[1:], namesArgumentFile) {
		return nil, sdk.Invalidf("instance, site", `must not start with "@"`)
	}
	return action, nil
}
