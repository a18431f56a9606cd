package main

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/toolmill/toolmill/servers/umbraco-mcp/internal/demo"
)

func TestARuleThatAPageOnlyInheritsIsNotChangedThroughIt(t *testing.T) {
	w := newWorkbench(t, nil)
	const pages = `"loginDocument":{"id":"` + demo.AboutID + `"},"errorDocument":{"id":"` + demo.AboutID + `"}`
	const rule = `"data":{"memberUserNames":[],"memberGroupNames":["Bread club"],` + pages + `}`
	post := `{"id":"` + demo.FirstPostID + `"}`
	w.MustCall("post-document-public-access", about(demo.HomeID, rule))
	w.refuses("delete-document-public-access", post, demo.HomeID, "Home")
	w.refuses("put-document-public-access", about(demo.FirstPostID, rule), demo.HomeID)
	w.refuses("put-document-public-access", about(demo.FirstPostID, `"replace":true,`+rule), demo.HomeID)
	w.refuses("get-document-public-access", post, "is protected", demo.HomeID)

	w.MustCall("post-document-public-access", about(demo.BlogID, rule))
	w.refuses("delete-document-public-access", post, demo.BlogID)
	w.MustCall("delete-document-public-access", byID(demo.BlogID))
	w.refuses("delete-document-public-access", `{"id":"`+demo.BlogID+`"}`, demo.HomeID)
	w.MustCall("get-document-public-access", byID(demo.HomeID))
}

func removing(typeID, alias string) string {
	return about(typeID, `"remove":{"properties":[{"alias":"`+alias+`"}]}`)
}

func TestAnUpdateOfATypeThatErasesValuesIsADelete(t *testing.T) {
	w := newWorkbench(t, nil)
	page := w.MustCall("get-document-type-by-id", byID(demo.PageTypeID)).JSON
	erasing := [][2]string{
		{"update-document-type", removing(demo.PageTypeID, "bodyText")},
		{"update-media-type", removing(demo.ImageTypeID, "altText")},
		{"update-member-type", removing(demo.MemberTypeID, "favoriteLoaf")},
		{
			"update-document-type",
			about(demo.PageTypeID, `"remove":{"compositions":[{"documentType":{"id":"`+demo.SEOTypeID+`"}}]}`),
		},
		{
			"update-document-type",
			about(demo.PageTypeID, `"replace":true,"data":`+strings.Replace(page, `"bodyText"`, `"body"`, 1)),
		},
		{"update-document-type", about(demo.HomeTypeID, `"data":{"variesByCulture":false}`)},
		{
			"update-document-type",
			about(demo.HomeTypeID, `"data":{"properties":[{"alias":"title","variesByCulture":false}]}`),
		},
	}
	for _, flag := range []string{"--max-effect=update", "--exclude-slices=delete"} {
		limited := w.restarted(flag)
		for _, c := range erasing {
			limited.refuses(c[0], c[1], "would delete")
		}
		limited.MustCall("update-document-type", about(demo.PageTypeID, `"replace":true,"data":`+page))
		limited.MustCall("update-document-type", about(demo.HomeTypeID, `"data":{"name":"Front"}`))
	}
	dry := w.site.start(t, "--dry-run")
	for _, c := range erasing {
		got := dry.MustCall(c[0], c[1])
		if got.Get("requests.0.effect").Str != "delete" || !got.Get("annotations.destructiveHint").Bool() {
			t.Errorf("got %s", got.JSON)
		}
		wantWords(t, got.Get("requests.0.note").Str, "erases")
	}

	log := filepath.Join(t.TempDir(), "audit.jsonl")
	audited := w.site.start(t, "--audit-log="+log, "--discovery", "--include-tools=update-document-type")
	result := audited.MustCall("call-write-tool", `{"name":"update-document-type","arguments":`+erasing[0][1]+`}`)
	wantWords(t, result.Get("note").Str, "bodyText")
	audited.Close()
	lines, err := os.ReadFile(log)
	if err != nil || gjson.GetBytes(lines, "effect").Str != "delete" {
		t.Errorf("the audit log is %s (%v)", lines, err)
	}
}

func TestEndingVariationByCultureOnASiteWithOneLanguageIsAnUpdate(t *testing.T) {
	w := newWorkbench(t, nil)
	w.MustCall("delete-language", `{"isoCode":"da-DK"}`)
	w.site.start(t, "--max-effect=update").
		MustCall("update-document-type", about(demo.HomeTypeID, `"data":{"variesByCulture":false}`))
}

