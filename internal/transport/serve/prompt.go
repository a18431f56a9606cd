package serve

import (
	"context"
	"fmt"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/toolmill/toolmill/sdk"
)

// Prompt is a message that the user can pick in their client, often as a slash
// command.
type Prompt struct {
	Name, Description string
	Arguments         []PromptArgument
	// Text returns the message, which is sent in the user's name.
	Text func(ctx context.Context, args map[string]string) (string, error)
	// Media, if set, returns images or files to send ahead of the text.
	Media func(ctx context.Context, args map[string]string) ([]sdk.Media, error)
}

// PromptArgument is a value that the client asks the user for.
type PromptArgument struct {
	Name, Description string
	Required          bool
}

func (p Prompt) addTo(protocol *server.MCPServer) {
	listed := mcp.Prompt{Name: p.Name, Description: p.Description}
	for _, a := range p.Arguments {
		listed.Arguments = append(listed.Arguments, mcp.PromptArgument{Name: a.Name, Description: a.Description, Required: a.Required})
	}
	protocol.AddPrompt(listed, p.get)
}

func (p Prompt) get(ctx context.Context, request mcp.GetPromptRequest) (*mcp.GetPromptResult, error) {
	for _, a := range p.Arguments {
		if a.Required && request.Params.Arguments[a.Name] == "" {
			return nil, server.NewHandlerError(invalidParams(fmt.Sprintf("The prompt %s needs the argument %s.", p.Name, a.Name)))
		}
	}
	text, err := p.Text(ctx, request.Params.Arguments)
	if err != nil {
		return nil, err
	}
	var media []sdk.Media
	if p.Media != nil {
		if media, err = p.Media(ctx, request.Params.Arguments); err != nil {
			return nil, err
		}
	}
	var messages []mcp.PromptMessage
	for _, item := range media {
		content, err := mcp.UnmarshalContent(appendMedia(nil, item, *exchangeOf(ctx).session.client.Load()))
		if err != nil {
			return nil, err
		}
		messages = append(messages, mcp.NewPromptMessage(mcp.RoleUser, content))
	}
	return mcp.NewGetPromptResult(p.Description, append(messages, mcp.NewPromptMessage(mcp.RoleUser, mcp.NewTextContent(text)))), nil
}

type invalidParams string

func (e invalidParams) Error() string { return string(e) }

func (e invalidParams) JSONRPCError() mcp.JSONRPCError {
	return mcp.JSONRPCError{Error: mcp.JSONRPCErrorDetails{Code: mcp.INVALID_PARAMS, Message: string(e)}}
}
