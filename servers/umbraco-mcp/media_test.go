package main

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/toolmill/toolmill/sdk/sdktest"
	"github.com/toolmill/toolmill/servers/umbraco-mcp/internal/demo"
)

const pixelBase64 = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="

// pixel is a PNG file.
func pixel() []byte {
	data, _ := base64.StdEncoding.DecodeString(pixelBase64)
	return data
}

func serveFiles(t *testing.T, handler http.HandlerFunc) *httptest.Server {
	t.Helper()
	files := httptest.NewServer(handler)
	t.Cleanup(files.Close)
	return files
}

func saveFile(t *testing.T, dir, name string, content []byte) string {
	t.Helper()
	path := filepath.Join(dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, content, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// image is the arguments of create-media for an Image from one source.
func image(name, sourceType string, source any) map[string]any {
	field := map[string]string{"filePath": "filePath", "url": "fileUrl", "file": "file", "base64": "fileAsBase64"}[sourceType]
	return map[string]any{"name": name, "mediaTypeName": "Image", "sourceType": sourceType, field: source}
}

func TestEachSourceUploadsTheSameBytesUnderAFittingName(t *testing.T) {
	site := launchSite(t, demo.Options{})
	dir := t.TempDir()
	files := serveFiles(t, func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "" {
			t.Error("Umbraco's token went to the file's host")
		}
		if r.URL.Path == "/attached" {
			w.Header().Set("Content-Disposition", `attachment; filename="x.apng"`)
		}
		_, _ = w.Write(pixel())
	})
	client := site.start(t, "--allow-path="+dir, "--allow-host="+files.Listener.Addr().String())
	for want, args := range map[string]map[string]any{
		"R&D.png":         image("Research", "filePath", saveFile(t, dir, "R&D.png", pixel())),
		"Bare.png":        image("Bare", "filePath", saveFile(t, dir, "no-extension", pixel())),
		"Logo v1.2.png":   image("Logo v1.2", "base64", pixelBase64),
		"Dr.Who.png":      image("Dr.Who", "base64", "data:image/png;base64,"+pixelBase64),
		"SHOUT.PNG":       image("SHOUT.PNG", "base64", pixelBase64[:40]+"\r\n"+pixelBase64[40:]),
		"..-Why- 1-2.png": image("../Why? 1/2", "url", files.URL+"/a.png?sig=a%20b&c=d"),
		"Blåbær.png":      image("Blåbær", "url", files.URL+"/download.php"),
		"Attached.apng":   image("Attached", "url", files.URL+"/attached"),
		"Chat.png":        image("Chat", "file", map[string]string{"download_url": files.URL + "/f", "file_id": "1", "file_name": "mine.png", "more": "x"}),
	} {
		site.ClearRequests()
		created := client.MustCall("create-media", args)
		form, _ := formAsJSON(t, site.Writes()[0].Body)
		if got := gjson.GetBytes(form, "File").Str; got != fmt.Sprintf("%s %x", want, pixel()) ||
			created.Get("fileName").Str != want {
			t.Errorf("want %s, got %s and %s", want, got, created.JSON)
		}
		item := client.MustCall("get-media-by-id", byID(created.Get("id").Str))
		if item.Get("variants.0.name").Str != args["name"] ||
			item.Get(`values.#(alias=="umbracoFile").value.src`).Str == "" {
			t.Errorf("%s: got %s", want, item.JSON)
		}
	}
}

func TestTheMediaTypeFollowsItsNameAndAnSVGIsNoImage(t *testing.T) {
	client := launchSite(t, demo.Options{}).start(t, "--dry-run")
	svg := image(
		"Logo",
		"base64",
		base64.StdEncoding.EncodeToString([]byte(`<svg xmlns="http://www.w3.org/2000/svg"/>`)),
	)
	if got := client.MustCall("create-media", svg).
		Get("requests.[0.body.File.name,1.body.mediaType.id]").
		Raw; got != `["Logo.svg","c4b1efcf-a9d5-41c4-9621-e9d273b52a9c"]` {
		t.Errorf("got %s", got)
	}

	client = launchSite(t, demo.Options{}).start(t)
	typeID := client.MustCall("create-media-type", `{"alias":"scan","name":"Scan","icon":"icon-picture","allowedAsRoot":true,"variesByCulture":false,
		"variesBySegment":false,"isElement":false,"containers":[],"allowedMediaTypes":[],"compositions":[],"properties":[{"alias":"umbracoFile","name":"File",
		"id":"00000000-0000-0000-0000-000000000001","sortOrder":0,"dataType":{"id":"`+demo.UploadID+`"},"variesByCulture":false,"variesBySegment":false,
		"validation":{"mandatory":true},"appearance":{"labelOnTop":false}}]}`).
		Get("id").
		Str
	if saved := client.MustCall("get-media-type-by-ids", map[string]any{"ids": []string{demo.FileTypeID, typeID}}).
		Get("items.1"); saved.Get("properties.0.container.id").Str != saved.Get("containers.0.id").Str ||
		saved.Get("containers.0.name").Str != "Content" {
		t.Errorf("the property has no group: %s", saved.Raw)
	}
	args := image("Receipt", "base64", pixelBase64)
	args["mediaTypeName"] = "scan"
	if item := client.MustCall("get-media-by-id", byID(client.MustCall("create-media", args).Get("id").Str)); item.Get(
		"mediaType.id",
	).Str != typeID {
		t.Errorf("got %s", item.JSON)
	}
	args["mediaTypeName"] = "Imgae"
	if result := client.Call("create-media", args); !strings.Contains(result.Get("errors.0.message").Str, `"Image"`) {
		t.Errorf("got %s", result.JSON)
	}
}

func TestABadSourceIsNamedAndUmbracoGetsNothing(t *testing.T) {
	site := launchSite(t, demo.Options{})
	dir := t.TempDir()
	outside := saveFile(t, dir, "up-other/a.png", pixel())
	large := saveFile(t, dir, "up/large.png", make([]byte, 1<<20+1))
	unlisted := serveFiles(
		t,
		func(http.ResponseWriter, *http.Request) { t.Error("a host that is not allowed was reached") },
	)
	files := serveFiles(t, func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/onward":
			http.Redirect(w, r, unlisted.URL, http.StatusFound)
		case "/viewer.png":
			_, _ = io.WriteString(w, "<!DOCTYPE html><html><title>Sign in</title></html>")
		case "/large":
			_, _ = w.Write(make([]byte, 1<<20+1))
		default:
			http.NotFound(w, r)
		}
	})
	type failure struct {
		args  map[string]any
		cause string
	}
	failures := []failure{
		{image("a", "filePath", outside), "refused"},
		{image("a", "filePath", filepath.Join(dir, "up")+"/../up-other/a.png"), "refused"},
		{image("a", "filePath", large), "file_too_large"},
		{image("a", "url", unlisted.URL), "--allow-host"},
		{image("a", "url", files.URL+"/onward"), "--allow-host"},
		{image("a", "file", map[string]string{"download_url": unlisted.URL}), "--allow-host"},
		{image("a", "url", "file://"+filepath.ToSlash(outside)), "https://"},
		{image("a", "url", files.URL+"/viewer.png"), "web page"},
		{image("a", "url", files.URL+"/large"), "file_too_large"},
		{image("a", "url", files.URL+"/gone"), "404"},
		{image("a", "base64", "not base64!"), "fileAsBase64"},
		{image("a", "url", ""), "fileUrl"},
	}
	if os.Symlink(filepath.Dir(outside), filepath.Join(dir, "up", "link")) == nil {
		failures = append(
			failures,
			failure{image("a", "filePath", filepath.Join(dir, "up", "link", "a.png")), "refused"},
		)
	}
	client := site.start(
		t,
		"--allow-path="+filepath.Dir(large),
		"--max-file-mb=1",
		"--allow-host="+files.Listener.Addr().String(),
	)
	for _, tc := range failures {
		result := client.Call("create-media", tc.args)
		if !result.IsError || !strings.Contains(result.JSON, tc.cause) || len(site.Writes()) > 0 {
			t.Errorf("%v: want %s, got %s", tc.args, tc.cause, result.JSON)
		}
	}
}

