package activity_test

import (
	"context"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/toolmill/toolmill/internal/rigs/need"
	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/sdk/app"
	"github.com/toolmill/toolmill/sdk/dispatch"
	"github.com/toolmill/toolmill/sdk/rest"
	"github.com/toolmill/toolmill/sdk/sdktest"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/activity"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/session"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/tenant"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/tenant/tenanttest"
)

type args struct {
	Command string `json:"command"`
	Stdin   string `json:"stdin,omitzero"`
}

// prepare takes "METHOD PATH", and refuses every other line.
func prepare(ctx context.Context, in args) (sdk.Action, error) {
	method, path, _ := strings.Cut(in.Command, " ")
	if !strings.HasPrefix(path, "/") {
		return nil, sdk.Refusedf("the command is denied")
	}
	client, err := rest.ClientFrom(ctx)
	if err != nil {
		return nil, err
	}
	request := client.NewRequest(method, path, rest.Content{})
	request.SetHeader("Accept", "application/json")
	return client.Action(request), nil
}

// start serves an environment session whose writes are all declined. Logged
// returns the lines that were added since it was last called.
func start(t *testing.T, env ...string) (client *sdktest.Client, file string, logged func() []gjson.Result) {
	host, stop, err := tenanttest.New(tenant.Options{}).Listen()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(stop)
	tool := func(name string) *sdk.Tool {
		return sdk.Planned(
			sdk.Tool{
				Name:        name,
				Description: "Runs.",
				Collection:  "c8y",
				Slices:      []string{"delete"},
				Effect:      sdk.Delete,
			},
			prepare,
		)
	}
	decline := func(a *app.App) {
		a.Dispatch.Confirm = append(
			a.Dispatch.Confirm,
			func(context.Context, *dispatch.Call) error { return dispatch.Declinedf("the user said no") },
		)
	}
	sessions := func(a *app.App) {
		session.Feature(session.Options{Client: activity.Watch, FirstLog: activity.Offer(a)})(a)
	}
	home := t.TempDir()
	client = sdktest.Start(t, app.Server{
		Name: "log", Prefix: "log", Catalog: sdk.Catalog{}.With(tool("c8y_write"), tool("typed")),
		Features: []app.Feature{sessions, decline},
	}, sdktest.Options{Env: append(env, "HOME="+home, "C8Y_SESSION_HOME="+home, "C8Y_HOST="+host, "C8Y_TENANT="+tenant.ID,
		"C8Y_USER="+tenant.User, "C8Y_PASSWORD="+tenant.Password, "C8Y_MODE=dev")})
	file = filepath.Join(home, "activitylog", "c8y.activitylog."+time.Now().Format(time.DateOnly)+".json")
	seen := 0
	return client, file, func() (lines []gjson.Result) {
		data, _ := os.ReadFile(file)
		for line := range strings.Lines(string(data[seen:])) {
			if !gjson.Valid(line) {
				t.Errorf("a line is not JSON: %s", line)
			}
			lines = append(lines, gjson.Parse(line))
		}
		seen = len(data)
		return lines
	}
}

func TestACallIsLoggedWithTheMembersThatTheCLIWrites(t *testing.T) {
	sample, err := os.ReadFile(need.Shared(t, "cumulocity/activitylog.sample.jsonl"))
	if err != nil {
		t.Fatal(err)
	}
	client, _, logged := start(t)
	client.MustCall("c8y_write", args{Command: "GET /inventory/managedObjects/2002?text=a%26b"})
	lines := logged()
	if len(lines) != 2 || !regexp.MustCompile(`^[a-zA-Z]{8}$`).MatchString(lines[0].Get("ctx").Str) ||
		lines[0].Get("ctx").Str != lines[1].Get("ctx").Str {
		t.Fatalf("got %v", lines)
	}
	for i, theirs := range slices.Collect(strings.Lines(string(sample))) {
		want := strings.TrimSuffix(gjson.Get(theirs, "@keys").Raw, "]")
		if !strings.HasPrefix(lines[i].Get("@keys").Raw, want) ||
			lines[i].Get("time").Time().IsZero() {
			t.Errorf("want the members %s, got %s", want, lines[i])
		}
	}
	if got := lines[1].Get("[type,method,path,query,accept,statusCode,responseSelf]").Raw; got !=
		`["request","GET","/inventory/managedObjects/2002","text=a&b","application/json",200,"https://t12345.demo.invalid/inventory/managedObjects/2002"]` {
		t.Errorf("got %s", got)
	}
}

