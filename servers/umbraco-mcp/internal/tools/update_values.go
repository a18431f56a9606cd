package tools

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/toolmill/toolmill/internal/text/suggest"
	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/servers/umbraco-mcp/internal/api"
)

// valueKey is what tells one value of an item or a block from the others.
type valueKey struct{ alias, culture, segment string }

func keyOf(alias string, culture, segment *string) valueKey {
	return valueKey{strings.ToLower(alias), strings.ToLower(orEmpty(culture)), strings.ToLower(orEmpty(segment))}
}

// valueOwner is what values are set in: an item, or one of the item's blocks.
type valueOwner struct {
	item    *editedContent
	typeID  string
	current []api.DocumentValueModel
}

// valuesToMerge returns the values that a caller sent under field, ready to be merged.
// Those that the owner does not have yet are checked against its type, because
// Umbraco drops an unknown one in a block without a word.
func (o valueOwner) valuesToMerge(
	ctx context.Context, types typeReader, field string, sent []draftValue,
) ([]api.DocumentValueModel, error) {
	present := make(map[valueKey]bool, len(o.current))
	for _, value := range o.current {
		present[keyOf(value.Alias, value.Culture, value.Segment)] = true
	}
	models := convert(sent, draftValue.model)
	var newPositions []int
	var newAliases []string
	for i, value := range models {
		if !present[keyOf(value.Alias, value.Culture, value.Segment)] {
			newPositions = append(newPositions, i)
			newAliases = append(newAliases, value.Alias)
		}
	}
	if len(newPositions) == 0 {
		return models, nil
	}

	properties, err := types.properties(ctx, documentTypes(), o.typeID, newAliases)
	if err != nil {
		return nil, err
	}
	var faults []sdk.FieldError
	for _, i := range newPositions {
		member, fault := o.matchToProperty(&models[i], properties)
		if fault != "" {
			faults = append(faults, sdk.FieldError{Field: fmt.Sprintf("%s.%d.%s", field, i, member), Message: fault})
		}
		if len(faults) == maxFaults {
			break
		}
	}
	if faults != nil {
		return nil, sdk.Invalid(faults...)
	}
	return models, nil
}

// matchToProperty gives a new value the type's spelling of its alias and the item's
// spelling of its culture. If it cannot, it says which member of the value is wrong.
func (o valueOwner) matchToProperty(value *api.DocumentValueModel, properties []property) (member, fault string) {
	i := slices.IndexFunc(properties, func(p property) bool { return strings.EqualFold(p.Alias, value.Alias) })
	if i < 0 {
		return "alias", "is no property of the type" + suggest.DidYouMean(value.Alias, aliasesOf(properties))
	}
	property := properties[i]
	cultures := o.item.cultures()
	varies := property.VariesByCulture && len(cultures) > 0
	asked := orEmpty(value.Culture)
	culture, known := o.item.findCulture(asked)
	switch {
	case varies && asked == "":
		return "culture", fmt.Sprintf("is required, because %s varies by culture; the item has %s",
			property.Alias, strings.Join(cultures, ", "))
	case !varies && asked != "":
		return "culture", fmt.Sprintf("must be left out, because %s does not vary by culture", property.Alias)
	case varies && !known:
		return "culture", o.item.unknownCulture(asked)
	case !property.VariesBySegment && orEmpty(value.Segment) != "":
		return "segment", fmt.Sprintf("must be left out, because %s does not vary by segment", property.Alias)
	}
	value.Alias = property.Alias
	value.Culture = optional(culture)
	return "", ""
}
