package tools

import (
	"context"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/tidwall/gjson"

	"github.com/toolmill/toolmill/sdk"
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
	Culture  *string        `json:"culture,omitzero"`
	Schedule *scheduleTimes `json:"schedule,omitzero" desc:"Omit to publish now; with it, only the times are set. One left out is kept, and null cancels it."`
}

type scheduleTimes struct {
	PublishTime   *string `json:"publishTime,omitzero" format:"date-time"`
	UnpublishTime *string `json:"unpublishTime,omitzero" format:"date-time"`

	keepPublish, keepUnpublish bool
}

// UnmarshalJSON tells a time that is left out from one that is null.
func (t *scheduleTimes) UnmarshalJSON(data []byte) error {
	type plain scheduleTimes
	t.keepPublish = !gjson.GetBytes(data, "publishTime").Exists()
	t.keepUnpublish = !gjson.GetBytes(data, "unpublishTime").Exists()
	return json.Unmarshal(data, (*plain)(t))
}

func (t *scheduleTimes) hasTime() bool {
	return t != nil && (t.PublishTime != nil || t.UnpublishTime != nil)
}

// variant is the state of an item in one culture, or in none if it is invariant.
type variant = api.DocumentVariantResponseModel

// variants returns those of a document or an element. The two have the same members.
func (k contentKind) variants(ctx context.Context, id string) ([]variant, error) {
	type withVariants struct {
		Variants []variant `json:"variants"`
	}
	item, err := readOnce[withVariants](ctx, k.read, id)
	return item.Variants, err
}

// culturesOf returns the cultures of variants. Invariant content has none.
func culturesOf(variants []variant) []string {
	return distinctCultures(convert(variants, func(v variant) string { return orEmpty(v.Culture) }))
}

// schedules returns the entries to send. Umbraco publishes those with no
// schedule, and sets both times of the others. To an empty list it answers
// with a success, and does nothing.
func (in *publishArgs) schedules(ctx context.Context, kind contentKind) ([]api.CultureAndScheduleRequestModel, error) {
	if err := in.checkEntries(); err != nil {
		return nil, err
	}
	entries := in.Data.PublishSchedules
	var variants []variant
	var err error
	if len(entries) == 0 || slices.ContainsFunc(entries, cultureSchedule.keepsATime) {
		variants, err = kind.variants(ctx, in.ID)
		if err != nil {
			return nil, err
		}
	}
	if len(entries) == 0 {
		entries, err = in.impliedEntries(culturesOf(variants))
		if err != nil {
			return nil, err
		}
	}
	return convert(entries, func(entry cultureSchedule) api.CultureAndScheduleRequestModel {
		if in.ClearSchedules {
			return api.CultureAndScheduleRequestModel{Culture: entry.Culture, Schedule: new(api.ScheduleRequestModel)}
		}
		return api.CultureAndScheduleRequestModel{Culture: entry.Culture, Schedule: entry.mergedTimes(variants)}
	}), nil
}

// checkEntries refuses an entry that would do nothing, or that contradicts clearSchedules.
func (in *publishArgs) checkEntries() error {
	for _, entry := range in.Data.PublishSchedules {
		hasTime := entry.Schedule.hasTime()
		if in.ClearSchedules && (hasTime || orEmpty(entry.Culture) == "") {
			return sdk.Invalidf("clearSchedules",
				"can be used only with entries in %s that are a culture alone", schedulesField)
		}
		if !in.ClearSchedules && entry.Schedule != nil && !hasTime {
			return sdk.Invalidf(schedulesField, "has a schedule with no time, which would publish nothing; "+
				"leave it out to publish now, or set clearSchedules to cancel it")
		}
	}
	return nil
}

// keepsATime reports whether an entry sets one time and leaves the other as it is stored.
func (entry cultureSchedule) keepsATime() bool {
	return entry.Schedule.hasTime() && (entry.Schedule.keepPublish || entry.Schedule.keepUnpublish)
}

// impliedEntries returns the entries of a call that gives none.
func (in *publishArgs) impliedEntries(cultures []string) ([]cultureSchedule, error) {
	if !in.ClearSchedules && len(cultures) > 1 {
		return nil, sdk.Invalidf(schedulesField,
			`must name the cultures to publish, such as [{"culture":%q}]; the item has %s`,
			cultures[0], strings.Join(cultures, ", "))
	}
	if !in.ClearSchedules && in.Data.PublishSchedules != nil {
		return nil, sdk.Invalidf(schedulesField, "is empty, which would publish nothing; "+
			"leave it out to publish now, or set clearSchedules to cancel the schedules")
	}
	if len(cultures) == 0 {
		return []cultureSchedule{{}}, nil
	}
	return convert(cultures, func(culture string) cultureSchedule { return cultureSchedule{Culture: &culture} }), nil
}

// mergedTimes returns the entry's times, with those that it leaves out as they are stored.
func (entry cultureSchedule) mergedTimes(variants []variant) *api.ScheduleRequestModel {
	given := entry.Schedule
	if given == nil {
		return nil
	}
	merged := &api.ScheduleRequestModel{PublishTime: given.PublishTime, UnpublishTime: given.UnpublishTime}
	i := slices.IndexFunc(variants, func(v variant) bool {
		return v.Culture == nil || strings.EqualFold(*v.Culture, orEmpty(entry.Culture))
	})
	if i >= 0 && given.keepPublish {
		merged.PublishTime = variants[i].ScheduledPublishDate
	}
	if i >= 0 && given.keepUnpublish {
		merged.UnpublishTime = variants[i].ScheduledUnpublishDate
	}
	return merged
}
