package shell

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"time"

	"github.com/coder/websocket"
	"github.com/tidwall/gjson"
	"golang.org/x/crypto/ssh"

	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/session"
)

const (
	// defaultTimeout applies to a call that has no deadline of its own.
	defaultTimeout = 2 * time.Minute
	// killGrace is how long a device has to end a command before the tunnel is closed.
	killGrace = time.Second
)

// remoteCommand is one command on its way to a device. It opens no listener: ssh
// runs in this process, on the WebSocket itself.
type remoteCommand struct {
	*config
	sshArgs
	session *session.Session
	access  access
	step    sdk.Step

	// status is the tenant's answer to the WebSocket's handshake.
	status  int
	outcome sdk.Outcome
}

func (c *remoteCommand) run(ctx context.Context) (*sdk.Result, error) {
	if _, limited := ctx.Deadline(); !limited {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, defaultTimeout)
		defer cancel()
	}
	attempt, err := sdk.Begin(ctx, c.step)
	if err != nil {
		return nil, err
	}
	c.outcome = sdk.Failed
	defer func() { attempt.End(c.outcome, c.status) }()

	hosts, err := loadKnownHosts(c.home, c.hostAddress())
	if err != nil {
		return nil, err
	}
	keys, err := loadKeys(ctx, c.home, c.agentSocket)
	if err != nil {
		return nil, err
	}
	defer keys.close()
	socket, err := c.dial(ctx)
	if err != nil {
		return nil, err
	}
	defer func() { _ = socket.CloseNow() }()
	return c.runOver(ctx, socket, hosts, keys)
}

// runOver logs in to the device through the WebSocket, and runs the command.
func (c *remoteCommand) runOver(
	ctx context.Context,
	socket *websocket.Conn,
	hosts *hostKeys,
	keys *keys,
) (*sdk.Result, error) {
	// Once the command runs, the tunnel outlives ctx for a moment, to carry the
	// signal that ends the command. Until then it ends with ctx.
	tunnelCtx, closeTunnel := context.WithCancel(context.WithoutCancel(ctx))
	defer closeTunnel()
	keepTunnel := context.AfterFunc(ctx, closeTunnel)

	tunnel := stream{websocket.NetConn(tunnelCtx, socket, websocket.MessageBinary)}
	conn, channels, requests, err := ssh.NewClientConn(tunnel, hosts.address, &ssh.ClientConfig{
		User:              c.User,
		Auth:              []ssh.AuthMethod{ssh.PublicKeys(keys.signers...)},
		HostKeyCallback:   hosts.check,
		HostKeyAlgorithms: hosts.algorithms(),
	})
	if err != nil {
		return nil, c.notConnected(ctx, err, keys)
	}
	remote, err := ssh.NewClient(conn, channels, requests).NewSession()
	tunnelIsOpen := keepTunnel()
	if err != nil || !tunnelIsOpen {
		return nil, c.notConnected(ctx, err, keys)
	}

	stopWatching := context.AfterFunc(ctx, func() {
		time.AfterFunc(killGrace, closeTunnel)
		_ = remote.Signal(ssh.SIGKILL)
	})
	defer stopWatching()
	return c.execute(ctx, remote)
}

// stream has the kind of address that the check of host keys can read.
type stream struct{ net.Conn }

func (stream) RemoteAddr() net.Addr { return &net.TCPAddr{} }

