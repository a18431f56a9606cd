package demo_test

import (
	"fmt"
	"io"
	"mime/multipart"
	"net/http"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/toolmill/toolmill/internal/plumbing/demokit"
	"github.com/toolmill/toolmill/internal/rigs/standin"
	"github.com/toolmill/toolmill/servers/umbraco-mcp/internal/demo"
)

func (c *client) expect(status int, method, path, body string) reply {
	c.t.Helper()
	got := c.do(method, path, body)
	if got.status != status {
		c.t.Errorf("%s %s: want %d, got %d %s", method, path, status, got.status, got.Raw)
	}
	return got
}

func TestOnlyALiveTokenIsAccepted(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := connect(t, demo.Options{TokenLifetime: time.Minute})
		if got := c.login("wrong"); got.status != 401 || got.Get("error").Str != "invalid_client" {
			t.Errorf("a wrong secret got %d %s", got.status, got.Raw)
		}
		c.expect(200, "GET", "/user/current", "")
		time.Sleep(time.Minute)
		c.expect(401, "GET", "/user/current", "")

		c.token = c.login(demo.ClientSecret).Get("access_token").Str
		c.expect(200, "GET", "/user/current", "")
		c.site.RevokeTokens()
		c.expect(401, "GET", "/user/current", "")
		c.expect(200, "GET", "/server/status", "")
	})
}

func TestAUserIsHeldToTheirSectionsAndPermissions(t *testing.T) {
	connect(
		t,
		demo.Options{
			User: &demo.User{Sections: []string{"Umb.Section.Content"}, Permissions: []string{"Umb.Document.Read"}},
		},
	).run(`
		200 GET /user/current
			[isAdmin,allowedSections,fallbackPermissions] = [false,["Umb.Section.Content"],["Umb.Document.Read"]]
		200 GET /document/<home>
		200 GET /document-type/<pageType>
		403 DELETE /document/<home>
		403 PUT /document/<home>/move-to-recycle-bin
		403 DELETE /document-type/<pageType>
		403 GET /member/<member>`)
}

func TestWhatIsMissingSaysThatThisIsADemo(t *testing.T) {
	c := connect(t, demo.Options{Version: 17})
	for _, path := range []string{"/log-viewer/log", "/tree/element/root"} {
		if detail := c.expect(501, "GET", path, "").Get("detail").Str; !strings.Contains(detail, "demo") ||
			!strings.Contains(detail, path) {
			t.Errorf("%s: %q", path, detail)
		}
	}
	c.run(`200 GET /server/information
		version = "17.5.0+demo"`)
}

func TestMalformedBodiesAreRefusedByPath(t *testing.T) {
	connect(t, demo.Options{}).run(`
		400 POST /document {"documentType":
		400 POST /document {"documentType":{"id":"page"}}
			errors.@keys.#(%"$.documentType*")#|# = 1
		400 POST /template {"name":"T"}
			errors.@keys = ["$.alias"]
		415 POST /document`)
}

func TestFileRoutesCatchAllButRenameTakesOneSegment(t *testing.T) {
	connect(t, demo.Options{}).run(`
		200 GET /stylesheet/themes/dark.css
		404 PUT /stylesheet/themes/dark.css/rename {"name":"night.css"}
		200 GET /stylesheet/themes/dark.css`)
}

func TestCreatingNamesTheResourceAndMayWarn(t *testing.T) {
	got := connect(
		t,
		demo.Options{},
	).expect(201, "POST", "/document/create-and-publish", `{"documentType":{"id":"`+demo.HomeTypeID+`"},
		"culturesToPublish":["en-US","da-DK"],"variants":[{"culture":"en-US","name":"A"},{"culture":"da-DK","name":"B"}],
		"values":[{"alias":"title","culture":"en-US","value":"A"},{"alias":"title","culture":"da-DK","value":"B"}]}`)
	id := got.header.Get("Umb-Generated-Resource")
	if len(id) != 36 || !strings.HasSuffix(got.header.Get("Location"), demo.API+"/document/"+id) || got.Raw != "" ||
		!strings.Contains(got.header.Get("Umb-Notifications"), `"type":"Warning"`) {
		t.Errorf("got %v %s", got.header, got.Raw)
	}
}

