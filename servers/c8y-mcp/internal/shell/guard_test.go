//go:build unix

package shell_test

import (
	"strings"
	"testing"

	"github.com/toolmill/toolmill/internal/rigs/standin"
	"github.com/toolmill/toolmill/sdk/sdktest"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/mode"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/tenant"
)

const (
	operations = "/devicecontrol/operations"
	bulks      = "/devicecontrol/bulkoperations"
	accesses   = "/service/remoteaccess/devices/2002/configurations"
	command    = `{"deviceId":"2002","c8y_Command":{"text":"reboot now"}}`
	allow      = "--allowDeviceShell"
	confirm    = "--confirmDeviceShell"
)

// routes has the ways to a shell, each with what the dialog must show of it.
func routes() map[request]string {
	return map[request]string{
		{Method: "POST", Path: operations, Body: command}:                                                                  "│ reboot now",
		{Method: "POST", Path: operations, Body: `{"deviceId":"2002","c8y\u005fCommand":{"text":"r\u0065boot"}}`}:          `named "Pump 1"`,
		{Method: "POST", Path: operations, Body: `{"deviceId":"2002","C8Y.COMMAND":{"text":"a","syntax":"b"}}`}:            `"syntax":"b"`,
		{Method: "POST", Path: operations, Body: `{"deviceId":"2002","my":[{"steps":{"c8y_Command":"deep"}}]}`}:            "deep",
		{Method: "POST", Path: operations, Body: `{"deviceId":"2001","c8y_RemoteAccessConnect":{"port":22}}`}:              "c8y_RemoteAccessConnect",
		{Method: "POST", Path: bulks, Body: `{"groupId":"1002","operationPrototype":{"c8y_Command":{"text":"id"}}}`}:       "every device of group 1002",
		{Method: "POST", Path: operations, Body: `{"deviceId":"2004","groupId":"1003","c8y_Command":{"text":"id"}}`}:       "On device 2004",
		{Method: "PUT", Path: bulks + "/5101", Body: `{"operationPrototype":{"c8y_Command":{"text":"id"}}}`}:               "│ id",
		{Method: "PUT", Path: bulks + "/5201", Body: `{"creationRamp":5}`}:                                                 "│ df -h",
		{Method: "POST", Path: bulks, Body: `{"failedParentId":"5201"}`}:                                                   "│ df -h",
		{Method: "POST", Path: bulks + "/", Body: `{"failedParent\u0049d":5201}`}:                                          "│ df -h",
		{Method: "PUT", Path: operations + "/5002", Body: `{"status":"PENDING"}`}:                                          "│ uptime",
		{Method: "PUT", Path: operations + "/5002", Body: `{"status":"FAILED","Status":"PENDING"}`}:                        "│ uptime",
		{Method: "PUT", Path: "/devicecontrol/%6Fperations/%35002", Body: `{"status":"PENDING"}`}:                          "│ uptime",
		{Method: "PUT", Path: operations + "/5001", Body: `{"status":"PENDING","c8y_Command":{"text":"who"}}`}:             "│ who",
		{Method: "POST", Path: "/inventory/managedObjects", Body: `{"config":{"operation":{"c8y_Command":{"text":"w"}}}}`}: "│ w",
		{Method: "PUT", Path: "/inventory/managedObjects/2002", Body: `{"c8y_RemoteAccessList":[{"port":23}]}`}:            `"port":23`,
		{Method: "POST", Path: accesses, Body: `{"name":"s","hostname":"plc","port":22,"protocol":"PASSTHROUGH"}`}:         `"hostname":"plc"`,
	}
}

func TestEveryRouteToAShellIsClosedUnlessAllowedAndNotProd(t *testing.T) {
	for why, l := range map[string]launch{allow: {mode: mode.Dev}, "qual or dev": {mode: mode.Prod, args: []string{allow}}} {
		client, plant := l.start(t)
		for r := range routes() {
			mustFail(t, client.Call("send", r), "refused", why)
		}
		mustFail(t, client.Call(ssh, `{"device":"2001","command":"id"}`), "refused", why)
		if sent := plant.Writes(); len(sent) > 0 {
			t.Errorf("%s: the tenant got %v", why, sent)
		}
	}
	client, _ := launch{mode: mode.Qual, args: []string{allow}}.start(t)
	for r := range routes() {
		client.MustCall("send", r)
	}
}

