package main

import (
	"net/http"
	"strings"
	"testing"

	"github.com/toolmill/toolmill/internal/rigs/need"
	"github.com/toolmill/toolmill/sdk/sdktest"
	"github.com/toolmill/toolmill/sdk/sdktest/speccheck"
	sample "github.com/toolmill/toolmill/servers/c8y-mcp/internal/tenant"
)

func TestOnATenantThatIsHeldToTheSpec(t *testing.T) {
	spec := speccheck.Load(t, need.Shared(t, "cumulocity/openapi.json"))
	start := func(t *testing.T, options sample.Options) *rig {
		return setup{
			tenant: options,
			files:  map[string]string{"image.bin": "\x00firmware", "pump.toml": "speed = 1"},
			wrap: func(next http.Handler) http.Handler {
				return spec.Wrap(t, next, speccheck.Options{Skip: sample.Unspecified})
			},
		}.start(t)
	}
	t.Run("an agent looks after a pump", func(t *testing.T) { looksAfterAPump(t, start(t, sample.Options{})) })
	t.Run(
		"so does one with inventory roles",
		func(t *testing.T) { looksAfterAPump(t, start(t, sample.Options{InventoryRoles: true})) },
	)
	t.Run(
		"each preset lists what it created",
		func(t *testing.T) { presetsListWhatTheyCreated(t, start(t, sample.Options{})) },
	)
	t.Run("every command of the core API", func(t *testing.T) { everyCommandFitsTheSpec(t, spec) })
	t.Run(
		"files are stored and sent to devices",
		func(t *testing.T) { filesReachDevices(t, start(t, sample.Options{})) },
	)
}

func TestTheDemoNeedsNoSettings(t *testing.T) {
	looksAfterAPump(t, &rig{t: t, Client: sdktest.Start(t, server(), sdktest.Options{Args: []string{"--demo"}})})
}

func looksAfterAPump(t *testing.T, r *rig) {
	expect(
		t,
		r.read("c8y devices get --id 'Pump 1' --select id,c8y_Hardware.serialNumber"),
		"@this",
		`{"c8y_Hardware":{"serialNumber":"PU-0001"},"id":"2002"}`,
	)

	seen := map[string]bool{}
	for page, calls := "1", 0; page != ""; calls++ {
		result := r.read("alarms list --device 'Pump 1' --pageSize 3 --currentPage %s --select id", page)
		if calls == 0 {
			result = r.read("alarms list --device 'Pump 1' --pageSize 3 --select id")
		}
		for _, id := range result.Get("items.#.id").Array() {
			if seen[id.Str] || calls > 10 {
				t.Fatalf("alarm %s came twice", id.Str)
			}
			seen[id.Str] = true
		}
		page = result.Get("nextPage").String()
	}
	if len(seen) != 7 {
		t.Errorf("the pages held %d of 7 alarms", len(seen))
	}
	all := r.read("measurements list --device 'Pump 1' --includeAll --pageSize 10")
	expect(t, all, "items.#", "48")
	expect(t, all, "nextPage", "")
	expect(t, r.read("measurements list --device 'Pump 1' --dateFrom -1h --includeAll"), "items.#", "2")

	expect(t, r.change("alarms update %s --status acknowledged", sample.AlarmID), "status", `"ACKNOWLEDGED"`)
	expect(t, r.read("alarms count --device 'Pump 1' --status ACKNOWLEDGED"), "value", "2")

	id := r.change(`operations create --device "Pump 1" --description Restart --data '{"c8y_Restart":{}}'`).
		Get("id").
		Str
	expect(t, r.read("operations wait --id %s", id), "status", `"SUCCESSFUL"`)
}

func presetsListWhatTheyCreated(t *testing.T, r *rig) {
	for _, preset := range []struct{ words, create, scope, name string }{
		{"devices", "--name n1", "", "n1"},
		{"agents", "--name n2", "", "n2"},
		{"devicegroups", `--name "Bob's line"`, "", `"Bob's line"`},
		{"smartgroups", `--name n4 --query "type eq 'x'"`, "", "n4"},
		{"deviceprofiles", "--name n5 --deviceType x", "", "n5"},
		{"configuration", "--name n6 --url https://files.demo.invalid/c --deviceType x", "", "n6"},
		{"firmware", "--name n7", "", "n7"},
		{"firmware versions", "--version 2 --url https://files.demo.invalid/f", "--firmware n7", "2"},
		{"firmware patches", "--version 2.1 --dependencyVersion 2 --url https://files.demo.invalid/p", "--firmware n7", "2.1"},
		{"software", "--name n8", "", "n8"},
		{"software versions", "--version 3.0 --url https://files.demo.invalid/s", "--software n8", "3.0"},
		{"devices services", "--name n9 --serviceType systemd --status up", "--device n1", "n9"},
		{"microservices", "--name n10 --key n10-key", "", "n10"},
		{"usergroups", "--name n11", "", "n11"},
	} {
		id := r.change("%s create %s %s", preset.words, preset.create, preset.scope).Get("id").String()
		found := r.read("%s list %s --includeAll", preset.words, preset.scope)
		if !strings.Contains(
			found.Get("items.#.id").Raw,
			id,
		) {
			t.Errorf("%s list lacks %s: %s", preset.words, id, found.JSON)
		}
		if got := r.read("%s get --id %s %s", preset.words, preset.name, preset.scope).Get("id").String(); got != id {
			t.Errorf("%s get by name gave %s, want %s", preset.words, got, id)
		}
		if preset.words != "devices" && preset.words != "agents" && lists(r.read("devices list --includeAll"), id) {
			t.Errorf("devices list has what %s created", preset.words)
		}
	}
	expect(t, r.read("firmware versions list --firmware n7"), "items.#", "1")
	expect(t, r.read("configuration list --deviceType x"), "items.#.name", `["n6"]`)
}

func filesReachDevices(t *testing.T, r *rig) {
	url := r.change("firmware versions create --firmware pump-firmware --version 1.2.0 --file image.bin").
		Get("c8y_Firmware.url").
		Str
	_, file, _ := strings.Cut(url, "/inventory/binaries/")
	if _, content := r.tenant.Do(http.MethodGet, "/inventory/binaries/"+file, ""); content != "\x00firmware" {
		t.Errorf("the file at %s holds %q", url, content)
	}
	install := r.change("firmware versions install --device 'Pump 1' --firmware pump-firmware --version 1.2.0")
	expect(t, install, "c8y_Firmware.[name,version,url]", `["pump-firmware","1.2.0","`+url+`"]`)
	software := r.change("software versions install --device 'Pump 1' --software vibration-monitor --version 2.3.0")
	expect(
		t,
		software,
		"c8y_SoftwareUpdate.0.[action,name,url]",
		`["install","vibration-monitor","https://files.demo.invalid/2.3.0"]`,
	)

	stored := r.change("configuration create --name slow --configurationType pump.toml --file pump.toml").Get("url").Raw
	expect(
		t,
		r.change("configuration send --device 'Pump 1' --configuration slow"),
		"c8y_DownloadConfigFile.[type,url]",
		`["pump.toml",`+stored+`]`,
	)

	id := r.change("binaries create --file pump.toml --type text/plain").Get("id").Str
	got := r.read("binaries get %s", id)
	if !strings.Contains(got.Raw, "speed = 1") &&
		!strings.Contains(got.Raw, "c3BlZWQgPSAx") {
		t.Errorf("the download is %s", got.Raw)
	}
	expect(t, r.change("events createBinary --id 4101 --file pump.toml"), "name", `"pump.toml"`)
}
