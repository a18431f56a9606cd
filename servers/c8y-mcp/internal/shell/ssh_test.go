//go:build unix

package shell_test

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/toolmill/toolmill/internal/rigs/standin"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/mode"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/tenant"
)

const ssh = "remoteaccess-connect-ssh"

func on(command string) map[string]string {
	return map[string]string{"device": tenant.GatewayID, "command": command}
}

func TestACommandRunsOnTheDeviceAndGivesItsOutputAndExitCode(t *testing.T) {
	client, _ := newDevice(t).trust().launch().start(t)
	got := client.MustCall(ssh, on("echo 'héllo  $x'; cat; echo warn >&2"))
	if got.JSON != `{"exitCode":0,"stdout":"héllo  $x\n","stderr":"warn\n"}` {
		t.Errorf("got %s", got.JSON)
	}
	mustFail(t, client.Call(ssh, on("echo half; exit 3")), "command_failed", `"exitCode":3`, `"stdout":"half\n"`)

	got = client.MustCall(ssh, on(`head -c 3000000 /dev/zero; echo last >&2`))
	kept := int64(len(got.Get("stdout").Str))
	if len(got.JSON) > 100000 || kept < 16000 || kept+got.Get("stdoutOmitted").Int() != 3000000 ||
		got.Get("stderr").Str != "last\n" {
		t.Errorf("a flood gave %d bytes, ending in %s", len(got.JSON), got.JSON[max(0, len(got.JSON)-200):])
	}
}

func TestAnUnknownHostKeyRunsNothingAndSaysWhatToAdd(t *testing.T) {
	d := newDevice(t)
	client, _ := d.launch().start(t)
	touch := on("touch " + d.file("ran"))
	refusal := client.Call(ssh, touch)
	mustFail(t, refusal, "refused", "Host Key Unknown", "SHA256:")
	if _, err := os.Stat(d.file("ran")); err == nil || read(d.own("known_hosts")) != "" {
		t.Fatal("the command ran, or the key was trusted")
	}
	write(t, d.own("known_hosts"), refusal.Get("knownHostsLine").Str)
	client.MustCall(ssh, touch)
}

func TestKnownHostsIsReadAsSSHReadsIt(t *testing.T) {
	d := newDevice(t)
	write(t, d.own("id_ed25519"), strings.ReplaceAll(read(d.own("id_ed25519")), "\n", "\r"))
	client, _ := d.launch().start(t)
	right := d.entry("ed25519")
	other := "2001.127.0.0.1 " + read(d.own("id_ed25519.pub"))
	write(t, d.file("hashed"), right)
	d.keygen("-H", "-f", d.file("hashed"))
	for name, c := range map[string]struct{ text, title string }{
		"another kind of key":  {d.entry("ecdsa"), ""},
		"hashed":               {read(d.file("hashed")), ""},
		"a pattern":            {strings.Replace(right, "2001", "*", 1), ""},
		"saved on Windows":     {"\ufeff" + strings.ReplaceAll(right+"\n# note\n", "\n", "\r\n"), ""},
		"lines that end in CR": {strings.ReplaceAll("# note\n"+right, "\n", "\r"), ""},
		"after a broken line":  {"broken\nhost ssh-rsa ???\n" + right, ""},
		"another device's":     {strings.Replace(right, "2001", "2002", 1), "Host Key Unknown"},
		"another key":          {other, "Host Key Changed"},
		"known, then revoked":  {right + "@revoked " + right, "Host Key Rejected"},
		"the tunnel's address": {strings.Replace(right, "2001.", "", 1), "Host Key Unknown"},
	} {
		write(t, d.own("known_hosts"), c.text)
		if got := client.Call(ssh, on("true")); got.Get("title").Str != c.title {
			t.Errorf("%s: got %s", name, got.JSON)
		}
	}
}

func TestAKeyWithAPassphraseWorksOnlyThroughTheAgent(t *testing.T) {
	d := newDevice(t).trust()
	withAgent := d.launch()
	withAgent.env = append(withAgent.env, d.agent())
	d.keygen("-p", "-a", "1", "-N", "a passphrase", "-f", d.own("id_ed25519"))
	client, _ := withAgent.start(t)
	if got := client.MustCall(ssh, on("echo $SSH_AUTH_SOCK")); got.Get("stdout").Str != "\n" {
		t.Errorf("the agent was forwarded: %s", got.JSON)
	}
	client, _ = d.launch().start(t)
	mustFail(t, client.Call(ssh, on("true")), "ssh_denied", "ssh-add")
	d.keygen("-t", "ecdsa", "-N", "", "-f", d.own("id_ecdsa"))
	mustFail(t, client.Call(ssh, on("true")), "ssh_denied", "accepts none", d.user)
}

