package shell

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/session"
)

const accessPath = "/service/remoteaccess"

type sshArgs struct {
	Device        string `json:"device" role:"id" desc:"The device's id."`
	Configuration string `json:"configuration,omitzero" desc:"The name or id of a PASSTHROUGH configuration. The default is the device's one for ssh."`
	User          string `json:"user,omitzero" role:"header" max:"64" desc:"The user on the device."`
	Command       string `json:"command" min:"1" desc:"One command line for the device's shell. It gets no input and no terminal."`
}

// access is a remote-access configuration.
type access struct {
	id, name, host string
	port           int64
}

// SSH returns the tool that runs one command on a device, through the tenant's
// remote access. It is refused unless [Feature] allows it.
func SSH() *sdk.Tool {
	return sdk.Planned(sdk.Tool{
		Name:        "remoteaccess-connect-ssh",
		Collection:  "remoteaccess",
		Slices:      []string{"create"},
		Effect:      sdk.Create,
		Description: "Runs one shell command on a device over ssh, through the tenant's remote access, and returns its output and exit code.",
	}, prepareSSH)
}

func prepareSSH(ctx context.Context, args sshArgs) (sdk.Action, error) {
	current, err := session.Open(ctx)
	if err != nil {
		return nil, err
	}
	s := setupFrom(ctx)
	if err := s.permits(ctx, "runs a command over ssh"); err != nil {
		return nil, err
	}
	if strings.TrimSpace(args.Command) == "" {
		return nil, sdk.Invalidf("command", "is empty, and there is no interactive shell")
	}
	chosen, err := chooseAccess(ctx, args.Device, args.Configuration)
	if err != nil {
		return nil, err
	}
	args.Configuration, args.User = chosen.name, cmp.Or(args.User, current.SSHUser, s.user, "root")
	body, err := json.Marshal(args)
	if err != nil {
		return nil, err
	}
	c := &connection{setup: s, session: current, access: chosen, sshArgs: args, step: sdk.Step{
		Effect: sdk.Create,
		Method: http.MethodGet,
		Body:   body,
		Note:   "opens a WebSocket to the device, and runs the command over ssh",
		URL: strings.TrimSuffix(
			current.Client.BaseURL(),
			"/",
		) + accessPath + "/client/" + url.PathEscape(
			args.Device,
		) + "/configurations/" + url.PathEscape(
			chosen.id,
		),
	}}
	return sdk.Plan(sdk.Preview{Steps: []sdk.Step{c.step}}, c.run), nil
}

// chooseAccess takes the named PASSTHROUGH configuration, or else the one on
// port 22, one with ssh in its name, or the first.
func chooseAccess(ctx context.Context, device, name string) (access, error) {
	list, err := read(ctx, accessPath+"/devices/", device, "/configurations")
	if err != nil {
		return access{}, err
	}
	var all []access
	var names []string
	for _, item := range list.Array() {
		if strings.EqualFold(item.Get("protocol").Str, "PASSTHROUGH") {
			a := access{item.Get("id").String(), item.Get("name").Str, item.Get("hostname").Str, item.Get("port").Int()}
			all = append(all, a)
			names = append(names, fmt.Sprintf("%q (id %s)", a.name, a.id))
		}
	}
	if len(all) == 0 {
		return access{}, &sdk.Problem{
			Type: "no_remote_access", Title: "No Remote Access", Status: http.StatusNotFound,
			Detail: fmt.Sprintf("Device %s has no remote-access configuration of the protocol PASSTHROUGH.", device),
			Hint:   "Send the command as a c8y_Command operation, or ask the user to set up remote access.",
		}
	}
	matching := func(pattern string) func(access) bool {
		return func(a access) bool {
			matches, _ := path.Match(strings.ToLower(pattern), strings.ToLower(a.name))
			return matches
		}
	}
	if name == "" {
		onPort22 := slices.IndexFunc(all, func(a access) bool { return a.port == 22 })
		named := slices.IndexFunc(all, matching("*ssh*"))
		return all[cmp.Or(onPort22+1, named+1, 1)-1], nil
	}
	for _, rule := range []func(access) bool{
		func(a access) bool { return a.id == name }, func(a access) bool { return strings.EqualFold(a.name, name) }, matching(name),
	} {
		switch found := slices.DeleteFunc(slices.Clone(all), func(a access) bool { return !rule(a) }); {
		case len(found) == 1:
			return found[0], nil
		case len(found) > 1:
			return access{}, sdk.Invalidf(
				"configuration",
				"is ambiguous; give the id of one of %s",
				strings.Join(names, ", "),
			)
		}
	}
	return access{}, sdk.Invalidf(
		"configuration",
		"is none of the device's PASSTHROUGH configurations: %s",
		strings.Join(names, ", "),
	)
}