func TestNoFileIsReadableUntilEitherSpellingOfThePeersSettingAllowsIt(t *testing.T) {
	site := launchSite(t, demo.Options{})
	dir := t.TempDir()
	args := image("a", "filePath", saveFile(t, dir, "a.png", pixel()))
	list := t.TempDir() + ", " + dir
	if result := site.start(t).
		Call("create-media", args); !strings.Contains(result.JSON, "--allow-path") ||
		len(site.Writes()) > 0 {
		t.Errorf("got %s", result.JSON)
	}
	site.start(t, "--umbraco-allowed-media-paths", list).MustCall("create-media", args)
	sdktest.Start(t, server(), sdktest.Options{Env: append(site.env, "UMBRACO_ALLOWED_MEDIA_PATHS="+list)}).
		MustCall("create-media", args)
}

func TestADryRunFetchesNothing(t *testing.T) {
	site := launchSite(t, demo.Options{})
	files := serveFiles(t, func(http.ResponseWriter, *http.Request) { t.Error("the file was fetched") })
	preview := site.start(t, "--dry-run", "--allow-host="+files.Listener.Addr().String()).
		MustCall("create-media", image("a", "url", files.URL+"/a.png"))
	if preview.Get("requests.#.method").Raw != `["GET","POST","POST"]` ||
		preview.Get("requests.0.url").Str != files.URL+"/a.png" ||
		len(site.Writes()) > 0 {
		t.Errorf("got %s", preview.JSON)
	}
}

func TestUmbracosRefusalOfAnUploadIsPassedOn(t *testing.T) {
	client := launchSite(t, demo.Options{}).start(t)
	if result := client.Call("create-media", image("web.config", "base64", "PGEvPg==")); result.Get(
		"upstream.operationStatus",
	).Str != "FileExtensionNotAllowed" {
		t.Errorf("got %s", result.JSON)
	}
	args := image("a", "base64", pixelBase64)
	args["parentId"] = demo.HomeID
	if result := client.Call("create-media", args); result.Get("upstream.operationStatus").Str != "ParentNotFound" ||
		result.Get("applied.#").Int() != 1 {
		t.Errorf("got %s", result.JSON)
	}
}

