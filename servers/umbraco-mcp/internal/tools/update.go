package tools

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/toolmill/toolmill/internal/text/suggest"
	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/sdk/merge"
	"github.com/toolmill/toolmill/sdk/rest"
	"github.com/toolmill/toolmill/servers/umbraco-mcp/internal/api"
)

type updatePropertiesArgs struct {
	ID         string       `json:"id" format:"uuid" role:"id"`
	Properties []draftValue `json:"properties" min:"1"`
}

type renameArgs struct {
	ID      string  `json:"id" format:"uuid" role:"id"`
	Name    string  `json:"name" min:"1"`
	Culture *string `json:"culture,omitzero" desc:"Needed if the document has several."`
}

// content is what documents and elements share. As a change it holds only
// what is to be merged.
type content struct {
	DocumentType api.ReferenceByIDModel            `json:"documentType,omitzero"`
	Values       []api.DocumentValueModel          `json:"values,omitzero"`
	Variants     []api.DocumentVariantRequestModel `json:"variants,omitzero"`
}

// editor prepares a change to the document or element with an id.
type editor func(ctx context.Context, id string, change func(content) (content, error)) (sdk.Action, error)

// editorOf merges through op, with each value's blocks merged by key if asked.
func editorOf[A, R any](op rest.Typed[A, R], args func(id string) A, intoBlocks bool) editor {
	return func(ctx context.Context, id string, change func(content) (content, error)) (sdk.Action, error) {
		var shape *merge.Shape
		if intoBlocks {
			shape = new(op.Op.Merge.Shape.With([]string{"values"}, blockValueShape()))
		}
		return rest.Edit(ctx, op, args(id), shape, change)
	}
}

func documentEditor(intoBlocks bool) editor {
	return editorOf(
		api.PutDocumentByID,
		func(id string) api.PutDocumentByIDArgs { return api.PutDocumentByIDArgs{ID: id} },
		intoBlocks,
	)
}

func elementEditor(intoBlocks bool) editor {
	return editorOf(
		api.PutElementByID,
		func(id string) api.PutElementByIDArgs { return api.PutElementByIDArgs{ID: id} },
		intoBlocks,
	)
}

func updateTools() []*sdk.Tool {
	document := func(name, description string) sdk.Tool {
		return sdk.Tool{
			Name: name, Description: description, Collection: "document", Slices: []string{"update"},
			Effect: sdk.Update, Idempotent: true, Requires: allOf(inContent, "Umb.Document.Update"),
		}
	}
	element := func(name, description string) sdk.Tool {
		tool := document(name, description)
		tool.Collection = "element"
		tool.Requires = allOf(inLibrary, "Umb.Element.Update")
		tool.Versions = api.PutElementByID.Op.Versions
		return tool
	}
	return []*sdk.Tool{
		sdk.Planned(document(
			"update-document-properties",
			"Set some property values of a document as a draft, keeping all else. A null value clears it. For one block use update-block-property.",
		),
			documentEditor(false).setValues),
		sdk.Planned(element("update-element-properties",
			"Set some property values of a library element as a draft, keeping all else. A null value clears it."),
			elementEditor(false).setValues),
		sdk.Planned(document("update-document-name",
			"Rename a document in one culture as a draft, keeping all else. Its URL changes when it is published."),
			documentEditor(false).rename),
		sdk.Planned(document(
			"update-block-property",
			"Set values inside blocks of a document's block list, grid or rich text, at any depth, as a draft. A block is exposed in each culture that you write. All else is kept. To add or remove a block, set the whole value with update-document.",
		),
			func(ctx context.Context, in documentBlockArgs) (sdk.Action, error) {
				return documentEditor(true).setInBlocks(ctx, in.DocumentID, in.blockArgs)
			}),
		sdk.Planned(element(
			"update-element-block-property",
			"Set values inside blocks of a library element's block list, grid or rich text, at any depth, as a draft. A block is exposed in each culture that you write. All else is kept.",
		),
			func(ctx context.Context, in elementBlockArgs) (sdk.Action, error) {
				return elementEditor(true).setInBlocks(ctx, in.ElementID, in.blockArgs)
			}),
	}
}

func (edit editor) setValues(ctx context.Context, in updatePropertiesArgs) (sdk.Action, error) {
	return edit(ctx, in.ID, func(item content) (content, error) {
		values, err := typeReader{}.fit(ctx, "properties", in.Properties, item.Values, item.DocumentType.ID, &item)
		return content{Values: values}, err
	})
}