func TestATimeoutKeepsTheOutputAndKillsTheCommandOrSaysThatItCouldNot(t *testing.T) {
	l := newDevice(t).trust().launch()
	l.timeout = 3 * time.Second
	client, _ := l.start(t)
	got := client.Call(ssh, on("echo $$; exec sleep 30"))
	mustFail(t, got, "timeout", `"outcomeUnknown":true`)
	pid, err := strconv.Atoi(strings.TrimSpace(got.Get("stdout").Str))
	if err != nil {
		t.Fatalf("the output is lost: %s", got.JSON)
	}
	survived := syscall.Kill(pid, 0) == nil
	if survived {
		_ = syscall.Kill(pid, syscall.SIGKILL)
	}
	if survived && (os.Geteuid() != 0 || !strings.Contains(got.JSON, "may still be running")) {
		t.Errorf("the command outlived its call: %s", got.JSON)
	}
}

func TestADryRunAndADenialOpenNoConnection(t *testing.T) {
	d := newDevice(t).trust()
	env, shown := desktop(t, false)
	for _, args := range [][]string{{"--dry-run", confirm}, {confirm}} {
		l := d.launch(args...)
		l.env = append(l.env, env...)
		client, plant := l.start(t)
		got := client.Call(ssh, on("rm -r /tmp/x\nreboot"))
		if len(args) == 1 {
			mustFail(t, got, "declined")
		} else if got.Get("requests.0.body.command").Str != "rm -r /tmp/x\nreboot" || shown() != "" {
			t.Errorf("the dry run gave %s", got.JSON)
		}
		if slices.ContainsFunc(
			plant.Requests(),
			func(r standin.Request) bool { return strings.Contains(r.Path, "/client/") },
		) {
			t.Errorf("with %v the WebSocket was opened", args)
		}
	}
	want := fmt.Sprintf("As %q, through \"ssh\", on device 2001, named \"Gateway 1\"\n│ rm -r /tmp/x\n│ reboot", d.user)
	if !strings.Contains(
		shown(),
		want,
	) {
		t.Errorf("the dialog showed %s", shown())
	}
}

func TestTheConfigurationIsTheNamedOneOrTheLikeliest(t *testing.T) {
	client, plant := launch{mode: mode.Qual, args: []string{allow, "--dry-run"}}.start(t)
	choose := func(name string) string {
		got := client.Call(ssh, map[string]string{"device": tenant.PumpID, "command": "id", "configuration": name})
		return got.Get("requests.0.body.configuration").Str + got.Get("type").Str
	}
	if got := choose(""); got != "no_remote_access" {
		t.Errorf("with none, got %s", got)
	}
	for _, c := range []struct{ name, protocol, port, want string }{
		{"web", "PASSTHROUGH", "80", "web"}, {"terminal", "SSH", "22", "web"}, {"my-SSH", "PASSTHROUGH", "2222", "my-SSH"}, {"main", "PASSTHROUGH", "22", "main"},
	} {
		plant.Do(
			"POST",
			accesses,
			fmt.Sprintf(`{"name":%q,"protocol":%q,"port":%s,"hostname":"h"}`, c.name, c.protocol, c.port),
		)
		if got := choose(""); got != c.want {
			t.Errorf("after adding %s, got %s", c.name, got)
		}
	}
	for name, want := range map[string]string{"WEB": "web", "10003": "my-SSH", "my*": "my-SSH", "m*": "invalid_arguments", "terminal": "invalid_arguments"} {
		if got := choose(name); got != want {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
}

func TestATenantThatDoesNotConnectIsQuotedAndNotFollowed(t *testing.T) {
	client, plant := newDevice(t).trust().launch().start(t)
	plant.Inject(standin.Fault{Path: "/client/", Times: 1, Status: 403, Body: `{"message":"Access is denied"}`})
	mustFail(t, client.Call(ssh, on("true")), "no_remote_access", "403", "Access is denied")
	plant.Inject(
		standin.Fault{Path: "/client/", Times: 1, Status: 302, Header: map[string][]string{"Location": {"/elsewhere"}}},
	)
	mustFail(t, client.Call(ssh, on("true")), "no_remote_access", "302")
}