func TestARevokedTokenRepeatsTheUploadButNotTheDownload(t *testing.T) {
	site := launchSite(t, demo.Options{})
	var downloads atomic.Int32
	files := serveFiles(t, func(w http.ResponseWriter, _ *http.Request) {
		downloads.Add(1)
		site.RevokeTokens()
		_, _ = w.Write(pixel())
	})
	created := site.start(t, "--allow-host="+files.Listener.Addr().String()).
		MustCall("create-media", image("a", "url", files.URL))
	if writes := site.Writes(); downloads.Load() != 1 || len(writes) != 3 || !bytes.Contains(writes[1].Body, pixel()) {
		t.Errorf("%d downloads and %d writes gave %s", downloads.Load(), len(writes), created.JSON)
	}
}

func TestABatchReportsEachFileAndIsAnErrorIfAnyFailed(t *testing.T) {
	dir := t.TempDir()
	client := launchSite(t, demo.Options{}).start(t, "--allow-path="+dir)
	good := saveFile(t, dir, "a.png", pixel())
	forbidden := saveFile(t, dir, "a.aspx", pixel())
	missing := filepath.Join(dir, "none.png")
	for want, paths := range map[string][]string{
		"[true,true,true,true,true,true]": {good, good, good, good, good, good},
		"[false,true,false]":              {missing, good, forbidden},
		"[false,false]":                   {missing, missing},
	} {
		var files []map[string]string
		for i, path := range paths {
			files = append(files, map[string]string{"name": fmt.Sprint("file ", i), "filePath": path})
		}
		folder := client.MustCall("create-media-folder", `{"name":"Batch"}`).Get("id").Str
		result := client.Call(
			"create-media-multiple",
			map[string]any{"sourceType": "filePath", "files": files, "parentId": folder},
		)
		if result.Get("results.#.success").Raw != want || result.IsError != strings.Contains(want, "false") {
			t.Errorf("want %s, got %s", want, result.JSON)
		}
		for i, file := range result.Get("results").Array() {
			if file.Get("name").Str != files[i]["name"] || file.Get("id").Exists() == file.Get("error.title").Exists() {
				t.Errorf("got %s", file.Raw)
			}
		}
		if stored := client.MustCall("get-media-children", map[string]string{"parentId": folder}); int(
			stored.Get("total").Int(),
		) != strings.Count(want, "true") {
			t.Errorf("want %s, got %s", want, stored.JSON)
		}
	}
}

func TestLongWorkReportsProgress(t *testing.T) {
	site := launchSite(t, demo.Options{})
	dir := t.TempDir()
	path := fmt.Sprintf("%q", saveFile(t, dir, "film.mp4", make([]byte, 3<<20)))
	for tool, args := range map[string]string{
		"create-media":                      `{"sourceType":"filePath","name":"a","mediaTypeName":"File","filePath":` + path + `}`,
		"create-media-multiple":             `{"sourceType":"filePath","files":[{"name":"a","filePath":` + path + `},{"name":"b","filePath":` + path + `}]}`,
		"publish-document-with-descendants": `{"id":"` + demo.HomeID + `","data":{"includeUnpublishedDescendants":false,"cultures":["en-US"]}}`,
	} {
		out := sdktest.Run(t, server(), sdktest.Options{Args: []string{"--allow-path=" + dir}, Env: site.env, Stdin: `
			{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"t","version":"1"}}}
			{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"_meta":{"progressToken":"p"},"name":"` + tool + `","arguments":` + args + "}}\n"})
		if !strings.Contains(out.Stdout, `"notifications/progress"`) ||
			!strings.Contains(out.Stdout, "structuredContent") {
			t.Errorf("%s: got %+v", tool, out)
		}
	}
}

func TestALargeUploadIsNotHeldInMemory(t *testing.T) {
	const size = 64 << 20
	var received atomic.Int64
	site := demo.New(demo.Options{})
	both := serveFiles(t, func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/film.mp4":
			for block, sent := make([]byte, 1<<16), 0; sent < size; sent += len(block) {
				_, _ = w.Write(block)
			}
		case demo.API + "/temporary-file":
			n, _ := io.Copy(io.Discard, r.Body)
			received.Store(n)
		default:
			site.ServeHTTP(w, r)
		}
	})
	client := sdktest.Start(t, server(), sdktest.Options{Args: []string{
		"--base-url=" + both.URL,
		"--client-id=" + demo.ClientID,
		"--client-secret=" + demo.ClientSecret,
		"--allow-host=" + both.Listener.Addr().String(),
	}})
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	client.MustCall("create-media", image("Film", "url", both.URL+"/film.mp4"))
	runtime.ReadMemStats(&after)
	if allocated := after.TotalAlloc - before.TotalAlloc; received.Load() < size || allocated > size/8 {
		t.Errorf("%d bytes arrived, and %d were allocated", received.Load(), allocated)
	}
}
