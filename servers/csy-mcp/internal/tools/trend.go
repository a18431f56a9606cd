package tools

import (
	"cmp"
	"regexp"
	"time"

	"github.com/toolmill/toolmill/sdk"
)

const (
	defaultWindow = "1h"
	defaultPoints = 500
)

type trendArgs struct {
	Instance  string `json:"instance" role:"argument" max:"200" desc:"The device instance."`
	Last      string `json:"last,omitzero" role:"argument" desc:"A period up to now, such as 15m, 8h or 7d."`
	From      string `json:"from,omitzero" role:"argument" desc:"The start, such as 2027-01-02T06:00:00Z. Needs to."`
	To        string `json:"to,omitzero" role:"argument" desc:"The end. Needs from."`
	MaxPoints int    `json:"max_points,omitzero" min:"1" max:"10000" desc:"Default 500."`
}

// bound gives the trend both ends and a limit on its points, so that no
// default of csy's decides how much is read.
func (t *trendArgs) bound() error {
	t.MaxPoints = cmp.Or(t.MaxPoints, defaultPoints)
	if t.From == "" && t.To == "" {
		t.Last = cmp.Or(t.Last, defaultWindow)
		period := regexp.MustCompile(`^[1-9][0-9]{0,4}[smhdw]([0-9]{1,4}[smhd]){0,3}$`)
		if !period.MatchString(t.Last) {
			return sdk.Invalidf("last", "must be a period such as 30s, 15m, 8h, 7d or 1h30m")
		}
		return nil
	}
	if t.Last != "" {
		return sdk.Invalidf("last", "cannot be given together with from and to")
	}
	return t.checkFromAndTo()
}

func (t *trendArgs) checkFromAndTo() error {
	const rule = "must be a time with its zone, such as 2027-01-02T06:00:00Z; from and to go together"
	var faults []sdk.FieldError
	parse := func(field, text string) time.Time {
		at, err := time.Parse(time.RFC3339, text)
		if err != nil {
			faults = append(faults, sdk.FieldError{Field: field, Message: rule})
		}
		return at
	}
	from := parse("from", t.From)
	to := parse("to", t.To)
	if faults != nil {
		return sdk.Invalid(faults...)
	}
	if !from.Before(to) {
		return sdk.Invalidf("from", "must be before to")
	}
	return nil
}
