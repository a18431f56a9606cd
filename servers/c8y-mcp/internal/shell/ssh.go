package shell

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/session"
)

const (
	accessPath = "/service/remoteaccess"
	sshPort    = 22
	// sshActivity follows "this call" in refusals and in the dialog.
	sshActivity = "runs a command over ssh"
)

type sshArgs struct {
	Device        string `json:"device" role:"id" desc:"The device's id."`
	Configuration string `json:"configuration,omitzero" desc:"The name or id of a PASSTHROUGH configuration. The default is the device's one for ssh."`
	User          string `json:"user,omitzero" role:"header" max:"64" desc:"The user on the device."`
	Command       string `json:"command" min:"1" desc:"One command line for the device's shell. It gets no input and no terminal."`
}

// SSH returns the tool that runs one command on a device, through the tenant's
// remote access. It is refused unless [Feature] allows it.
func SSH() *sdk.Tool {
	return sdk.Planned(sdk.Tool{
		Name:       "remoteaccess-connect-ssh",
		Collection: "remoteaccess",
		Slices:     []string{"create"},
		Effect:     sdk.Create,
		Description: "Runs one shell command on a device over ssh, through the tenant's remote access, " +
			"and returns its output and exit code.",
	}, prepareSSH)
}

func prepareSSH(ctx context.Context, args sshArgs) (sdk.Action, error) {
	c := configFrom(ctx)
	if err := c.checkAllowed(ctx, sshActivity); err != nil {
		return nil, err
	}
	if strings.TrimSpace(args.Command) == "" {
		return nil, sdk.Invalidf("command", "is empty, and there is no interactive shell")
	}
	current, err := session.Open(ctx)
	if err != nil {
		return nil, err
	}
	chosen, err := chooseAccess(ctx, args.Device, args.Configuration)
	if err != nil {
		return nil, err
	}
	args.Configuration = chosen.name
	args.User = cmp.Or(args.User, current.SSHUser, c.localUser, "root")
	body, err := json.Marshal(args)
	if err != nil {
		return nil, err
	}
	path := accessPath + "/client/" + url.PathEscape(args.Device) + "/configurations/" + url.PathEscape(chosen.id)
	step := sdk.Step{
		Effect: sdk.Create,
		Method: http.MethodGet,
		URL:    strings.TrimSuffix(current.Client.BaseURL(), "/") + path,
		Body:   body,
		Note:   "opens a WebSocket to the device, and runs the command over ssh",
	}
	command := &remoteCommand{config: c, sshArgs: args, session: current, access: chosen, step: step}
	return sdk.Plan(sdk.Preview{Steps: []sdk.Step{step}}, command.run), nil
}
