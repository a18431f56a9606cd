package engine

import (
	"context"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolmill/toolmill/sdk"
)

const promptSchema = `{"type":"object","additionalProperties":{"type":"string"}}`

// Prompt takes a request for a prompt down the path of a call that only reads.
// The result's media are the prompt's messages, of which the text is the last.
func (e *Engine) Prompt(ctx context.Context, arrived *sdk.Call, prompt sdk.Prompt) *sdk.Result {
	c := e.begin(arrived)
	c.prompt = true
	return c.answer(ctx, func() (*sdk.Tool, error) { return promptTool(prompt), nil })
}

func promptTool(prompt sdk.Prompt) *sdk.Tool {
	preview := sdk.Preview{Steps: []sdk.Step{{Effect: sdk.Read, Note: "gets the prompt " + prompt.Name}}}
	prepare := func(_ context.Context, text jsontext.Value) (sdk.Action, error) {
		var args map[string]string
		if err := json.Unmarshal(text, &args); err != nil {
			return nil, sdk.Invalidf("arguments", "%v", err)
		}
		run := func(ctx context.Context) (*sdk.Result, error) { return promptMessages(ctx, prompt, args) }
		return sdk.Plan(preview, run), nil
	}
	return &sdk.Tool{Name: prompt.Name, Effect: sdk.Read, Schema: promptSchema, Handler: sdk.HandlerFunc(prepare)}
}

func promptMessages(ctx context.Context, prompt sdk.Prompt, args map[string]string) (*sdk.Result, error) {
	text, err := prompt.Text(ctx, args)
	if err != nil {
		return nil, err
	}
	result := new(sdk.Result)
	if prompt.Media != nil {
		if result.Media, err = prompt.Media(ctx, args); err != nil {
			return nil, err
		}
	}
	result.Media = append(result.Media, sdk.Media{Type: "text/plain", Data: []byte(text)})
	return result, nil
}
