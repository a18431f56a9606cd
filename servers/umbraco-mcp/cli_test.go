package main

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"github.com/toolmill/toolmill/internal/engine/policy"
	"github.com/toolmill/toolmill/sdk/sdktest"
	"github.com/toolmill/toolmill/servers/umbraco-mcp/internal/demo"
)

func TestEachWayToGiveCredentialsWorks(t *testing.T) {
	site := launchSite(t, demo.Options{})
	dir := dotenvFolder(t, strings.Join(site.env, "\n"))
	for name, options := range map[string]sdktest.Options{
		"flags":       {Args: []string{"--umbraco-client-id=" + demo.ClientID, "--umbraco-client-secret=" + demo.ClientSecret, "--umbraco-base-url=" + site.url}},
		"environment": {Env: site.env},
		"found .env":  {Dir: dir},
		"named .env":  {Args: []string{"--env", filepath.Join(dir, ".env")}},
		"the demo":    {Args: []string{"--demo"}, Env: []string{"UMBRACO_TOKEN=for-a-real-site"}},
	} {
		if pages := sdktest.Start(t, server(), options).
			MustCall("get-document-root", nil); !strings.Contains(pages.JSON, demo.HomeID) {
			t.Errorf("%s: got %s", name, pages.JSON)
		}
	}
}

func dotenvFolder(t *testing.T, content string) string {
	t.Helper()
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, ".env"), []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return dir
}

func TestASecretInAWindowsEnvFileArrivesAsTyped(t *testing.T) {
	const secret = `pa$W0rd\new${HOME}#1`
	site := launchSite(t, demo.Options{})
	text := "UMBRACO_BASE_URL=" + site.url + "\r\nUMBRACO_CLIENT_ID=me\r\nUMBRACO_CLIENT_SECRET=\"" + secret + "\"\r\n"
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	if err != nil {
		t.Fatal(err)
	}
	for name, content := range map[string]string{"Notepad": "\uFEFF" + text, "PowerShell": utf16} {
		site.ClearRequests()
		out := sdktest.Run(
			t,
			server(),
			sdktest.Options{Args: []string{"--call=get-document-root"}, Dir: dotenvFolder(t, content)},
		)
		if got := site.lastLogin(t).
			Get("client_secret"); got != secret ||
			strings.Contains(out.Stdout+out.Stderr, "W0rd") {
			t.Errorf("%s: Umbraco got %q, and the run gave %+v", name, got, out)
		}
	}
}

func TestMistakesStopStartUpBeforeAnyRequest(t *testing.T) {
	site := launchSite(t, demo.Options{})
	for _, tc := range []struct{ arg, env, dotenv, want string }{
		{arg: "--umbraco-read-only", want: `"--umbraco-readonly"`},
		{env: "UMBRACO_INCLUDE_SLICES=raed", want: `"read"`},
		{env: "UMBRACO_READ_ONLY=true", want: `"UMBRACO_READONLY"`},
		{env: "UMBRACO_EXCLUDE_TOOLS=delete-documnet", want: `"delete-document"`},
		{env: "UMBRACO_BASE_URL=", dotenv: "UMBRACO_BASE_URL=" + site.url, want: "pass it with --env"},
		{arg: "--demo --base-url=" + site.url, want: "cannot be used together"},
	} {
		name, _, _ := strings.Cut(tc.env, "=")
		env := slices.DeleteFunc(
			slices.Clone(site.env),
			func(pair string) bool { return strings.HasPrefix(pair, name+"=") },
		)
		out := sdktest.Run(
			t,
			server(),
			sdktest.Options{Args: strings.Fields(tc.arg), Env: append(env, tc.env), Dir: dotenvFolder(t, tc.dotenv)},
		)
		if out.Code != 2 || out.Stdout != "" || !strings.Contains(out.Stderr, tc.want) || len(site.Requests()) > 0 {
			t.Errorf("%+v: got %+v", tc, out)
		}
	}
}

func TestReadonlyIsOnWhateverAFoundEnvFileSays(t *testing.T) {
	site := launchSite(t, demo.Options{})
	client := sdktest.Start(
		t,
		server(),
		sdktest.Options{Env: append(site.env, "UMBRACO_READONLY=1"), Dir: dotenvFolder(t, "UMBRACO_READONLY=false")},
	)
	tools := client.List()
	if len(tools) < 200 ||
		slices.ContainsFunc(tools, func(tool sdktest.Tool) bool { return !tool.Annotations.ReadOnly }) {
		t.Errorf("got %v", client.Names())
	}
	if result := client.Call("delete-document", byID(demo.AboutID)); !result.IsError || len(site.Writes()) > 0 {
		t.Errorf("got %s", result.JSON)
	}
}

