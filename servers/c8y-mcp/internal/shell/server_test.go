//go:build unix

package shell_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/sdk/app"
	"github.com/toolmill/toolmill/sdk/rest"
	"github.com/toolmill/toolmill/sdk/sdktest"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/mode"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/session"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/shell"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/tenant"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/tenant/tenanttest"
)

type request struct {
	Method string `json:"method"`
	Path   string `json:"path"`
	Body   string `json:"body,omitzero"`
	// AsRead declares the request a read, as --read does.
	AsRead bool `json:"asRead,omitzero"`
}

// anyRequest sends what it is told to, so that only the guard stands in its way.
func anyRequest(ctx context.Context, r request) (sdk.Action, error) {
	client, err := rest.ClientFrom(ctx)
	if err != nil {
		return nil, err
	}
	prepared := client.NewRequest(
		r.Method,
		r.Path,
		rest.Content{MediaType: "application/json", Bytes: []byte(r.Body), Shown: []byte(r.Body)},
	)
	action := client.Action(prepared)
	preview := action.Preview()
	if r.AsRead {
		preview.Steps[0].Effect = sdk.Read
	}
	return sdk.Plan(preview, action.Run), nil
}

// launch is how a test's server is started.
type launch struct {
	mode      mode.Mode
	args, env []string
	// sshd is the address behind the tenant's remote access.
	sshd    string
	timeout time.Duration
}

func (l launch) start(t *testing.T) (*sdktest.Client, *tenanttest.Tenant) {
	plant := tenanttest.New(tenant.Options{RemoteAccess: l.sshd})
	host, stop, err := plant.Listen()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(stop)
	return sdktest.Start(t, l.server(t, host), sdktest.Options{Args: l.args, Env: l.env}), plant
}

func (l launch) server(t *testing.T, host string) app.Server {
	fixed := func(context.Context) (*session.Fixed, error) {
		return &session.Fixed{
			Host:     host,
			Tenant:   tenant.ID,
			User:     tenant.User,
			Password: tenant.Password,
			Mode:     l.mode,
		}, nil
	}
	deadline := func(a *app.App) {
		a.OnCall(func(ctx context.Context) (context.Context, error) {
			if l.timeout == 0 {
				return ctx, nil
			}
			ctx, cancel := context.WithTimeout(ctx, l.timeout)
			t.Cleanup(cancel)
			return ctx, nil
		})
	}
	send := sdk.Planned(
		sdk.Tool{
			Name:        "send",
			Description: "Sends a request.",
			Collection:  "api",
			Slices:      []string{"delete"},
			Effect:      sdk.Delete,
		},
		anyRequest,
	)
	return app.Server{
		Name: "shell", Prefix: "shell", Catalog: sdk.Catalog{}.With(shell.SSH(), send),
		Features: []app.Feature{app.DryRun, session.Feature(session.Options{Fixed: fixed}), shell.Feature, deadline},
	}
}

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o700); err != nil {
		t.Fatal(err)
	}
}

func read(path string) string {
	data, _ := os.ReadFile(path)
	return string(data)
}

// desktop returns the environment of a dialog that always gives one answer, and what it has shown.
func desktop(t *testing.T, allow bool) (env []string, shown func() string) {
	dir := t.TempDir()
	answer := "exit 1"
	if allow {
		answer = "echo Allow"
	}
	for _, program := range []string{"zenity", "osascript"} {
		write(t, filepath.Join(dir, program), fmt.Sprintf(
			"#!/bin/sh\nfor a; do case $a in --filename=*) /bin/cat \"${a#*=}\";; *) printf '%%s\\n' \"$a\";; esac; done >>'%s/shown'\n%s\n",
			dir,
			answer,
		))
	}
	return []string{"PATH=" + dir, "DISPLAY=:9"}, func() string { return read(filepath.Join(dir, "shown")) }
}

func mustFail(t *testing.T, got sdktest.Result, kind string, parts ...string) {
	t.Helper()
	for _, part := range append(parts, "") {
		if got.Get("type").Str != kind || !strings.Contains(got.JSON, part) {
			t.Fatalf("want a problem of type %s with %q, got %s", kind, part, got.JSON)
		}
	}
}
