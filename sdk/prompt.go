package sdk

import "context"

// Prompt is a message that the user can pick in their client, often as a slash
// command. Getting one is a call that may only read: it is guarded, masked and
// logged like any other.
type Prompt struct {
	Name, Description string
	Arguments         []PromptArgument
	// Text returns the message, which is sent in the user's name.
	Text func(ctx context.Context, args map[string]string) (string, error)
	// Media, if set, returns images or files to send ahead of the text.
	Media func(ctx context.Context, args map[string]string) ([]Media, error)
}

// PromptArgument is a value that the client asks the user for.
type PromptArgument struct {
	Name, Description string
	Required          bool
}
