package main

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/toolmill/toolmill/sdk/sdktest"
	sample "github.com/toolmill/toolmill/servers/c8y-mcp/internal/tenant"
)

// withDefaults starts a server on a dev session whose file has these settings.defaults.
func (s setup) withDefaults(t *testing.T, defaults string) *rig {
	t.Helper()
	s.args = append(s.args, "--session", "plant")
	r, options := s.prepare(t)
	host := strings.TrimPrefix(options.Env[3], "C8Y_HOST=")
	r.write(
		"sessions/plant.yaml",
		fmt.Sprintf(
			"host: %s\ntenant: %s\nusername: %s\npassword: %s\nsettings:\n  session: {mode: dev}\n  defaults: {%s}\n",
			host,
			sample.ID,
			sample.User,
			sample.Password,
			defaults,
		),
	)
	r.Client = sdktest.Start(t, server(), options)
	r.MustCall("c8y_session", nil)
	r.tenant.ClearRequests()
	return r
}

func TestADrySessionSendsNoWrite(t *testing.T) {
	loosening := []string{"C8Y_SETTINGS_DEFAULTS_DRY=false", "C8Y_SETTINGS_DEFAULTS_DRYPATTERN=nothing"}
	global := map[string]string{".go-c8y-cli/settings.yaml": "settings.defaults.dry: true"}
	for name, r := range map[string]*rig{
		"the file":            setup{args: []string{"--read", "alarms update"}}.withDefaults(t, "dry: true"),
		"a loosening shell":   setup{env: loosening}.withDefaults(t, "dry: true"),
		"the global settings": setup{files: global}.start(t),
		"a variable":          setup{env: []string{"C8Y_SETTINGS_DEFAULTS_DRY=true"}}.withDefaults(t, ""),
	} {
		for _, command := range []string{"events delete 4101", "events delete 4101 --dry=false", "alarms update 4001 --text x", "api DELETE /event/events/4101"} {
			expect(t, r.change("%s", command), "dryRun", "true")
		}
		expect(t, r.read("events get 4101"), "id", `"4101"`)
		expect(t, r.MustCall("c8y_session", nil), "dryRun", "true")
		if len(r.tenant.Writes()) > 0 {
			t.Errorf("%s: a write was sent", name)
		}
	}
}

func TestADryPatternSelectsTheCommands(t *testing.T) {
	for _, pattern := range []string{"events delete", "!alarms"} {
		r := setup{}.withDefaults(t, "dry: true, dryPattern: '"+pattern+"'")
		expect(t, r.change("events delete 4101"), "dryRun", "true")
		expect(t, r.change("api DELETE /event/events/4101"), "dryRun", "true")
		expect(t, r.change("alarms update 4001 --text x"), "text", `"x"`)
	}
}

func TestTheSessionsOtherRestrictionsHold(t *testing.T) {
	r := setup{env: []string{"C8Y_SETTINGS_DEFAULTS_MAXJOBS=0"}}.withDefaults(t, "maxJobs: 2, abortOnErrors: 1")
	r.blocked("alarms update 4001,4002,4003 --text x", "maxJobs allows 2")
	r.change("alarms update 4001,4002 --text x")
	expect(t, r.try("c8y_read", "alarms get 999,4001"), "outcomes.#.outcome", `["failed","skipped"]`)

	// This client cannot be asked.
	r = setup{}.withDefaults(t, "confirm: true")
	r.blocked("events delete 4101", "settings.defaults.confirm")
	r.read("events get 4101")

	for _, defaults := range []string{"processingMode: transient", "header: ['X-Cumulocity-Processing-Mode: TRANSIENT']"} {
		r = setup{}.withDefaults(t, defaults)
		r.blocked("alarms update 4001 --text x --processingMode PERSISTENT", "TRANSIENT")
		r.change("alarms update 4001 --text x")
		if mode := r.last().Header.Get("X-Cumulocity-Processing-Mode"); mode != "TRANSIENT" {
			t.Errorf("%s: the mode is %q", defaults, mode)
		}
	}
}

func TestTheSessionsDelaysAndTimeoutHold(t *testing.T) {
	for defaults, sent := range map[string]int{"delay: 1h": 1, "delayBefore: 3600000": 0} {
		r := setup{args: []string{"--timeout", "1s"}}.withDefaults(t, defaults)
		result := r.try("c8y_write", "alarms update 4001,4002 --text x")
		if result.Get("type").Str != "timeout" || len(r.tenant.Writes()) != sent {
			t.Errorf("%s: %d writes, and %s", defaults, len(r.tenant.Writes()), result.JSON)
		}
	}
	slow := func(_ http.ResponseWriter, r *http.Request) bool {
		if r.URL.Path == "/event/events/4101" {
			select {
			case <-r.Context().Done():
			case <-time.After(10 * time.Second):
			}
		}
		return false
	}
	setup{wrap: intercept(slow)}.withDefaults(t, "timeout: 50ms").fails("events get 4101", "timeout")
}

func TestAFlagReplacesTheListsThatPermitAndAddsToThoseThatDeny(t *testing.T) {
	r := setup{
		args: []string{
			"--policy",
			"p.yaml",
			"--allow",
			"alarms",
			"--allow",
			"devices",
			"--deny",
			"users",
			"--read",
			"alarms update",
		},
		files: map[string]string{"p.yaml": "allow: [events, alarms]\ndeny: [tenants]\nreadCommands: [alarms create]\n"},
	}.start(t)
	expect(
		t,
		r.MustCall("c8y_session", nil),
		"[allow,readCommands,deny.0,deny.1]",
		`[["alarms","devices"],["alarms update"],"users","tenants"]`,
	)
	r.blocked("events list", "not among")

	empty := setup{
		args:  []string{"--policy", "p.yaml"},
		files: map[string]string{"p.yaml": "allow: []\ndeny: []\nreadCommands: []\n"},
	}
	empty.start(t).read("events list")
}

func TestASecretOptionIsInNoLogAndIsShownOnlyIfRevealed(t *testing.T) {
	const secret = "option-secret-value"
	for args, revealed := range map[string]bool{"": false, "--reveal *": true, "--noDefaultDeny": true} {
		r := setup{args: strings.Fields("--audit-log audit.jsonl " + args)}.withDefaults(t, "")
		r.change("tenantoptions create --category mail --key credentials.apikey --value %s", secret)
		r.try("c8y_write", `tenantoptions updateBulk --category mail --data '{"credentials.smtp":"`+secret+`"}'`)
		stored := r.read("tenantoptions get --category mail --key credentials.apikey --select value")
		if strings.Contains(stored.Raw, secret) != revealed {
			t.Errorf("%q: got %s", args, stored.JSON)
		}
		r.Close()
		logs, _ := filepath.Glob(filepath.Join(r.home, "activitylog", "*.json"))
		for _, log := range append(logs, filepath.Join(r.dir, "audit.jsonl")) {
			text, err := os.ReadFile(log)
			if err != nil || !strings.Contains(string(text), "tenantoptions") ||
				strings.Contains(string(text), secret) {
				t.Errorf("%q: %s has %s (%v)", args, log, text, err)
			}
		}
	}
}