func TestDeletingATypeNamesTheTypesThatGoWithIt(t *testing.T) {
	w := newWorkbench(t, nil)
	inherit := func(id, name, parent string) {
		w.site.post(
			t,
			"/document-type",
			`{"id":"`+id+`","alias":"`+name+`","name":"`+name+`","icon":"i","isElement":false,`+typeRest+
				`,"properties":[],"compositions":[{"documentType":{"id":"`+parent+`"},"compositionType":"Inheritance"}]}`,
		)
	}
	inherit(firstKey, "Child", demo.SEOTypeID)
	inherit(secondKey, "Grandchild", firstKey)
	preview := w.site.start(t, "--dry-run").
		MustCall("delete-document-type", byID(demo.SEOTypeID)).Get("requests.0.note").Str
	deleted, composed, _ := strings.Cut(preview, "composed")
	wantWords(t, deleted, "inherit", "Child", "Grandchild")
	wantWords(t, composed, demo.PageTypeID)
	if got := w.MustCall("delete-document-type", byID(demo.SEOTypeID)).Get("note").Str; got != preview {
		t.Errorf("the result says %q", got)
	}
	if !w.Call("get-document-type-by-id", byID(secondKey)).IsError {
		t.Error("the grandchild was kept")
	}
}

func TestDescriptionsSayWhatUmbracoDoes(t *testing.T) {
	wanted := map[string]string{
		"delete-document-type": "inherit", "delete-media-type": "inherit", "delete-member-type": "inherit",
		"search-document": "names only", "unpublish-document": "mandatory", "unpublish-element": "mandatory",
	}
	for _, tool := range server().Catalog.Tools {
		wantWords(t, tool.Description, wanted[tool.Name])
	}
	client := launchSite(t, demo.Options{}).start(t)
	for query, want := range map[string]int64{"Why rye": 1, "third day": 0} {
		if got := client.MustCall("search-document", map[string]string{"query": query}).
			Get("total").
			Int(); got != want {
			t.Errorf("%q finds %d pages", query, got)
		}
	}
}

func TestPagingPassesWhatPermissionsHide(t *testing.T) {
	user := demo.Admin()
	w := newWorkbench(t, user)
	var visible []string
	for i := range 205 {
		id := fmt.Sprintf("00000000-0000-4000-8000-%012d", i)
		w.site.post(
			t,
			"/document",
			`{"id":"`+id+`","parent":{"id":"`+demo.BlogID+`"},"documentType":{"id":"`+demo.ArticleTypeID+
				`"},"template":null,"values":[],"variants":[{"culture":"en-US","name":"N"}]}`,
		)
		// With the blog's own two posts, the first page lacks one item and the second lacks all.
		if i == 5 || i >= 98 && i < 198 {
			user.Hidden = append(user.Hidden, id)
		} else {
			visible = append(visible, id)
		}
	}
	for name, client := range map[string]*workbench{"whole": w, "cut": w.restarted("--max-output=20000")} {
		var got []string
		args := map[string]string{"parentId": demo.BlogID}
		for more := true; more; more = args["cursor"] != "" {
			page := client.MustCall("get-document-children", args)
			got = append(got, gjsonStrings(page.Get("items.#.id"))...)
			args["cursor"] = page.Get("nextCursor").Str
		}
		if want := append([]string{demo.FirstPostID, demo.DraftPostID}, visible...); !slices.Equal(got, want) {
			t.Errorf("%s pages gave %d items, want %d", name, len(got), len(want))
		}
	}
}

func TestADictionaryEditSendsOnlyTheTranslationsThatChange(t *testing.T) {
	user := demo.Admin()
	user.Languages = []string{"da-DK"}
	w := newWorkbench(t, user)
	for _, c := range [][3]string{
		{`"data":{"translations":[{"isoCode":"da-dk","translation":"Mere"}]}`, "translations.da-DK.translation=Mere", `["da-DK"]`},
		{`"data":{"name":"More"}`, "name=More", `[]`},
		{`"remove":{"translations":[{"isoCode":"da-DK"}]}`, "translations.da-DK.translation=", `["da-DK"]`},
	} {
		before := readFacts(w.Client, "get-dictionary", demo.DictionaryID)
		preview := w.site.start(t, "--dry-run").MustCall("update-dictionary-item", about(demo.DictionaryID, c[0]))
		result := w.MustCall("update-dictionary-item", about(demo.DictionaryID, c[0]))
		wantOnly(t, before, readFacts(w.Client, "get-dictionary", demo.DictionaryID), c[1])
		if preview.Get("requests.0.body.translations.#.isoCode").Raw != c[2] || preview.Get("changes.#").Int() != 1 ||
			result.Get("changed").Raw != preview.Get("changes").Raw || result.Get("notKept").Exists() {
			t.Errorf("the preview is %s and the result %s", preview.JSON, result.JSON)
		}
	}
}

