package main

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/toolmill/toolmill/internal/rigs/standin"
	"github.com/toolmill/toolmill/sdk/sdktest"
	"github.com/toolmill/toolmill/servers/umbraco-mcp/internal/demo"
)

const onePixelPNG = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="

func blockKey(n int) string { return fmt.Sprintf("b10c0000-0000-4000-8000-%012d", n) }

// blockList is a value with a quote block for each list of values, numbered from first.
func blockList(first int, values ...string) string {
	var layout, content []string
	for i, list := range values {
		layout = append(layout, `{"contentKey":"`+blockKey(first+i)+`"}`)
		content = append(
			content,
			`{"key":"`+blockKey(first+i)+`","contentTypeKey":"`+demo.QuoteTypeID+`","values":[`+list+`]}`,
		)
	}
	return `{"layout":{"Umbraco.BlockList":[` + strings.Join(layout, ",") + `]},"contentData":[` + strings.Join(
		content,
		",",
	) + `],"settingsData":[],"expose":[` + strings.Join(layout, ",") + `]}`
}

func valueOf(alias, culture, value string) string {
	if culture != "" {
		return `{"alias":"` + alias + `","culture":"` + culture + `","value":` + value + `}`
	}
	return `{"alias":"` + alias + `","value":` + value + `}`
}

func propertyOf(alias, dataTypeID string, varies bool) string {
	return fmt.Sprintf(
		`{"alias":%q,"name":%[1]q,"dataTypeId":%q,"group":"Content","variesByCulture":%t}`,
		alias,
		dataTypeID,
		varies,
	)
}

func createID(client *sdktest.Client, tool, format string, args ...any) string {
	return client.MustCall(tool, fmt.Sprintf(format, args...)).Get("id").Str
}

func TestAPageIsBuiltEditedPublishedAndRestoredAndNothingElseChanges(t *testing.T) {
	for _, major := range []int{17, 18} {
		t.Run(
			fmt.Sprint(major),
			func(t *testing.T) { tellStory(t, launchSite(t, demo.Options{Version: major}).start(t)) },
		)
	}
}

func tellStory(t *testing.T, client *sdktest.Client) {
	// Watched holds the tool and id of everything that the story must leave alone.
	watched := map[[2]string]facts{}
	watch := func(tool, id string) string {
		watched[[2]string{tool, id}] = readFacts(client, tool, id)
		for item, was := range watched {
			wantOnly(t, was, readFacts(client, item[0], item[1]))
		}
		return id
	}
	watch("get-document-by-id", demo.FirstPostID)
	template := watch(
		"get-template",
		createID(client, "create-template", `{"name":"Event","alias":"event","content":"@Model?.Name &nbsp;"}`),
	)
	kind := watch("get-document-type-by-id", createID(
		client,
		"create-document-type",
		`{"name":"Event","alias":"event","icon":"icon-calendar","allowedAsRoot":true,"allowedTemplates":[%q],"properties":[%s,%s,%s]}`,
		template,
		propertyOf("title", demo.TextstringID, true),
		propertyOf("blocks", demo.BlockListID, false),
		propertyOf("image", demo.MediaPickerID, false),
	))
	image := watch(
		"get-media-by-id",
		createID(
			client,
			"create-media",
			`{"sourceType":"base64","name":"Poster","mediaTypeName":"Image","fileAsBase64":%q}`,
			onePixelPNG,
		),
	)
	page := createID(
		client,
		"create-document",
		`{"documentTypeId":%q,"name":"Fair","names":{"da-DK":"Marked"},"cultures":["en-US","da-DK"],"values":[%s,%s,%s,%s]}`,
		kind,
		valueOf("title", "en-US", `"Bread fair"`),
		valueOf("title", "da-DK", `"Brødmarked"`),
		valueOf("blocks", "", blockList(1, valueOf("text", "", `"One"`), valueOf("text", "", `"Two"`))),
		valueOf("image", "", `[{"key":"`+blockKey(9)+`","mediaKey":"`+image+`","width":12345678901234567890}]`),
	)

	state := readFacts(client, "get-document-by-id", page)
	if state["template.id"] != template || state["values.image.value.0.mediaKey"] != image ||
		state["variants.da-DK.name"] != "Marked" {
		t.Fatalf("the page was created as %v", state)
	}
	for _, step := range []struct {
		tool, args, states string
		changes            []string
	}{
		{"update-document", about(page, `"data":{"values":[`+valueOf("title", "da-DK", `"Rugmarked"`)+`]}`), "Draft Draft", []string{"values.title/da-DK.value=Rugmarked"}},
		{"update-block-property", blockCall(page, "blocks", 2, valueOf("text", "", `"Deux"`)), "Draft Draft", []string{"values.blocks.value.contentData.1.values.text.value=Deux"}},
		{"update-document-name", about(page, `"name":"Q&A fair?","culture":"en-US"`), "Draft Draft", []string{"variants.en-US.name=Q&A fair?"}},
		{"publish-document", about(page, `"data":{"publishSchedules":[{"culture":"en-US"},{"culture":"da-DK"}]}`), "Published Published", nil},
		{"move-document-to-recycle-bin", `{"id":"` + page + `"}`, "Trashed Trashed", []string{"isTrashed=true"}},
		{"restore-document-from-recycle-bin", `{"id":"` + page + `"}`, "Draft Draft", []string{"isTrashed=false"}},
	} {
		client.MustCall(step.tool, step.args)
		now := client.MustCall("get-document-by-id", byID(page))
		if got := strings.Join(gjsonStrings(now.Get("variants.#.state")), " "); got != step.states ||
			!strings.Contains(now.JSON, "12345678901234567890") {
			t.Errorf("after %s the page is %s", step.tool, now.JSON)
		}
		wantOnly(t, state, factsOf(now.JSON), step.changes...)
		state = factsOf(now.JSON)
		watch("get-document-by-id", demo.HomeID)
	}
}

