package rest_test

import (
	"encoding/base64"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/toolmill/toolmill/internal/engine/contract"
	"github.com/toolmill/toolmill/internal/rigs/awkward"
	"github.com/toolmill/toolmill/internal/text/rawjson"
	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/sdk/rest"
)

// inMemory is an upstream that needs no connection. It answers with one body.
type inMemory struct {
	body string
	seen []*http.Request
}

func (u *inMemory) RoundTrip(r *http.Request) (*http.Response, error) {
	u.seen = append(u.seen, r)
	return &http.Response{
		StatusCode: http.StatusOK, Header: http.Header{"Content-Type": {"application/json"}},
		Body: io.NopCloser(strings.NewReader(u.body)), ContentLength: -1, Request: r,
	}, nil
}

// call returns the result and the request, which is nil if none was sent.
func (u *inMemory) call(t *testing.T, op rest.Operation, args string) (*sdk.Result, *http.Request) {
	t.Helper()
	u.seen = nil
	result := (&rig{t: t, config: rest.Config{BaseURL: "http://127.0.0.1:1/api", Transport: u}}).call(op, args)
	if len(u.seen) == 0 {
		if result.Problem == nil || result.Problem.Status != http.StatusBadRequest {
			t.Fatalf("%s sent nothing and gave %s", args, result.JSON)
		}
		return result, nil
	}
	sent := u.seen[0]
	if len(u.seen) > 1 || sent.Method != op.Method || sent.URL.Host != "127.0.0.1:1" || sent.URL.User != nil ||
		sent.URL.Fragment != "" {
		t.Fatalf("%s sent %d requests, first %s %s", args, len(u.seen), sent.Method, sent.URL)
	}
	return result, sent
}

