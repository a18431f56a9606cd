package httpapp_test

import (
	"context"
	"crypto/rand"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/toolmill/toolmill/internal/rigs/need"
	"github.com/toolmill/toolmill/internal/transport/serve"
	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/sdk/app"
	"github.com/toolmill/toolmill/sdk/app/httpapp"
)

// expectedFailures lists what may fail. Each entry is a scenario, a pattern of
// scenarios, or the id of a single check.
var expectedFailures = []string{
	// The server declares no resources.
	"resources-*",
	"sep-2164-resource-not-found",
	"sep-2549-resources-list-caching-hints",
	"sep-2549-resources-templates-list-caching-hints",
	// It declares no completions, no logging and no tasks extension.
	"completion-complete",
	"logging-set-level",
	"tools-call-with-logging",
	"tasks-*",
	// These need a tool that asks the client for sampling or roots, which the SDK never does.
	"tools-call-sampling",
	"input-required-result-basic-sampling",
	"input-required-result-basic-list-roots",
	"input-required-result-multiple-input-requests",
	"input-required-result-capability-check",
	"sep-2575-server-rejects-undeclared-capability",
	"sep-2575-missing-capability-http-400",
	// Only tools ask questions; prompts do not.
	"input-required-result-non-tool-request",
}

// runConformance runs a version of the official suite. It returns the checks of
// each scenario, and what the suite printed.
func runConformance(t *testing.T, suite, selection, url string) (map[string][]gjson.Result, []byte) {
	t.Helper()
	script := filepath.Join(need.NPM(t, suite), suite, "dist", "index.js")
	dir := t.TempDir()
	command := exec.CommandContext(t.Context(), "node", script, "server", "--url", url, selection, "-o", dir)
	command.Dir = dir
	printed, _ := command.CombinedOutput() // It fails for the expected failures too.

	aroundName := regexp.MustCompile(`^server-|-\d{4}-\d\d-\d\dT.*`)
	scenarios := map[string][]gjson.Result{}
	reports, _ := filepath.Glob(filepath.Join(dir, "*", "checks.json"))
	for _, report := range reports {
		name := aroundName.ReplaceAllString(filepath.Base(filepath.Dir(report)), "")
		checks, _ := os.ReadFile(report)
		scenarios[name] = gjson.ParseBytes(checks).Array()
	}
	return scenarios, printed
}

func TestTheConformanceSuitePassesButForTheExpectedFailures(t *testing.T) {
	need.NPM(t, "conformance-legacy", "conformance-modern")
	notSeen := slices.Clone(expectedFailures)
	s := launch(t, fixture(), "--http-no-auth")
	for _, run := range []struct {
		suite, selection string
		passing          int
	}{
		{"conformance-legacy", "--suite=all", 21},
		{"conformance-modern", "--requirements=2025-11-25", 22},
		{"conformance-modern", "--requirements=2026-07-28", 27},
	} {
		scenarios, printed := runConformance(t, run.suite, run.selection, s.url)
		passed := 0
		for name, checks := range scenarios {
			var succeeded, failed bool
			for _, check := range checks {
				status := check.Get("status").Str
				succeeded = succeeded || status == "SUCCESS"
				if status != "FAILURE" && status != "WARNING" {
					continue
				}
				failed = true
				id := check.Get("id").Str
				covers := func(pattern string) bool {
					matches, _ := filepath.Match(pattern, name)
					return matches || pattern == id
				}
				notSeen = slices.DeleteFunc(notSeen, covers)
				if !slices.ContainsFunc(expectedFailures, covers) {
					t.Errorf("%s, %s, %s: %.300s", run.selection, name, id, check.Get("errorMessage"))
				}
			}
			if succeeded && !failed {
				passed++
			}
		}
		t.Logf("%s %s: %d of %d scenarios pass", run.suite, run.selection, passed, len(scenarios))
		if passed < run.passing {
			t.Errorf("want %d; the suite ended with:\n%s", run.passing, printed[max(0, len(printed)-4000):])
		}
	}
	if len(notSeen) > 0 {
		t.Errorf("%q were expected to fail, and did not", notSeen)
	}
}

