//go:build unix

package shell_test

import (
	"context"
	"fmt"
	"net"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"sync"
	"testing"

	"github.com/toolmill/toolmill/internal/rigs/need"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/mode"
)

// device is OpenSSH's server with keys of its own, and a home whose key it accepts.
type device struct {
	t                        *testing.T
	dir, home, user, address string
}

func newDevice(t *testing.T) *device {
	sshd := "/usr/sbin/sshd"
	if _, err := os.Stat(sshd); err != nil {
		sshd = need.Program(t, "sshd")
	}
	me, err := user.Current()
	if err != nil {
		t.Fatal(err)
	}
	if os.Geteuid() == 0 {
		_ = os.MkdirAll("/run/sshd", 0o755) // Run by root, Debian's sshd insists on this empty folder.
	}
	d := &device{t: t, dir: t.TempDir(), home: t.TempDir(), user: me.Username}
	d.keygen("-t", "ed25519", "-N", "", "-f", d.file("host_ed25519"))
	d.keygen("-t", "ecdsa", "-N", "", "-f", d.file("host_ecdsa"))
	write(t, d.own("known_hosts"), "")
	d.keygen("-t", "ed25519", "-N", "", "-f", d.own("id_ed25519"))
	write(t, d.file("authorized_keys"), read(d.own("id_ed25519.pub")))
	write(
		t,
		d.file("config"),
		fmt.Sprintf("HostKey %[1]s/host_ed25519\nHostKey %[1]s/host_ecdsa\nAuthorizedKeysFile %[1]s/authorized_keys\n"+
			"SetEnv HOME=%[1]s\nStrictModes no\nUsePAM no\nPasswordAuthentication no\nKbdInteractiveAuthentication no\nPermitUserRC no\n", d.dir),
	)

	// As under inetd, each connection gets a server of its own, so no port has to be guessed.
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		t.Fatal(err)
	}
	var servers sync.WaitGroup
	servers.Go(func() {
		for conn, err := listener.AcceptTCP(); err == nil; conn, err = listener.AcceptTCP() {
			socket, _ := conn.File()
			server := exec.CommandContext(t.Context(), sshd, "-i", "-E", d.file("log"), "-f", d.file("config"))
			server.Stdin = socket
			server.Stdout = socket
			if server.Start() == nil {
				servers.Go(func() { _ = server.Wait() })
			}
			_ = socket.Close()
			_ = conn.Close()
		}
	})
	t.Cleanup(func() {
		_ = listener.Close()
		servers.Wait()
		if t.Failed() {
			t.Logf("sshd said: %s", read(d.file("log")))
		}
	})
	d.address = listener.Addr().String()
	return d
}

func (d *device) file(name string) string { return filepath.Join(d.dir, name) }

func (d *device) own(name string) string { return filepath.Join(d.home, ".ssh", name) }

func (d *device) run(env []string, program string, args ...string) {
	d.t.Helper()
	cmd := exec.Command(need.Program(d.t, program), args...)
	cmd.Env = append(env, "HOME="+d.home)
	if out, err := cmd.CombinedOutput(); err != nil {
		d.t.Fatalf("%s %v: %v\n%s", program, args, err, out)
	}
}

func (d *device) keygen(args ...string) { d.run(nil, "ssh-keygen", append([]string{"-q"}, args...)...) }

// entry is the known_hosts line for one of the gateway's keys.
func (d *device) entry(kind string) string {
	return "2001.127.0.0.1 " + read(d.file("host_"+kind+".pub"))
}

func (d *device) trust() *device {
	write(d.t, d.own("known_hosts"), d.entry("ed25519"))
	return d
}

func (d *device) launch(args ...string) launch {
	return launch{
		mode: mode.Qual,
		args: append(args, allow),
		env:  []string{"HOME=" + d.home, "USER=" + d.user},
		sshd: d.address,
	}
}

// agent starts OpenSSH's agent with the user's key, and returns the variable that names it.
func (d *device) agent() string {
	dir, err := os.MkdirTemp("", "agent") // A test's own folder can be too long for a socket.
	if err != nil {
		d.t.Fatal(err)
	}
	ctx, stop := context.WithCancel(d.t.Context())
	agent := exec.CommandContext(ctx, need.Program(d.t, "ssh-agent"), "-D", "-a", filepath.Join(dir, "s"))
	ready, _ := agent.StdoutPipe()
	if err := agent.Start(); err != nil {
		d.t.Fatal(err)
	}
	d.t.Cleanup(func() {
		stop()
		_ = agent.Wait()
		_ = os.RemoveAll(dir)
	})
	_, _ = ready.Read(make([]byte, 1))
	variable := "SSH_AUTH_SOCK=" + filepath.Join(dir, "s")
	d.run([]string{variable}, "ssh-add", d.own("id_ed25519"))
	return variable
}