func blockCall(id, alias string, block int, values string) string {
	return fmt.Sprintf(
		`{"documentId":%q,"propertyAlias":%q,"updates":[{"contentKey":%q,"blockType":"content","properties":[%s]}]}`,
		id,
		alias,
		blockKey(block),
		values,
	)
}

// widePage makes a page in two cultures, with n text properties of which the
// even ones vary, and with n blocks.
func widePage(client *sdktest.Client, n int) (id string) {
	properties := []string{propertyOf("blocks", demo.BlockListID, false)}
	blocks := make([]string, n)
	for i := range n {
		properties = append(properties, propertyOf(fmt.Sprint("p", i), demo.TextareaID, i%2 == 0))
		blocks[i] = valueOf("text", "", `"old"`)
	}
	kind := createID(
		client,
		"create-document-type",
		`{"name":"Wide","alias":"wide","icon":"icon-document","allowedAsRoot":true,"allowedTemplates":[%q],"properties":[%s]}`,
		demo.PageTemplateID,
		strings.Join(properties, ","),
	)
	return createID(
		client,
		"create-document",
		`{"documentTypeId":%q,"name":"Wide","cultures":["en-US","da-DK"],"values":[%s]}`,
		kind,
		valueOf("blocks", "", blockList(0, blocks...)),
	)
}

func TestRandomPartialUpdatesChangeOnlyWhatTheyName(t *testing.T) {
	const width = 8
	client := launchSite(t, demo.Options{}).start(t)
	page := widePage(client, width)
	random := rand.New(rand.NewPCG(3, 18))
	state := readFacts(client, "get-document-by-id", page)
	for round := 0; round < 200 && !t.Failed(); round++ {
		var values, removed, changes []string
		text := fmt.Sprintf("<p>%d & ø?</p>", round)
		cultures := []string{"en-US", "da-DK"}
		for _, i := range random.Perm(width)[:1+random.IntN(3)] {
			alias := fmt.Sprint("p", i)
			culture := ""
			if i%2 == 0 {
				culture = cultures[random.IntN(2)]
			}
			path := strings.TrimSuffix("values."+alias+"/"+culture, "/")
			switch _, filled := state[path+".value"]; {
			case !filled:
				values = append(values, valueOf(alias, culture, `"`+text+`"`))
				changes = append(changes, path+".value="+text, path+"+")
			case random.IntN(2) == 0:
				values = append(values, valueOf(alias, culture, `"`+text+`"`))
				changes = append(changes, path+".value="+text)
			case random.IntN(2) == 0:
				values = append(values, valueOf(alias, culture, "null"))
				changes = append(changes, path+"-")
			default:
				removed = append(removed, valueOf(alias, culture, "null"))
				changes = append(changes, path+"-")
			}
		}
		list := "[" + strings.Join(values, ",") + "]"
		tool := "update-document"
		args := about(page, `"data":{"values":`+list+`},"remove":{"values":[`+strings.Join(removed, ",")+`]}`)
		block := random.IntN(width)
		culture := cultures[random.IntN(2)]
		switch random.IntN(6) {
		case 0:
			tool = "update-document-name"
			args = about(page, `"name":"`+text+`","culture":"`+culture+`"`)
			changes = []string{"variants." + culture + ".name=" + text}
		case 1:
			tool = "update-block-property"
			args = blockCall(page, "blocks", block, valueOf("text", "", `"`+text+`"`))
			changes = []string{fmt.Sprintf("values.blocks.value.contentData.%d.values.text.value=%s", block, text)}
		case 2:
			tool = "update-and-publish-document"
			args = strings.Replace(args, `"data":{`, `"data":{"culturesToPublish":["en-US"],`, 1)
		case 3:
			tool = "update-document-properties"
			args = about(page, `"properties":[`+strings.Join(append(values, removed...), ",")+`]`)
		}
		client.MustCall(tool, args)
		now := readFacts(client, "get-document-by-id", page)
		wantOnly(t, state, now, changes...)
		if t.Failed() {
			t.Logf("round %d: %s %s", round, tool, args)
		}
		state = now
	}
}