func TestAMemberIsCheckedBeforeUmbracoSavesAnyPartOfIt(t *testing.T) {
	w := newWorkbench(t, nil)
	const account = `{"memberType":{"id":"` + demo.MemberTypeID + `"},"variants":[{"name":"N"}],` +
		`"email":"n@demo.example","username":"n","password":"long enough 1","isApproved":true,`
	for fields, want := range map[string]string{
		`"values":[],"groups":["` + unknownID + `"]`:                                    "no member group",
		`"groups":[],"values":[{"alias":"favouriteLoaf","value":"a"}]`:                  "favoriteLoaf",
		`"groups":[],"values":[{"alias":"favoriteLoaf","culture":"en-US","value":"a"}]`: "does not vary",
	} {
		w.refuses("create-member", account+fields+"}", want)
		w.refuses("update-member", about(demo.MemberID, `"data":{`+fields+`}`), want)
	}
	if got := w.Call("update-member", about(demo.MemberID, `"data":{"email":"none"}`)); !got.IsError ||
		strings.Contains(got.JSON, "all the same") {
		t.Errorf("a refusal before the first step gave %s", got.JSON)
	}
	for _, method := range []string{http.MethodPost, http.MethodPut} {
		cancelled := answerWith(`{"title":"Cancelled","operationStatus":"CancelledByNotification"}`)
		cancelled.Method = method
		cancelled.Path = "/member"
		cancelled.Status = http.StatusBadRequest
		w.site.Inject(cancelled)
	}
	wantWords(t, w.Call("create-member", account+`"values":[]}`).Get("hint").Str, "may have been created")
	wantWords(
		t,
		w.Call("update-member", about(demo.MemberID, `"data":{"groups":[]}`)).Get("hint").Str,
		"new groups",
		"may have been applied",
	)
}

func TestUnpublishingAMandatoryLanguageSaysThatEveryCultureGoes(t *testing.T) {
	w := newWorkbench(t, nil)
	english := about(demo.BlogID, `"data":{"cultures":["en-US"]}`)
	dry := w.site.start(t, "--dry-run")
	wantWords(t, dry.MustCall("unpublish-document", english).Get("requests.0.note").Str, "mandatory", "da-DK")
	later := about(
		demo.BlogID,
		`"data":{"publishSchedules":[{"culture":"en-US","schedule":{"unpublishTime":"2999-01-01T00:00:00Z"}}]}`,
	)
	wantWords(t, dry.MustCall("publish-document", later).Get("requests.0.note").Str, "mandatory", "unpublish time")
	wantWords(t, w.MustCall("unpublish-document", english).Get("note").Str, "mandatory", "da-DK")
	got := w.MustCall("unpublish-document", about(demo.HomeID, `"data":{"cultures":["da-DK"]}`))
	if got.Get("note").Exists() {
		t.Errorf("an optional language gave %s", got.JSON)
	}
}

func TestARestoreWithNoTargetGoesToTheOriginalParent(t *testing.T) {
	w := newWorkbench(t, nil)
	outer := w.MustCall("create-element-folder", `{"name":"Outer"}`).Get("id").Str
	inner := w.MustCall("create-element-folder", `{"name":"Inner","parent":{"id":"`+outer+`"}}`).Get("id").Str
	w.MustCall("move-element", about(demo.ElementID, `"data":{"target":{"id":"`+outer+`"}}`))
	for _, c := range []struct{ kind, restore, tree, id, parent string }{
		{"document", "restore-document-from-recycle-bin", "document", demo.FirstPostID, demo.BlogID},
		{"media", "restore-media-from-recycle-bin", "media", demo.PhotoID, demo.PhotosID},
		{"element", "restore-element-from-recycle-bin", "element", demo.ElementID, outer},
		{"element-folder", "restore-element-folder", "element", inner, outer},
	} {
		w.MustCall("move-"+c.kind+"-to-recycle-bin", byID(c.id))
		w.MustCall(c.restore, byID(c.id))
		wantWords(t, w.MustCall("get-"+c.tree+"-children", `{"parentId":"`+c.parent+`"}`).JSON, c.id)
	}
	w.MustCall("move-media-to-recycle-bin", byID(demo.PhotoID))
	w.MustCall("move-media-to-recycle-bin", byID(demo.PhotosID))
	w.refuses("restore-media-from-recycle-bin", `{"id":"`+demo.PhotoID+`"}`, "target", "original parent")
	w.MustCall("restore-media-from-recycle-bin", about(demo.PhotoID, `"target":null`))
	w.MustCall("restore-media-from-recycle-bin", byID(demo.PhotosID))
	wantSameSet(
		t,
		"the top level",
		gjsonStrings(w.MustCall("get-media-root", nil).Get("items.#.id")),
		[]string{demo.PhotoID, demo.PhotosID},
	)
}
