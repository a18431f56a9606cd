package serve

import (
	"context"
	"fmt"

	"github.com/go-json-experiment/json"
	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/toolmill/toolmill/sdk"
)

func addPrompt(protocol *server.MCPServer, dispatcher Dispatcher, prompt sdk.Prompt) {
	listed := mcp.Prompt{Name: prompt.Name, Description: prompt.Description}
	for _, a := range prompt.Arguments {
		listed.Arguments = append(
			listed.Arguments,
			mcp.PromptArgument{Name: a.Name, Description: a.Description, Required: a.Required},
		)
	}
	protocol.AddPrompt(listed, func(ctx context.Context, request mcp.GetPromptRequest) (*mcp.GetPromptResult, error) {
		return getPrompt(ctx, dispatcher, prompt, request.Params.Arguments)
	})
}

func getPrompt(
	ctx context.Context,
	dispatcher Dispatcher,
	prompt sdk.Prompt,
	args map[string]string,
) (*mcp.GetPromptResult, error) {
	for _, a := range prompt.Arguments {
		if a.Required && args[a.Name] == "" {
			return nil, server.NewHandlerError(
				invalidParams(fmt.Sprintf("The prompt %s needs the argument %s.", prompt.Name, a.Name)),
			)
		}
	}
	input, err := json.Marshal(args, json.Deterministic(true))
	if err != nil {
		return nil, err
	}
	result := dispatcher.Prompt(
		ctx,
		&sdk.Call{Name: prompt.Name, Input: input, Caller: sdk.CallFrom(ctx).Caller},
		prompt,
	)
	if result.Problem != nil {
		return nil, result.Problem
	}
	var messages []mcp.PromptMessage
	for _, item := range result.Media {
		content, err := mcp.UnmarshalContent(appendMedia(nil, item, *exchangeOf(ctx).session.client.Load()))
		if err != nil {
			return nil, err
		}
		messages = append(messages, mcp.NewPromptMessage(mcp.RoleUser, content))
	}
	return mcp.NewGetPromptResult(prompt.Description, messages), nil
}

type invalidParams string

func (e invalidParams) Error() string { return string(e) }

func (e invalidParams) JSONRPCError() mcp.JSONRPCError {
	return mcp.JSONRPCError{Error: mcp.JSONRPCErrorDetails{Code: mcp.INVALID_PARAMS, Message: string(e)}}
}
