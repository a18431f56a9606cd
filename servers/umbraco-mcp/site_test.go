package main

import (
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"

	"github.com/toolmill/toolmill/internal/plumbing/demokit"
	"github.com/toolmill/toolmill/internal/rigs/standin"
	"github.com/toolmill/toolmill/sdk/sdktest"
	"github.com/toolmill/toolmill/servers/umbraco-mcp/internal/demo"
)

// liveSite is a demo site that records requests, with the settings that reach it.
type liveSite struct {
	*demo.Site
	*standin.Hooks
	url string
	env []string
}

func launchSite(t *testing.T, options demo.Options) *liveSite {
	t.Helper()
	site := demo.New(options)
	hooks := standin.Wrap(site, demo.TokenPath)
	baseURL, stop, err := demokit.Listen(heldToSpec(t, options.Version, hooks))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(stop)
	return &liveSite{Site: site, Hooks: hooks, url: baseURL, env: settingsFor(baseURL)}
}

// settingsFor returns the environment in which a server logs in to a demo site.
func settingsFor(baseURL string) []string {
	return []string{
		"UMBRACO_BASE_URL=" + baseURL,
		"UMBRACO_CLIENT_ID=" + demo.ClientID,
		"UMBRACO_CLIENT_SECRET=" + demo.ClientSecret,
	}
}

func (s *liveSite) start(t *testing.T, args ...string) *sdktest.Client {
	t.Helper()
	return sdktest.Start(t, server(), sdktest.Options{Args: args, Env: s.env})
}

func (s *liveSite) run(t *testing.T, args ...string) sdktest.Output {
	t.Helper()
	return sdktest.Run(t, server(), sdktest.Options{Args: args, Env: s.env})
}

func (s *liveSite) lastLogin(t *testing.T) url.Values {
	t.Helper()
	for _, request := range slices.Backward(s.Requests()) {
		if form, err := url.ParseQuery(string(request.Body)); err == nil && request.Path == demo.TokenPath {
			return form
		}
	}
	t.Fatal("nobody logged in")
	return nil
}

func reader() *demo.User {
	return &demo.User{Sections: []string{"Umb.Section.Content"}, Permissions: []string{"Umb.Document.Read"}}
}

func byID(id string) map[string]string { return map[string]string{"id": id} }

func TestToolsThatTheAPIUserMayNotUseAreHidden(t *testing.T) {
	got := len(launchSite(t, demo.Options{}).start(t).Names())
	want := len(server().Catalog.Tools)
	if got != want {
		t.Errorf("an administrator gets %d of %d tools", got, want)
	}
	client := launchSite(t, demo.Options{User: reader()}).start(t)
	names := client.Names()
	for name, want := range map[string]bool{"get-document-by-id": true, "delete-document": false, "delete-stylesheet": false, "get-content-by-id": false} {
		if slices.Contains(names, name) != want {
			t.Errorf("%s should be listed: %t", name, want)
		}
	}
	if got := client.MustCall("get-content-by-id", byID(demo.HomeID)).Get("id").Str; got != demo.HomeID {
		t.Errorf("the alias gave %q", got)
	}
}

func TestLaunchLogsInOnceAndAsksForUserAndVersionTogether(t *testing.T) {
	site := launchSite(t, demo.Options{User: reader()})
	// Neither is answered until both have been asked.
	var asked sync.WaitGroup
	asked.Add(2)
	site.Inject(standin.Fault{Method: http.MethodGet, Times: 2, Before: func(*http.Request) {
		asked.Done()
		asked.Wait()
	}})
	if names := site.start(t).Names(); slices.Contains(names, "delete-document") || len(site.Requests()) != 3 {
		t.Errorf("got %d tools after %d requests", len(names), len(site.Requests()))
	}
}

