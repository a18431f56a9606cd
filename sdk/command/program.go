package command

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/toolmill/toolmill/sdk"
)

// The limits that a [Program] has unless it sets its own.
const (
	DefaultTimeout   = 60 * time.Second
	DefaultMaxOutput = 8 << 20
)

// pipeGrace is how long a finished program's children may hold its output open.
const pipeGrace = time.Second

// Program is an executable and the conditions under which it runs. Whatever
// it starts is ended with it.
type Program struct {
	// Path is absolute; [Find] gives one.
	Path string
	// Env is the whole environment, as NAME=value pairs. See [Keep] and [Drop].
	Env []string
	// Dir is the working folder. Empty means the server's.
	Dir     string
	Timeout time.Duration
	// MaxOutput bounds stdout, and stderr too, in bytes. A program that
	// prints more is ended.
	MaxOutput int
	// Explain may turn a failed run into a better error, or return nil.
	Explain func(args []string, out *Output) error
}

func (p *Program) name() string { return filepath.Base(p.Path) }

func (p *Program) run(ctx context.Context, args []string) (out *Output, started bool, err error) {
	if extension := strings.ToLower(
		filepath.Ext(p.Path),
	); !filepath.IsAbs(p.Path) || extension == ".bat" ||
		extension == ".cmd" {
		return nil, false, p.unstarted(
			errors.New("a program needs an absolute path, and a batch file would need a shell"),
		)
	}
	timeout := cmp.Or(p.Timeout, DefaultTimeout)
	limit := cmp.Or(p.MaxOutput, DefaultMaxOutput)
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	timer := time.AfterFunc(timeout, func() {
		stop(p.ended("timeout", "Timed Out", 504, "did not finish within "+timeout.String()))
	})
	defer timer.Stop()
	flooded := func() {
		stop(
			p.ended(
				"output_too_large",
				"Output Too Large",
				502,
				fmt.Sprintf("printed more than the limit of %d bytes", limit),
			),
		)
	}
	stdout := &capped{limit: limit, full: flooded}
	stderr := &capped{limit: limit, full: flooded}

	cmd := exec.Command(p.Path, args...)
	// An empty list, unlike nil, inherits nothing.
	cmd.Env = append([]string{}, p.Env...)
	cmd.Dir = p.Dir
	cmd.Stdout = stdout
	cmd.Stderr = stderr
	cmd.WaitDelay = pipeGrace
	if err := context.Cause(ctx); err != nil {
		return nil, false, err
	}
	// Linux ends the child with the thread that started it.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	tree, err := start(cmd)
	if err != nil {
		return nil, false, p.unstarted(err)
	}
	killed := make(chan struct{})
	context.AfterFunc(ctx, func() {
		tree.kill()
		close(killed)
	})
	err = cmd.Wait()
	cause := context.Cause(ctx)
	stop(nil)
	<-killed
	out = &Output{Stdout: stdout.data.Bytes(), Stderr: stderr.data.Bytes(), Code: cmd.ProcessState.ExitCode()}
	switch {
	case cause != nil:
		return nil, true, withStderr(cause, out.Stderr)
	case out.Code < 0:
		return nil, true, &sdk.Problem{
			Type: "command_crashed", Title: "Command Crashed", Status: 502,
			Detail: fmt.Sprintf("%s crashed (%v): %s", p.name(), err, out.Message()),
			Hint:   "If it happens again, tell the person who runs this server.",
		}
	}
	return out, true, nil
}

// withStderr adds what a program had said to the reason why it was ended.
func withStderr(cause error, stderr []byte) error {
	problem, ok := errors.AsType[*sdk.Problem](cause)
	if !ok || len(bytes.TrimSpace(stderr)) == 0 {
		return cause
	}
	explained := *problem
	explained.Detail += ". It had said: " + (&Output{Stderr: stderr}).Message()
	return &explained
}

func (p *Program) unstarted(err error) error {
	return &sdk.Problem{
		Type: "command_unavailable", Title: "Command Unavailable", Status: 503,
		Detail: fmt.Sprintf("%s could not be started: %v", p.Path, err),
		Hint:   "The person who runs this server must install it, or correct its path.",
	}
}

func (p *Program) ended(kind, title string, status int, what string) error {
	return &sdk.Problem{
		Type: kind, Title: title, Status: status,
		Detail: fmt.Sprintf("%s %s, and was ended", p.name(), what), Hint: "Ask for less at a time.",
	}
}

// capped collects a stream, and calls full instead of growing past its limit.
type capped struct {
	data  bytes.Buffer
	limit int
	full  func()
}

func (c *capped) Write(chunk []byte) (int, error) {
	if c.data.Len()+len(chunk) > c.limit {
		c.full()
		return 0, errors.New("output limit reached")
	}
	return c.data.Write(chunk)
}

// Find returns the absolute path of the first program of that name in the
// folders, such as those of [filepath.SplitList] on PATH. Relative folders are
// passed over, so that a stranger's checkout cannot supply the program.
func Find(name string, folders ...string) (string, bool) {
	for _, folder := range folders {
		if path, err := exec.LookPath(filepath.Join(folder, name)); err == nil && filepath.IsAbs(folder) {
			return path, true
		}
	}
	return "", false
}

// Keep returns the pairs of env with these names, in any letter case.
func Keep(env []string, names ...string) []string {
	return slices.DeleteFunc(slices.Clone(env), func(pair string) bool { return !named(pair, names) })
}

// Drop returns env without the pairs that have these names, in any letter case.
func Drop(env []string, names ...string) []string {
	return slices.DeleteFunc(slices.Clone(env), func(pair string) bool { return named(pair, names) })
}

func named(pair string, names []string) bool {
	own, _, _ := strings.Cut(pair, "=")
	return slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(own, name) })
}
