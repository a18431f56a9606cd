package demo

import (
	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolmill/toolmill/internal/plumbing/demokit"
)

func (m *cms) addSampleDataTypes() {
	add := func(id guid, name, editor, ui string, values ...setting) {
		item := dataType{"Umbraco." + editor, "Umb.PropertyEditorUi." + ui, values}
		m.post("/data-type", nodeRequest[dataType]{ID: id, Name: name, Item: item})
	}
	add(TextstringID, "Textstring", "TextBox", "TextBox", setting{"maxChars", demokit.JSON(512)})
	add(TextareaID, "Textarea", "TextArea", "TextArea")
	add(RichTextID, "Richtext editor", "RichText", "Tiptap")
	add(NumericID, "Numeric", "Integer", "Integer")
	add(ToggleID, "True/false", "TrueFalse", "Toggle")
	add(MediaPickerID, "Image Media Picker", "MediaPicker3", "MediaPicker",
		setting{"filter", demokit.JSON(ImageTypeID)}, setting{"multiple", demokit.JSON(false)})
	add(ImageCropperID, "Image Cropper", "ImageCropper", "ImageCropper")
	add(UploadID, "Upload File", "UploadField", "UploadField")
	add(LabelID, "Label (string)", "Label", "Label")
	add(BlockListID, "Article blocks", "BlockList", "BlockList",
		setting{"blocks", jsontext.Value(`[{"contentElementTypeKey":"` + QuoteTypeID + `"}]`)})
}

// sampleType is a type whose properties are all in one group.
type sampleType struct {
	id          guid
	name, group string
	settings    contentType
	properties  []property
}

// addType creates a document, media or member type, with fixed ids for its parts.
func (m *cms) addType(kind string, sample sampleType) {
	item := sample.settings
	groupID := derived(sample.id, "group "+sample.group)
	if len(sample.properties) > 0 {
		item.Containers = []container{{ID: groupID, Name: text(sample.group), Type: "Group"}}
	}
	for i, p := range sample.properties {
		p.ID = derived(sample.id, p.Alias)
		p.Container = ref(groupID)
		p.SortOrder = i
		item.Properties = append(item.Properties, p)
	}
	m.post("/"+kind+"-type", nodeRequest[contentType]{ID: sample.id, Name: sample.name, Item: item})
}

func newProperty(alias, name string, dataType ref) property {
	return property{Alias: alias, Name: name, DataType: dataType}
}

func (p property) translated() property {
	p.VariesByCulture = true
	return p
}

func (p property) mandatory() property {
	p.Validation.Mandatory = true
	return p
}

// pageType returns the settings of a type of page, which has the SEO composition.
func pageType(alias, icon string, template ref, children ...ref) contentType {
	page := contentType{
		Alias:           alias,
		Icon:            icon,
		VariesByCulture: alias != "page",
		AllowedAsRoot:   alias == "home" || alias == "page",
		DefaultTemplate: template,
		Compositions:    []typeLink{{DocumentType: SEOTypeID, CompositionType: "Composition"}},
	}
	for i, child := range children {
		page.AllowedDocuments = append(page.AllowedDocuments, typeLink{DocumentType: child, SortOrder: new(i)})
	}
	return page
}

func (m *cms) addSampleDocumentTypes() {
	title := newProperty("title", "Title", TextstringID)
	body := newProperty("bodyText", "Body text", RichTextID)
	m.addType("document", sampleType{
		id: SEOTypeID, name: "SEO", group: "SEO",
		settings: contentType{Alias: "seo", Icon: "icon-search", IsElement: true, VariesByCulture: true},
		properties: []property{
			newProperty("metaDescription", "Meta description", TextareaID).translated(),
			newProperty("noIndex", "Hide from search engines", ToggleID),
		},
	})
	m.addType("document", sampleType{
		id: QuoteTypeID, name: "Quote", group: "Content",
		settings: contentType{Alias: "quote", Icon: "icon-quote", IsElement: true, AllowedInLibrary: true},
		properties: []property{
			newProperty("text", "Text", TextareaID).mandatory(),
			newProperty("source", "Source", TextstringID),
		},
	})
	m.addType("document", sampleType{
		id: PageTypeID, name: "Page", group: "Content",
		settings:   pageType("page", "icon-document", PageTemplateID, PageTypeID),
		properties: []property{title, body},
	})
	m.addType("document", sampleType{
		id: ArticleTypeID, name: "Article", group: "Content",
		settings: pageType("article", "icon-article", ArticleTemplateID),
		properties: []property{
			title.mandatory().translated(),
			body.translated(),
			newProperty("blocks", "Blocks", BlockListID).translated(),
			newProperty("image", "Image", MediaPickerID),
			newProperty("readingTime", "Reading time in minutes", NumericID),
		},
	})
	m.addType("document", sampleType{
		id: BlogTypeID, name: "Blog", group: "Content",
		settings:   pageType("blog", "icon-newspaper", PageTemplateID, ArticleTypeID),
		properties: []property{title.translated()},
	})
	m.addType("document", sampleType{
		id: HomeTypeID, name: "Home", group: "Content",
		settings:   pageType("home", "icon-home", PageTemplateID, PageTypeID, BlogTypeID, ArticleTypeID),
		properties: []property{title.mandatory().translated(), body.translated()},
	})
}

func (m *cms) addSampleMediaTypes() {
	size := newProperty("umbracoBytes", "File size", LabelID)
	extension := newProperty("umbracoExtension", "File extension", LabelID)
	m.addType("media", sampleType{
		id: ImageTypeID, name: "Image", group: "Image",
		settings: contentType{Alias: "Image", Icon: "icon-picture", AllowedAsRoot: true},
		properties: []property{
			newProperty("umbracoFile", "Image", ImageCropperID).mandatory(),
			size,
			extension,
			newProperty("altText", "Alternative text", TextstringID),
		},
	})
	m.addType("media", sampleType{
		id: FileTypeID, name: "File", group: "File",
		settings:   contentType{Alias: "File", Icon: "icon-document", AllowedAsRoot: true},
		properties: []property{newProperty("umbracoFile", "File", UploadID).mandatory(), size, extension},
	})
	inFolder := []typeLink{
		{MediaType: FolderTypeID, SortOrder: new(0)},
		{MediaType: ImageTypeID, SortOrder: new(1)},
		{MediaType: FileTypeID, SortOrder: new(2)},
	}
	m.addType("media", sampleType{
		id: FolderTypeID, name: "Folder",
		settings: contentType{Alias: "Folder", Icon: "icon-folder", AllowedAsRoot: true, AllowedMedia: inFolder},
	})
}

func (m *cms) addSampleMemberType() {
	properties := []property{
		newProperty("umbracoMemberComments", "Comments", TextareaID),
		newProperty("favoriteLoaf", "Favorite loaf", TextstringID),
	}
	for i := range properties {
		properties[i].IsSensitive = new(false)
		properties[i].Visibility = jsontext.Value(`{"memberCanView":false,"memberCanEdit":false}`)
	}
	m.addType("member", sampleType{
		id: MemberTypeID, name: "Member", group: "Membership",
		settings:   contentType{Alias: "Member", Icon: "icon-user", AllowedAsRoot: true},
		properties: properties,
	})
}
