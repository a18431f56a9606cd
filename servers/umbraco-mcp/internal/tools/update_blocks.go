package tools

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/toolmill/toolmill/internal/text/suggest"
	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/sdk/merge"
	"github.com/toolmill/toolmill/servers/umbraco-mcp/internal/api"
	"github.com/toolmill/toolmill/servers/umbraco-mcp/internal/values"
)

type blockArgs struct {
	PropertyAlias string        `json:"propertyAlias" min:"1" desc:"The property that holds the blocks."`
	Culture       *string       `json:"culture,omitzero" desc:"Only if that property varies by culture."`
	Segment       *string       `json:"segment,omitzero"`
	Updates       []blockUpdate `json:"updates" min:"1"`
}

type documentBlockArgs struct {
	DocumentID string `json:"documentId" format:"uuid" role:"id"`
	blockArgs
}

type elementBlockArgs struct {
	ElementID string `json:"elementId" format:"uuid" role:"id"`
	blockArgs
}

type blockUpdate struct {
	ContentKey string       `json:"contentKey" format:"uuid" role:"id" desc:"The block's key in contentData or settingsData."`
	BlockType  string       `json:"blockType" enum:"content,settings"`
	Properties []draftValue `json:"properties" min:"1"`
}

// blockChange is what to merge into a value that holds blocks: a block list's or
// grid's own, or those under Blocks in rich text.
type blockChange struct {
	Content  []changedBlock `json:"contentData,omitempty"`
	Settings []changedBlock `json:"settingsData,omitempty"`
	Expose   []exposure     `json:"expose,omitempty"`
	Blocks   *blockChange   `json:"blocks,omitempty"`
}

type changedBlock struct {
	Key    string                   `json:"key"`
	Values []api.DocumentValueModel `json:"values"`
}

type exposure struct {
	ContentKey string  `json:"contentKey"`
	Culture    *string `json:"culture"`
	Segment    *string `json:"segment"`
}

// variation is a culture and a segment, either of which may be empty.
type variation struct{ culture, segment string }

// blockValueShape merges blocks by key and their values by slot, at any depth.
func blockValueShape() merge.Shape {
	byKey := [][]string{{"key"}}
	inBlock := make([]merge.Shape, 1)
	lists := []merge.Shape{
		{Name: values.ContentList, Keys: byKey, Inner: inBlock},
		{Name: values.SettingsList, Keys: byKey, Inner: inBlock},
		{Name: "expose", Keys: [][]string{{"contentKey", "culture", "segment"}}, IgnoreCase: true},
	}
	value := merge.Shape{Name: "value", Inner: append(slices.Clip(lists), merge.Shape{Name: "blocks", Inner: lists})}
	inBlock[0] = merge.Shape{
		Name:       "values",
		Keys:       [][]string{{"alias", "culture", "segment"}},
		IgnoreCase: true,
		Inner:      []merge.Shape{value},
	}
	return value
}

// blockEdit turns updates of blocks into the change of the value that holds them.
type blockEdit struct {
	item    *content
	types   typeReader
	updates []blockUpdate
	// pending holds the positions in updates of each block not yet found.
	pending map[blockID][]int
	seen    []string
}

type blockID struct{ kind, key string }

func (edit editor) setInBlocks(ctx context.Context, id string, in blockArgs) (sdk.Action, error) {
	return edit(ctx, id, func(item content) (content, error) {
		holder, err := in.holder(&item)
		if err != nil {
			return content{}, err
		}
		e := &blockEdit{item: &item, types: typeReader{}, updates: in.Updates, pending: map[blockID][]int{}}
		for i, update := range in.Updates {
			id := blockID{update.BlockType, strings.ToLower(update.ContentKey)}
			e.pending[id] = append(e.pending[id], i)
		}
		stored := values.Value{
			Alias: holder.Alias, Culture: text(holder.Culture), Segment: text(holder.Segment), JSON: holder.Value,
		}
		changed, _, err := e.within(ctx, []values.Value{stored}, variation{})
		if err == nil {
			err = e.missing()
		}
		return content{Values: changed}, err
	})
}

func (in *blockArgs) holder(item *content) (api.DocumentValueModel, error) {
	wanted := slotOf(in.PropertyAlias, in.Culture, in.Segment)
	var aliases, others []string
	for _, value := range item.Values {
		has := slotOf(value.Alias, value.Culture, value.Segment)
		if has == wanted {
			return value, nil
		}
		aliases = append(aliases, value.Alias)
		if has.alias == wanted.alias {
			others = append(others, fmt.Sprintf("culture %q, segment %q", text(value.Culture), text(value.Segment)))
		}
	}
	if others != nil {
		return api.DocumentValueModel{}, sdk.Invalidf(
			"culture",
			"matches no value of %s, which has one for %s",
			in.PropertyAlias,
			strings.Join(others, "; "),
		)
	}
	return api.DocumentValueModel{}, sdk.Invalidf(
		"propertyAlias",
		"has no value in this item%s",
		suggest.DidYouMean(in.PropertyAlias, aliases),
	)
}

