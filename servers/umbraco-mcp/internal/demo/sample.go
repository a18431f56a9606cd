package demo

import (
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/google/uuid"

	"github.com/toolmill/toolmill/internal/demokit"
)

const (
	english     = "en-US"
	danish      = "da-DK"
	razorHeader = "@inherits Umbraco.Cms.Web.Common.Views.UmbracoViewPage\n"
)

// addSample builds the site of a small bakery through the site's own operations,
// so that the sample obeys every rule that they enforce.
func (m *cms) addSample() {
	m.now = time.Date(2026, time.March, 2, 9, 0, 0, 0, time.UTC)
	m.post("/language", language{ISOCode: english, Name: "English (United States)", IsDefault: true, IsMandatory: true})
	m.post("/language", language{ISOCode: danish, Name: "Danish (Denmark)", Fallback: english})
	m.addSampleFiles()
	m.addSampleDataTypes()
	m.addSampleTypes()
	m.addSampleContent()

	m.post(
		"/dictionary",
		envelope[phrase]{
			ID:   DictionaryID,
			Name: "ReadMore",
			Item: phrase{[]translation{{english, "Read more"}, {danish, "Læs mere"}}},
		},
	)
	m.post("/webhook", envelope[webhook]{ID: WebhookID, Name: "Rebuild the site", Item: webhook{
		URL: "https://hooks.demo.example/rebuild", Enabled: true, Events: []string{"Umbraco.ContentPublish"},
	}})
}

func (m *cms) post(path string, body any) { m.send(http.MethodPost, path, body) }

func (m *cms) send(method, path string, body any) {
	r, _ := http.NewRequest(method, path, nil) // the paths are constants
	r.Header.Set("Content-Type", "application/json")
	if result := m.routes.dispatch(r, path, demokit.JSON(body)); result.status >= http.StatusBadRequest {
		panic(fmt.Sprintf("demo: the sample is refused at %s: %s", path, demokit.JSON(result.body)))
	}
}

// derived returns a fixed id for a part of something.
func derived(owner guid, name string) guid {
	return guid(uuid.NewSHA1(uuid.MustParse(string(owner)), []byte(name)).String())
}

func (m *cms) addSampleFiles() {
	const inLayout = razorHeader + "@{\n\tLayout = \"layout.cshtml\";\n}\n<h1>@(Model.Value(\"title\") ?? Model.Name)</h1>\n"
	for _, t := range []envelope[template]{
		{ID: LayoutTemplateID, Name: "Layout", Item: template{"layout", razorHeader + "<!doctype html>\n<title>@Model.Name</title>\n" +
			"<link rel=\"stylesheet\" href=\"/css/site.css\">\n@await Html.PartialAsync(\"navigation\")\n@RenderBody()\n"}},
		{ID: PageTemplateID, Name: "Page", Item: template{"page", inLayout + "@Model.Value(\"bodyText\")\n"}},
		{ID: ArticleTemplateID, Name: "Article", Item: template{"article", inLayout + "@Model.Value(\"bodyText\")\n@Html.GetBlockListHtml(Model, \"blocks\")\n"}},
	} {
		m.post("/template", t)
	}
	m.post(
		"/stylesheet",
		fileRequest{
			Name:    "site.css",
			Content: "body { font: 1.1rem/1.6 Georgia, serif; max-width: 42rem; margin: auto }\n",
		},
	)
	m.post("/stylesheet/folder", fileRequest{Name: "themes"})
	m.post(
		"/stylesheet",
		fileRequest{"dark.css", "body { background: #221c18; color: #f4ece1 }\n", &folderRef{"/themes"}},
	)
	m.post("/script", fileRequest{Name: "site.js", Content: "document.documentElement.classList.add('js');\n"})
	m.post("/partial-view", fileRequest{
		Name:    "navigation.cshtml",
		Content: razorHeader + "@foreach (var page in Model.Root().Children())\n{\n\t<a href=\"@page.Url()\">@page.Name</a>\n}\n",
	})
}

