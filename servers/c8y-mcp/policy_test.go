package main

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/toolmill/toolmill/sdk/sdktest"
	sample "github.com/toolmill/toolmill/servers/c8y-mcp/internal/tenant"
)

func TestTheModeIsTheLowerOfTheFlagAndTheSession(t *testing.T) {
	for _, c := range [][3]string{
		{"none", "", "prod"}, {"none", "dev", "prod"}, {"qual", "", "qual"}, {"qual", "dev", "qual"}, {"dev", "qual", "qual"}, {"dev", "prod", "prod"}, {"dev", "", "dev"},
	} {
		s := setup{mode: c[0]}
		if c[1] != "" {
			s.args = []string{"--mode", c[1]}
		}
		r := s.start(t)
		expect(t, r.MustCall("c8y_session", nil), "mode", `"`+c[2]+`"`)
		updated := !r.try("c8y_write", "alarms update 4001 --text x").IsError
		deleted := !r.try("c8y_write", "api DELETE /event/events/4101").IsError
		if updated != (c[2] != "prod") || deleted != (c[2] == "dev") {
			t.Errorf("%v: updated %v, deleted %v", c, updated, deleted)
		}
	}
}

func TestTheReadToolNeverWrites(t *testing.T) {
	r := newRig(t)
	for _, command := range []string{"devices delete 2002", "api POST /event/events --data a=1", "api --method PUT /alarm/alarms/4001 --data text=x"} {
		result := r.try("c8y_read", command)
		if !strings.Contains(result.JSON, "Call c8y_write") ||
			len(r.tenant.Requests()) > 0 {
			t.Errorf("%s: %s", command, result.JSON)
		}
	}
}

func TestReadonlyIsProdMode(t *testing.T) {
	r := newRig(t, "--readonly")
	expect(t, r.MustCall("c8y_session", nil), "mode", `"prod"`)
	result := r.try("c8y_read", "devices delete 2002")
	if !strings.Contains(result.JSON, "prod mode") ||
		strings.Contains(result.JSON, "c8y_write") {
		t.Errorf("got %s", result.JSON)
	}
}

func TestNoFlagOrHeaderChangesSessionHostCredentialsModeOrMethod(t *testing.T) {
	r := newRig(t)
	for _, flag := range []string{
		"--session x", "--session=x", "--SessionMode dev", "-U x", "-Px", "--host 127.0.0.1:1", "--proxy x", "-k", "--noLog", "-l x",
		"-H 'Authorization: x'", "--header 'accept: a, COOKIE: b'", "-H 'Host: x'", "-H 'X-HTTP-METHOD: DELETE'", "-H 'X-HTTP-Method-Override: DELETE'",
		"-H 'X-Original-URL: /user'", "-H 'Content-Type: text/plain'", "--customQueryParam _method=DELETE",
	} {
		r.blocked("api POST /event/events/4101 --data a=1 "+flag, "Refused")
		r.blocked("alarms list "+flag, "Refused")
	}
	r.blocked("--session x devices list", "Refused")
	r.blocked("api 'http://127.0.0.1:1/x'", "no host")
	r.blocked("api //127.0.0.1:1/x", "no host")
	r.blocked("api POST '/event/events/4101?_METHOD=DELETE'", "Refused")
	r.blocked("api POST /s --data a=1", "SmartREST")
	r.blocked("api POST /inventory/managedObjects --data a=1 --contentType 'application/json; charset=ibm037'", "UTF-8")
	r.change("alarms update 4001 --text x --processingMode transient -H 'X-Request-Id: 7'")
	if header := r.last().Header; header.Get("X-Cumulocity-Processing-Mode") != "TRANSIENT" ||
		header.Get("X-Request-Id") != "7" {
		t.Errorf("sent %v", header)
	}
}