func TestWhatRunsNoCommandPassesWithTheShellOff(t *testing.T) {
	client, _ := launch{mode: mode.Dev}.start(t)
	for _, r := range []request{
		{Method: "POST", Path: operations, Body: `{"deviceId":"2002","description":"not a c8y_Command","c8y_Restart":{}}`},
		{Method: "PUT", Path: operations + "/5001", Body: `{"status":"PENDING"}`},
		{Method: "PUT", Path: operations + "/5002", Body: `{"status":"FAILED","failureReason":"cancelled"}`},
		{Method: "POST", Path: bulks, Body: `{"failedParentId":"5101"}`},
		{Method: "PUT", Path: "/inventory/managedObjects/2002", Body: `{"c8y_SupportedOperations":["c8y_Command"]}`},
		{Method: "GET", Path: operations + "?fragmentType=c8y_Command"},
		{Method: "GET", Path: accesses},
		{Method: "DELETE", Path: bulks + "/5201"},
		{Method: "DELETE", Path: "/service/remoteaccess/devices/2001/configurations/6001"},
	} {
		client.MustCall("send", r)
	}
}

func TestWhatCannotBeInspectedCountsAsACommand(t *testing.T) {
	env, shown := desktop(t, true)
	for _, l := range []launch{{mode: mode.Dev}, {mode: mode.Dev, args: []string{allow, confirm}, env: env}} {
		client, plant := l.start(t)
		plant.Inject(standin.Fault{Method: "GET", Path: "/5001", Status: 403})
		plant.Inject(
			standin.Fault{
				Method: "GET",
				Path:   "/5101",
				Body:   `{"id":"5101"}`,
				Header: map[string][]string{"Content-Type": {"application/json"}},
			},
		)
		mustFail(
			t,
			client.Call("send", request{Method: "PUT", Path: operations + "/5001", Body: `{"status":"PENDING"}`}),
			"refused",
			"cannot be read",
		)
		mustFail(
			t,
			client.Call("send", request{Method: "POST", Path: bulks, Body: `{"failedParentId":"5101"}`}),
			"refused",
			"does not say",
		)
		mustFail(
			t,
			client.Call("send", request{Method: "POST", Path: operations, Body: `"a file"`}),
			"refused",
			"cannot be inspected",
		)
		got := client.Call("send", request{Method: "PUT", Path: operations + "/9", Body: `{}`})
		if got.Get("status").
			Int() !=
			404 {
			t.Errorf("an operation that does not exist gave %s", got.JSON)
		}
		if len(plant.Writes()) > 0 || shown() != "" {
			t.Errorf("the tenant got %v, and the user saw %s", plant.Writes(), shown())
		}
	}
}

func TestACommandIsNeverARead(t *testing.T) {
	client, _ := launch{mode: mode.Dev, args: []string{allow}}.start(t)
	mustFail(
		t,
		client.Call("send", request{Method: "POST", Path: operations, Body: command, AsRead: true}),
		"refused",
		"--read",
	)
}

func TestTheDialogShowsEachCommandAndHasTheLastWord(t *testing.T) {
	for kind, agrees := range map[string]bool{"": true, "declined": false} {
		env, shown := desktop(t, agrees)
		client, plant := launch{mode: mode.Qual, args: []string{allow, confirm}, env: env}.start(t)
		client.MustCall("send", request{Method: "POST", Path: operations, Body: `{"deviceId":"2002","c8y_Restart":{}}`})
		if shown() != "" {
			t.Errorf("a restart opened the dialog: %s", shown())
		}
		plant.ClearRequests()
		for r, want := range routes() {
			before := len(shown())
			got := client.Call("send", r)
			if text := shown()[before:]; got.IsError == agrees || !strings.Contains(text, want) ||
				!strings.Contains(text, tenant.ID) {
				t.Errorf("%v gave %s, after the dialog %s", r, got.JSON, text)
			}
			if !agrees {
				mustFail(t, got, kind, "denied")
			}
		}
		if sent := len(plant.Writes()); agrees && sent != len(routes()) || !agrees && sent != 0 {
			t.Errorf("with the answer %v the tenant got %d writes", agrees, sent)
		}
	}
}

func TestNoDialogMeansNo(t *testing.T) {
	client, plant := launch{mode: mode.Dev, args: []string{allow, confirm}}.start(t)
	mustFail(
		t,
		client.Call("send", request{Method: "POST", Path: operations, Body: command}),
		"refused",
		"no dialog can be shown",
	)
	if sent := plant.Writes(); len(sent) > 0 {
		t.Errorf("the tenant got %v", sent)
	}
}

func TestConfirmingWithoutAllowingStopsStartUp(t *testing.T) {
	out := sdktest.Run(t, launch{}.server(t, "http://127.0.0.1:1"), sdktest.Options{Args: []string{confirm}})
	if out.Code != 2 || !strings.Contains(out.Stderr, allow) {
		t.Errorf("got %+v", out)
	}
}