func (m *cms) addSampleDataTypes() {
	add := func(id guid, name, editor, ui string, values ...setting) {
		m.post(
			"/data-type",
			envelope[dataType]{
				ID:   id,
				Name: name,
				Item: dataType{"Umbraco." + editor, "Umb.PropertyEditorUi." + ui, values},
			},
		)
	}
	add(TextstringID, "Textstring", "TextBox", "TextBox", setting{"maxChars", demokit.JSON(512)})
	add(TextareaID, "Textarea", "TextArea", "TextArea")
	add(RichTextID, "Richtext editor", "RichText", "Tiptap")
	add(NumericID, "Numeric", "Integer", "Integer")
	add(ToggleID, "True/false", "TrueFalse", "Toggle")
	add(
		MediaPickerID,
		"Image Media Picker",
		"MediaPicker3",
		"MediaPicker",
		setting{"filter", demokit.JSON(ImageTypeID)},
		setting{"multiple", demokit.JSON(false)},
	)
	add(ImageCropperID, "Image Cropper", "ImageCropper", "ImageCropper")
	add(UploadID, "Upload File", "UploadField", "UploadField")
	add(LabelID, "Label (string)", "Label", "Label")
	add(
		BlockListID,
		"Article blocks",
		"BlockList",
		"BlockList",
		setting{"blocks", jsontext.Value(`[{"contentElementTypeKey":"` + QuoteTypeID + `"}]`)},
	)
}

func (m *cms) addSampleTypes() {
	// add puts the properties in one group and derives their ids.
	add := func(kind string, id guid, name, group string, t contentType, properties ...property) {
		if len(properties) > 0 {
			t.Containers = []container{{ID: derived(id, "group "+group), Name: text(group), Type: "Group"}}
		}
		for i, p := range properties {
			p.ID = derived(id, p.Alias)
			p.Container = ref(t.Containers[0].ID)
			p.SortOrder = i
			t.Properties = append(t.Properties, p)
		}
		m.post("/"+kind+"-type", envelope[contentType]{ID: id, Name: name, Item: t})
	}
	field := func(alias, name string, dataType ref) property {
		return property{Alias: alias, Name: name, DataType: dataType}
	}
	translated := func(p property) property { p.VariesByCulture = true; return p }
	mandatory := func(p property) property { p.Validation.Mandatory = true; return p }
	page := func(alias, icon string, varies bool, template ref, children ...ref) contentType {
		t := contentType{Alias: alias, Icon: icon, VariesByCulture: varies, DefaultTemplate: template,
			Compositions: []typeLink{{DocumentType: SEOTypeID, CompositionType: "Composition"}}}
		for i, child := range children {
			t.AllowedDocuments = append(t.AllowedDocuments, typeLink{DocumentType: child, SortOrder: new(i)})
		}
		t.AllowedAsRoot = alias == "home" || alias == "page"
		return t
	}
	title := field("title", "Title", TextstringID)
	body := field("bodyText", "Body text", RichTextID)

	add(
		"document",
		SEOTypeID,
		"SEO",
		"SEO",
		contentType{Alias: "seo", Icon: "icon-search", IsElement: true, VariesByCulture: true},
		translated(
			field("metaDescription", "Meta description", TextareaID),
		),
		field("noIndex", "Hide from search engines", ToggleID),
	)
	add(
		"document",
		QuoteTypeID,
		"Quote",
		"Content",
		contentType{Alias: "quote", Icon: "icon-quote", IsElement: true, AllowedInLibrary: true},
		mandatory(field("text", "Text", TextareaID)),
		field("source", "Source", TextstringID),
	)
	add(
		"document",
		PageTypeID,
		"Page",
		"Content",
		page("page", "icon-document", false, PageTemplateID, PageTypeID),
		title,
		body,
	)
	add("document", ArticleTypeID, "Article", "Content", page("article", "icon-article", true, ArticleTemplateID),
		translated(mandatory(title)), translated(body), translated(field("blocks", "Blocks", BlockListID)),
		field("image", "Image", MediaPickerID), field("readingTime", "Reading time in minutes", NumericID))
	add(
		"document",
		BlogTypeID,
		"Blog",
		"Content",
		page("blog", "icon-newspaper", true, PageTemplateID, ArticleTypeID),
		translated(title),
	)
	add(
		"document",
		HomeTypeID,
		"Home",
		"Content",
		page("home", "icon-home", true, PageTemplateID, PageTypeID, BlogTypeID, ArticleTypeID),
		translated(mandatory(title)),
		translated(body),
	)

	size := field("umbracoBytes", "File size", LabelID)
	extension := field("umbracoExtension", "File extension", LabelID)
	add(
		"media",
		ImageTypeID,
		"Image",
		"Image",
		contentType{Alias: "Image", Icon: "icon-picture", AllowedAsRoot: true},
		mandatory(
			field("umbracoFile", "Image", ImageCropperID),
		),
		size,
		extension,
		field("altText", "Alternative text", TextstringID),
	)
	add("media", FileTypeID, "File", "File", contentType{Alias: "File", Icon: "icon-document", AllowedAsRoot: true},
		mandatory(field("umbracoFile", "File", UploadID)), size, extension)
	add(
		"media",
		FolderTypeID,
		"Folder",
		"",
		contentType{Alias: "Folder", Icon: "icon-folder", AllowedAsRoot: true, AllowedMedia: []typeLink{
			{
				MediaType: FolderTypeID,
				SortOrder: new(0),
			},
			{MediaType: ImageTypeID, SortOrder: new(1)},
			{MediaType: FileTypeID, SortOrder: new(2)},
		}},
	)

	private := func(p property) property {
		p.IsSensitive = new(false)
		p.Visibility = jsontext.Value(`{"memberCanView":false,"memberCanEdit":false}`)
		return p
	}
	add(
		"member",
		MemberTypeID,
		"Member",
		"Membership",
		contentType{Alias: "Member", Icon: "icon-user", AllowedAsRoot: true},
		private(
			field("umbracoMemberComments", "Comments", TextareaID),
		),
		private(field("favoriteLoaf", "Favorite loaf", TextstringID)),
	)
}

