package serve_test

import (
	"context"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"pgregory.net/rapid"

	"github.com/toolmill/toolmill/internal/text/rawjson"
	"github.com/toolmill/toolmill/internal/transport/serve"
	"github.com/toolmill/toolmill/sdk"
)

func TestResultsTakeTheContentKindOfTheirType(t *testing.T) {
	media := func(kind, data string) *sdk.Result {
		return &sdk.Result{Media: []sdk.Media{{Type: kind, Data: []byte(data), URI: "https://example.test/f"}}}
	}
	blob := func(kind, data string) string {
		return `{"content":[{"type":"resource","resource":{"uri":"https://example.test/f","mimeType":"` + kind + `","blob":"` + data + `"}}]}`
	}
	failure := &sdk.Result{JSON: jsontext.Value(`{"status":404}`), Problem: &sdk.Problem{}}
	const failed = `{"content":[{"type":"text","text":"{\"status\":404}"}],"isError":true}`
	for name, c := range map[string]struct {
		result   *sdk.Result
		omitText bool
		version  string
		want     string
	}{
		"object":              {result: object(`{"a":"\\"}`), want: `{"content":[{"type":"text","text":"{\"a\":\"\\\\\"}"}],"structuredContent":{"a":"\\"}}`},
		"object without text": {result: object(`{"a":1}`), omitText: true, want: `{"content":[],"structuredContent":{"a":1}}`},
		"indented object":     {result: object("{\r\n\t\"a\":1\n}"), omitText: true, want: `{"content":[],"structuredContent":{"a":1}}`},
		"failure":             {result: failure, want: failed},
		"failure keeps text":  {result: failure, omitText: true, want: failed},
		"text":                {result: media("Text/CSV; charset=utf-8", "a,b\n"), omitText: true, want: `{"content":[{"type":"text","text":"a,b\n"}]}`},
		"SVG":                 {result: media("image/svg+xml", "<svg/>"), want: `{"content":[{"type":"text","text":"<svg/>"}]}`},
		"text not in UTF-8":   {result: media("text/plain", "\xe5se"), want: blob("text/plain", "5XNl")},
		"PNG":                 {result: media("image/png", "png"), want: `{"content":[{"type":"image","mimeType":"image/png","data":"cG5n"}]}`},
		"TIFF":                {result: media("image/tiff", "tif"), want: blob("image/tiff", "dGlm")},
		"audio":               {result: media("audio/wav", "wav"), want: `{"content":[{"type":"audio","mimeType":"audio/wav","data":"d2F2"}]}`},
		"audio before 2025":   {result: media("audio/wav", "wav"), version: "2024-11-05", want: blob("audio/wav", "d2F2")},
		"no type":             {result: media("", "bin"), want: blob("application/octet-stream", "Ymlu")},
	} {
		t.Run(name, func(t *testing.T) {
			fixed := answering(func(context.Context, string, jsontext.Value) *sdk.Result { return c.result })
			messages := transcript(
				t,
				serve.Options{Dispatcher: fixed, OmitText: c.omitText},
				initialize(c.version, "{}")+"\n"+call(1, "get"),
			)
			check(t, messages[1], "result", c.want)
		})
	}
}

func TestNumbersKeepTheirDigits(t *testing.T) {
	const args = `{"n":9007199254740993,"big":123456789012345678901234567890,"price":1.10}`
	// A member that the direct path does not know sends the call through mcp-go.
	for _, more := range []string{`"_meta":{}`, stateless, `"vendor":1`, `"vendor":1,` + stateless} {
		message := transcript(t, serve.Options{Dispatcher: answering(echo)}, call("9007199254740995", "echo", `"arguments":`+args, more))[0]
		check(t, message, "[id]", "[9007199254740995]", "result.structuredContent", args, "result.content.0.text", args)
	}
}

func TestTheTextOfAResultIsItsJSON(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		text := rapid.StringOf(rapid.OneOf(rapid.RuneFrom([]rune("\"\\\n\x00\u2028")), rapid.Rune())).Draw(r, "text")
		args := `{"text":` + string(rawjson.Quote(strings.Repeat(text, 20))) + `}`
		message := transcript(t, serve.Options{Dispatcher: answering(echo)}, call(1, "echo", `"arguments":`+args))[0]
		check(t, message, "result.structuredContent", args, "result.content.0.text", args)
	})
}

func TestPromptsAreListedAndFilledIn(t *testing.T) {
	options := serve.Options{Dispatcher: answering(echo), Prompts: []sdk.Prompt{{
		Name: "greet", Arguments: []sdk.PromptArgument{{Name: "who", Required: true}},
		Text: func(_ context.Context, args map[string]string) (string, error) { return "Greet " + args["who"], nil },
	}}}
	for _, era := range []string{`"_meta":{}`, stateless} {
		check(t, transcript(t, options, request(1, "prompts/list", era))[0], "result.prompts.0.arguments.0.name", "who")
		check(
			t,
			transcript(t, options, request(1, "prompts/get", era+`,"name":"greet","arguments":{"who":"Åse"}`))[0],
			"result.messages.0.content.text",
			"Greet Åse",
		)
		check(t, transcript(t, options, request(1, "prompts/get", era+`,"name":"greet"`))[0], "error.code", "-32602")
	}
}