// fixture is the server that the suite's scenarios describe.
func fixture() app.Server {
	text := sdk.Media{Type: "text/plain", Data: []byte("Some text.")}
	image := sdk.Media{Type: "image/png", Data: []byte("\x89PNG\r\n\x1a\n")}
	file := sdk.Media{Type: "application/pdf", Data: []byte("%PDF-1.7"), URI: "test://file"}
	const noArguments = `{"type":"object","properties":{}}`
	var tools []*sdk.Tool
	add := func(name, schema string, run func(context.Context) (*sdk.Result, error)) {
		tool := sdk.Tool{
			Name:        name,
			Description: "A fixture.",
			Collection:  "test",
			Effect:      sdk.Read,
			Schema:      schema,
			HideFields:  true,
		}
		tools = append(
			tools,
			sdk.Func(tool, func(ctx context.Context, _ struct{}) (*sdk.Result, error) { return run(ctx) }),
		)
	}
	gives := func(media ...sdk.Media) func(context.Context) (*sdk.Result, error) {
		return func(context.Context) (*sdk.Result, error) { return &sdk.Result{Media: media}, nil }
	}
	add("test_simple_text", noArguments, gives(text))
	add("test_logging_tool", noArguments, gives(text))
	add("test_image_content", noArguments, gives(image))
	add("test_audio_content", noArguments, gives(sdk.Media{Type: "audio/wav", Data: []byte("RIFF")}))
	add("test_embedded_resource", noArguments, gives(file))
	add("test_multiple_content_types", noArguments, gives(text, image, file))
	add(
		"test_error_handling",
		noArguments,
		func(context.Context) (*sdk.Result, error) { return nil, errors.New("it always fails") },
	)
	add("test_tool_with_progress", noArguments, func(ctx context.Context) (*sdk.Result, error) {
		for _, done := range []float64{0, 50, 100} {
			sdk.Progress(ctx, done, 100, "")
			pause()
		}
		return gives(text)(ctx)
	})
	add(
		"test_headers",
		`{"type":"object","properties":{"region":{"type":"string","x-mcp-header":"Region"}}}`,
		gives(text),
	)
	add("json_schema_2020_12_tool", `{"$schema":"https://json-schema.org/draft/2020-12/schema","type":"object",`+
		`"$defs":{"address":{"$anchor":"addressDef","type":"object","properties":{"city":{"type":"string"}}}},`+
		`"properties":{"address":{"$ref":"#/$defs/address"},"phone":{"type":"string"},"email":{"type":"string"}},`+
		`"allOf":[{"anyOf":[{"required":["phone"]},{"required":["email"]}]}],`+
		`"if":{"required":["address"]},"then":{"required":["phone"]},"else":{"required":["email"]},"additionalProperties":false}`, gives(text))

	const name = `"name":{"type":"string"}`
	const titled = `[{"const":"a","title":"A"},{"const":"b","title":"B"}]`
	add("test_elicitation", `{"type":"object","properties":{"message":{"type":"string"}}}`, interview(name, "user"))
	add("test_streaming_elicitation", noArguments, interview(name, "user"))
	add("test_elicitation_sep1034_defaults", noArguments, interview(`"name":{"type":"string","default":"John Doe"},`+
		`"age":{"type":"integer","default":30},"score":{"type":"number","default":95.5},"verified":{"type":"boolean","default":true},`+
		`"status":{"type":"string","enum":["active","inactive","pending"],"default":"active"}`, "user"))
	add("test_elicitation_sep1330_enums", noArguments, interview(`"untitledSingle":{"type":"string","enum":["a","b"]},`+
		`"titledSingle":{"type":"string","oneOf":`+titled+`},"legacyEnum":{"type":"string","enum":["a","b"],"enumNames":["A","B"]},`+
		`"untitledMulti":{"type":"array","items":{"type":"string","enum":["a","b"]}},"titledMulti":{"type":"array","items":{"anyOf":`+titled+`}}`, "user"))
	add("test_input_required_result_elicitation", noArguments, interview(name, "user_name"))
	add("test_input_required_result_request_state", noArguments, interview(`"ok":{"type":"boolean"}`, "confirm"))
	add("test_input_required_result_tampered_state", noArguments, interview(`"ok":{"type":"boolean"}`, "confirm"))
	add("test_input_required_result_multi_round", noArguments, interview(name, "step1", "step2"))

	prompt := func(name string, media []sdk.Media, arguments ...string) sdk.Prompt {
		p := sdk.Prompt{
			Name: name, Description: "A fixture.",
			Text: func(_ context.Context, args map[string]string) (string, error) {
				return "Look at this: " + args["arg1"] + " " + args["arg2"], nil
			},
			Media: func(context.Context, map[string]string) ([]sdk.Media, error) { return media, nil },
		}
		for _, argument := range arguments {
			p.Arguments = append(p.Arguments, sdk.PromptArgument{Name: argument, Required: true})
		}
		return p
	}
	return app.Server{
		Name:    "fixture",
		Catalog: sdk.Catalog{Tools: tools},
		Features: []app.Feature{httpapp.Feature, func(a *app.App) {
			a.Prompts = []sdk.Prompt{
				prompt("test_simple_prompt", nil),
				prompt("test_prompt_with_arguments", nil, "arg1", "arg2"),
				prompt("test_prompt_with_image", []sdk.Media{image}),
				prompt("test_prompt_with_embedded_resource", []sdk.Media{file}, "resourceUri"),
			}
		}},
	}
}

// pause keeps progress and the result in separate reads: the suite's client
// drops a notification that it handles after the result.
func pause() { time.Sleep(50 * time.Millisecond) }

// interview asks for a form once under each key, in either era.
func interview(properties string, keys ...string) func(context.Context) (*sdk.Result, error) {
	secret := rand.Text()
	return func(ctx context.Context) (*sdk.Result, error) {
		caller := sdk.CallFrom(ctx).Client.(*serve.Client)
		remaining := keys
		for i, key := range keys {
			if _, state, ok := caller.ResumedWith(key); ok {
				remaining = keys[i+1:]
				if state != "" && state != secret+key {
					caller.Reject("The state is not the one that was given.")
				}
			}
		}
		for _, key := range remaining {
			question := serve.Question{
				Key:     key,
				State:   secret + key,
				Message: "Who?",
				Schema:  []byte(`{"type":"object","properties":{` + properties + `}}`),
			}
			if _, err := caller.Ask(ctx, question); err != nil {
				return nil, err
			}
		}
		return &sdk.Result{JSON: []byte(`{"said":"state-ok"}`)}, nil
	}
}
