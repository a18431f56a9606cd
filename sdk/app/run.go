package app

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"strings"

	"github.com/toolmill/toolmill/internal/engine/policy"
	"github.com/toolmill/toolmill/internal/transport/serve"
	"github.com/toolmill/toolmill/internal/wiring"
	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/sdk/app/setting"
)

func (s Server) declare(process Process) *App {
	a := &App{
		Server:   s,
		Process:  process,
		Settings: &setting.Set{Naming: setting.Naming{Prefix: s.Prefix, PrefixFlags: s.PrefixFlags}},
	}
	a.queueStderr()
	a.statedVersion = s.Version
	a.Version = BuildVersion(s.Version)
	a.Transport = func(ctx context.Context, server *serve.Server) error { return server.Stdio(ctx, a.Stdin, a.Stdout) }
	log := slog.New(slog.NewTextHandler(logWriter{a}, nil))
	a.engine.Log = log
	a.Serve.Log = log
	a.Backends = new(sdk.Backends)
	a.Use(s.Features...)
	a.override()
	a.offerPrintConfig()
	a.Settings.Bool(
		setting.Spec{
			Name:     DescribeFlag[2:],
			Group:    setting.GroupPrint,
			FlagOnly: true,
			Usage:    "Print the server's name and settings as JSON, for a packager.",
		},
	)
	a.Settings.Bool(
		setting.Spec{Name: "version", Group: setting.GroupPrint, FlagOnly: true, Usage: "Print the version."},
	)
	a.Settings.Bool(
		setting.Spec{
			Name:     "help",
			Aliases:  []string{"h"},
			Group:    setting.GroupPrint,
			FlagOnly: true,
			Usage:    "Print the settings and what they mean.",
		},
	)
	return a
}

// logWriter sends structured logs the way of [App.Logf].
type logWriter struct{ app *App }

func (w logWriter) Write(line []byte) (int, error) {
	w.app.Logf("%s", strings.TrimSpace(string(line)))
	return len(line), nil
}

func (a *App) run(ctx context.Context) error {
	// Help and the version work whatever the environment and the files hold.
	if err := a.Settings.AddFlags(a.Args); err != nil {
		return Usage(fmt.Errorf("%w\n--help lists the flags", err))
	}
	if err := a.Settings.Resolve(); err != nil {
		return Usage(err)
	}
	switch {
	case a.Settings.Lookup("help").Active():
		return a.Print(
			fmt.Sprintf(
				"%s\n\nUsage: %s [flags]\n\nServes MCP on stdin and stdout, unless a flag says to print and exit.\n%s",
				a.Summary,
				a.Name,
				a.Settings.Help(),
			),
		)
	case a.Settings.Lookup("version").Active():
		return a.Print(a.Name + " " + a.Version + "\n")
	case a.Settings.Lookup(DescribeFlag[2:]).Active():
		return a.describeServer()
	}
	if err := a.loadSettings(ctx); err != nil {
		return Usage(err)
	}
	action, err := a.chooseAction()
	if err != nil {
		return Usage(err)
	}
	for _, hook := range wiring.Of(a).BeforeConfigure {
		if err := hook(ctx); err != nil {
			return Usage(err)
		}
	}
	if err := a.runHooks(ctx, a.configure...); err != nil {
		return Usage(err)
	}
	return action(ctx)
}

func (a *App) loadSettings(ctx context.Context) error {
	if err := a.Settings.AddEnvironment(a.Env); err != nil {
		return err
	}
	for _, hook := range a.load {
		if err := a.Settings.Resolve(); err != nil {
			return err
		}
		if err := a.runHooks(ctx, hook); err != nil {
			return err
		}
	}
	if err := a.Settings.Resolve(); err != nil {
		return err
	}
	secrets := a.Settings.Secrets()
	a.Conceal(func() []string { return secrets })
	return a.Settings.Verify()
}

func (a *App) chooseAction() (Hook, error) {
	chosen := command{run: a.serve}
	for _, c := range a.commands {
		if !c.flag.Active() {
			continue
		}
		if chosen.flag != nil {
			return nil, fmt.Errorf("--%s and --%s cannot be used together", chosen.flag.Name, c.flag.Name)
		}
		chosen = c
	}
	return chosen.run, nil
}

// Print writes the result of a command to stdout.
func (a *App) Print(text string) error {
	// Where both go to one terminal, the notes come before the result.
	a.stderr.flush()
	if _, err := io.WriteString(a.Stdout, text); err != nil {
		return fmt.Errorf("printing the result: %w", err)
	}
	return nil
}

// Select returns the tools that pass the filters for a user with that access.
func (a *App) Select(access policy.Access) (*policy.Selection, error) {
	selection, err := policy.Select(a.Catalog, a.Filter, access)
	return selection, Usage(err)
}

func (a *App) serve(ctx context.Context) error {
	a.serving = true
	session, err := a.openSession(ctx)
	if err != nil {
		return err
	}
	options := a.Serve
	options.Name = a.Name
	options.Version = a.Version
	options.Instructions = a.instructions()
	options.Dispatcher = session
	options.Prompts = a.Prompts
	options.OmitText = options.OmitText || a.OmitText
	if t := wiring.Of(a).Transport; t != nil {
		a.Transport = t
	}
	return a.Transport(ctx, serve.New(options))
}
