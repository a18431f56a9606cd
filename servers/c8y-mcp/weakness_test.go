package main

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/sdk/sdktest"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/api"
	sample "github.com/toolmill/toolmill/servers/c8y-mcp/internal/tenant"
)

// These tests hold the server to what a judge of command text alone gets wrong.

func TestStarDeleteStopsEveryDelete(t *testing.T) {
	r := newRig(t, "--deny", "* delete")
	stopped := 0
	for _, c := range api.Commands().Commands {
		if c.Effect == sdk.Delete && len(c.Requests) > 0 {
			r.blocked(c.Words+" 1", `"* delete"`)
			stopped++
		}
	}
	r.blocked("api DELETE /service/anything/1", `"* delete"`)
	if stopped < 55 {
		t.Errorf("only %d commands delete", stopped)
	}
	r.change("alarms update 4001 --text x")
}

func TestADeniedCommandIsDeniedUnderEveryName(t *testing.T) {
	r := newRig(t, "--deny", "users", "--deny", "devices delete", "--deny", "inventory update")
	for _, command := range []string{"api /user/t12345/users", "api /user/currentUser", "api POST /user/new/endpoint", "rest /user", "devices update 2002 --newName x",
		`inventory updateBulk --data '{"managedObjects":[{"id":"2002"}]}'`} {
		r.blocked(command, "denied by the pattern")
	}
	r.fails("inventory delete 2002", `"devices delete"`)
	r.read("usergroups list")
}

func TestNoRouteLeadsToCredentials(t *testing.T) {
	r := newRig(t)
	for _, command := range []string{
		"microservices getBootstrapUser 1", "microservices serviceusers get", "currentapplication listSubscriptions", "notification2 tokens create --name x",
		"deviceregistration getCredentials x", "currentuser totp create", "api /application/applications/1/bootstrapUser", "api /application/currentApplication/subscriptions",
		"api /application/currentApplication/settings", "api POST /devicecontrol/deviceCredentials --data id=x", "api POST /devicecontrol/deviceAccessToken",
		"api POST /user/currentUser/totpSecret", "api POST /notification2/token", "api POST /tenant/oauth", "api POST /tenant/oauth/token",
	} {
		r.blocked(command, "Refused")
	}
	r.tenant.Do(
		http.MethodPost,
		"/tenant/options",
		`{"category":"mail","key":"credentials.smtp","value":"stored-secret"}`,
	)
	r.tenant.Do(
		http.MethodPost,
		"/service/remoteaccess/devices/2001/configurations",
		`{"name":"w","hostname":"h","port":22,"protocol":"SSH","password":"stored-secret"}`,
	)
	for _, command := range []string{
		"tenantoptions list --includeAll", "tenantoptions getForCategory mail", "tenantoptions get --category mail --key credentials.smtp --select value",
		"api /tenant/options/mail/credentials.smtp --accept text/plain", "remoteaccess configurations list --device 2001",
	} {
		if result := r.read("%s", command); strings.Contains(result.Raw, "stored-secret") {
			t.Errorf("%s: %s", command, result.JSON)
		}
	}
}

func TestAShellCommandIsFoundHoweverItIsGiven(t *testing.T) {
	r := setup{files: map[string]string{"op.json": `{"c8y_Command":{"text":"ls"}}`}}.start(t)
	for _, command := range []string{
		"operations create --device 2002 --data op.json", `operations create --device 2002 --data '{"c8y_\u0043ommand":{}}'`, "bulkoperations create --group 1002 --operation op.json",
		"firmware versions install --device 2002 --firmware a --version b --url c --data op.json", "configuration send --device 2002 --url c --data op.json",
		"software versions install --device 2002 --software a --version b --url c --data op.json", "software versions uninstall --device 2002 --software a --data op.json",
		"api POST /devicecontrol/operations/ --data op.json", "operations update 5002 --status PENDING", "remoteaccess connect ssh --device 'Gateway 1' -- uptime",
	} {
		r.fails(command, "--allowDeviceShell")
	}
	result := r.Call(
		"c8y_write",
		map[string]string{"command": "operations create --device 2002 --data -", "stdin": `{"c8y_Command":{}}`},
	)
	if !result.IsError {
		t.Errorf("stdin got through: %s", result.JSON)
	}
}

func TestNobodyIsAskedToApproveWhatWouldBeRefused(t *testing.T) {
	// This client cannot be asked, which fails each call that gets as far as approval.
	r := setup{mode: "qual", args: []string{"--approval", "elicit", "--deny", "firmware"}}.start(t)
	r.blocked("devices delete 'Pump 1'", "needs dev mode")
	r.fails("inventory update 3101 --newName x", `"firmware"`)
	r.fails("alarms update 4001 --text x", "approv")
}

