package main

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/toolmill/toolmill/internal/rigs/awkward"
	"github.com/toolmill/toolmill/internal/text/rawjson"
	"github.com/toolmill/toolmill/sdk/sdktest"
)

func TestNoOutputShowsAPasswordOrPassphrase(t *testing.T) {
	var echo atomic.Pointer[http.HandlerFunc]
	var atLogin atomic.Bool
	r, options := setup{wrap: func(http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, in *http.Request) {
			if atLogin.Load() || in.URL.Path == "/echo" {
				(*echo.Load())(w, in)
				return
			}
			w.Header().Set("Content-Type", "application/json")
			_, _ = fmt.Fprint(w, `{"name":"t1","userName":"me","id":"me"}`)
		})
	}}.prepare(t)
	host := strings.TrimPrefix(options.Env[3], "C8Y_HOST=")
	session := func(name, password, login string) {
		r.write(
			"sessions/"+name+".json",
			fmt.Sprintf(
				`{"host":%q,"tenant":"t1","username":"me","password":%s,"settings":{"login":{"type":%q},"session":{"mode":"dev"}}}`,
				host,
				rawjson.Quote(password),
				login,
			),
		)
	}
	session("basic", awkward.Canary, "BASIC")
	session("form", awkward.Canary, "OAUTH2_INTERNAL")
	session("sealed", "{encrypted}"+strings.Repeat("ab", 70), "BASIC")
	r.write("sessions/broken.yaml", "host: "+host+"\npassword: \""+awkward.Canary+"\"\n")
	run := func(what, session string, args ...string) {
		launch := options
		launch.Env = slices.Clip(options.Env[:3])
		launch.Args = append([]string{"--noNotify", "--audit-log", "audit.log", "--session", session}, args...)
		if session == "sealed" {
			launch.Env = append(launch.Env, "C8Y_PASSPHRASE="+awkward.Canary)
		}
		out := sdktest.Run(t, server(), launch)
		if awkward.Leak(out.Stdout+out.Stderr) != "" ||
			out.Stdout+out.Stderr == "" {
			t.Errorf("%s, with the session %s, shows: %s", what, session, awkward.Leak(out.Stdout+out.Stderr))
		}
	}
	call := []string{"--call", "c8y_write", "--call-args", `{"command":"api POST /echo --data a=1"}`}
	for how, handler := range awkward.Echoes() {
		echo.Store(&handler)
		atLogin.Store(true)
		run(how+" at login", "basic", call...)
		run(how+" at login", "form", call...)
		atLogin.Store(false)
		run(how, "basic", call...)
	}
	for _, session := range []string{"basic", "sealed", "broken"} {
		for _, args := range [][]string{{"--help"}, {"--debug-config"}, {"--print-config", "vscode"}, {"--call", "c8y_session"}, append(call, "--dry-run")} {
			run(args[0], session, args...)
		}
	}
	logs, _ := filepath.Glob(filepath.Join(r.home, "activitylog", "*.json"))
	if len(logs) == 0 {
		t.Error("there is no activity log")
	}
	for _, log := range append(logs, filepath.Join(r.dir, "audit.log")) {
		if text, err := os.ReadFile(log); err != nil || awkward.Leak(string(text)) != "" {
			t.Errorf("%s shows: %s %v", log, awkward.Leak(string(text)), err)
		}
	}
}
