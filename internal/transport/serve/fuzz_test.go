package serve_test

import (
	"context"
	"encoding/json"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolmill/toolmill/internal/rigs/awkward"
	"github.com/toolmill/toolmill/internal/transport/serve"
	"github.com/toolmill/toolmill/sdk"
)

func FuzzALineGetsAtMostOneAnswerAndTheServerGoesOn(f *testing.F) {
	for _, members := range awkward.Texts(120, `"id":1,`, `"id":"\u0061",`, `"id":null,`, `"id":1.5,`, `"method":"tools/call",`, `"id":2,"method":"tools/call",`, `"id":3,"method":"tools/list",`,
		`"Method":"tools/call",`, `"method":"initialize",`, `"params":{"name":"echo","arguments":{"a":1}},`, `"params":[],`, `"params":{"name":1,"_meta":null},`, `"result":{},`, "\xff", `"`) {
		f.Add("{" + members + `"jsonrpc":"2.0"}`)
	}
	f.Add(`[` + call(1, "echo") + `]`)
	f.Fuzz(func(t *testing.T, line string) {
		if strings.Contains(line, "\n") || strings.Contains(line, "last") {
			return
		}
		var calls atomic.Int32
		counting := answering(func(context.Context, string, jsontext.Value) *sdk.Result {
			calls.Add(1)
			return object("{}")
		})
		var answers []string
		alive := false
		for _, message := range transcript(t, serve.Options{Dispatcher: counting}, " "+line+"\n"+request(`"last"`, "ping", "")+"\n") {
			if message.Get("id").Str == "last" {
				alive = true
			} else if !message.Get("method").Exists() {
				answers = append(answers, message.Raw)
			}
		}
		if !alive || len(answers) > 1 {
			t.Fatalf("%q was answered with %q, and the next line: %t", line, answers, alive)
		}
		// What is left is for lines that every parser reads alike.
		var sent map[string]any
		if !jsontext.Value(line).IsValid() || json.Unmarshal([]byte(line), &sent) != nil {
			return
		}
		if calls.Load() > 0 && (sent["method"] != "tools/call" || sent["id"] == nil) {
			t.Errorf("%s ran a tool", line)
		}
		method, _ := sent["method"].(string)
		switch id := sent["id"].(type) {
		case string, float64:
			if _, isResponse := sent["result"]; isResponse || method == "" || method == "subscriptions/listen" ||
				sent["jsonrpc"] != "2.0" {
				return
			}
			var answer map[string]any
			if len(answers) == 0 || json.Unmarshal([]byte(answers[0]), &answer) != nil || answer["id"] != id ||
				(answer["result"] == nil) == (answer["error"] == nil) {
				t.Errorf("%s was answered with %q", line, answers)
			}
		}
	})
}