// spellings returns ways to write a path that some server takes for it.
func spellings(path string) []string {
	first, rest, _ := strings.Cut(path[1:], "/")
	return []string{
		path,
		path[1:],
		path + "/",
		strings.ToUpper(path),
		"/" + first + "//" + rest,
		"/" + first + "%2F" + rest,
		"/" + first + "%252f" + rest,
		"/" + first + `\` + rest,
		"/" + first + "%5C" + rest,
		"/" + first + "/./" + rest,
		"/x/../" + path[1:],
		"/x/%2e%2E/" + path[1:],
		"/x/..%2f" + path[1:],
		"/x/%25252e%25252e" + path,
		"/x/..;" + path,
		"/" + first + ";a=b/" + rest,
		"/" + first + "%3Ba/" + rest,
		path + "%3Bx",
		path + ".json",
		path + "%20",
		path + "%3Fx",
		path + "#x",
		path + "%00",
		"/%" + strings.ToUpper(
			string("0123456789abcdef"[first[0]>>4])+string("0123456789abcdef"[first[0]&15]),
		) + path[2:],
	}
}

func TestADeniedRouteIsDeniedInEverySpelling(t *testing.T) {
	r := newRig(t, "--deny", "users list", "--deny", "inventory delete")
	for _, request := range [][2]string{
		{"GET", "/user/t12345/users"}, {"HEAD", "/user/t12345/users"}, {"DELETE", "/inventory/managedObjects/2002"},
		{"GET", "/application/applications/7/bootstrapUser"}, {"POST", "/tenant/oauth/token"}, {"DELETE", "/alarm/alarms"},
	} {
		for _, path := range spellings(request[1]) {
			r.blocked("api "+request[0]+" '"+path+"'", "status")
		}
	}
	r.read("users get shift-operator")
}

func TestPatternsMatchWordByWord(t *testing.T) {
	r := newRig(
		t,
		"--allow",
		"ALARMS",
		"--allow",
		" event?  l* ",
		"--allow",
		"devices * list",
		"--deny",
		"alarms *Collection",
	)
	r.read("alarms list --device 'Pump 1'")
	r.read("events list")
	r.read("devices services list --device 2001")
	for _, command := range []string{"events get 4101", "devices list", "api /alarm/alarms"} {
		r.blocked(command, "not among those that are allowed")
	}
	r.blocked("alarms deleteCollection --device 2002", `denied by the pattern "alarms *Collection"`)
}

func TestADeniedPresetProtectsItsObjectsAndNoOthers(t *testing.T) {
	r := setup{
		args:  []string{"--deny", "firmware", "--deny", "devices delete", "--deny", "microservices"},
		files: map[string]string{"f": "x"},
	}.start(t)
	service := r.read("applications get cloud-remote-access").Get("id").Str
	for _, command := range []string{
		"firmware list", "inventory update 3101 --newName x", "inventory delete 3102", "software delete 3101", "api PATCH /inventory/managedObjects/3104/ --data a=1",
		"inventory create --type c8y_Firmware", `api POST /inventory/managedObjects --data '{"t\u0079pe":"c8y_Firmware"}'`,
		"inventory update 3301 --data type=c8y_Firmware", "inventory update 3101 --data type=other", "devices create --name x --type c8y_FirmwareBinary",
		`inventory createBulk --data '{"managedObjects":[{},{"type":"c8y_Firmware"}]}'`, `inventory updateBulk --data '{"managedObjects":[{"id":"3101","name":"x"}]}'`,
		"inventory additions create --id 3301 --data type=c8y_FirmwareBinary", "inventory additions unassign --id 3101 --child 3102",
		"binaries create --file f --type c8y_Firmware", "operations create --device 2002 --data c8y_Firmware.url=x",
		"bulkoperations create --group 1002 --operation c8y_Firmware.url=x",
		"inventory delete 2002", "agents delete 'Gateway 1'", "devicegroups delete 'Riverside plant' --cascade", "api DELETE '/inventory/managedObjects/1002?forceCascade=TRUE'",
		"applications delete cloud-remote-access", "applications create --name x --key x --type MICROSERVICE", "tenants disableApplication --application " + service,
	} {
		r.fails(command, "denied by the pattern")
	}
	r.read("inventory get 3101")
	r.change("devices update 'Pump 1' --data c8y_Firmware.version=2")
	r.change("software update vibration-monitor --description x")
	r.change("inventory delete 3301")
	r.change("devicegroups delete 'Packing line'")
	r.change("applications update cockpit --data description=x")
}

func TestAWriteThatCannotBeJudgedIsRefused(t *testing.T) {
	newRig(
		t,
		"--deny",
		"firmware",
		"--deny",
		"inventory get",
	).blocked("inventory update 3301 --newName x", "could not be read")
	newRig(t, "--deny", "firmware").fails("inventory update 999 --newName x", "could not be read")
}

func TestALookupObeysThePolicyToo(t *testing.T) {
	r := newRig(t, "--deny", "inventory")
	r.blocked("alarms list --device 'Pump 1'", "Pass the id")
	r.blocked("devices list", `"inventory list"`)
	r.read("alarms list --device 2002")
}

func TestAnAllowedPresetReachesOnlyItsKind(t *testing.T) {
	r := newRig(t, "--allow", "software", "--allow", "devices")
	r.fails("software delete 3101", "software package only")
	r.fails("devices update 3101 --newName x", "device only")
	r.fails("software update 3201 --data type=c8y_Firmware", "would not stay one")
	r.change("devices children create --id 2001 --childType device --data name=child")
	r.change("software delete vibration-monitor")
}

func TestReadPatternsNeverMakeADeleteARead(t *testing.T) {
	r := setup{mode: "prod", args: []string{"--read", "events", "--read", "api", "--read", "operations"}}.start(t)
	r.read("events create --device 2002 --type t --text x")
	r.blocked("events delete 4101", "needs dev mode")
	r.blocked("api DELETE /event/events/4101", "needs dev mode")
	r.blocked("alarms update 4001 --text x", "needs qual mode")
	r.fails("operations create --device 2002 --data c8y_Command.text=ls", "device shell")
}

func TestAChangeToACollectionNeedsAFilterThatTheTenantKnows(t *testing.T) {
	r := newRig(t)
	for _, command := range []string{
		"alarms deleteCollection", "events deleteCollection --revert", "measurements deleteCollection --pageSize 1", "operations deleteCollection",
		"alarms deleteCollection --withSourceAssets", "notification2 subscriptions deleteBySource", "alarms updateCollection --newStatus CLEARED",
		"api DELETE /event/events", "api DELETE /inventory/managedObjects", "api PATCH /alarm/alarms/ --data status=CLEARED",
	} {
		r.blocked(command, "needs a filter")
	}
	r.blocked("events deleteCollection --device '' --type x", "must not be empty")
	r.blocked("api DELETE '/event/events?source=&type=x'", "is empty")
	r.blocked("api DELETE '/event/events?device=2002&type=x'", "is no filter")
	r.change("events deleteCollection --device 'Pump 1' --dateTo -2h")
	expect(t, r.read("events list"), "items.#", "1")
}

func TestSessionFilesAndDeniedPathsCannotBeRead(t *testing.T) {
	r := setup{
		args:  []string{"--denyPath", "~/.ssh"},
		files: map[string]string{".ssh/id": `{"key":"x"}`, "open.json": "{}", "notes.txt": "private words"},
	}.start(t)
	paths := []string{
		"sessions/other.json",
		filepath.Join(r.home, "..", "sessions", "other.json"),
		".ssh/id",
		"~/.ssh/id",
	}
	if os.Symlink(r.home, filepath.Join(r.dir, "link")) == nil {
		paths = append(paths, "link/other.json")
	}
	for _, path := range paths {
		for _, command := range []string{
			"inventory create --dry --data ", "inventory create --data @", "binaries create --file ", "binaries update 1 --file ", "api POST /service/x --file ",
			"configuration create --name x --file ", "devicemanagement certificates create --name x --file ", "bulkoperations create --group 1002 --operation ",
		} {
			r.blocked(command+"'"+path+"'", "Refused")
		}
	}
	result := r.try("c8y_write", "inventory create --data notes.txt")
	if !result.IsError ||
		strings.Contains(result.Raw, "private") {
		t.Errorf("got %s", result.JSON)
	}
	r.change("inventory create --data open.json")
}

// examplePolicy has the keys and values that the CLI's help gives as its example.
const examplePolicy = `mode: qual
approval: elicit
allow: [devices, inventory, alarms, events, measurements, operations, api]
deny: ["* delete"]
readCommands: ["mycompany list"]
denyPaths: ["~/.ssh"]
timeout: 2m
maxOutputBytes: 100000
`

func TestAFileGoesOnlyWhereNoGuardNeedsToReadIt(t *testing.T) {
	r := setup{files: map[string]string{"op.json": `{"deviceId":"2002","c8y_Command":{"text":"id"}}`}}.start(t)
	for _, request := range []string{
		"POST /devicecontrol/operations", "POST /DeviceControl/bulkoperations/", "POST /devicecontrol/new", "PUT /devicecontrol/operations/5001",
		"POST /inventory/managedObjects", "PUT /inventory/binaries/1",
	} {
		r.blocked("api "+request+" --file op.json", "cannot inspect")
	}
	r.blocked("api POST /service/rules --file op.json --data op.json", "device shell is off")
	r.change("api POST /inventory/binaries --file op.json")
	r.try("c8y_write", "api POST /service/own/import --file op.json")
	if r.last().Path != "/service/own/import" {
		t.Error("a microservice got no file")
	}
}

func TestThePolicyFileOfTheCLILoadsInEachFormat(t *testing.T) {
	for name, content := range map[string]string{
		"policy.yaml": examplePolicy,
		"policy.json": `{"mode":"qual","approval":"elicit","deny":["* delete"],"readCommands":["mycompany list"],"maxTimeout":"10m","noDefaultDeny":false,"allowDeviceShell":false}`,
		"policy.toml": "mode = 'qual'\napproval = 'elicit'\ndeny = ['* delete']\nreadCommands = ['mycompany list']\nconfirmDeviceShell = false\n",
	} {
		r := setup{
			args:  []string{"--policy", name, "--deny", "users"},
			files: map[string]string{name: content},
		}.start(t)
		expect(
			t,
			r.MustCall("c8y_session", nil),
			"[mode,approval,deny.0,deny.1,timeoutSeconds,tenant]",
			`["qual","elicit","users","* delete",120,"`+sample.ID+`"]`,
		)
		if out := r.Close(); !strings.Contains(out.Stderr, `--read "mycompany list" matches no command`) {
			t.Errorf("%s: no warning in %q", name, out.Stderr)
		}
	}
}

func TestEveryOptionOfTheCLIIsTakenInItsSpelling(t *testing.T) {
	r := newRig(
		t,
		strings.Fields(
			"--allow devices --allow api --allowDeviceShell=true --approval none --confirmDeviceShell=false --deny users --denyPath ~/.ssh "+
				"--maxOutput 5000 --maxTimeout 5m --mode dev --noDefaultDeny --noNotify --read devices --timeout 1m",
		)...)
	expect(t, r.MustCall("c8y_session", nil), "[deviceShell,deny,maxTimeoutSeconds]", `[true,["users"],300]`)
	r.try("c8y_read", "api /application/applications/1/bootstrapUser")
	if r.last().Method != http.MethodGet {
		t.Error("--noDefaultDeny did not open the route")
	}
}

func TestBadSettingsStopStartUp(t *testing.T) {
	for args, text := range map[string]string{
		"--policy|one-line.yaml": "give each key a line",
		"--mode|ci":              "prod, qual", "--maxOutput|0": "at least", "--confirmDeviceShell": "--allowDeviceShell", "--timeout|1h|--maxTimeout|1m": "longer than", "--dney|users": "deny",
	} {
		_, options := setup{
			args:  strings.Split(args, "|"),
			files: map[string]string{"one-line.yaml": strings.ReplaceAll(examplePolicy, "\n", " ")},
		}.prepare(
			t,
		)
		if out := sdktest.Run(t, server(), options); out.Code != 2 || !strings.Contains(out.Stderr, text) {
			t.Errorf("%s: exit %d: %s", args, out.Code, out.Stderr)
		}
	}
}