func (m *cms) addSampleContent() {
	set := func(alias string, culture text, v any) value {
		return value{Alias: alias, Culture: culture, Value: demokit.JSON(v)}
	}
	prose := func(culture text, paragraph string) value {
		return set("bodyText", culture, jsontext.Value(`{"markup":"<p>`+paragraph+`</p>","blocks":null}`))
	}
	called := func(names ...string) []variant {
		if len(names) == 1 {
			return []variant{{Name: names[0]}}
		}
		return []variant{{Culture: english, Name: names[0]}, {Culture: danish, Name: names[1]}}
	}
	both := []text{english, danish}

	m.post("/media", draft{ID: PhotosID, MediaType: FolderTypeID, Variants: called("Photos")})
	m.post(
		"/media",
		draft{ID: PhotoID, Parent: PhotosID, MediaType: ImageTypeID, Variants: called("Rye loaf"), Values: []value{
			set(
				"umbracoFile",
				"",
				jsontext.Value(`{"src":"/media/de300005/rye-loaf.jpg","crops":[],"focalPoint":{"left":0.5,"top":0.5}}`),
			),
			set(
				"umbracoBytes",
				"",
				184320,
			),
			set("umbracoExtension", "", "jpg"),
			set("altText", "", "A rye loaf on a wooden board"),
		}},
	)

	const publish = "/document/create-and-publish"
	m.post(
		publish,
		draft{
			ID:           HomeID,
			DocumentType: HomeTypeID,
			Template:     PageTemplateID,
			Variants:     called("Home", "Forside"),
			ToPublish:    both,
			Values: []value{
				set("title", english, "The Demo Bakery"),
				set("title", danish, "Demobageriet"),
				prose(
					english,
					"Bread from our own mill. This is a demo site: change whatever you like.",
				),
				prose(danish, "Brød fra egen mølle. Dette er en demo."),
				set("metaDescription", english, "Stone-milled bread, baked daily."),
			},
		},
	)
	m.send(
		http.MethodPut,
		"/document/"+HomeID+"/domains",
		domains{Domains: []domain{{"https://demo.example", english}, {"https://demo.example/da", danish}}},
	)
	m.post(
		publish,
		draft{
			ID:           AboutID,
			Parent:       HomeID,
			DocumentType: PageTypeID,
			Template:     PageTemplateID,
			Variants:     called("About us"),
			Values: []value{
				set(
					"title",
					"",
					"Flour, water, salt & time",
				),
				prose("", "We mill our grain each morning and let every dough rest overnight."),
				set("metaDescription", "", "Who we are and how we bake."),
			},
		},
	)
	m.post(
		publish,
		draft{
			ID:           BlogID,
			Parent:       HomeID,
			DocumentType: BlogTypeID,
			Template:     PageTemplateID,
			Variants:     called("Blog", "Blog"),
			ToPublish:    both,
			Values:       []value{set("title", english, "From the oven"), set("title", danish, "Fra ovnen")},
		},
	)
	m.post(publish, draft{ID: FirstPostID, Parent: BlogID, DocumentType: ArticleTypeID, Template: ArticleTemplateID,
		Variants: called("Why rye?", "Hvorfor rug?"), ToPublish: both, Values: []value{
			set("title", english, "Why we bake with rye"),
			set("title", danish, "Derfor bager vi med rug"),
			prose(
				english,
				"Rye keeps for a week and tastes best on the third day.",
			),
			prose(danish, "Rugbrød holder en uge og smager bedst på tredjedagen."),
			set("blocks", english, quoteBlock("Good bread takes time.")),
			set("readingTime", "", 3),
			set(
				"image",
				"",
				jsontext.Value(
					`[{"key":"`+derived(
						FirstPostID,
						"image",
					)+`","mediaKey":"`+PhotoID+`","mediaTypeAlias":"Image","crops":[],"focalPoint":null}]`,
				),
			),
		}})
	m.post("/document", draft{
		ID:           DraftPostID,
		Parent:       BlogID,
		DocumentType: ArticleTypeID,
		Template:     ArticleTemplateID,
		Variants: []variant{
			{Culture: english, Name: "Feeding a starter"},
		},
		Values: []value{set("title", english, "How to feed a sourdough starter")},
	})
	m.post(
		publish,
		draft{
			ID:           ContactID,
			Parent:       HomeID,
			DocumentType: PageTypeID,
			Template:     PageTemplateID,
			Variants:     called("Contact"),
			Values: []value{
				set("title", "", "Visit us"),
				prose("", "Open Tuesday to Saturday, from seven until the shelves are empty."),
			},
		},
	)

	m.post(
		"/document-blueprint",
		draft{ID: BlueprintID, DocumentType: ArticleTypeID, Variants: []variant{{Culture: english, Name: "Recipe"}},
			Values: []value{set("title", english, "How to bake"), set("readingTime", "", 5)}},
	)
	if m.opts.Version >= 18 {
		m.post("/element/create-and-publish", draft{ID: ElementID, DocumentType: QuoteTypeID, Variants: called("Motto"),
			Values: []value{set("text", "", "Good bread takes time."), set("source", "", "The sign over our door")}})
	}
	m.post("/member-group", envelope[struct{}]{ID: MemberGroupID, Name: "Bread club"})
	m.post(
		"/member",
		draft{
			ID:         MemberID,
			MemberType: MemberTypeID,
			Variants:   called("Sample member"),
			Password:   string(newGUID()),
			Values:     []value{set("favoriteLoaf", "", "Rye")},
			account: account{
				Email:      "member@demo.example",
				Username:   "member",
				IsApproved: true,
				Groups:     []guid{MemberGroupID},
			},
		},
	)
}

func quoteBlock(quote string) jsontext.Value {
	return jsontext.Value(
		strings.NewReplacer("KEY", string(derived(FirstPostID, "block")), "TYPE", QuoteTypeID, "QUOTE", quote).
			Replace(`{
		"layout":{"Umbraco.BlockList":[{"contentKey":"KEY"}]},
		"contentData":[{"key":"KEY","contentTypeKey":"TYPE","values":[
			{"editorAlias":"Umbraco.TextArea","alias":"text","culture":null,"segment":null,"value":"QUOTE"}]}],
		"settingsData":[],"expose":[{"contentKey":"KEY","culture":null,"segment":null}]}`),
	)
}
