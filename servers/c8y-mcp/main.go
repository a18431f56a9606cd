// Command c8y-mcp gives an agent controlled access to a Cumulocity tenant.
package main

import (
	"github.com/toolmill/toolmill/sdk/app"
	"github.com/toolmill/toolmill/sdk/files"
	"github.com/toolmill/toolmill/sdk/rest"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/activity"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/command"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/demo"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/session"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/shell"
)

func main() { server().Main() }

func server() app.Server {
	return app.Server{
		Name:    "c8y-mcp",
		Version: app.Version,
		Summary: "Gives an agent controlled access to a Cumulocity tenant, through c8y commands.",
		// The variables that start with C8Y_ alone are the session's.
		Prefix: "c8y-mcp",
		Features: []app.Feature{
			app.NamedEnvFile, app.PolicyFile, app.Reveal, tenant, shell.Feature,
			app.Filters, app.Readonly, app.DryRun, app.Approval, app.AuditLog, localFiles, app.MaxOutput,
			app.Introspection, app.Call, app.DebugConfig, likeTheCLI,
		},
	}
}

// tenant joins the commands to the session that they run in.
func tenant(a *app.App) {
	commands := command.Offer(a)
	session.Feature(session.Options{
		Ceiling:  commands.Ceiling,
		FirstLog: activity.Offer(a),
		Fixed:    demo.Offer(a),
		Client: func(s *session.Session, config *rest.Config) {
			// Each command has a limit of its own, which must come first.
			config.Timeout = 2 * commands.MaxTimeout()
			activity.Watch(s, config)
		},
	})(a)
}

func localFiles(a *app.App) { app.AddFiles(a, files.Rules{Anywhere: true}) }

// likeTheCLI gives the SDK's settings the spellings and defaults of c8y mcp serve.
func likeTheCLI(a *app.App) {
	for _, rename := range [][3]string{{"deny-path", "denyPath", "denyPaths"}, {"max-output", "maxOutput", "maxOutputBytes"}} {
		spec := a.Settings.Spec(rename[0])
		spec.Name, spec.Aliases, spec.Keys = rename[1], append(spec.Aliases, rename[0]), append(spec.Keys, rename[2])
	}
	a.Settings.Spec("denyPath").Usage = "Never let commands read these files and folders, such as ~/contracts. The session home and file are always denied."
	a.Settings.Spec("allow-path").Usage = "Let commands read only the files in these places, which may be hidden ones, and show them in previews."
	a.Settings.Spec("maxOutput").Default = "100000"
	a.Settings.Spec("approval").Default = "auto"
}
