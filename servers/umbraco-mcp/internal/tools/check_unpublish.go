package tools

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/toolmill/toolmill/sdk"
)

// warnOfMandatoryLanguage says so when unpublishing some cultures, now or on a
// schedule, takes the others along. Nothing stays live without a mandatory language.
func (k contentKind) warnOfMandatoryLanguage(
	ctx context.Context, args jsontext.Value, inner sdk.Handler,
) (sdk.Action, error) {
	action, err := inner.Prepare(ctx, args)
	if err != nil {
		return nil, err
	}
	ending, scheduled := culturesToUnpublish(bodyOf(action))
	if len(ending) == 0 || ending["*"] {
		return action, nil
	}
	variants, err := k.variants(ctx, idOf(args))
	if err != nil {
		return nil, err
	}
	staying := culturesOf(slices.DeleteFunc(variants, func(v variant) bool {
		// By the time of a schedule, any other culture may be live.
		live := scheduled || strings.HasPrefix(string(v.State), "Published")
		return !live || ending[strings.ToLower(orEmpty(v.Culture))]
	}))
	if len(staying) == 0 {
		return action, nil
	}
	languages, err := siteLanguages(ctx)
	if err != nil {
		return nil, err
	}
	when := ""
	if scheduled {
		when = " at its unpublish time"
	}
	for _, language := range languages {
		if language.IsMandatory && !containsFold(staying, language.IsoCode) {
			note := fmt.Sprintf("%s is a mandatory language, so every culture goes offline%s, also %s.",
				language.IsoCode, when, strings.Join(staying, ", "))
			return withNote(action, note), nil
		}
	}
	return action, nil
}

// culturesToUnpublish returns, in lower case, the cultures that a request takes
// offline, and whether it does so on a schedule.
func culturesToUnpublish(body jsontext.Value) (cultures map[string]bool, scheduled bool) {
	cultures = map[string]bool{}
	for _, culture := range gjson.GetBytes(body, "cultures").Array() {
		cultures[strings.ToLower(culture.Str)] = true
	}
	for _, entry := range gjson.GetBytes(body, "publishSchedules").Array() {
		culture := entry.Get("culture").Str
		if culture != "" && entry.Get("schedule.unpublishTime").Str != "" {
			cultures[strings.ToLower(culture)] = true
			scheduled = true
		}
	}
	return cultures, scheduled
}
