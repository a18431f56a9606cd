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
	const rule = "may hold only letters, digits, spaces and . _ : / + -, to be safe in a shell"
	var faults []sdk.FieldError
	device, ok := csy.Quote("device/" + in.Instance)
	if !ok {
		faults = append(faults, sdk.FieldError{Field: "instance", Message: rule})
	}
	action, ok := csy.Quote(in.Action)
	if !ok {
		faults = append(faults, sdk.FieldError{Field: "action", Message: rule})
	}
	if faults != nil {
		return proposal{}, sdk.Invalid(faults...)
	}
	return proposal{
		Command: "csy ui " + device,
		REPL:    "action " + action,
		Note: "Nothing was executed. The operator reviews this, runs command in their own terminal, " +
			"and types repl at its prompt.",
	}, nil
}
