package tools

import (
	"context"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/servers/umbraco-mcp/internal/api"
)

type dictionaryItem struct {
	Name         string        `json:"name"`
	Translations []translation `json:"translations"`
}

type translation struct {
	IsoCode string `json:"isoCode"`
	Text    string `json:"translation"`
}

func checkNewTranslations(ctx context.Context, args jsontext.Value, inner sdk.Handler) (sdk.Action, error) {
	action, _, err := inSiteLanguages(ctx, args, inner, "translations")
	return action, err
}

// sendChangedTranslations leaves out of an update the translations that stay as they
// are. Umbraco keeps those, and refuses a request with any language that the user lacks.
func sendChangedTranslations(
	ctx context.Context, args jsontext.Value, inner sdk.Handler,
) (sdk.Action, error) {
	merged, item, err := inSiteLanguages(ctx, args, inner, "data.translations")
	if err != nil {
		return nil, err
	}
	stored, err := readByID[dictionaryItem](ctx, api.GetDictionaryByID.Op, idOf(args))
	if err != nil {
		return nil, err
	}
	item.Translations = slices.DeleteFunc(item.Translations, func(t translation) bool {
		return slices.Contains(stored.Translations, t)
	})
	args, err = json.Marshal(struct {
		ID      string         `json:"id"`
		Data    dictionaryItem `json:"data"`
		Replace bool           `json:"replace"`
	}{idOf(args), item, true})
	if err != nil {
		return nil, err
	}
	write, err := inner.Prepare(ctx, args)
	if err != nil {
		return nil, err
	}
	// The replacement's own preview would show the translations that it leaves out as removed.
	preview := write.Preview()
	preview.Changes = merged.Preview().Changes
	return sdk.Plan(preview, write.Run), nil
}

// inSiteLanguages prepares the write of a dictionary item, and returns that item too.
// Each translation must be in a language of the site, letter for letter, since
// Umbraco drops any other and reports success.
func inSiteLanguages(
	ctx context.Context, args jsontext.Value, inner sdk.Handler, field string,
) (sdk.Action, dictionaryItem, error) {
	action, err := inner.Prepare(ctx, args)
	if err != nil {
		return nil, dictionaryItem{}, err
	}
	item, err := decode[dictionaryItem](bodyOf(action))
	if err != nil {
		return nil, item, err
	}
	languages, err := siteLanguages(ctx)
	if err != nil {
		return nil, item, err
	}
	codes := convert(languages, func(l api.LanguageResponseModel) string { return l.IsoCode })
	for _, t := range item.Translations {
		if !slices.Contains(codes, t.IsoCode) {
			return nil, item, sdk.Invalidf(field, "has the isoCode %.40q, which is none of the site's languages: %s",
				t.IsoCode, strings.Join(codes, ", "))
		}
	}
	return action, item, nil
}
