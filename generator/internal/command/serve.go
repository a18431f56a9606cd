package command

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/toolmill/toolmill/generator/internal/config"
	"github.com/toolmill/toolmill/generator/internal/model"
	"github.com/toolmill/toolmill/generator/internal/spec"
	"github.com/toolmill/toolmill/internal/version"
	"github.com/toolmill/toolmill/sdk/app"
	"github.com/toolmill/toolmill/sdk/app/setting"
	"github.com/toolmill/toolmill/sdk/app/specapp"
	"github.com/toolmill/toolmill/sdk/rest"
)

// exitCode ends a command that has said what went wrong.
type exitCode int

func (c exitCode) Error() string { return fmt.Sprintf("exit code %d", int(c)) }

func serveCommand() *cli.Command {
	return &cli.Command{
		Name:  "serve",
		Usage: "serve a spec as an MCP server, with no code generation",
		// Package app reads the flags, as it does for every server.
		SkipFlagParsing: true,
		HideHelp:        true,
		Action: func(c *cli.Context) error {
			process := app.Process{
				Args:   c.Args().Slice(),
				Env:    os.Environ(),
				Stdin:  c.App.Reader,
				Stdout: c.App.Writer,
				Stderr: c.App.ErrWriter,
			}
			if code := specServer().Run(c.Context, process); code != 0 {
				return exitCode(code)
			}
			return nil
		},
	}
}

func specServer() app.Server {
	var service rest.Service
	return app.Server{
		Name:    "toolmill serve",
		Version: version.Toolmill,
		Prefix:  "toolmill",
		Summary: "Gives an agent the operations of an OpenAPI spec as MCP tools.",
		Features: append(
			[]app.Feature{loadSpec(&service)},
			specapp.Features(func() rest.Service { return service })...),
	}
}

// loadSpec makes the catalog from the spec that the settings name. A
// toolmill.yaml can lower a tool's effect, so none is read unless it is named.
func loadSpec(service *rest.Service) app.Feature {
	return func(a *app.App) {
		const group = "Spec"
		location := a.Settings.String(setting.Spec{
			Name: "spec", Placeholder: "FILE|URL", Group: group, Trust: setting.OwnCredentials,
			Usage: "The Swagger 2.0 or OpenAPI 3 spec to serve, as JSON or YAML.",
		})
		path := a.Settings.String(setting.Spec{
			Name: "config", Placeholder: "FILE", Group: group, Trust: setting.NamedOnly,
			Usage: "A toolmill.yaml that curates the tools. It may name the spec.",
		})
		allowed := a.Settings.Repeated(setting.Spec{
			Name: "allow-refs", Placeholder: "FOLDER|URL", Group: group, Trust: setting.NamedOnly,
			Usage: "Let the spec's references also reach this place and all below it.",
		})
		verbose := a.Settings.Bool(
			setting.Spec{
				Name:  "verbose",
				Group: group,
				Usage: "List on stderr all that was repaired, renamed or left out.",
			},
		)
		a.OnConfigure(func(ctx context.Context) (err error) {
			file := &config.File{}
			if path.Given() {
				if file, err = config.Load(path.Get()); err != nil {
					return err
				}
				if err := useLockedNames(file, lockBeside(path.Get())); err != nil {
					return err
				}
			} else if !location.Given() {
				return errors.New("there is nothing to serve; pass --spec FILE|URL or --config FILE")
			}
			file.Spec.AllowRefs = append(file.Spec.AllowRefs, allowed.Get()...)
			api, err := model.Load(spec.WithTransport(ctx, servedTransport(a)), file, location.Get())
			if err != nil {
				return err
			}
			a.Catalog = api.Catalog
			*service = api.Service()
			if from, err := url.Parse(location.Get()); err == nil && spec.IsURL(location.Get()) {
				location.Secret = spec.WithoutSecrets(from) != from.String()
				// A relative server is where the spec came from.
				if service.Server == "" ||
					strings.HasPrefix(service.Server, "/") && !strings.HasPrefix(service.Server, "//") {
					service.Server = origin(from) + service.Server
				}
			}
			notes := briefFindings(api.Spec)
			if verbose.Get() {
				notes = report(api, true)
			}
			for line := range strings.Lines(notes) {
				a.Logf("%s", strings.TrimSuffix(line, "\n"))
			}
			return nil
		})
	}
}

// briefFindings counts the findings in a line, and shows the first of each
// kind that costs something.
func briefFindings(doc *spec.Document) string {
	var counts []string
	var firsts string
	for _, kind := range findingKinds() {
		findings := findingsOf(doc, kind)
		if len(findings) == 0 {
			continue
		}
		counts = append(counts, fmt.Sprintf("%d %s", len(findings), kind))
		if kind == spec.Repaired || kind == spec.LeftOut {
			firsts += findingLine(findings[0])
		}
	}
	if counts == nil {
		return ""
	}
	return "read the spec: " + strings.Join(counts, ", ") + "; --verbose lists them\n" + firsts
}
