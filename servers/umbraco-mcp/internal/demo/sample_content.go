package demo

import (
	"fmt"
	"net/http"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolmill/toolmill/internal/plumbing/demokit"
)

// invariant is the culture of a value that all languages share.
const invariant = ""

func newValue[T any](alias string, culture text, content T) value {
	return value{Alias: alias, Culture: culture, Value: demokit.JSON(content)}
}

func bodyText(culture text, paragraph string) value {
	return newValue("bodyText", culture, jsontext.Value(`{"markup":"<p>`+paragraph+`</p>","blocks":null}`))
}

func oneName(name string) []variant { return []variant{{Name: name}} }

func twoNames(inEnglish, inDanish string) []variant {
	return []variant{{Culture: english, Name: inEnglish}, {Culture: danish, Name: inDanish}}
}

func (m *cms) addSampleMedia() {
	const photo = `{"src":"/media/de300005/rye-loaf.jpg","crops":[],"focalPoint":{"left":0.5,"top":0.5}}`
	m.post("/media", contentRequest{ID: PhotosID, MediaType: FolderTypeID, Variants: oneName("Photos")})
	m.post("/media", contentRequest{
		ID: PhotoID, Parent: PhotosID, MediaType: ImageTypeID,
		Variants: oneName("Rye loaf"),
		Values: []value{
			newValue("umbracoFile", invariant, jsontext.Value(photo)),
			newValue("umbracoBytes", invariant, 184320),
			newValue("umbracoExtension", invariant, "jpg"),
			newValue("altText", invariant, "A rye loaf on a wooden board"),
		},
	})
}

// addPublishedPage creates a page, and publishes it in each of its cultures.
func (m *cms) addPublishedPage(page contentRequest) {
	if len(page.Variants) > 1 {
		page.ToPublish = []text{english, danish}
	}
	m.post("/document/create-and-publish", page)
}

func (m *cms) addSamplePages() {
	m.addPublishedPage(contentRequest{
		ID: HomeID, DocumentType: HomeTypeID, Template: PageTemplateID,
		Variants: twoNames("Home", "Forside"),
		Values: []value{
			newValue("title", english, "The Demo Bakery"),
			newValue("title", danish, "Demobageriet"),
			bodyText(english, "Bread from our own mill. This is a demo site: change whatever you like."),
			bodyText(danish, "Brød fra egen mølle. Dette er en demo."),
			newValue("metaDescription", english, "Stone-milled bread, baked daily."),
		},
	})
	hosts := []domain{{"https://demo.example", english}, {"https://demo.example/da", danish}}
	m.send(http.MethodPut, "/document/"+HomeID+"/domains", domains{Domains: hosts})
	m.addPublishedPage(contentRequest{
		ID: AboutID, Parent: HomeID, DocumentType: PageTypeID, Template: PageTemplateID,
		Variants: oneName("About us"),
		Values: []value{
			newValue("title", invariant, "Flour, water, salt & time"),
			bodyText(invariant, "We mill our grain each morning and let every dough rest overnight."),
			newValue("metaDescription", invariant, "Who we are and how we bake."),
		},
	})
	m.addSampleBlog()
	m.addPublishedPage(contentRequest{
		ID: ContactID, Parent: HomeID, DocumentType: PageTypeID, Template: PageTemplateID,
		Variants: oneName("Contact"),
		Values: []value{
			newValue("title", invariant, "Visit us"),
			bodyText(invariant, "Open Tuesday to Saturday, from seven until the shelves are empty."),
		},
	})
}

func (m *cms) addSampleBlog() {
	m.addPublishedPage(contentRequest{
		ID: BlogID, Parent: HomeID, DocumentType: BlogTypeID, Template: PageTemplateID,
		Variants: twoNames("Blog", "Blog"),
		Values:   []value{newValue("title", english, "From the oven"), newValue("title", danish, "Fra ovnen")},
	})
	image := fmt.Sprintf(`[{"key":%q,"mediaKey":%q,"mediaTypeAlias":"Image","crops":[],"focalPoint":null}]`,
		derived(FirstPostID, "image"), PhotoID)
	m.addPublishedPage(contentRequest{
		ID: FirstPostID, Parent: BlogID, DocumentType: ArticleTypeID, Template: ArticleTemplateID,
		Variants: twoNames("Why rye?", "Hvorfor rug?"),
		Values: []value{
			newValue("title", english, "Why we bake with rye"),
			newValue("title", danish, "Derfor bager vi med rug"),
			bodyText(english, "Rye keeps for a week and tastes best on the third day."),
			bodyText(danish, "Rugbrød holder en uge og smager bedst på tredjedagen."),
			newValue("blocks", english, quoteBlock("Good bread takes time.")),
			newValue("readingTime", invariant, 3),
			newValue("image", invariant, jsontext.Value(image)),
		},
	})
	m.post("/document", contentRequest{
		ID: DraftPostID, Parent: BlogID, DocumentType: ArticleTypeID, Template: ArticleTemplateID,
		Variants: []variant{{Culture: english, Name: "Feeding a starter"}},
		Values:   []value{newValue("title", english, "How to feed a sourdough starter")},
	})
}

// quoteBlock returns the value of a block list that has one quote.
func quoteBlock(quote string) jsontext.Value {
	const list = `{
		"layout":{"Umbraco.BlockList":[{"contentKey":%[1]q}]},
		"contentData":[{"key":%[1]q,"contentTypeKey":%[2]q,"values":[
			{"editorAlias":"Umbraco.TextArea","alias":"text","culture":null,"segment":null,"value":%[3]q}]}],
		"settingsData":[],"expose":[{"contentKey":%[1]q,"culture":null,"segment":null}]}`
	return fmt.Appendf(nil, list, derived(FirstPostID, "block"), QuoteTypeID, quote)
}

func (m *cms) addSampleBlueprintAndElement() {
	m.post("/document-blueprint", contentRequest{
		ID: BlueprintID, DocumentType: ArticleTypeID,
		Variants: []variant{{Culture: english, Name: "Recipe"}},
		Values:   []value{newValue("title", english, "How to bake"), newValue("readingTime", invariant, 5)},
	})
	if m.opts.Version < 18 {
		return
	}
	m.post("/element/create-and-publish", contentRequest{
		ID: ElementID, DocumentType: QuoteTypeID,
		Variants: oneName("Motto"),
		Values: []value{
			newValue("text", invariant, "Good bread takes time."),
			newValue("source", invariant, "The sign over our door"),
		},
	})
}

func (m *cms) addSampleMember() {
	m.post("/member-group", nodeRequest[struct{}]{ID: MemberGroupID, Name: "Bread club"})
	m.post("/member", contentRequest{
		ID: MemberID, MemberType: MemberTypeID,
		Variants: oneName("Sample member"),
		Password: string(newGUID()),
		Values:   []value{newValue("favoriteLoaf", invariant, "Rye")},
		account: account{
			Email:      "member@demo.example",
			Username:   "member",
			IsApproved: true,
			Groups:     []guid{MemberGroupID},
		},
	})
}