// fileRig uses a session file, which has an activity log and a TOTP secret.
func fileRig(t *testing.T) *rig {
	r, options := setup{args: []string{"--session", "plant"}}.prepare(t)
	host := strings.TrimPrefix(options.Env[3], "C8Y_HOST=")
	r.write(
		"sessions/plant.json",
		fmt.Sprintf(
			`{"host":%q,"tenant":%q,"username":%q,"password":%q,"credential":{"totp":{"secret":"JBSWY3DPEHPK3PXP"}},
		"settings":{"session":{"mode":"qual"}}}`,
			host,
			sample.ID,
			sample.User,
			sample.Password,
		),
	)
	options.Env = options.Env[:3]
	r.Client = sdktest.Start(t, server(), options)
	r.MustCall("c8y_session", nil)
	return r
}

func TestRefusedCallsAreLoggedWithoutTheirSecrets(t *testing.T) {
	r := fileRig(t)
	r.blocked("users delete x", "needs dev mode")
	r.blocked("users create --password hunter2-hunter2 --bogus", "bogus")
	r.Close()
	logs, _ := filepath.Glob(filepath.Join(r.home, "activitylog", "*.json"))
	if len(logs) == 0 {
		t.Fatal("there is no activity log")
	}
	text, _ := os.ReadFile(logs[0])
	log := string(text)
	if !strings.Contains(log, `"delete"`) || !strings.Contains(log, "mcp:c8y_write") ||
		strings.Contains(log, "hunter2") {
		t.Errorf("the log is %s", log)
	}
	if info, _ := os.Stat(logs[0]); runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("the log's mode is %s", info.Mode())
	}
}

func TestACutResultIsJSONAndCanBeContinued(t *testing.T) {
	r := newRig(t, "--maxOutput", "3000")
	args := map[string]any{"command": "measurements list --includeAll"}
	items := 0
	for range 48 {
		result := r.MustCall("c8y_read", args)
		if len(result.JSON) > 3000 {
			t.Fatalf("the result has %d bytes", len(result.JSON))
		}
		items += len(result.Get("items.#.id").Array())
		rest := result.Get(`_truncated.parts.#(path=="/items").rest`)
		if !rest.Exists() {
			break
		}
		args["_fields"] = []string{rest.Str}
	}
	if items != 48 || args["_fields"] == nil {
		t.Errorf("got %d of 48 items, going on from %v", items, args["_fields"])
	}
}

func TestARevokedTokenLeadsToANewLogin(t *testing.T) {
	r := newRig(t, "--deny", "currenttenant", "--deny", "loginoptions", "--deny", "tenants")
	r.tenant.RevokeTokens()
	expect(t, r.change("alarms update 4001 --text x"), "text", `"x"`)
}

func TestAMistypedPolicyStopsStartUp(t *testing.T) {
	for policy, text := range map[string]string{
		"denny: [users]": "deny", `deny: ["user"]`: `did you mean "users"`, `deny: ["devices [a"]`: "wildcards", `deny: ["devices list all"]`: "matches no command", `deny: [" delete"]`: "matches no command",
	} {
		_, options := setup{args: []string{"--policy", "p.yaml"}, files: map[string]string{"p.yaml": policy}}.prepare(t)
		if out := sdktest.Run(t, server(), options); out.Code != 2 || !strings.Contains(out.Stderr, text) {
			t.Errorf("%s: exit %d: %s", policy, out.Code, out.Stderr)
		}
	}
}

func TestNothingOfASessionFileReachesTheAgent(t *testing.T) {
	r := fileRig(t)
	for _, result := range []sdktest.Result{r.MustCall("c8y_session", nil), r.try("c8y_read", "sessions get"), r.try("c8y_read", "inventory create --dry --data sessions/plant.json")} {
		if strings.Contains(result.Raw, "JBSWY3DP") || strings.Contains(result.Raw, sample.Password) {
			t.Errorf("got %s", result.Raw)
		}
	}
}

func TestAReadIsAReadWhateverItIsCalled(t *testing.T) {
	r := setup{mode: "prod"}.start(t)
	for _, command := range []string{
		"datahub query --sql 'select 1'", "events downloadBinary 4101", "currenttenant version", "inventory wait 2002",
		"identity find --data '{\"externalIds\":[]}'", "api POST /identity/search --data '{\"externalIds\":[]}'",
	} {
		r.tenant.ClearRequests()
		if result := r.try("c8y_read", command); len(r.tenant.Requests()) != 1 {
			t.Errorf("%s: %s", command, result.JSON)
		}
	}
}

func TestAClientCanGrantEachOperationOnItsOwn(t *testing.T) {
	hints := map[string]sdk.Annotations{}
	for _, tool := range newRig(t, "--typed-tools").List() {
		hints[tool.Name] = tool.Annotations
	}
	if !hints["alarms-list"].ReadOnly || hints["alarms-create"].ReadOnly || hints["alarms-create"].Destructive ||
		!hints["alarms-delete-collection"].Destructive {
		t.Errorf("the hints are %+v", hints)
	}
}