func TestAnUploadBecomesMediaOnce(t *testing.T) {
	c := connect(t, demo.Options{})
	upload := func(name string) string {
		var body strings.Builder
		form := multipart.NewWriter(&body)
		_ = form.WriteField("Id", "00000000-0000-4000-8000-000000000999")
		file, _ := form.CreateFormFile("File", name)
		_, _ = io.WriteString(file, "12345")
		_ = form.Close()
		got := c.send("POST", demo.API+"/temporary-file", form.FormDataContentType(), body.String())
		return fmt.Sprint(got.status, got.Get("operationStatus").Str)
	}
	for _, step := range [][2]string{{"a.aspx", "400FileExtensionNotAllowed"}, {"a?.png", "400InvalidFileName"}, {"R&D.png", "201"}, {"b.png", "400KeyAlreadyUsed"}} {
		if got := upload(step[0]); got != step[1] {
			t.Errorf("uploading %s: got %s, want %s", step[0], got, step[1])
		}
	}
	c.run(`200 GET /temporary-file/<unknown>
			fileName = "R&D.png"
		201 POST /media {"mediaType":{"id":"` + demo.ImageTypeID + `"},"values":[{"alias":"umbracoFile","value":{"temporaryFileId":"<unknown>"}}],"variants":[{"name":"R"}]}
			keep image
		200 GET /media/<image>
			values.#.value = [{"src":"/media/00000000/r&d.png"},5,"png"]
		404 GET /temporary-file/<unknown>`)
}

func TestFaultsAffectOnlyWhatTheyMatch(t *testing.T) {
	c := connect(t, demo.Options{})
	c.hooks.Inject(standin.Fault{Method: "DELETE", Path: demo.AboutID, Times: 1, Status: 502, Body: "<html>"})
	c.hooks.Inject(standin.Fault{Method: "DELETE", Path: demo.ContactID, Applied: true, Status: 500})
	c.run(`502 DELETE /document/<about>
		200 GET /document/<about>
		200 DELETE /document/<about>
		500 DELETE /document/<contact>
		404 GET /document/<contact>`)
	all := c.hooks.Requests()
	writes := c.hooks.Writes()
	if len(all) != 6 || len(writes) != 3 ||
		writes[0].Path != demo.API+"/document/"+demo.AboutID {
		t.Errorf("recorded %d requests, and the writes %v", len(all), writes)
	}
}

func TestAResetReachesARealClient(t *testing.T) {
	site := standin.Wrap(demo.New(demo.Options{}))
	base, stop, err := demokit.Listen(site)
	if err != nil {
		t.Fatal(err)
	}
	defer stop()
	get := func() error {
		answer, err := http.Get(base + demo.API + "/server/status")
		if err != nil {
			return err
		}
		return answer.Body.Close()
	}
	remove := site.Inject(standin.Fault{Reset: true})
	if get() == nil {
		t.Error("the connection was not reset")
	}
	remove()
	if err := get(); err != nil {
		t.Errorf("after the fault was removed: %v", err)
	}
}

func TestConcurrentWritesAllLand(t *testing.T) {
	c := connect(t, demo.Options{})
	var group sync.WaitGroup
	for range 32 {
		group.Go(func() {
			c.expect(201, "POST", "/document/"+demo.ContactID+"/copy", `{"target":{"id":"`+demo.AboutID+`"}}`)
			c.expect(200, "GET", "/tree/document/children?parentId="+demo.AboutID, "")
		})
	}
	group.Wait()
	c.run(`200 GET /tree/document/children?parentId=<about>
		[total,items.31.variants.0.name] = [32,"Contact (31)"]`)
}

func BenchmarkFirstRequest(b *testing.B) {
	for b.Loop() {
		c := &client{handler: demo.New(demo.Options{})}
		c.do("GET", "/server/status", "")
	}
}
