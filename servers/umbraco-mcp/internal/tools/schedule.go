package tools

import (
	"context"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/tidwall/gjson"

	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/sdk/rest"
	"github.com/toolmill/toolmill/servers/umbraco-mcp/internal/api"
)

const schedulesField = "data.publishSchedules"

type publishArgs struct {
	ID   string `json:"id" format:"uuid" role:"id"`
	Data struct {
		PublishSchedules []cultureSchedule `json:"publishSchedules,omitzero" desc:"One entry per culture. May be omitted for content that is invariant or has one culture."`
	} `json:"data,omitzero"`
	ClearSchedules bool `json:"clearSchedules,omitzero" desc:"Publish nothing, and cancel the schedules: all, or those of the cultures given."`
}

type cultureSchedule struct {
	Culture  *string `json:"culture,omitzero"`
	Schedule *times  `json:"schedule,omitzero" desc:"Omit to publish now; with it, only the times are set. One left out is kept, and null cancels it."`
}

type times struct {
	PublishTime   *string `json:"publishTime,omitzero" format:"date-time"`
	UnpublishTime *string `json:"unpublishTime,omitzero" format:"date-time"`

	keepPublish, keepUnpublish bool
}

// UnmarshalJSON tells a time that is left out from one that is null.
func (t *times) UnmarshalJSON(data []byte) error {
	type plain times
	t.keepPublish = !gjson.GetBytes(data, "publishTime").Exists()
	t.keepUnpublish = !gjson.GetBytes(data, "unpublishTime").Exists()
	return json.Unmarshal(data, (*plain)(t))
}

func (t *times) hasTime() bool { return t != nil && (t.PublishTime != nil || t.UnpublishTime != nil) }

// variant is the state of an item in one culture, or in none if it is invariant.
type variant = api.DocumentVariantResponseModel

// variantReader reads the variants of a document or an element.
type variantReader func(ctx context.Context, id string) ([]variant, error)

func documentVariants(ctx context.Context, id string) ([]variant, error) {
	document, err := rest.Do(ctx, api.GetDocumentByID, api.GetDocumentByIDArgs{ID: id})
	return document.Variants, err
}

func elementVariants(ctx context.Context, id string) ([]variant, error) {
	element, err := rest.Do(ctx, api.GetElementByID, api.GetElementByIDArgs{ID: id})
	return convert(element.Variants, func(v api.ElementVariantResponseModel) variant { return variant(v) }), err
}

// culturesOf is empty for invariant content.
func culturesOf(variants []variant) []string {
	return distinctCultures(convert(variants, func(v variant) string { return text(v.Culture) }))
}

// schedules returns the entries to send. Umbraco publishes those with no
// schedule, and sets both times of the others. To an empty list it answers
// with a success, and does nothing.
func (in *publishArgs) schedules(
	ctx context.Context,
	read variantReader,
) ([]api.CultureAndScheduleRequestModel, error) {
	given := in.Data.PublishSchedules
	var needsItem bool
	for _, entry := range given {
		switch s := entry.Schedule; {
		case in.ClearSchedules && (s.hasTime() || text(entry.Culture) == ""):
			return nil, sdk.Invalidf(
				"clearSchedules",
				"can be used only with entries in %s that are a culture alone",
				schedulesField,
			)
		case !in.ClearSchedules && s != nil && !s.hasTime():
			return nil, sdk.Invalidf(
				schedulesField,
				"has a schedule with no time, which would publish nothing; leave it out to publish now, or set clearSchedules to cancel it",
			)
		case s.hasTime():
			needsItem = needsItem || s.keepPublish || s.keepUnpublish
		}
	}
	var variants []variant
	var err error
	if needsItem || len(given) == 0 {
		if variants, err = read(ctx, in.ID); err != nil {
			return nil, err
		}
	}
	if len(given) == 0 {
		if given, err = in.implied(culturesOf(variants)); err != nil {
			return nil, err
		}
	}
	return convert(given, func(entry cultureSchedule) api.CultureAndScheduleRequestModel {
		if in.ClearSchedules {
			return api.CultureAndScheduleRequestModel{Culture: entry.Culture, Schedule: new(api.ScheduleRequestModel)}
		}
		return api.CultureAndScheduleRequestModel{Culture: entry.Culture, Schedule: entry.merged(variants)}
	}), nil
}

// implied returns the entries of a call that gives none.
func (in *publishArgs) implied(cultures []string) ([]cultureSchedule, error) {
	switch {
	case in.ClearSchedules:
	case len(cultures) > 1:
		return nil, sdk.Invalidf(
			schedulesField,
			`must name the cultures to publish, such as [{"culture":%q}]; the item has %s`,
			cultures[0],
			strings.Join(cultures, ", "),
		)
	case in.Data.PublishSchedules != nil:
		return nil, sdk.Invalidf(
			schedulesField,
			"is empty, which would publish nothing; leave it out to publish now, or set clearSchedules to cancel the schedules",
		)
	}
	if len(cultures) == 0 {
		return []cultureSchedule{{}}, nil
	}
	return convert(cultures, func(culture string) cultureSchedule { return cultureSchedule{Culture: &culture} }), nil
}

// merged returns the entry's times, with those that it leaves out as they are.
func (entry cultureSchedule) merged(variants []variant) *api.ScheduleRequestModel {
	s := entry.Schedule
	if s == nil {
		return nil
	}
	out := &api.ScheduleRequestModel{PublishTime: s.PublishTime, UnpublishTime: s.UnpublishTime}
	i := slices.IndexFunc(
		variants,
		func(v variant) bool { return v.Culture == nil || strings.EqualFold(*v.Culture, text(entry.Culture)) },
	)
	if i >= 0 && s.keepPublish {
		out.PublishTime = variants[i].ScheduledPublishDate
	}
	if i >= 0 && s.keepUnpublish {
		out.UnpublishTime = variants[i].ScheduledUnpublishDate
	}
	return out
}