// within returns the change of each value of a list that holds a pending block, and
// the variations that were written to. Around is that of the values around the list.
func (e *blockEdit) within(
	ctx context.Context, list []values.Value, around variation,
) (changed []api.DocumentValueModel, written []variation, err error) {
	for _, value := range list {
		if len(e.pending) == 0 {
			break
		}
		// A value of another editor holds no blocks, whatever its form.
		held, _ := values.ParseBlocks(value.JSON)
		change, inner, err := e.blocks(ctx, held, around.narrowed(value.Culture, value.Segment))
		if err != nil {
			return nil, nil, err
		}
		if change.Content == nil && change.Settings == nil {
			continue
		}
		if held.InRichText {
			change = &blockChange{Blocks: change}
		}
		model := modelOf(value)
		if model.Value, err = json.Marshal(change); err != nil {
			return nil, nil, fmt.Errorf("encoding the change to %s: %w", value.Alias, err)
		}
		changed = append(changed, model)
		written = append(written, inner...)
	}
	return changed, written, nil
}

func (v variation) narrowed(culture, segment string) variation {
	return variation{cmp.Or(culture, v.culture), cmp.Or(segment, v.segment)}
}

func modelOf(value values.Value) api.DocumentValueModel {
	return api.DocumentValueModel{
		Alias: value.Alias, Culture: optional(value.Culture), Segment: optional(value.Segment), Value: value.JSON,
	}
}

// blocks returns the change of one value's blocks, and the variations that content was written to.
func (e *blockEdit) blocks(
	ctx context.Context, held *values.Blocks, around variation,
) (*blockChange, []variation, error) {
	change := new(blockChange)
	var all []variation
	for _, block := range held.All() {
		changed, written, err := e.block(ctx, block, around)
		if err != nil {
			return nil, nil, err
		}
		if changed == nil {
			continue
		}
		if block.List == values.SettingsList {
			change.Settings = append(change.Settings, changedBlock{block.Key, changed})
			continue
		}
		exposures, err := e.exposures(ctx, held, block, written)
		if err != nil {
			return nil, nil, err
		}
		change.Content = append(change.Content, changedBlock{block.Key, changed})
		change.Expose = append(change.Expose, exposures...)
		all = append(all, written...)
	}
	return change, all, nil
}

// block returns the values of one block that change, by its own updates or by those of blocks within it.
func (e *blockEdit) block(
	ctx context.Context, block *values.Block, around variation,
) ([]api.DocumentValueModel, []variation, error) {
	id := blockID{strings.TrimSuffix(block.List, "Data"), strings.ToLower(block.Key)}
	e.seen = append(e.seen, block.Key+" ("+id.kind+")")
	updates := e.pending[id]
	delete(e.pending, id)
	changed, written, err := e.within(ctx, block.Values, around)
	if err != nil {
		return nil, nil, err
	}
	for _, i := range updates {
		field := fmt.Sprintf("updates.%d.properties", i)
		current := convert(block.Values, modelOf)
		own, err := e.types.fit(ctx, field, e.updates[i].Properties, current, block.TypeID, e.item)
		if err != nil {
			return nil, nil, err
		}
		for _, value := range own {
			// Clearing a value is no reason to show a block.
			if !(values.Value{JSON: value.Value}).IsEmpty() {
				written = append(written, around.narrowed(text(value.Culture), text(value.Segment)))
			}
		}
		changed = append(changed, own...)
	}
	return changed, written, nil
}

// exposures returns the entries that expose lacks for a block to be shown where it was written to.
func (e *blockEdit) exposures(
	ctx context.Context, held *values.Blocks, block *values.Block, written []variation,
) ([]exposure, error) {
	var shown []variation
	for _, entry := range held.Expose {
		if strings.EqualFold(entry.ContentKey, block.Key) {
			shown = append(shown, variation{entry.Culture, entry.Segment})
		}
	}
	isShown := func(wanted variation) bool {
		return slices.ContainsFunc(shown, func(v variation) bool {
			return strings.EqualFold(v.culture, wanted.culture) && strings.EqualFold(v.segment, wanted.segment)
		})
	}
	var added []exposure
	for _, wanted := range written {
		if isShown(wanted) {
			continue
		}
		blockType, err := e.types.read(ctx, documentTypes(), block.TypeID)
		if err != nil {
			return nil, err
		}
		// A block is exposed only in the ways that both its type and the item vary.
		varies := blockType.VariesByCulture && len(e.item.cultures()) > 0
		if varies && wanted.culture == "" {
			continue // A value that all languages share does not say which are ready.
		}
		if !varies {
			wanted.culture = ""
		} else if spelt, known := e.item.culture(wanted.culture); known {
			wanted.culture = spelt
		}
		if !blockType.VariesBySegment {
			wanted.segment = ""
		}
		if !isShown(wanted) {
			shown = append(shown, wanted)
			added = append(added, exposure{block.Key, optional(wanted.culture), optional(wanted.segment)})
		}
	}
	return added, nil
}

// missing refuses the whole call if any block was not found.
func (e *blockEdit) missing() error {
	var faults []sdk.FieldError
	for i, update := range e.updates {
		if e.pending[blockID{update.BlockType, strings.ToLower(update.ContentKey)}] != nil && len(faults) < maxFaults {
			faults = append(
				faults,
				sdk.FieldError{
					Field:   fmt.Sprintf("updates.%d.contentKey", i),
					Message: "is no " + update.BlockType + " block of this value",
				},
			)
		}
	}
	if faults == nil {
		return nil
	}
	problem := sdk.Invalid(faults...)
	problem.Detail = "The value holds no blocks."
	if e.seen != nil {
		problem.Detail = "Its blocks include " + strings.Join(e.seen[:min(len(e.seen), maxFaults)], ", ") + "."
	}
	return problem
}
