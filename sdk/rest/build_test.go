package rest_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/toolmill/toolmill/sdk/rest"
)

func TestParametersAreWrittenInTheirStyle(t *testing.T) {
	const list, object = `["a b",2]`, `{"x":"1,2","y":true}`
	for _, c := range []struct {
		param       rest.Param
		value, want string
	}{
		{rest.Param{In: rest.InPath}, `"/css/a#b é+;.css"`, "/t/%2Fcss%2Fa%23b%20%C3%A9%2B%3B.css"},
		{rest.Param{In: rest.InPath, KeepSlash: true}, `"/docs/a b.md"`, "/t/docs/a%20b.md"},
		{rest.Param{In: rest.InPath}, `9007199254740993`, "/t/9007199254740993"},
		{rest.Param{In: rest.InPath}, `1.234567e6`, "/t/1234567"},
		{rest.Param{In: rest.InPath}, list, "/t/a%20b,2"},
		{rest.Param{In: rest.InPath, Explode: true}, object, "/t/x=1%2C2,y=true"},
		{rest.Param{In: rest.InPath, Style: rest.Label, Explode: true}, list, "/t/.a%20b.2"},
		{rest.Param{In: rest.InPath, Style: rest.Matrix}, list, "/t/;p=a%20b,2"},
		{rest.Param{In: rest.InPath, Style: rest.Matrix, Explode: true}, list, "/t/;p=a%20b;p=2"},
		{rest.Param{}, `"R&D+1=2"`, "/t?p=R%26D%2B1%3D2"},
		{rest.Param{}, `1.50`, "/t?p=1.50"},
		{rest.Param{}, `null`, "/t"},
		{rest.Param{}, `""`, "/t?p="},
		{rest.Param{}, list, "/t?p=a%20b,2"},
		{rest.Param{}, object, "/t?p=x,1%2C2,y,true"},
		{rest.Param{Explode: true}, list, "/t?p=a%20b&p=2"},
		{rest.Param{Explode: true}, object, "/t?x=1%2C2&y=true"},
		{rest.Param{Style: rest.PipeDelimited}, list, "/t?p=a%20b%7C2"},
		{rest.Param{Style: rest.DeepObject}, `{"a":{"b":[1]}}`, "/t?p%5Ba%5D%5Bb%5D%5B0%5D=1"},
		{rest.Param{Style: rest.AsJSON}, `{"a": 1}`, "/t?p=%7B%22a%22%3A1%7D"},
		{rest.Param{In: rest.InQueryString}, object, "/t?x=1%2C2&y=true"},
	} {
		r := newRig(t)
		path := "/t"
		c.param.Name = "p"
		if c.param.In == rest.InPath {
			path = "/t/{p}"
		}
		result := r.call(rest.Operation{Method: "GET", Path: path, Params: []rest.Param{c.param}}, `{"p":`+c.value+`}`)
		if got := strings.Join(r.requests(), "\n"); got != "GET "+c.want {
			t.Errorf("%+v with %s sent %q, want %s (%s)", c.param, c.value, got, c.want, result.JSON)
		}
	}
}

func TestEachArgumentGoesOnlyToItsOwnPlace(t *testing.T) {
	var header http.Header
	r := newRig(t, func(_ http.ResponseWriter, in *http.Request) { header = in.Header })
	r.config.Server = "https://example.com/api/"
	r.call(rest.Operation{
		Method: "DELETE",
		Path:   "/t/{id}?v=1",
		Params: []rest.Param{
			{Name: "id", In: rest.InPath}, {Name: "X-Why", Arg: "why", In: rest.InHeader},
			{Name: "c", In: rest.InCookie}, {Name: "force", Default: "false"},
		},
		Body: &rest.Body{
			MediaType: "application/x+json",
			Fields:    []rest.Field{{Name: "a-b", Arg: "a_b"}, {Name: "d", Default: "[]"}},
		},
	}, `{"z":null,"id":"7","a_b": 10000000000000000001,"why":"a b","c":"x;y"}`)
	const want = `DELETE /api/t/7?v=1&force=false {"z":null,"a-b":10000000000000000001,"d":[]}`
	if got := r.requests()[0]; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	got := header.Get("X-Why") + "|" + header.Get("Cookie") + "|" + header.Get("Content-Type")
	if got != "a b|c=x%3By|application/x+json" {
		t.Errorf("headers: %s", got)
	}
}

func TestAPathValueCannotReachAnotherRoute(t *testing.T) {
	op := rest.Operation{
		Method: "DELETE", Path: "/file/{path}", Params: []rest.Param{{Name: "path", In: rest.InPath}},
		Shadows: []string{"/file/count", "/file/folder/{path}"},
	}
	for _, value := range []string{`".."`, `"a/../b"`, `""`, `null`, `[]`, `"COUNT"`, `"folder/x"`} {
		r := newRig(t)
		expect(t, r.call(op, `{"path":`+value+`}`), "invalid_arguments")
		if sent := r.requests(); len(sent) > 0 {
			t.Errorf("%s sent %v", value, sent)
		}
	}
}

func TestACursorWalksEveryPage(t *testing.T) {
	r := newRig(t, ok(`{"total":3,"items":[1,2]}`), ok(`{"total":3,"items":[3]}`))
	op := rest.Operation{
		Method: "GET", Path: "/t", Params: []rest.Param{{Name: "skip"}, {Name: "take"}},
		Paging: &rest.Paging{Position: "skip", Size: "take", PageSize: 2, Items: "items", Total: "total"},
	}
	cursor := gjson.GetBytes(r.call(op, `{}`).JSON, "nextCursor").Raw
	if last := r.call(op, `{"cursor":`+cursor+`}`); string(last.JSON) != `{"total":3,"items":[3]}` {
		t.Errorf("the last page is %s", last.JSON)
	}
	if got := strings.Join(r.requests(), " "); got != "GET /t?skip=0&take=2 GET /t?skip=2&take=2" {
		t.Errorf("sent %s", got)
	}
	expect(t, r.call(op, `{"cursor":"e30"}`), "is not a cursor")
}
