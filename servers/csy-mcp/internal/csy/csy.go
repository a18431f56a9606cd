// Package csy runs the read verbs of the operator's csy CLI, and no others.
package csy

import (
	"cmp"
	"context"
	"errors"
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

// describeTimeout is how long csy may take to print its version or its help.
const describeTimeout = 10 * time.Second

// CLI is the installed csy. It is usable once the app has connected.
type CLI struct {
	program command.Program
	home    string
	version string
}

// Add offers the settings that find and bound csy, and --check.
func Add(a *app.App) *CLI {
	path := a.Settings.String(setting.Spec{
		Name:        "csy-path",
		Placeholder: "FILE",
		Group:       setting.GroupUpstream,
		Usage:       "The csy program. Default: the one beside csy-mcp, else the one on PATH.",
	})
	timeout := a.Settings.Duration(setting.Spec{
		Name:    "timeout",
		Default: "60s",
		Group:   setting.GroupUpstream,
		Usage:   "End a csy that runs longer than this.",
	})
	check := a.Settings.Bool(setting.Spec{
		Name:     "check",
		Group:    setting.GroupPrint,
		FlagOnly: true,
		Usage:    "Verify each wrapped verb and flag against the installed csy's own help, and print both versions.",
	})
	cli := new(CLI)
	a.Conceal(func() []string { return []string{a.Getenv(tokenVariable)} })
	a.OnConnect(func(ctx context.Context) error { return cli.connect(ctx, a, path.Get(), timeout.Get()) })
	a.OnCommand(check.Entry, func(ctx context.Context) error {
		if err := a.Connect(ctx); err != nil {
			return err
		}
		return cli.check(ctx, a)
	})
	return cli
}

// connect finds csy, and makes sure that it runs.
func (c *CLI) connect(ctx context.Context, a *app.App, givenPath string, timeout time.Duration) error {
	path, err := locate(a, givenPath)
	if err != nil {
		return err
	}
	c.home = cmp.Or(a.Getenv("HOME"), a.Getenv("USERPROFILE"))
	c.program = command.Program{
		Path:    path,
		Env:     withoutToken(a.Env),
		Dir:     a.Dir,
		Timeout: timeout,
		Explain: c.explainFailedLogin,
	}
	c.version, err = c.describe(ctx, "--version")
	if err != nil {
		return fmt.Errorf("%s --version does not run: %w", path, err)
	}
	return nil
}

func withoutToken(env []string) []string {
	return slices.DeleteFunc(slices.Clone(env), func(pair string) bool {
		name, _, _ := strings.Cut(pair, "=")
		return strings.EqualFold(name, tokenVariable)
	})
}

// locate returns the csy that was named, or else the one beside this program or on PATH.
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
	const advice = "csy is neither beside csy-mcp nor on PATH; install it, or give --csy-path"
	return "", fmt.Errorf("%w: %s", app.ErrNotConfigured, advice)
}

// describe runs csy with fixed words that make it describe itself.
func (c *CLI) describe(ctx context.Context, words ...string) (string, error) {
	program := c.program
	program.Timeout = min(cmp.Or(program.Timeout, describeTimeout), describeTimeout)
	action, err := command.Prepare(&program, command.Verb{Effect: sdk.Read, Words: words}, struct{}{})
	if err != nil {
		return "", err
	}
	out, err := action.Output(ctx)
	if err != nil {
		return "", errors.New(sdk.Failure(err).Detail)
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
	words := action.Preview().Steps[0].Argv[1:]
	if slices.ContainsFunc(words, namesArgumentFile) {
		return nil, sdk.Invalidf("instance, site", `must not start with "@"`)
	}
	return action, nil
}