func TestACallThatDoesNotSucceedIsLoggedToo(t *testing.T) {
	client, _, logged := start(t)
	for _, c := range []struct {
		tool string
		args any
		want string
	}{
		{"c8y_write", `{"command":7}`, `[["c8y_write","{\"command\":7}"],"mcp:c8y_write","refused","Invalid Input"]`},
		{"c8y_write", args{Command: `c8y users get --id 'a "b'`}, `[["users","get","--id","a \"b"],"mcp:c8y_write","refused","the command is denied"]`},
		{"c8y_write", args{Command: "a | b\nc"}, `[["a | b\nc"],"mcp:c8y_write","refused","the command is denied"]`},
		{"c8y_write", args{Command: "DELETE /event/events"}, `[["DELETE","/event/events"],"mcp:c8y_write","declined","the user said no"]`},
		{"typed", args{Command: "GET /alarm/alarms/9"}, `[["typed","{\"command\":\"GET /alarm/alarms/9\"}"],"mcp:typed","failed","Not Found"]` +
			`[404,{"error":"general/Not Found","message":"There is no alarm '9'."}]`},
	} {
		client.Call(c.tool, c.args)
		var got string
		for _, line := range logged() {
			got += line.Get("[arguments,message,outcome,reason,statusCode,responseError]").Raw
		}
		if got != c.want {
			t.Errorf("got  %s\nwant %s", got, c.want)
		}
	}
}

func TestNoSecretIsLogged(t *testing.T) {
	client, _, logged := start(t)
	for command, kept := range map[string]string{
		"users create --password S3CRET --email a@b.c":                           "a@b.c",
		"users create --password --S3CRET":                                       "--password",
		"tenants create --adminPass=S3CRET --company x":                          "--adminPass=",
		"devices list -P S3CRET":                                                 "-P",
		"devices list -PS3CRET":                                                  "-P",
		"api /x -H 'Authorization: Basic S3CRET'":                                "Authorization:",
		"tenantoptions create --value S3CRET --key credentials.db":               "credentials.db",
		`tenantoptions create --data '{"key":"credentials.a","value":"S3CRET"}'`: "credentials.a",
		"tenantoptions create --data value=S3CRET,key=credentials.a":             "--data",
		"tenantoptions updateBulk --data credentials.a=S3CRET":                   "credentials.a=",
		`inventory create --data '{"a":[{"api\u004bey":{"x":"S3CRET"}}],"n":1}'`: `\"n\":1`,
		`inventory create --data='{"a":"{\"token\":\"S3CRET\"}"}'`:               "token",
		"inventory create --data 'name=x,my.password=a,S3CRET'":                  "name=x",
		"firmware versions create --url https://me:S3CRET@files.invalid/a":       "https://",
		"users create --password 'S3CRET":                                        "users create",
		"remoteaccess connect ssh --device 1 -- 'mysql --password=S3CRET'":       "mysql",
		"GET /alarm/alarms?token=S3CRET":                                         "token=",
		"devices list --name " + tenant.Password:                                 "--name",
		"tenantoptions create --key shift --value 06:00":                         "06:00",
	} {
		client.Call("c8y_write", args{Command: command, Stdin: "S3CRET"})
		var text string
		for _, line := range logged() {
			text += line.Raw
		}
		if strings.Contains(text, "S3CRET") || strings.Contains(text, tenant.Password) ||
			!strings.Contains(text, kept) {
			t.Errorf("%s was logged as %s", command, text)
		}
	}
}

func TestTheFileIsPrivateAndKeepsWhatItHeld(t *testing.T) {
	client, file, logged := start(t)
	if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(file, []byte("{}\n"), 0o644); err != nil {
		t.Fatal(err)
	}
	var calls sync.WaitGroup
	for range 20 {
		calls.Go(func() { client.Call("c8y_write", args{Command: "GET /alarm/alarms"}) })
	}
	calls.Wait()
	info, err := os.Stat(file)
	if lines := logged(); err != nil || len(lines) != 41 || runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("got %d lines in %v (%v)", len(lines), info, err)
	}
}

func TestTheSessionsSettingsSayWhatIsLogged(t *testing.T) {
	for setting, want := range map[string]int{"C8Y_SETTINGS_ACTIVITYLOG_ENABLED=false": 0, "C8Y_SETTINGS_ACTIVITYLOG_METHODFILTER=POST PUT": 1} {
		client, _, logged := start(t, setting)
		client.MustCall("c8y_write", args{Command: "GET /alarm/alarms"})
		if lines := logged(); len(lines) != want {
			t.Errorf("%s: got %v", setting, lines)
		}
	}
}

func TestALogThatCannotBeWrittenIsReportedOnce(t *testing.T) {
	client, file, _ := start(t)
	if err := os.MkdirAll(file, 0o700); err != nil {
		t.Fatal(err)
	}
	for range 2 {
		client.MustCall("c8y_write", args{Command: "GET /alarm/alarms"})
	}
	if stderr := client.Close().Stderr; strings.Count(stderr, "missing from the activity log") != 1 {
		t.Errorf("stderr has %q", stderr)
	}
}
