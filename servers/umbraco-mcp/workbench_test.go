package main

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/uuid"

	"github.com/toolmill/toolmill/sdk/sdktest"
	"github.com/toolmill/toolmill/servers/umbraco-mcp/internal/demo"
)

// workbench is a site and a client, with ways to give the site what a test needs.
type workbench struct {
	*sdktest.Client
	t    *testing.T
	site *liveSite
}

func newWorkbench(t *testing.T, user *demo.User) *workbench {
	t.Helper()
	site := launchSite(t, demo.Options{User: user})
	return &workbench{site.start(t), t, site}
}

// restarted returns a workbench with a new server, for the same site.
func (w *workbench) restarted(flags ...string) *workbench {
	return &workbench{w.site.start(w.t, flags...), w.t, w.site}
}

// refuses fails the test unless the call writes nothing and its error has all the words.
func (w *workbench) refuses(tool, args string, words ...string) {
	w.t.Helper()
	w.site.ClearRequests()
	got := w.Call(tool, args)
	if !got.IsError || len(w.site.Writes()) > 0 {
		w.t.Errorf("%s %s sent %d writes and gave %s", tool, args, len(w.site.Writes()), got.JSON)
		return
	}
	wantWords(w.t, got.JSON, words...)
}

func wantWords(t *testing.T, text string, words ...string) {
	t.Helper()
	for _, word := range words {
		if !strings.Contains(text, word) {
			t.Errorf("%q is missing from %s", word, text)
		}
	}
}

// addProperty gives a document, media or member type a property with a new data type.
// It returns the id of the data type.
func (w *workbench) addProperty(kind, typeID, alias, editor string) string {
	w.t.Helper()
	dataType := w.addDataType(editor)
	extra := ""
	if kind == "member" {
		extra = `,"isSensitive":false,"visibility":{"memberCanView":false,"memberCanEdit":false}`
	}
	w.MustCall("update-"+kind+"-type", about(typeID, fmt.Sprintf(
		`"data":{"properties":[{"id":%q,"alias":%q,"name":"N","container":null,"dataType":{"id":%q}%s}]}`,
		uuid.NewString(), alias, dataType, extra)))
	return dataType
}

func (w *workbench) addDataType(editor string) string {
	w.t.Helper()
	args := fmt.Sprintf(`{"name":%q,"editorAlias":"Umbraco.%[1]s","editorUiAlias":"x","values":[]}`, editor)
	return w.MustCall("create-data-type", args).Get("id").Str
}

func (w *workbench) temporaryFile() string {
	id := uuid.NewString()
	w.MustCall("create-temporary-file", about(id, `"fileName":"new.png","fileAsBase64":"`+pixelBase64+`"`))
	return id
}

func entry(alias, value string) string { return `{"alias":"` + alias + `","value":` + value + `}` }

func setting(id, value string) string { return about(id, `"data":{"values":[`+value+`]}`) }

const (
	firstKey  = "b10c0000-0000-4000-8000-000000000001"
	secondKey = "b10c0000-0000-4000-8000-000000000002"
	unknownID = "00000000-0000-4000-8000-00000000dead"
)

func blockOf(key, typeID, values string) string {
	return `{"key":"` + key + `","contentTypeKey":"` + typeID + `","values":[` + values + `]}`
}

// oneBlock is a sound value of a block editor, with one block that is exposed in the culture.
func oneBlock(editor, key, typeID, culture, values string) string {
	return `{"layout":{"Umbraco.` + editor + `":[{"contentKey":"` + key + `"}]},"contentData":[` + blockOf(
		key,
		typeID,
		values,
	) +
		`],"settingsData":[],"expose":[{"contentKey":"` + key + `","culture":` + culture + `,"segment":null}]}`
}
