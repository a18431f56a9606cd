package main

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/toolmill/toolmill/internal/rigs/standin"
	"github.com/toolmill/toolmill/sdk/sdktest"
	"github.com/toolmill/toolmill/servers/umbraco-mcp/internal/demo"
)

// statesOf returns the publishing state of each of a document's variants.
func statesOf(client *sdktest.Client, id string) string {
	return client.MustCall("get-document-by-id", byID(id)).Get("variants.#.state").Raw
}

func articleArgs(more string) string {
	return `{"documentTypeId":"` + demo.ArticleTypeID + `","parentId":"` + demo.BlogID + `","name":"Q&A: why 100%de?"` + more + `}`
}

func pageArgs(more string) string {
	return `{"documentTypeId":"` + demo.PageTypeID + `","parentId":"` + demo.HomeID + `","name":"Prices"` + more + `}`
}

const bothTitles = `,"values":[{"alias":"title","culture":"en-US","value":"Oats"},{"alias":"title","culture":"da-DK","value":"Havre"}]`

func TestANewPageGetsItsCulturesNamesAndDefaultTemplate(t *testing.T) {
	client := launchSite(t, demo.Options{}).start(t)
	for _, more := range []string{`,"cultures":["en-US","da-DK","en-us"]`, ``} {
		id := client.MustCall("create-document", articleArgs(more+`,"names":{"da-DK":"Havre"}`+bothTitles)).
			Get("id").
			Str
		got := client.MustCall("get-document-by-id", byID(id)).
			Get(`[variants.#,variants.#(culture=="en-US").name,variants.#(culture=="da-DK").name,template.id]`).
			Raw
		if want := `[2,"Q&A: why 100%de?","Havre","` + demo.ArticleTemplateID + `"]`; got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestWhatWouldCreateTheWrongContentIsRefusedBeforeAnyWrite(t *testing.T) {
	site := launchSite(t, demo.Options{})
	client := site.start(t)
	for _, tc := range []struct{ tool, args, want string }{
		{"create-document", articleArgs(``), "varies by culture"},
		{"create-document", articleArgs(`,"cultures":["en-US"]` + bothTitles), "lacks da-DK"},
		{"create-document", pageArgs(`,"cultures":["en-US"]`), "does not vary"},
		{"create-document", pageArgs(`,"parent":{"id":"` + demo.BlogID + `"}`), "parentId"},
		{"create-document", pageArgs(`,"values":[{"alias":"title","vaule":1}]`), "vaule"},
		{"create-element", `{"documentTypeId":"` + demo.HomeID + `","name":"x"}`, "404"},
		{"create-and-publish-document", articleArgs(`,"culturesToPublish":[]` + bothTitles), "would publish nothing"},
		{"create-and-publish-document", pageArgs(`,"culturesToPublish":["en-US"]`), "does not vary"},
		{"create-document-type", `{"name":"a","alias":"a","icon":"a","properties":[{"name":"b","alias":"b","dataTypeId":"` + demo.TextstringID + `","required":true}]}`, "required"},
		{"publish-document", `{"id":"` + demo.AboutID + `","data":{"publishSchedules":[]}}`, "would publish nothing"},
		{"publish-element", `{"id":"` + demo.ElementID + `","data":{"publishSchedules":[]}}`, "publishSchedules"},
		{"publish-document", `{"id":"` + demo.HomeID + `"}`, "da-DK"},
		{"publish-document", `{"id":"` + demo.AboutID + `","clearSchedules":true,"data":{"publishSchedules":[{}]}}`, "clearSchedules"},
		{"publish-document-with-descendants", `{"id":"` + demo.HomeID + `","data":{"includeUnpublishedDescendants":true,"cultures":[]}}`, "da-DK"},
		{"publish-document", about(demo.AboutID, `"data":{"publishSchedules":[{"schedule":{"publishTime":null}}]}`), "would publish nothing"},
		{"move-document", about(demo.AboutID, `"data":{"parent":{"id":"`+demo.BlogID+`"}}`), "target"},
		{"unpublish-document", about(demo.HomeID, `"data":{"culture":"da-DK"}`), "cultures"},
		{"create-member", `{"values":[{"alias":"a","vaule":1}]}`, "vaule"},
		{"create-document-blueprint", `{"documentType":{"id":"` + demo.HomeID + `"},"variants":[],"values":[{"alias":"a","vaule":1}]}`, "vaule"},
		{"create-dictionary", `{"name":"Hi","translations":[{"isoCode":"da-dk","translation":"Hej"}]}`, "da-DK"},
		{"update-dictionary-item", about(demo.DictionaryID, `"data":{"translations":[{"isoCode":"da","translation":"Hej"}]}`), "da-DK"},
		{"get-document-root", `{"take":5}`, "take"},
		{"create-script", `{"name":"a","path":"../views","content":""}`, "path"},
	} {
		if result := client.Call(tc.tool, tc.args); !result.IsError || !strings.Contains(result.JSON, tc.want) ||
			len(site.Writes()) > 0 {
			t.Errorf("%s %s: want %q, got %s", tc.tool, tc.args, tc.want, result.JSON)
		}
	}
}

func TestPublishingNeedsNoScheduleWhereThereIsOneCulture(t *testing.T) {
	client := launchSite(t, demo.Options{}).start(t)
	client.MustCall("unpublish-document", `{"id":"`+demo.AboutID+`","data":{}}`)
	for _, id := range []string{demo.AboutID, demo.DraftPostID} {
		before := statesOf(client, id)
		client.MustCall("publish-document", map[string]any{"id": id, "clearSchedules": true})
		cleared := statesOf(client, id)
		client.MustCall("publish-document", byID(id))
		if got := before + cleared + statesOf(client, id); got != `["Draft"]["Draft"]["Published"]` {
			t.Errorf("%s went through %s", id, got)
		}
	}
}

func TestAScheduleKeepsTheTimeThatIsLeftOutUntilItIsCancelled(t *testing.T) {
	client := launchSite(t, demo.Options{}).start(t)
	entry := func(culture, times string) string {
		return `"data":{"publishSchedules":[{"culture":"` + culture + `","schedule":{` + times + `}}]}`
	}
	for _, step := range [][2]string{
		{entry("en-US", `"unpublishTime":"2099-01-01T00:00:00Z"`), "- 2099 - -"},
		{entry("en-US", `"publishTime":"2098-01-01T00:00:00Z"`), "2098 2099 - -"},
		{entry("da-DK", `"publishTime":"2097-01-01T00:00:00Z"`), "2098 2099 2097 -"},
		{entry("en-US", `"publishTime":"2096-01-01T00:00:00Z","unpublishTime":null`), "2096 - 2097 -"},
		{`"clearSchedules":true,"data":{"publishSchedules":[{"culture":"da-DK"}]}`, "2096 - - -"},
		{`"clearSchedules":true`, "- - - -"},
	} {
		client.MustCall("publish-document", about(demo.HomeID, step[0]))
		var years []string
		for _, time := range gjsonStrings(client.MustCall("get-document-by-id", byID(demo.HomeID)).Get("variants.#.[scheduledPublishDate,scheduledUnpublishDate]|@flatten")) {
			year, _, _ := strings.Cut(time, "-")
			years = append(years, cmp.Or(year, "-"))
		}
		if got := strings.Join(years, " "); got != step[1] {
			t.Errorf("after %s the years are %s, want %s", step[0], got, step[1])
		}
	}
}

func TestAPageThatWentLiveIsNotCalledADraftWhenTheAnswerIsLost(t *testing.T) {
	site := launchSite(t, demo.Options{})
	client := site.start(t)
	site.Inject(standin.Fault{Path: "/create-and-publish", Status: http.StatusBadGateway, Applied: true})
	got := client.Call("create-and-publish-document", articleArgs(bothTitles))
	if !got.IsError || got.Get("draftSaved").Bool() || !strings.Contains(got.Get("hint").Str, "is published") ||
		got.Get("id").Str == "" {
		t.Errorf("got %s", got.JSON)
	}
}

func TestCreateAndPublishPutsEveryCultureLiveOrNamesTheDraftThatItLeft(t *testing.T) {
	client := launchSite(t, demo.Options{}).start(t)
	for args, want := range map[string]string{
		articleArgs(bothTitles): `["Published","Published"]`,
		pageArgs(`,"values":[{"alias":"title","value":"Prices"}]`): `["Published"]`,
	} {
		if got := statesOf(client, client.MustCall("create-and-publish-document", args).Get("id").Str); got != want {
			t.Errorf("%s: got %s", args, got)
		}
	}
	refused := client.Call("create-and-publish-document", articleArgs(`,"cultures":["en-US"]`))
	if !refused.IsError || !refused.Get("draftSaved").Bool() ||
		!strings.Contains(refused.Get("hint").Str, "Do not create it again") ||
		statesOf(client, refused.Get("id").Str) != `["Draft"]` {
		t.Errorf("got %s", refused.JSON)
	}
	if unsaved := client.Call("create-and-publish-document", articleArgs(`,"cultures":["fr-FR"]`)); !unsaved.IsError ||
		unsaved.Get("id").Exists() {
		t.Errorf("got %s", unsaved.JSON)
	}
}

func TestABranchIsASuccessOnlyWhenUmbracoSaysThatItIsPublished(t *testing.T) {
	site := launchSite(t, demo.Options{})
	client := site.start(t)
	publish := func() sdktest.Result {
		return client.Call(
			"publish-document-with-descendants",
			`{"id":"`+demo.BlogID+`","data":{"includeUnpublishedDescendants":true,"cultures":["en-US"]}}`,
		)
	}
	if result := publish(); !result.Get("isComplete").Bool() || statesOf(client, demo.DraftPostID) != `["Published"]` {
		t.Errorf("got %s", result.JSON)
	}
	repair := site.Inject(standin.Fault{Path: "/result/", Status: http.StatusInternalServerError})
	if result := publish(); !result.IsError || !result.Get("outcomeUnknown").Bool() || result.Get("taskId").Str == "" {
		t.Errorf("a failed poll gave %s", result.JSON)
	}
	repair()
	invalid := client.MustCall("create-document", articleArgs(`,"cultures":["en-US"]`)).Get("id").Str
	if result := publish(); !result.IsError || !strings.Contains(result.JSON, invalid) ||
		result.Get("outcomeUnknown").Bool() {
		t.Errorf("an invalid page gave %s", result.JSON)
	}
}

func TestALibraryElementGoesFromItsTypeToACopy(t *testing.T) {
	client := launchSite(t, demo.Options{}).start(t)
	typeID := client.MustCall("create-element-type", `{"name":"Tip","alias":"tip","icon":"icon-info","allowedInLibrary":true,
		"properties":[{"name":"Text","alias":"text","dataTypeId":"`+demo.TextstringID+`"}]}`).
		Get("id").
		Str
	id := client.MustCall("create-and-publish-element", `{"documentTypeId":"`+typeID+`","name":"Tip","values":[{"alias":"text","value":"Knead"}]}`).
		Get("id").
		Str
	state := func(id string) string {
		return client.MustCall("get-element-by-id", byID(id)).Get("[variants.0.state,values.0.value]").Raw
	}
	got := state(id) + state(client.MustCall("copy-element", map[string]string{"idToCopy": id}).Get("id").Str)
	client.MustCall("unpublish-element", `{"id":"`+id+`","data":{}}`)
	got += state(id)
	client.MustCall("publish-element", byID(id))
	got += state(id)
	if got != `["Published","Knead"]["Draft","Knead"]["Draft","Knead"]["Published","Knead"]` {
		t.Errorf("got %s", got)
	}
}

func TestEveryPropertyOfANewTypeIsInAContainerAndKeepsItsSettings(t *testing.T) {
	client := launchSite(t, demo.Options{}).start(t)
	var properties []string
	for i, more := range []string{
		``, `,"tab":"Main","sortOrder":0`, `,"tab":"main","group":"Hero","mandatory":true,"description":"Why?"`, `,"tab":"SEO","group":"Hero","variesByCulture":true`,
	} {
		properties = append(
			properties,
			fmt.Sprintf(`{"name":"P","alias":"p%d","dataTypeId":%q%s}`, i, demo.TextstringID, more),
		)
	}
	id := client.MustCall("create-document-type", `{"name":"Recipe","alias":"recipe","icon":"icon-food","defaultTemplateId":"`+demo.PageTemplateID+`",
		"properties":[`+strings.Join(properties, ",")+`]}`).
		Get("id").
		Str
	saved := client.MustCall("get-document-type-by-id", byID(id))
	var got []string
	for _, p := range saved.Get("properties").Array() {
		container := func(ref gjson.Result) gjson.Result { return saved.Get(`containers.#(id=="` + ref.Get("id").Str + `")`) }
		in := container(p.Get("container"))
		got = append(
			got,
			fmt.Sprint(
				container(in.Get("parent")).Get("name"),
				"/",
				in.Get("name"),
				p.Get("[sortOrder,validation.mandatory,description,variesByCulture]").Raw,
			),
		)
	}
	wantSameSet(
		t,
		"properties",
		got,
		[]string{
			`/Content[1,false,null,false]`,
			`/Main[0,false,null,false]`,
			`Main/Hero[2,true,"Why?",false]`,
			`SEO/Hero[3,false,null,true]`,
		},
	)
	settings := saved.Get("[variesByCulture,containers.#,allowedTemplates.0.id]").Raw
	want := `[true,5,"` + demo.PageTemplateID + `"]`
	if settings != want {
		t.Errorf("got %s, want %s", settings, want)
	}
}

func TestAWholeTreeIsListedThroughFoldersAndShortPages(t *testing.T) {
	site := launchSite(t, demo.Options{})
	client := site.start(t)
	outer := client.MustCall("create-data-type-folder", `{"name":"Outer"}`).Get("id").Str
	inner := client.MustCall("create-data-type-folder", `{"name":"Inner","parent":{"id":"`+outer+`"}}`).Get("id").Str
	deep := client.MustCall("create-data-type", `{"name":"Deep","editorAlias":"Umbraco.TextBox","editorUiAlias":"x","values":[],"parentId":"`+inner+`"}`).
		Get("id").
		Str
	if ids := gjsonStrings(client.MustCall("get-all-data-types", nil).Get("items.#.id")); !slices.Contains(ids, deep) ||
		!slices.Contains(ids, demo.TextstringID) {
		t.Errorf("got %v", ids)
	}
	// Of three pages, permissions have hidden most of the first and all of the second.
	for _, body := range []string{
		`{"total":10002,"items":[{"id":"a"}]}`, `{"total":10001,"items":[]}`, `{"total":20001,"items":[{"id":"b"}]}`,
	} {
		page := answerWith(body)
		page.Times = 1
		site.Inject(page)
	}
	site.ClearRequests()
	if got := client.MustCall("get-all-document-types", nil).Get("items.#.id").Raw; got != `["a","b"]` {
		t.Errorf("got %s", got)
	}
	for i, request := range site.Requests() {
		if got := request.Query.Get("skip"); got != fmt.Sprint(i*10000) {
			t.Errorf("page %d was asked for with skip=%s", i, got)
		}
	}
	if icons := gjsonStrings(client.MustCall("get-icons", nil).Get("icons")); !slices.Contains(icons, "icon-document") {
		t.Errorf("got %v", icons)
	}
}

func TestAFileOfCodeCanBeCreatedRenamedAndEdited(t *testing.T) {
	const code = "a?.b && load('../x%20y?z')"
	client := launchSite(t, demo.Options{}).start(t)
	client.MustCall("create-script-folder", `{"name":"lib"}`)
	created := client.MustCall("create-script", map[string]string{"name": "R&D #1", "path": "lib/", "content": "//"})
	renamed := client.MustCall("rename-script", `{"name":"R&D #1.js","folderPath":"/lib","newName":"app.min"}`)
	if created.Get("id").Str != "/lib/R&D #1.js" || renamed.Get("id").Str != "/lib/app.min.js" {
		t.Fatalf("got %s and %s", created.JSON, renamed.JSON)
	}
	client.MustCall(
		"update-script",
		map[string]any{"path": renamed.Get("id").Str, "data": map[string]string{"content": code}},
	)
	if got := client.MustCall("get-script-by-path", `{"path":"/lib/app.min.js"}`); got.Get("content").Str != code {
		t.Errorf("got %s", got.JSON)
	}
}
