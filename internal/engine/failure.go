package engine

import (
	"github.com/toolmill/toolmill/sdk"
	"strings"
)

func fault(detail string) *sdk.Problem {
	return &sdk.Problem{
		Type: "internal_error", Title: "Internal Error", Status: 500, Detail: detail,
		Hint: "This is a fault in the server. Tell the person who runs it.",
	}
}

// failure adds to an error what became of the call's writes.
func (d *Dispatcher) failure(c *Call, err error) *sdk.Problem {
	problem := sdk.Failure(err)
	for _, taken := range c.permit.Taken() {
		switch {
		case taken.Effect == sdk.Read:
		case taken.Outcome == sdk.Succeeded:
			taken.Body = nil
			m := d.masker(c, forLog)
			problem.Applied = append(problem.Applied, m.Step(taken.Step))
		case taken.Outcome == sdk.Unknown:
			problem.OutcomeUnknown = true
		}
	}
	if problem.OutcomeUnknown {
		problem.Hint = "A write was sent and may have been applied. Read the item to find out before you repeat the call."
	} else if len(problem.Applied) > 0 {
		problem.Hint = `The steps under "applied" took effect and were not undone. Do only what remains.`
	}
	if problem.Aftermath != "" {
		problem.Hint, problem.Aftermath = strings.TrimSpace(problem.Aftermath+" "+problem.Hint), ""
	}
	return problem
}
