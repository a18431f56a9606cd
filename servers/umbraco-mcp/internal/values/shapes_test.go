package values_test

import (
	"strings"
	"testing"

	"github.com/toolmill/toolmill/servers/umbraco-mcp/internal/values"
)

func TestEachBuiltInEditorTakesItsOwnShapeAndEmptyValuesAlone(t *testing.T) {
	const (
		guid = "de300001-0000-4000-8000-000000000002"
		id   = `"` + guid + `"`
		udi  = `"umb://document/de300001000040008000000000000002"`
	)
	type list = []string
	for _, c := range []struct {
		editors   string
		good, bad list
	}{
		{
			"TextBox TextArea MarkdownEditor EmailAddress RadioButtonList ColorPicker.EyeDropper Plain.String",
			list{`"a"`, `12`}, list{`["a"]`, `{"text":"a"}`},
		},
		{"Integer Plain.Integer", list{`12`, `-3`, `" 12 "`}, list{`1.5`, `3000000000`, `"twelve"`, `true`, `[1]`}},
		{"Decimal Plain.Decimal", list{`1.5`, `"1.5"`, `2`}, list{`"1,5"`, `true`, `{}`}},
		{"TrueFalse", list{`true`, `0`, `"False"`, `"1"`}, list{`"yes"`, `2`}},
		{
			"Tags MultipleTextstring CheckBoxList DropDown.Flexible",
			list{`["a","b"]`}, list{`"a"`, `["a",1]`, `[{"value":"a"}]`},
		},
		{"ContentPicker MemberPicker UserPicker", list{id}, list{udi, `1234`, `[` + id + `]`, `{"id":` + id + `}`}},
		{"MemberGroupPicker", list{id, `"` + guid + `, ` + guid + `"`}, list{`[` + id + `]`, `"Bread club"`}},
		{"ElementPicker", list{`[` + id + `]`}, list{id, `[{"id":` + id + `}]`}},
		{
			"MultiNodeTreePicker",
			list{`[{"type":"media","unique":` + id + `}]`},
			list{udi, `[` + id + `]`, `[{"unique":` + id + `}]`, `[{"type":"page","unique":` + id + `}]`},
		},
		{
			"MediaPicker3",
			list{`[{"mediaKey":` + id + `}]`, `[{"key":` + id + `,"mediaKey":` + id + `}]`},
			list{id, `[` + id + `]`, `[{"key":"1","mediaKey":` + id + `}]`},
		},
		{
			"MultiUrlPicker",
			list{`[{"url":"/a"}]`, `[{"queryString":"#top"}]`, `[{"type":"document","unique":` + id + `}]`},
			list{`"/a"`, `[{"href":"/a"}]`, `[{"type":"document","url":"/a"}]`},
		},
		{"EntityDataPicker", list{`{"ids":["a"]}`, `{"ids":[]}`}, list{`["a"]`, `{"ids":"a"}`}},
		{"Slider", list{`{"from":1,"to":2.5}`}, list{`3`, `{"from":1}`, `{"from":"1","to":"2"}`}},
		{
			"DateTime Plain.DateTime",
			list{`"2026-03-02"`, `"2026-03-02 09:00"`, `"2026-03-02T09:00:00Z"`},
			list{`"02/03/2026"`, `1772442000`, `{"date":"2026-03-02"}`},
		},
		{
			"DateOnly TimeOnly DateTimeUnspecified DateTimeWithTimeZone",
			list{`{"date":"2026-03-02T09:00:00+01:00","timeZone":"Europe/Copenhagen"}`, `{"date":"09:00"}`, `{"date":null}`},
			list{`"2026-03-02"`, `{"date":"soon"}`, `{"timeZone":"UTC"}`},
		},
		{
			"ImageCropper",
			list{`{"src":"/a.png"}`, `{"temporaryFileId":` + id + `}`},
			list{`"/a.png"`, `{"temporaryFileId":"a"}`, `{"url":"/a.png"}`},
		},
		{
			"UploadField",
			list{`"/a.pdf"`, `{"src":"/a.pdf"}`, `{"temporaryFileId":` + id + `}`},
			list{`"{\"src\":\"/a.pdf\"}"`, `["/a.pdf"]`},
		},
		{
			"RichText",
			list{`"<p>a</p>"`, `{"markup":"a"}`, `{"markup":"a","blocks":{"contentData":[]}}`},
			list{`{"html":"a"}`, `"[1]"`, `{"markup":"a","blocks":[1]}`, `{"markup":"","blocks":{"contentData":[{}]}}`},
		},
		{
			"BlockList BlockGrid SingleBlock",
			list{`{}`, `{"layout":{},"contentData":[]}`}, list{`"a"`, `[{"text":"a"}]`, `{"text":"a"}`},
		},
	} {
		for editor := range strings.FieldsSeq(c.editors) {
			shape, known := values.ShapeOf("Umbraco." + editor)
			if !known {
				t.Fatalf("%s has no shape", editor)
			}
			for _, good := range append(c.good, `null`, `""`, `[]`) {
				if !shape.Fits(values.Value{JSON: []byte(good)}) {
					t.Errorf("%s refuses %s", editor, good)
				}
			}
			for _, bad := range c.bad {
				if shape.Fits(values.Value{JSON: []byte(bad)}) {
					t.Errorf("%s takes %s", editor, bad)
				}
			}
		}
	}
}

func TestNothingIsAssumedOfAPackagesEditor(t *testing.T) {
	for _, editor := range []string{"Acme.Tags", "Tags", "Umbraco.Community.Map", ""} {
		if _, known := values.ShapeOf(editor); known {
			t.Errorf("%q has a shape", editor)
		}
		if values.CanRead(editor, "Umbraco.TextBox") || values.CanRead("Umbraco.TextArea", editor) {
			t.Errorf("%q is taken to share its values with a text editor", editor)
		}
	}
}

func TestAnEditorReadsTheValuesOfANarrowerOneButNotTheReverse(t *testing.T) {
	for wider, narrower := range map[string]string{"Decimal": "Integer", "RichText": "TextBox", "TextBox": "Decimal"} {
		if !values.CanRead("Umbraco."+wider, "Umbraco."+narrower) {
			t.Errorf("%s cannot read %s", wider, narrower)
		}
		if values.CanRead("Umbraco."+narrower, "Umbraco."+wider) {
			t.Errorf("%s can read %s", narrower, wider)
		}
	}
}