// dial opens the WebSocket, and logs in again once if the token was revoked.
func (c *remoteCommand) dial(ctx context.Context) (*websocket.Conn, error) {
	client := &http.Client{
		Transport:     c.session.Transport,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	for renewed := false; ; renewed = true {
		request, err := http.NewRequestWithContext(ctx, http.MethodGet, c.step.URL, nil)
		if err != nil {
			return nil, err
		}
		if err := c.session.Credentials.Authorize(ctx, request); err != nil {
			return nil, err
		}
		options := &websocket.DialOptions{HTTPClient: client, HTTPHeader: request.Header}
		socket, response, err := websocket.Dial(ctx, c.step.URL, options) //nolint:bodyclose // Dial closes it.
		if response == nil {
			return nil, fmt.Errorf("opening remote access to device %s: %w", c.Device, err)
		}
		c.status = response.StatusCode
		if err == nil {
			return socket, nil
		}
		if c.status == http.StatusUnauthorized && !renewed && c.session.Credentials.Renew(request) {
			continue
		}
		body, _ := io.ReadAll(response.Body) // Dial keeps its start in memory.
		return nil, c.noTunnel(response.Status, gjson.GetBytes(body, "message").Str)
	}
}

func (c *remoteCommand) noTunnel(status, message string) error {
	detail := fmt.Sprintf("The tenant answered %s instead of connecting to device %s. %s", status, c.Device, message)
	return &sdk.Problem{
		Type:   "no_remote_access",
		Title:  "No Remote Access",
		Status: http.StatusBadGateway,
		Detail: strings.TrimSpace(detail),
		Hint:   "Nothing was run. The device must be online, and the user needs the remote access permission.",
	}
}

func (c *remoteCommand) notConnected(ctx context.Context, err error, keys *keys) error {
	if problem, isProblem := errors.AsType[*sdk.Problem](err); isProblem {
		return problem
	}
	switch {
	case ctx.Err() != nil:
		const message = "nothing was run, because the ssh server of device %s had not let the user in yet: %w"
		return fmt.Errorf(message, c.Device, ctx.Err())
	case strings.Contains(err.Error(), "unable to authenticate"),
		strings.Contains(err.Error(), "authentication failures"):
		const detail = "Device %s accepts none of the user's %d ssh keys for %q. %s"
		return &sdk.Problem{
			Type:   "ssh_denied",
			Title:  "SSH Login Failed",
			Status: http.StatusForbidden,
			Detail: fmt.Sprintf(detail, c.Device, len(keys.signers), c.User, keys.advice()),
			Hint: "Nothing was run. Name the right user with --user, " +
				"or ask the user to put their public key on the device.",
		}
	}
	return &sdk.Problem{
		Type: "ssh_failed", Title: "SSH Connection Failed", Status: http.StatusBadGateway,
		Detail: fmt.Sprintf("Connecting to device %s through %q: %v", c.Device, c.access.name, err),
		Hint:   "Nothing was run. The device must be online, with an ssh server on the configuration's port.",
	}
}

func (c *remoteCommand) execute(ctx context.Context, remote *ssh.Session) (*sdk.Result, error) {
	stdout := &capture{limit: c.maxOutput}
	stderr := &capture{limit: c.maxOutput}
	remote.Stdout = stdout
	remote.Stderr = stderr
	c.outcome = sdk.Unknown
	runErr := remote.Run(c.Command)
	printed := fit(stdout, stderr, c.maxOutput)
	if runErr == nil {
		c.outcome = sdk.Succeeded
		printed.ExitCode = new(0)
		return sdk.NewResult(printed)
	}

	exit, hasExited := errors.AsType[*ssh.ExitError](runErr)
	var problem *sdk.Problem
	switch {
	case ctx.Err() != nil && hasExited:
		problem = sdk.Failure(fmt.Errorf("the command had not finished, and was killed: %w", ctx.Err()))
	case ctx.Err() != nil:
		// OpenSSH passes no signal on in a login as root.
		const message = "the command had not finished and may still be running, because the device did not kill it; " +
			"to be sure that one ends, start it with timeout SECONDS: %w"
		problem = sdk.Failure(fmt.Errorf(message, ctx.Err()))
	case hasExited:
		c.outcome = sdk.Failed
		code := exit.ExitStatus()
		printed.ExitCode = &code
		printed.Signal = exit.Signal()
		problem = &sdk.Problem{
			Type:   "command_failed",
			Title:  "Command Failed",
			Status: http.StatusBadGateway,
			Detail: fmt.Sprintf("The command ran on device %s, and ended with exit code %d.", c.Device, code),
		}
	default:
		problem = &sdk.Problem{
			Type:   "ssh_failed",
			Title:  "SSH Connection Lost",
			Status: http.StatusBadGateway,
			Detail: fmt.Sprintf("Device %s did not say how the command ended: %v", c.Device, runErr),
		}
	}
	encoded, err := sdk.NewResult(printed)
	if err != nil {
		return nil, err
	}
	problem.Extra = encoded.JSON
	return nil, problem
}