func TestConcurrentUpdatesOfOnePageAllLand(t *testing.T) {
	const width = 20
	client := launchSite(t, demo.Options{}).start(t)
	page := widePage(client, width)
	before := readFacts(client, "get-document-by-id", page)
	var calls sync.WaitGroup
	var changes []string
	call := func(tool, args string) {
		calls.Go(func() {
			if got := client.Call(tool, args); got.IsError {
				t.Errorf("%s: %s", tool, got.JSON)
			}
		})
	}
	for i := range width {
		alias := fmt.Sprint("p", i)
		culture := []string{"da-DK", ""}[i%2]
		switch value := valueOf(alias, culture, `"new"`); i % 3 {
		case 0:
			call("update-document", about(strings.ToUpper(page), `"data":{"values":[`+value+`]}`))
		case 1:
			call(
				"update-and-publish-document",
				about(page, `"data":{"culturesToPublish":["en-US"],"values":[`+value+`]}`),
			)
		default:
			call("update-document-properties", about(page, `"properties":[`+value+`]`))
		}
		call("update-block-property", blockCall(page, "blocks", i, valueOf("text", "", `"new"`)))
		changes = append(
			changes,
			strings.TrimSuffix("values."+alias+"/"+culture, "/")+"+",
			fmt.Sprintf("values.blocks.value.contentData.%d.values.text.value=new", i),
		)
	}
	calls.Wait()
	wantOnly(t, before, readFacts(client, "get-document-by-id", page), changes...)
}

func TestBlocksAreFoundAtAnyDepthAndHeldToTheirType(t *testing.T) {
	w := newWorkbench(t, nil)
	w.addProperty("document", demo.QuoteTypeID, "more", "BlockList")
	site, client := w.site, w.Client
	inner := blockList(2, valueOf("text", "", `"Inner"`), valueOf("text", "", `"Beside"`))
	richText := `{"markup":"<p>Hi</p>","blocks":` + blockList(
		1,
		valueOf("text", "", `"Outer"`)+","+valueOf("more", "", inner),
	) + `}`
	richText = strings.Replace(richText, "Umbraco.BlockList", "Umbraco.RichText", 1)
	client.MustCall(
		"update-document-properties",
		about(demo.AboutID, `"properties":[`+valueOf("bodyText", "", richText)+`]`),
	)
	before := readFacts(client, "get-document-by-id", demo.AboutID)

	site.ClearRequests()
	good := blockCall(demo.AboutID, "bodyText", 2, valueOf("text", "", `"Changed"`)+","+valueOf("source", "", `"Me"`))
	for args, want := range map[string]string{
		blockCall(demo.AboutID, "bodyText", 2, valueOf("sorce", "", "1")):           `did you mean \"source\"`,
		blockCall(demo.AboutID, "bodyText", 7, valueOf("text", "", "1")):            blockKey(3) + " (content)",
		blockCall(demo.AboutID, "title", 2, valueOf("text", "", "1")):               "holds no blocks",
		blockCall(demo.AboutID, "body", 2, valueOf("text", "", "1")):                `did you mean \"bodyText\"`,
		blockCall(demo.FirstPostID, "blocks", 2, valueOf("text", "", "1")):          `culture \"en-US\"`,
		blockCall(demo.AboutID, "bodyText", 2, valueOf("text", "da-DK", "1")):       "does not vary by culture",
		strings.Replace(good, `"blockType":"content"`, `"blockType":"settings"`, 1): "is no settings block",
	} {
		if got := client.Call("update-block-property", args); !got.IsError || !strings.Contains(got.JSON, want) ||
			len(site.Writes()) > 0 {
			t.Fatalf("%s: got %s, want %s", args, got.JSON, want)
		}
	}

	result := client.MustCall("update-block-property", good)
	const path = "values.bodyText.value.blocks.contentData.0.values.more.value.contentData.0.values."
	wantOnly(
		t,
		before,
		readFacts(client, "get-document-by-id", demo.AboutID),
		path+"text.value=Changed",
		path+"source+",
	)
	if field := result.Get("changed.0.field").Str; !strings.HasSuffix(
		field,
		"contentData["+blockKey(2)+"].values[text].value",
	) {
		t.Errorf("got %s", result.JSON)
	}
}

// The stand-in has no PATCH, so only the order of the requests is seen.
func TestAPatchWaitsForAnUpdateOfTheSamePage(t *testing.T) {
	site := launchSite(t, demo.Options{})
	client := site.start(t)
	var writing, overtook atomic.Bool
	var patching sync.WaitGroup
	site.Inject(
		standin.Fault{
			Method: http.MethodPatch,
			Status: http.StatusOK,
			Before: func(*http.Request) { overtook.Store(writing.Load()) },
		},
	)
	site.Inject(standin.Fault{Method: http.MethodPut, Before: func(*http.Request) {
		writing.Store(true)
		defer writing.Store(false)
		patching.Go(func() {
			got := client.Call(
				"patch-document",
				about(demo.AboutID, `"operations":[{"op":"replace","path":"/template","value":null}]`),
			)
			if got.IsError {
				t.Error(got.JSON)
			}
		})
		time.Sleep(100 * time.Millisecond)
	}})
	client.MustCall("update-document-name", about(demo.AboutID, `"name":"Us"`))
	patching.Wait()
	if overtook.Load() {
		t.Error("the PATCH landed between the update's read and its write")
	}
}