func TestIntrospectionWithoutCredentials(t *testing.T) {
	run := func(args ...string) sdktest.Output { return sdktest.Run(t, server(), sdktest.Options{Args: args}) }
	out := run("--list-tools")
	if out.Code != 0 || !strings.Contains(out.Stderr, "skipped ") ||
		strings.Contains(out.Stdout, "\ndelete-document ") ||
		!strings.Contains(out.Stdout, "\nget-server-status ") {
		t.Errorf("got %+v", out)
	}
	if out := run("--list-tools", "--json", "--all-tools"); int(
		gjson.Get(out.Stdout, "#").Int(),
	) != len(server().Catalog.Tools) {
		t.Errorf("--all-tools lists %s tools: %s", gjson.Get(out.Stdout, "#"), out.Stderr)
	}
	if out := run("--describe-tool", "get-content-by-id", "--all-tools"); gjson.Get(
		out.Stdout,
		"[name,inputSchema.properties.id.type]",
	).Raw != `["get-document-by-id","string"]` {
		t.Errorf("got %+v", out)
	}
}

func TestAModeWorksAsACollection(t *testing.T) {
	out := sdktest.Run(t, server(), sdktest.Options{
		Args: []string{"--list-tools", "--all-tools"},
		Env:  []string{"UMBRACO_INCLUDE_SLICES=read,list,search", "UMBRACO_INCLUDE_TOOL_COLLECTIONS=content,media"},
	})
	for name, want := range map[string]bool{"get-document-by-id": true, "get-media-by-id": true, "delete-document": false, "get-template": false} {
		if strings.Contains(out.Stdout, "\n"+name+" ") != want {
			t.Errorf("%s should be listed: %t; %s", name, want, out.Stderr)
		}
	}
}

func TestAnyFiltersListWhatIsServedAndNothingElseReachesUmbraco(t *testing.T) {
	catalog := server().Catalog
	collections := map[string]bool{}
	sliceNames := map[string]bool{}
	var modes []string
	for _, mode := range catalog.Modes {
		modes = append(modes, mode.Name)
	}
	for _, tool := range catalog.Tools {
		collections[tool.Collection] = true
		for _, slice := range policy.Slices(tool) {
			sliceNames[slice] = true
		}
	}
	groups := append(slices.Sorted(maps.Keys(collections)), modes...)
	cuts := slices.Sorted(maps.Keys(sliceNames))
	tools := []string{"get-*", "*document*", "delete-*", "get-content-by-id", "*-root"}
	filters := map[string][]string{
		"tool-modes":               modes,
		"include-tool-collections": groups,
		"exclude-tool-collections": groups,
		"include-slices":           cuts,
		"exclude-slices":           cuts,
		"include-tools":            tools,
		"exclude-tools":            tools,
		"readonly":                 {"true"},
	}
	mixes := rapid.Custom(func(t *rapid.T) (args []string) {
		for _, name := range rapid.SliceOfNDistinct(rapid.SampledFrom(slices.Sorted(maps.Keys(filters))), 1, 4, rapid.ID).Draw(t, "filters") {
			values := rapid.SliceOfNDistinct(rapid.SampledFrom(filters[name]), 1, min(6, len(filters[name])), rapid.ID).
				Draw(t, name)
			args = append(args, "--umbraco-"+name+"="+strings.Join(values, ","))
		}
		return args
	})
	sites := []*liveSite{launchSite(t, demo.Options{}), launchSite(t, demo.Options{User: reader()})}
	for seed := range 30 {
		site := sites[seed%2]
		args := mixes.Example(seed)
		printed := jsontext.Value(site.run(t, append(args, "--list-tools", "--json")...).Stdout)
		client := site.start(t, args...)
		if err := printed.Compact(); err != nil || string(printed) != string(client.ListJSON()) {
			t.Fatalf("%v: --list-tools differs from tools/list", args)
		}
		listed := client.Names()
		site.ClearRequests()
		var hidden []string
		for _, tool := range catalog.Tools {
			if !slices.Contains(listed, tool.Name) {
				hidden = append(append(hidden, tool.Name), tool.Aliases...)
			}
		}
		for _, name := range hidden {
			if result := client.Call(name, nil); result.Get("type").Str != "unknown_tool" || len(site.Requests()) > 0 {
				t.Fatalf("%v: %s is not listed, and gave %s", args, name, result.JSON)
			}
		}
		client.Close()
		if len(hidden) > 0 {
			if out := site.run(
				t,
				append(args, "--call", hidden[seed%len(hidden)])...); gjson.Get(
				out.Stdout,
				"type",
			).Str != "unknown_tool" {
				t.Fatalf("%v: --call gave %+v", args, out)
			}
		}
	}
}
