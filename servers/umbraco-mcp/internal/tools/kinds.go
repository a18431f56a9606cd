package tools

import (
	"context"
	"slices"
	"strings"

	"github.com/toolmill/toolmill/sdk/rest"
	"github.com/toolmill/toolmill/servers/umbraco-mcp/internal/api"
)

// contentKind is one of the five kinds of item that hold property values.
type contentKind struct {
	read  *rest.Operation
	types typeKind
	// configuration is set for the kinds in which Umbraco holds a user to their languages.
	configuration *rest.Operation
	// savesInSteps says that a write which Umbraco refuses may be half applied.
	savesInSteps bool
}

func documents() contentKind {
	return contentKind{
		read: api.GetDocumentByID.Op, types: documentTypes(), configuration: api.GetDocumentConfiguration.Op,
	}
}

func elements() contentKind {
	return contentKind{
		read: api.GetElementByID.Op, types: documentTypes(), configuration: api.GetElementConfiguration.Op,
	}
}

func blueprints() contentKind {
	return contentKind{read: api.GetDocumentBlueprintByID.Op, types: documentTypes()}
}

func media() contentKind { return contentKind{read: api.GetMediaByID.Op, types: mediaTypes()} }

func members() contentKind {
	return contentKind{read: api.GetMemberByID.Op, types: memberTypes(), savesInSteps: true}
}

// typeKind is the document types, the media types or the member types.
type typeKind struct {
	read *rest.Operation
	// users lists the types that inherit from a type or are composed of it.
	users *rest.Operation
	// items is what content of these types is called.
	items string
}

func documentTypes() typeKind {
	return typeKind{api.GetDocumentTypeByID.Op, api.GetDocumentTypeByIDCompositionReferences.Op, "documents"}
}

func mediaTypes() typeKind {
	return typeKind{api.GetMediaTypeByID.Op, api.GetMediaTypeByIDCompositionReferences.Op, "media items"}
}

func memberTypes() typeKind {
	return typeKind{api.GetMemberTypeByID.Op, api.GetMemberTypeByIDCompositionReferences.Op, "members"}
}

// typeLink is how an item or a composition names a type. One of its members is set.
type typeLink struct {
	DocumentType idArgs `json:"documentType"`
	MediaType    idArgs `json:"mediaType"`
	MemberType   idArgs `json:"memberType"`
}

func (l typeLink) typeID() string {
	return strings.ToLower(l.DocumentType.ID + l.MediaType.ID + l.MemberType.ID)
}

// contentType is what the three kinds of type have in common.
type contentType struct {
	Name string `json:"name"`
	variance
	Properties   []property    `json:"properties"`
	Compositions []composition `json:"compositions"`
}

type variance struct {
	VariesByCulture bool `json:"variesByCulture"`
	VariesBySegment bool `json:"variesBySegment"`
}

type property struct {
	ID       string `json:"id"`
	Alias    string `json:"alias"`
	DataType idArgs `json:"dataType"`
	variance
	IsSensitive bool `json:"isSensitive"`
}

type composition struct {
	typeLink
	CompositionType string `json:"compositionType"`
}

// typeReader reads each type of one call once.
type typeReader map[string]*contentType

func (r typeReader) read(ctx context.Context, kind typeKind, id string) (*contentType, error) {
	id = strings.ToLower(id)
	if r[id] == nil {
		read, err := readByID[contentType](ctx, kind.read, id)
		if err != nil {
			return nil, err
		}
		r[id] = &read
	}
	return r[id], nil
}

// properties returns those of a type and of all its compositions. As in
// Umbraco, a property varies only in the ways that the type does too.
func (r typeReader) properties(ctx context.Context, kind typeKind, id string) ([]property, error) {
	owner, err := r.read(ctx, kind, id)
	if err != nil {
		return nil, err
	}
	all := []property{}
	queue := []string{strings.ToLower(id)}
	for i := 0; i < len(queue); i++ {
		part, err := r.read(ctx, kind, queue[i])
		if err != nil {
			return nil, err
		}
		for _, p := range part.Properties {
			p.VariesByCulture = p.VariesByCulture && owner.VariesByCulture
			p.VariesBySegment = p.VariesBySegment && owner.VariesBySegment
			all = append(all, p)
		}
		for _, composition := range part.Compositions {
			if !slices.Contains(queue, composition.typeID()) {
				queue = append(queue, composition.typeID())
			}
		}
	}
	return all, nil
}

func siteLanguages(ctx context.Context) ([]api.LanguageResponseModel, error) {
	page, err := rest.Do(ctx, api.GetLanguage, api.GetLanguageArgs{Take: new(int64(treePage))})
	return page.Items, err
}