func (edit editor) rename(ctx context.Context, in renameArgs) (sdk.Action, error) {
	return edit(ctx, in.ID, func(item content) (content, error) {
		cultures := item.cultures()
		culture := text(in.Culture)
		if culture == "" && len(cultures) == 1 {
			culture = cultures[0]
		}
		switch _, known := item.culture(culture); {
		case culture == "" && len(cultures) > 0:
			return content{}, sdk.Invalidf(
				"culture",
				"is required, because the document has %s",
				strings.Join(cultures, ", "),
			)
		case culture != "" && !known:
			return content{}, sdk.Invalidf("culture", "%s", item.lacks(culture))
		}
		return content{Variants: []api.DocumentVariantRequestModel{{Culture: optional(culture), Name: in.Name}}}, nil
	})
}

// cultures is empty for invariant content.
func (c *content) cultures() []string {
	return distinctCultures(
		convert(c.Variants, func(v api.DocumentVariantRequestModel) string { return text(v.Culture) }),
	)
}

// culture returns one of the item's cultures as the item spells it.
func (c *content) culture(code string) (string, bool) {
	for _, variant := range c.Variants {
		if code != "" && strings.EqualFold(text(variant.Culture), code) {
			return *variant.Culture, true
		}
	}
	return "", false
}

func (c *content) lacks(culture string) string {
	if cultures := c.cultures(); len(cultures) > 0 {
		return fmt.Sprintf(
			"%q is none of the item's cultures (%s); to add it, first give it a name under data.variants",
			culture,
			strings.Join(cultures, ", "),
		)
	}
	return "must be left out, because the item does not vary by culture"
}

// slot is what tells one value of an item from the others.
type slot struct{ alias, culture, segment string }

func slotOf(alias string, culture, segment *string) slot {
	return slot{strings.ToLower(alias), strings.ToLower(text(culture)), strings.ToLower(text(segment))}
}

// fit returns the values to merge into current. Those that are new are held
// against the type, since Umbraco drops an unknown one in a block without a word.
func (r typeReader) fit(
	ctx context.Context,
	field string,
	sent []draftValue,
	current []api.DocumentValueModel,
	typeID string,
	item *content,
) ([]api.DocumentValueModel, error) {
	filled := make(map[slot]bool, len(current))
	for _, value := range current {
		filled[slotOf(value.Alias, value.Culture, value.Segment)] = true
	}
	var properties []property
	var faults []sdk.FieldError
	values := make([]api.DocumentValueModel, len(sent))
	for i, v := range sent {
		values[i] = v.model()
		if filled[slotOf(v.Alias, v.Culture, v.Segment)] {
			continue
		}
		if properties == nil {
			var err error
			if properties, err = r.properties(ctx, documentTypes(), typeID); err != nil {
				return nil, err
			}
		}
		if member, fault := admit(&values[i], properties, item); fault != "" {
			faults = append(faults, sdk.FieldError{Field: fmt.Sprintf("%s.%d.%s", field, i, member), Message: fault})
		}
		if len(faults) == maxFaults {
			break
		}
	}
	if faults != nil {
		return nil, sdk.Invalid(faults...)
	}
	return values, nil
}

// maxFaults is how many bad values one answer lists.
const maxFaults = 50

// admit spells a new value as the type and the item do, or says which of its
// members is wrong.
func admit(value *api.DocumentValueModel, properties []property, item *content) (member, fault string) {
	i := slices.IndexFunc(properties, func(p property) bool { return strings.EqualFold(p.Alias, value.Alias) })
	if i < 0 {
		return "alias", "is no property of the type" + suggest.DidYouMean(
			value.Alias,
			convert(properties, func(p property) string { return p.Alias }),
		)
	}
	p := properties[i]
	asked := text(value.Culture)
	culture, known := item.culture(asked)
	switch varies := p.VariesByCulture && len(item.cultures()) > 0; {
	case varies && asked == "":
		return "culture", fmt.Sprintf(
			"is required, because %s varies by culture; the item has %s",
			p.Alias,
			strings.Join(item.cultures(), ", "),
		)
	case !varies && asked != "":
		return "culture", fmt.Sprintf("must be left out, because %s does not vary by culture", p.Alias)
	case varies && !known:
		return "culture", item.lacks(asked)
	case !p.VariesBySegment && text(value.Segment) != "":
		return "segment", fmt.Sprintf("must be left out, because %s does not vary by segment", p.Alias)
	}
	value.Alias = p.Alias
	value.Culture = optional(culture)
	return "", ""
}
