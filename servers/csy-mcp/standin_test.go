package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/urfave/cli/v2"

	"github.com/toolmill/toolmill/sdk/sdktest"
)

// The test binary is also the stand-in for csy, when it runs under that name.
func TestMain(m *testing.M) {
	if strings.TrimSuffix(filepath.Base(os.Args[0]), ".exe") != "csy" {
		os.Exit(m.Run())
	}
	if err := standIn(os.Args); err != nil {
		fmt.Fprintln(os.Stderr, "error:", err)
		os.Exit(1)
	}
}

// invocation is one run of the stand-in, as its command tree parsed it.
type invocation struct {
	Verb     string
	Args     []string
	HadToken bool
	PID      int
}

func standIn(args []string) error {
	flags := func(names ...string) (all []cli.Flag) {
		for _, name := range names {
			if name != os.Getenv("STANDIN_LACKS") {
				all = append(all, &cli.StringFlag{Name: name})
			}
		}
		return all
	}
	group := func(name string, verbs map[string][]cli.Flag) *cli.Command {
		parent := &cli.Command{Name: name}
		for verb, flags := range verbs {
			if verb != os.Getenv("STANDIN_LACKS") {
				parent.Subcommands = append(
					parent.Subcommands,
					&cli.Command{Name: verb, Flags: flags, HideHelpCommand: true,
						Action: func(c *cli.Context) error { return act(name+" "+verb, c, args[1:]) }},
				)
			}
		}
		return parent
	}
	tree := &cli.App{Name: "csy", Version: "9.9.9", Commands: []*cli.Command{
		group("instance", map[string][]cli.Flag{
			"tags":     nil,
			"trend":    flags("last", "from", "to", "max-points"),
			"commands": nil,
			"create":   nil,
			"delete":   nil,
			"write":    nil,
		}),
		group("site", map[string][]cli.Flag{"alarms": flags("instance"), "commands": nil, "ack": nil}),
		group("auth", map[string][]cli.Flag{"login": flags("context"), "logout": nil}),
		group("context", map[string][]cli.Flag{"use": nil}),
		{Name: "ui", Action: func(c *cli.Context) error { return act("ui", c, args[1:]) }},
	}}
	// This parser wants flags before the operand; csy is assumed to take either order.
	ordered := args
	if len(args) > 4 {
		ordered = append(append(append([]string{}, args[:3]...), args[4:]...), args[3])
	}
	return tree.Run(ordered)
}

func record(entry invocation) error {
	file, err := os.OpenFile(os.Getenv("STANDIN_LOG"), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	line, _ := json.Marshal(entry)
	_, err = file.Write(append(line, '\n'))
	return err
}

func act(verb string, c *cli.Context, args []string) error {
	if c.NArg() != 1 {
		return fmt.Errorf("%s takes one operand", verb)
	}
	name := c.Args().First()
	_, hadToken := os.LookupEnv("CONSYSTENCE_TOKEN")
	if err := record(invocation{verb, args, hadToken, os.Getpid()}); err != nil {
		return err
	}
	if name == "hangs" || name == "floods" || name == "crashes" {
		child := exec.Command(os.Args[0], "ui", "waits")
		if err := child.Start(); err != nil {
			return err
		}
		if err := record(invocation{Verb: "child", PID: child.Process.Pid}); err != nil {
			return err
		}
	}
	switch name {
	case "hangs", "waits":
		time.Sleep(time.Minute)
	case "gateway":
		fmt.Println(`{"tag":"flow","password":"Qz7a-Xv9b-Wk3c"}`)
		return nil
	case "floods":
		for range 1000 {
			_, _ = os.Stdout.Write(bytes.Repeat([]byte("x"), 1<<16))
		}
	case "crashes":
		self, _ := os.FindProcess(os.Getpid())
		return self.Kill()
	case "expired":
		return fmt.Errorf("HTTP 401: token expired (token tok-private)")
	case "P-401", "unauthorized-entry":
		return fmt.Errorf("instance %s not found", name)
	case "P-9":
		return fmt.Errorf("device gateway-2 reports: authentication failed")
	case "P-10":
		fmt.Println("ALARM  authentication failed")
		return fmt.Errorf("the historian went away")
	case "P-11":
		return fmt.Errorf("P-11: authentication failed at 21\xb0C; see https://login.example/?user_code=WDJB-MJHT")
	case "latin-text":
		fmt.Println("temp  21.5 \xb0C \x96 5 \x80")
	case "latin-json":
		fmt.Println(`{"unit":"` + "\xb0C" + `"}`)
	case "as-text":
		fmt.Println("TAG   VALUE\nflow  12.5")
	default:
		fmt.Println(`[{"tag":"flow","value":12.50,"quality":"good"}]`)
	}
	return nil
}

// operator is a home folder with the stand-in on its PATH.
type operator struct {
	t         *testing.T
	home, csy string
	env       []string
}

func install(t *testing.T, folder string) string {
	t.Helper()
	self, err := os.Executable()
	path := filepath.Join(folder, "csy")
	if err == nil {
		err = os.Symlink(self, path)
	}
	if err != nil {
		t.Skipf("the stand-in needs a symbolic link: %v", err)
	}
	return path
}

func newOperator(t *testing.T, env ...string) *operator {
	home := t.TempDir()
	return &operator{t, home, install(t, home), append(env,
		"HOME="+home, "PATH="+home, "STANDIN_LOG="+filepath.Join(home, "log"), "CONSYSTENCE_TOKEN=tok-private")}
}

func (o *operator) start(args ...string) *sdktest.Client {
	return sdktest.Start(o.t, server(), sdktest.Options{Args: args, Env: o.env})
}

func (o *operator) run(args ...string) sdktest.Output {
	return sdktest.Run(o.t, server(), sdktest.Options{Args: args, Env: o.env})
}

// invocations returns the runs since it was last asked.
func (o *operator) invocations() (all []invocation) {
	path := filepath.Join(o.home, "log")
	text, _ := os.ReadFile(path)
	_ = os.Remove(path)
	for line := range bytes.Lines(text) {
		var entry invocation
		if err := json.Unmarshal(line, &entry); err != nil {
			o.t.Fatal(err)
		}
		all = append(all, entry)
	}
	return all
}
