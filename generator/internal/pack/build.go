package pack

import (
	"bytes"
	"context"
	"debug/buildinfo"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/toolmill/toolmill/internal/wiring"
	"github.com/toolmill/toolmill/sdk/app/setting"
)

const (
	appPackage = "github.com/toolmill/toolmill/sdk/app"
	// versionVariable is where the linker puts the version of a package.
	versionVariable = "github.com/toolmill/toolmill/internal/plumbing/version.packaged"
	// buildTags leaves out the flag parser's writer of man pages.
	buildTags = "-tags=urfave_cli_no_docs"
	// describeLimit ends a program that serves instead of describing itself.
	describeLimit = 30 * time.Second
)

// server is what the program and its build say of it.
type server struct {
	// command is the program's name, and args make it serve.
	command string
	args    []string
	summary string
	// settings are those that make sense for a server that a client starts.
	settings []wiring.DescribedSetting
	// statedVersion is the one in the source, and recordedVersion the one that Go found.
	statedVersion, recordedVersion string
	module                         string
}

// inspect builds the server for this machine and has it describe itself.
func inspect(ctx context.Context, dir, work string) (*server, error) {
	if err := checkServerFolder(ctx, dir); err != nil {
		return nil, err
	}
	probe := filepath.Join(work, host().file("probe"))
	_, err := goCommand(ctx, dir, host(), "build", "-trimpath", buildTags, "-ldflags=-s -w", "-o", probe)
	if err != nil {
		return nil, err
	}
	info, err := buildinfo.ReadFile(probe)
	if err != nil {
		return nil, err
	}
	description, err := describe(ctx, probe)
	if err != nil {
		return nil, fmt.Errorf("the server does not answer %s; its main must hand the arguments to app.Server: %w",
			wiring.DescribeFlag, err)
	}
	command, args, _ := strings.Cut(description.Name, " ")
	isForHTTP := func(s wiring.DescribedSetting) bool { return s.Group == setting.GroupHTTP }
	return &server{
		command:         command,
		args:            strings.Fields(args),
		summary:         description.Summary,
		settings:        slices.DeleteFunc(description.Settings, isForHTTP),
		statedVersion:   description.Version,
		recordedVersion: info.Main.Version,
		module:          info.Main.Path,
	}, nil
}

// checkServerFolder fails unless dir holds a main package that uses package app.
func checkServerFolder(ctx context.Context, dir string) error {
	if _, err := exec.LookPath("go"); err != nil {
		return errors.New("packaging compiles the server, so it needs Go on PATH")
	}
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return fmt.Errorf("%s is not a folder; name the one that holds the server's main package", dir)
	}
	listed, err := goCommand(ctx, dir, host(), "list", buildTags, "-f", `{{.Name}} {{join .Deps " "}}`)
	if err != nil {
		return err
	}
	name, imports, _ := strings.Cut(listed, " ")
	if name != "main" || !slices.Contains(strings.Fields(imports), appPackage) {
		return fmt.Errorf("%s holds no Toolmill server; name the folder of a main package that runs an app.Server", dir)
	}
	return nil
}

func describe(ctx context.Context, program string) (description wiring.Description, err error) {
	ctx, cancel := context.WithTimeout(ctx, describeLimit)
	defer cancel()
	out, err := output(exec.CommandContext(ctx, program, wiring.DescribeFlag))
	if err != nil {
		return description, err
	}
	err = json.Unmarshal([]byte(out), &description)
	return description, err
}

// build leaves out all that differs between two checkouts of the same source.
func build(ctx context.Context, dir string, target Target, file, version string) error {
	_, err := goCommand(ctx, dir, target, "build", "-trimpath", "-buildvcs=false", buildTags,
		"-ldflags=-s -w -X "+versionVariable+"="+version, "-o", file)
	return err
}

func goCommand(ctx context.Context, dir string, target Target, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, "go", args...)
	cmd.Dir = dir
	cmd.Env = append(cmd.Environ(), "CGO_ENABLED=0", "GOOS="+target.OS, "GOARCH="+target.Arch)
	// The user's own settings must not make the program need a newer processor.
	cmd.Env = append(cmd.Env, "GOAMD64=v1", "GOARM64=v8.0")
	out, err := output(cmd)
	if err != nil {
		return "", fmt.Errorf("go %s for %s failed in %s: %w", args[0], target, dir, err)
	}
	return out, nil
}

func output(cmd *exec.Cmd) (string, error) {
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%w\n%s", err, bytes.TrimSpace(stderr.Bytes()))
	}
	return string(out), nil
}
