package demo

import (
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/toolmill/toolmill/internal/plumbing/demokit"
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
	m.addSampleTemplates()
	m.addSampleFiles()
	m.addSampleDataTypes()
	m.addSampleDocumentTypes()
	m.addSampleMediaTypes()
	m.addSampleMemberType()
	m.addSampleMedia()
	m.addSamplePages()
	m.addSampleBlueprintAndElement()
	m.addSampleMember()

	readMore := dictionaryItem{[]translation{{english, "Read more"}, {danish, "Læs mere"}}}
	m.post("/dictionary", nodeRequest[dictionaryItem]{ID: DictionaryID, Name: "ReadMore", Item: readMore})
	m.post("/webhook", nodeRequest[webhook]{ID: WebhookID, Name: "Rebuild the site", Item: webhook{
		URL: "https://hooks.demo.example/rebuild", Enabled: true, Events: []string{"Umbraco.ContentPublish"},
	}})
}

func (m *cms) post(path string, body any) { m.send(http.MethodPost, path, body) }

func (m *cms) send(method, path string, body any) {
	r, _ := http.NewRequest(method, path, nil) // the paths are constants
	r.Header.Set("Content-Type", "application/json")
	result := m.routes.dispatch(r, path, demokit.JSON(body))
	if result.status >= http.StatusBadRequest {
		panic(fmt.Sprintf("demo: the sample is refused at %s: %s", path, demokit.JSON(result.body)))
	}
}

// derived returns a fixed id for a part of something.
func derived(owner guid, name string) guid {
	return guid(uuid.NewSHA1(uuid.MustParse(string(owner)), []byte(name)).String())
}

func (m *cms) addSampleTemplates() {
	const (
		layout = razorHeader + "<!doctype html>\n<title>@Model.Name</title>\n" +
			"<link rel=\"stylesheet\" href=\"/css/site.css\">\n" +
			"@await Html.PartialAsync(\"navigation\")\n@RenderBody()\n"
		page = razorHeader + "@{\n\tLayout = \"layout.cshtml\";\n}\n" +
			"<h1>@(Model.Value(\"title\") ?? Model.Name)</h1>\n@Model.Value(\"bodyText\")\n"
		article = page + "@Html.GetBlockListHtml(Model, \"blocks\")\n"
	)
	add := func(id guid, name, code string) {
		m.post("/template", nodeRequest[template]{ID: id, Name: name, Item: template{strings.ToLower(name), code}})
	}
	add(LayoutTemplateID, "Layout", layout)
	add(PageTemplateID, "Page", page)
	add(ArticleTemplateID, "Article", article)
}

func (m *cms) addSampleFiles() {
	const (
		style      = "body { font: 1.1rem/1.6 Georgia, serif; max-width: 42rem; margin: auto }\n"
		darkStyle  = "body { background: #221c18; color: #f4ece1 }\n"
		script     = "document.documentElement.classList.add('js');\n"
		navigation = razorHeader + "@foreach (var page in Model.Root().Children())\n" +
			"{\n\t<a href=\"@page.Url()\">@page.Name</a>\n}\n"
	)
	m.post("/stylesheet", fileRequest{Name: "site.css", Content: style})
	m.post("/stylesheet/folder", fileRequest{Name: "themes"})
	m.post("/stylesheet", fileRequest{Name: "dark.css", Content: darkStyle, Parent: &folderRef{"/themes"}})
	m.post("/script", fileRequest{Name: "site.js", Content: script})
	m.post("/partial-view", fileRequest{Name: "navigation.cshtml", Content: navigation})
}