func TestIfUmbracoIsDownAllToolsAreServedAndCallsNameTheCauseUntilItIsBack(t *testing.T) {
	for name, tc := range map[string]struct {
		fault standin.Fault
		cause string
	}{
		"an error page": {standin.Fault{Status: 502, Body: "<html>Bad Gateway</html>"}, "502"},
		"a reset":       {standin.Fault{Reset: true}, "connection"},
		"a hang":        {standin.Fault{Delay: 4 * time.Second}, "timed out"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			site := launchSite(t, demo.Options{User: reader()})
			if tc.fault.Delay == 0 {
				tc.fault.Path = demo.TokenPath
			}
			repair := site.Inject(tc.fault)
			client := site.start(t, "--timeout=1s", "--include-tool-collections=document")
			if names := client.Names(); !slices.Contains(names, "delete-document") ||
				slices.Contains(names, "get-template") {
				t.Errorf("got %v", names)
			}
			if result := client.Call("get-document-root", nil); !result.IsError ||
				!strings.Contains(result.JSON, tc.cause) {
				t.Errorf("got %s", result.JSON)
			}
			repair()
			client.MustCall("get-document-root", nil)
			if log := client.Close().Stderr; !strings.Contains(log, tc.cause) {
				t.Errorf("the log is %q", log)
			}
		})
	}
}

func TestFileNamesAreEncodedAndCannotEscape(t *testing.T) {
	site := launchSite(t, demo.Options{})
	for _, name := range []string{"a.css", "a#b.css"} {
		site.post(t, "/stylesheet", `{"name":"`+name+`","content":"p{}"}`)
	}
	client := site.start(t)
	client.MustCall("delete-stylesheet", `{"path":"a#b.css"}`)
	client.MustCall("get-stylesheet-by-path", `{"path":"a.css"}`)
	if gone := client.Call("get-stylesheet-by-path", `{"path":"a#b.css"}`); gone.Get("status").Int() != 404 {
		t.Errorf("got %s", gone.JSON)
	}
	site.ClearRequests()
	for _, path := range []string{"../x", `..\x`, "..", "a.css?x=1", "a%2Fb.css"} {
		result := client.Call("delete-stylesheet", map[string]string{"path": path})
		if result.Get("errors.0.field").Str != "path" || len(site.Requests()) > 0 {
			t.Errorf("%s: got %s", path, result.JSON)
		}
	}
}

// post changes the site without the server under test.
func (s *liveSite) post(t *testing.T, path, body string) {
	t.Helper()
	login := clientcredentials.Config{
		ClientID:     demo.ClientID,
		ClientSecret: demo.ClientSecret,
		TokenURL:     s.url + demo.TokenPath,
		AuthStyle:    oauth2.AuthStyleInParams,
	}
	response, err := login.Client(t.Context()).Post(s.url+demo.API+path, "application/json", strings.NewReader(body))
	if err != nil {
		t.Fatal(err)
	}
	_ = response.Body.Close()
	if response.StatusCode != http.StatusCreated {
		t.Fatalf("POST %s answered %s", path, response.Status)
	}
}

func TestRazorIsSavedIntact(t *testing.T) {
	const razor = "@if (Model?.Name && x) {\r\n\t<a href=\"../a%20b?c=1&d\">&nbsp;</a>\n}"
	client := launchSite(t, demo.Options{}).start(t)
	id := client.MustCall("create-template", map[string]string{"name": "Q&A?", "alias": "qa", "content": razor}).
		Get("id").
		Str
	if got := client.MustCall("get-template", byID(id)); got.Get("content").Str != razor ||
		got.Get("name").Str != "Q&A?" {
		t.Errorf("got %s", got.JSON)
	}
}

func TestADryRunReadsButDoesNotWrite(t *testing.T) {
	site := launchSite(t, demo.Options{})
	client := site.start(t, "--umbraco-dry-run")
	preview := client.MustCall("delete-document", byID(demo.AboutID))
	if !preview.Get("dryRun").Bool() || preview.Get("requests.0.method").Str != "DELETE" || len(site.Writes()) > 0 {
		t.Errorf("got %s", preview.JSON)
	}
	client.MustCall("get-document-by-id", byID(demo.AboutID))
	if bad := client.Call("delete-document", byID("not-a-uuid")); bad.Get("errors.0.field").Str != "id" {
		t.Errorf("got %s", bad.JSON)
	}
}
