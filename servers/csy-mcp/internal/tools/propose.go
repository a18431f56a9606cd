package tools

import (
	"context"

	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/servers/csy-mcp/internal/csy"
)

type proposeArgs struct {
	Instance string `json:"instance" role:"argument" max:"200" desc:"The device instance."`
	Action   string `json:"action" role:"argument" max:"200" desc:"The id of the device's action."`
}

type proposal struct {
	Executed bool   `json:"executed"`
	Command  string `json:"command"`
	REPL     string `json:"repl"`
	Note     string `json:"note"`
}

// propose has no access to the CLI, so it can start nothing.
func propose(_ context.Context, in proposeArgs) (proposal, error) {
	var errs []sdk.FieldError
	word := func(field, text string) string {
		quoted, ok := csy.Word(text)
		if !ok {
			errs = append(
				errs,
				sdk.FieldError{
					Field:   field,
					Message: "may hold only letters, digits, spaces and . _ : / + -, to be safe in a shell",
				},
			)
		}
		return quoted
	}
	p := proposal{
		Command: "csy ui " + word("instance", "device/"+in.Instance),
		REPL:    "action " + word("action", in.Action),
		Note:    "Nothing was executed. The operator reviews this, runs command in their own terminal, and types repl at its prompt.",
	}
	if errs != nil {
		return proposal{}, sdk.Invalid(errs...)
	}
	return p, nil
}
