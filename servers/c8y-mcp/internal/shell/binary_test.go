//go:build unix

package shell_test

import (
	"net/http"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/toolmill/toolmill/internal/rigs/need"
	"github.com/toolmill/toolmill/internal/rigs/standin"
	"github.com/toolmill/toolmill/internal/text/rawjson"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/tenant"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/tenant/tenanttest"
)

func TestTheBuiltServerGuardsRunsAndLogsCommandLines(t *testing.T) {
	d := newDevice(t).trust()
	binary := need.Binary(t, "./servers/c8y-mcp")
	sessions := t.TempDir()
	plant := tenanttest.New(tenant.Options{RemoteAccess: d.address})
	host, stop, err := plant.Listen()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(stop)
	call := func(line string, flags ...string) gjson.Result {
		cmd := exec.Command(
			binary,
			append(flags, "--call", "c8y_write", "--call-args", `{"command":`+string(rawjson.Quote(line))+`}`)...)
		cmd.Dir = d.dir
		cmd.Env = append(
			d.launch().env,
			"C8Y_SESSION_HOME="+sessions,
			"C8Y_HOST="+host,
			"C8Y_TENANT="+tenant.ID,
			"C8Y_USER="+tenant.User,
			"C8Y_PASSWORD="+tenant.Password,
			"C8Y_MODE=qual",
		)
		out, _ := cmd.Output() // A refusal exits with 1, and is printed all the same.
		return gjson.ParseBytes(out)
	}

	write(t, d.file("body.json"), `{"c8y\u005fCommand":{"text":"id"}}`)
	for _, line := range []string{
		`operations create --device "Pump 1" --data c8y_Command.text=id`,
		`operations create --device 2002 --data ` + d.file("body.json"),
		`bulkoperations create --group 1002 --startDate 1h --creationRampSec 1 --operation '{"c8y_Command":{"text":"id"}}'`,
		`operations update --id 5002 --status PENDING`,
		`api POST /devicecontrol/bulkoperations --data '{"failedParentId":"5201"}'`,
		`remoteaccess configurations create-passthrough --device 2002`,
		`remoteaccess connect ssh --device 2001 -- id`,
	} {
		if got := call(line); !strings.Contains(got.Get("detail").Str, allow) {
			t.Errorf("%s gave %s", line, got)
		}
	}
	if sent := plant.Writes(); len(sent) > 0 {
		t.Errorf("the tenant got %v", sent)
	}

	plant.Inject(standin.Fault{Path: "/client/", Times: 1, Before: func(*http.Request) { plant.RevokeTokens() }})
	got := call(
		`remoteaccess connect ssh --device "Gateway 1" -- 'echo a b | wc' -w`,
		allow,
		"--audit-log",
		d.file("audit"),
	)
	if strings.TrimSpace(got.Get("stdout").Str) != "2" {
		t.Errorf("with its token revoked on the way, ssh gave %s", got)
	}
	if audit := read(d.file("audit")); !strings.Contains(audit, "echo a b | wc -w") {
		t.Errorf("the audit log has %s", audit)
	}
	var log string
	files, _ := filepath.Glob(filepath.Join(sessions, "activitylog", "*"))
	for _, file := range files {
		log += read(file)
	}
	if strings.Count(log, `"outcome":"refused"`) != 7 ||
		gjson.Get(log, "..#(statusCode==101).path").Str != "/service/remoteaccess/client/2001/configurations/6002" {
		t.Errorf("the activity log has:\n%s", log)
	}
}
