package tools

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/toolmill/toolmill/sdk/rest"
	"github.com/toolmill/toolmill/servers/umbraco-mcp/internal/api"
	"github.com/toolmill/toolmill/servers/umbraco-mcp/internal/values"
)

// apiUser is what decides which values the API user may write.
type apiUser struct {
	Languages     []string `json:"languages"`
	AllLanguages  bool     `json:"hasAccessToAllLanguages"`
	SensitiveData bool     `json:"hasAccessToSensitiveData"`
}

func (u apiUser) mayEdit(culture string) bool {
	return slices.ContainsFunc(u.Languages, func(own string) bool { return strings.EqualFold(own, culture) })
}

// checkAccess refuses a change that the API user may not make. Umbraco puts the
// old value back in a language that the user lacks, and answers that all is well.
func (w *contentWrite) checkAccess(ctx context.Context) error {
	byLanguage := w.kind.configuration != nil && w.after.variesByCulture()
	if !byLanguage && !w.sensitive {
		return nil
	}
	user, err := rest.Do(ctx, rest.Typed[struct{}, apiUser]{Op: api.GetUserCurrent.Op}, struct{}{})
	if err != nil {
		return err
	}
	const advice = "Leave that out, or ask an administrator to give the API user's group access."
	if w.sensitive && !user.SensitiveData {
		const detail = "The call sets a sensitive property, and the API user may not see sensitive data."
		return refusal(detail, advice)
	}
	if !byLanguage || user.AllLanguages {
		return nil
	}
	own := cmp.Or(strings.Join(user.Languages, ", "), "no language")
	edits := w.editsByLanguage()
	for _, language := range slices.Sorted(maps.Keys(edits)) {
		if language != "" && !user.mayEdit(language) {
			detail := fmt.Sprintf("%s is in %s, and the API user may edit only %s.", edits[language], language, own)
			return refusal(detail, advice)
		}
	}
	if edits[""] == "" {
		return nil
	}
	needed, err := w.kind.languageOfSharedValues(ctx)
	if err != nil || needed == "" || user.mayEdit(needed) {
		return err
	}
	detail := fmt.Sprintf(
		"%s is shared by all languages, so it takes access to %s, and the API user may edit only %s.",
		edits[""], needed, own)
	return refusal(detail, advice)
}

// languageOfSharedValues returns the language that a user needs for the values that
// do not vary by culture, or "" if the site lets any user edit them.
func (k contentKind) languageOfSharedValues(ctx context.Context) (string, error) {
	type configuration struct {
		FromAnyLanguage bool `json:"allowEditInvariantFromNonDefault"`
	}
	site, err := rest.Do(ctx, rest.Typed[struct{}, configuration]{Op: k.configuration}, struct{}{})
	if err != nil || site.FromAnyLanguage {
		return "", err
	}
	language, err := rest.Do(ctx, api.GetItemLanguageDefault, api.GetItemLanguageDefaultArgs{})
	return language.IsoCode, err
}

// editsByLanguage names one changed field for each language that the write changes.
// What all languages share is under "".
func (w *contentWrite) editsByLanguage() map[string]string {
	edits := map[string]string{}
	note := func(language, field string) { edits[language] = cmp.Or(edits[language], field) }
	for _, variant := range w.after.Variants {
		if !slices.Contains(w.before.Variants, variant) {
			note(variant.Culture, "variants["+variant.Culture+"].name")
		}
	}
	// The two visitors never fail.
	_ = values.Walk(w.after.Values, func(place *values.Place) error {
		for _, language := range editedLanguages(w.stored.At(place), place) {
			note(language, place.Path())
		}
		return nil
	})
	written := values.NewIndex(w.after.Values)
	blocks := map[*values.Place]map[string]bool{}
	for _, place := range written {
		blocks[place] = blockKeys(place)
	}
	aliases := setOf(convert(w.after.Values, func(v values.Value) string { return v.Alias }))
	_ = values.Walk(w.before.Values, func(place *values.Place) error {
		if written.At(place) != nil {
			return nil
		}
		// A culture that is left out is kept as long as the write has its alias.
		kept := place.Holder == nil && aliases[place.Alias]
		// A block that is removed is a change to the layout, whatever languages it had.
		blockRemoved := place.Holder != nil && !blocks[written.At(place.Holder)][strings.ToLower(place.Block.Key)]
		if !kept && !blockRemoved && !place.IsEmpty() {
			note(place.Language(), place.Path())
		}
		return values.ErrSkipBlocks
	})
	return edits
}

// blockKeys returns the keys of a value's blocks, in lower case.
func blockKeys(holder *values.Place) map[string]bool {
	return setOf(convert(holder.Blocks.All(), func(b *values.Block) string { return strings.ToLower(b.Key) }))
}

// editedLanguages returns the languages in which a value differs from the old one,
// apart from the values inside its blocks.
func editedLanguages(old, now *values.Place) []string {
	switch {
	case (old == nil || old.IsEmpty()) && now.IsEmpty():
		return nil
	case old != nil && values.Equal(old.JSON, now.JSON):
		return nil
	case old == nil || old.Blocks == nil || now.Blocks == nil || now.Language() != "":
		return []string{now.Language()}
	}
	// All languages share the arrangement of these blocks, and each has its own exposure.
	var languages []string
	arrangement := func(of *values.Place) jsontext.Value {
		return jsontext.Value(gjson.GetBytes(of.JSON, "[layout,markup,blocks.layout]").Raw)
	}
	if !values.Equal(arrangement(old), arrangement(now)) {
		languages = append(languages, "")
	}
	was := setOf(old.Blocks.Expose)
	is := setOf(now.Blocks.Expose)
	present := blockKeys(now)
	for _, entry := range slices.Concat(old.Blocks.Expose, now.Blocks.Expose) {
		if was[entry] != is[entry] && present[strings.ToLower(entry.ContentKey)] {
			languages = append(languages, entry.Culture)
		}
	}
	return languages
}