func FuzzNoArgumentChangesHostMethodOrRoute(f *testing.F) {
	texts := awkward.Texts(
		300,
		"a",
		".",
		"..",
		"/",
		`\`,
		"%2e",
		"%2F",
		"%",
		"?",
		"#",
		";",
		"&do=x",
		"=",
		"@",
		"//",
		" ",
		"é",
		"{b}",
		"Count",
		"\r\n",
		`[".","."]`,
		`[""]`,
		`{"":""}`,
		`{".":"."}`,
		`{"do":"erase"}`,
		`{"_method":"DELETE"}`,
		`{"a":{"b":[1]}}`,
		"1e3",
		"null",
	)
	for i, text := range texts {
		f.Add(text, texts[(i*7+1)%len(texts)], texts[i%29], uint16(i*37))
	}
	f.Add("a", "b", `{"do":"erase"}`, uint16(64))
	f.Add("a", "b", `{"_method":"DELETE"}`, uint16(64))
	f.Add("a", "b", `do=erase`, uint16(512))
	f.Fuzz(func(t *testing.T, a, b, q string, bits uint16) {
		asJSON := func(text string) jsontext.Value {
			if value := jsontext.Value(text); value.IsValid() {
				return value
			}
			return rawjson.Quote(text)
		}
		style := rest.Style(bits & 7)
		queryStyle := rest.Style(bits >> 3 & 7)
		explode := bits&64 != 0
		keepSlash := bits&128 != 0
		query := rest.Param{Name: "q", Style: queryStyle, Explode: explode, Reserved: bits&256 != 0}
		if bits&512 != 0 {
			query.In = rest.InQueryString
		}
		op := rest.Operation{
			Method: "POST", Path: "/t/{a}/x/{b}?do=read", Shadows: []string{"/t/count/x/{b}"},
			Params: []rest.Param{
				{
					Name:    "a",
					In:      rest.InPath,
					Style:   style,
					Explode: explode,
				},
				{Name: "b", In: rest.InPath, KeepSlash: keepSlash},
				query,
				{Name: "c", In: rest.InCookie, Reserved: query.Reserved},
			},
		}
		args := fmt.Sprintf(`{"a":%s,"b":%s,"q":%s,"c":%s}`, asJSON(a), asJSON(b), asJSON(q), rawjson.Quote(q))
		_, sent := new(inMemory).call(t, op, args)
		if sent == nil {
			return
		}
		// This is how a server reads the request line.
		target, err := url.ParseRequestURI(sent.URL.RequestURI())
		if err != nil {
			t.Fatal(err)
		}
		segments := strings.Split(target.EscapedPath(), "/")
		if len(segments) < 6 || len(segments) > 6 && !keepSlash || segments[1]+segments[2]+segments[4] != "apitx" ||
			segments[3] == "" ||
			segments[5] == "" ||
			strings.EqualFold(segments[3], "count") && len(segments) == 6 {
			t.Errorf("%s reached %s", args, target)
		}
		for segment := range strings.SplitSeq(strings.ReplaceAll(target.Path, `\`, "/"), "/") {
			if segment == "." || segment == ".." {
				t.Errorf("%s climbs: %s", args, target)
			}
		}
		if value := gjson.ParseBytes(asJSON(a)); style == rest.Plain && value.Type == gjson.String {
			if got, _ := url.PathUnescape(segments[3]); got != value.Str {
				t.Errorf("%q arrived as %q", value.Str, got)
			}
		}
		values := target.Query()
		if !slices.Equal(values["do"], []string{"read"}) || values.Has("_method") {
			t.Errorf("%s changed the query to %s", args, target.RawQuery)
		}
		value := gjson.ParseBytes(asJSON(q))
		if bits&(256|512) == 0 && queryStyle != rest.AsJSON && value.Type == gjson.String &&
			values.Get("q") != value.Str {
			t.Errorf("%q arrived as %s", value.Str, target.RawQuery)
		}
		if cookie := sent.Header.Get("Cookie"); strings.ContainsAny(cookie, "; \r\n") {
			t.Errorf("%q became the cookies %q", q, cookie)
		}
	})
}

func FuzzACursorMovesOnlyThePage(f *testing.F) {
	for i, text := range awkward.Texts(60, `{"s":2,"t":2}`, `{"s":-1,"t":2}`, `{"t":99999}`, `{"t":2,"o":9}`, `{"p":9223372036854775807}`, `{"s":9223372036854775807}`,
		`{"v":["a&admin=1","b","c"]}`, `{"v":["../x#"]}`, "&", "é", "%41", "+", " ", "http://127.0.0.1:2/") {
		for kind := range 4 {
			f.Add(text, uint8(kind), i%2 == 0)
		}
	}
	f.Fuzz(func(t *testing.T, text string, kind uint8, encoded bool) {
		paging := &rest.Paging{
			Kind:     rest.PagingKind(kind % 4),
			Position: "at",
			Size:     "size",
			PageSize: 2,
			Items:    "rows",
			Next:     "next",
		}
		op := rest.Operation{
			Method: "GET",
			Path:   "/rows",
			Paging: paging,
			Params: []rest.Param{{Name: "at"}, {Name: "size"}, {Name: "admin"}},
		}
		next := text
		if paging.Kind == rest.ByLink {
			next = "http://127.0.0.1:2/other?admin=1&at=" + url.QueryEscape(text)
		}
		upstream := &inMemory{body: fmt.Sprintf(`{"rows":[1,2],"next":%s}`, rawjson.Quote(next))}
		turn := func(cursor string) (*sdk.Result, url.Values) {
			result, sent := upstream.call(t, op, fmt.Sprintf(`{"cursor":%s}`, rawjson.Quote(cursor)))
			if sent == nil {
				return result, nil
			}
			query := sent.URL.Query()
			size := gjson.Parse(query.Get("size")).Int()
			if sent.URL.Path != "/api/rows" || len(query) > 2 || query.Has("admin") || len(query["at"]) > 1 ||
				size < 1 ||
				size > 10000 ||
				paging.Kind <= rest.ByPage && strings.HasPrefix(query.Get("at"), "-") ||
				!result.JSON.IsValid() {
				t.Fatalf("the cursor %q asked for %s and gave %s", cursor, sent.URL, result.JSON)
			}
			return result, query
		}

		first, _ := turn("")
		own := gjson.GetBytes(first.JSON, contract.NextCursor).Str
		if text != "" && utf8.ValidString(text) && !strings.ContainsFunc(text, unicode.IsControl) {
			want := [...]string{rest.ByOffset: "2", rest.ByPage: "2", rest.ByToken: text, rest.ByLink: text}[paging.Kind]
			if _, query := turn(own); query.Get("at") != want {
				t.Errorf("the second page is at %q, want %q", query.Get("at"), want)
			}
		}
		// A forger starts from a real cursor.
		forged, _ := base64.RawURLEncoding.DecodeString(own)
		for name, value := range gjson.Parse(text).ForEach {
			forged = fmt.Appendf(
				nil,
				"%s",
				gjson.Parse(fmt.Sprintf(`[%s,{%s:%s}]`, forged, rawjson.Quote(name.Str), value.Raw)).Get("@join").Raw,
			)
		}
		turn(base64.RawURLEncoding.EncodeToString(forged))
		if encoded {
			text = base64.RawURLEncoding.EncodeToString([]byte(text))
		}
		turn(text)
	})
}
