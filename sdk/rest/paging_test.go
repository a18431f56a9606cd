package rest_test

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/toolmill/toolmill/internal/engine"
	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/sdk/rest"
)

const (
	listed = 5000
	// served is the page size at which the upstream caps any request.
	served = 70
)

// pagedList answers with the items from a position, in the way that wrap says.
func pagedList(start func(position int) int, wrap func(h http.Header, items string, next int) string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		position, _ := strconv.Atoi(r.URL.Query().Get("at"))
		from := start(position)
		var items []string
		for id := from; id < min(from+served, listed); id++ {
			items = append(
				items,
				fmt.Sprintf(`{"id":%d,"text":"%s"}`, id+1, strings.Repeat("x", id%90+id%997/996*4000)),
			)
		}
		ok(wrap(w.Header(), "["+strings.Join(items, ", ")+"]", from+served))(w, r)
	}
}

func pagedOp(paging rest.Paging) *rest.Operation {
	paging.Position = "at"
	paging.Size = "size"
	paging.PageSize = 100
	return &rest.Operation{
		Method: "GET",
		Path:   "/t",
		Params: []rest.Param{{Name: "at"}, {Name: "size", Arg: "n"}},
		Paging: &paging,
	}
}

func TestWalkingUnderASmallLimitGivesEachItemOnce(t *testing.T) {
	same := func(position int) int { return position }
	unlessLast := func(next int, text string) string {
		if next < listed {
			return text
		}
		return ""
	}
	for name, c := range map[string]struct {
		paging   rest.Paging
		upstream http.HandlerFunc
		items    string
	}{
		"offset": {rest.Paging{Items: "items", Total: "total"}, pagedList(same, func(_ http.Header, items string, _ int) string {
			return fmt.Sprintf(`{"items":%s,"total":%d}`, items, listed)
		}), "items"},
		"page": {rest.Paging{Kind: rest.ByPage}, pagedList(func(page int) int { return (page - 1) * served }, func(_ http.Header, items string, _ int) string {
			return items
		}), "items"},
		"token": {rest.Paging{Kind: rest.ByToken, Items: "data.rows", Next: "nextCursor"}, pagedList(same, func(_ http.Header, items string, next int) string {
			return fmt.Sprintf(`{"nextCursor":"%s","data":{"rows":%s}}`, unlessLast(next, strconv.Itoa(next)), items)
		}), "data.rows"},
		"last item": {rest.Paging{Kind: rest.ByToken, Items: "data", NextFromLast: "id", More: "more"}, pagedList(same, func(_ http.Header, items string, next int) string {
			return fmt.Sprintf(`{"data":%s,"more":%t}`, items, next < listed)
		}), "data"},
		"link": {rest.Paging{Kind: rest.ByLink}, pagedList(same, func(h http.Header, items string, next int) string {
			h.Set("Link", `</t?at=0>; rel="first"`+unlessLast(next, fmt.Sprintf(`, </elsewhere?sudo=1&at=%d>; rel="last next"`, next)))
			return items
		}), "items"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			const limit = 1500
			r := newRig(t, c.upstream)
			d := r.limited(limit, toolOf(pagedOp(c.paging)))
			var want int64
			for cursor, calls := `""`, 0; cursor != ""; calls++ {
				fields := ""
				if calls%5 == 4 {
					fields = `,"_fields":["` + c.items + `.id"]`
				}
				result := d.Call(t.Context(), "op", []byte(`{"cursor":`+cursor+fields+`}`))
				if result.Problem != nil || len(result.JSON) > limit || !result.JSON.IsValid() || calls > listed {
					t.Fatalf("call %d gave %d bytes: %s", calls, len(result.JSON), result.JSON)
				}
				for _, item := range gjson.GetBytes(result.JSON, c.items).Array() {
					want++
					if item.Get("id").Int() != want {
						t.Fatalf("got %s, want item %d", item.Raw, want)
					}
				}
				cursor = gjson.GetBytes(result.JSON, "nextCursor").Raw
			}
			if want != listed {
				t.Errorf("the walk ended after %d items", want)
			}
			for _, sent := range r.requests() {
				if !strings.HasPrefix(sent, "GET /t?") || !strings.HasSuffix(sent, "size=100") ||
					strings.Contains(sent, "sudo") {
					t.Fatalf("sent %s", sent)
				}
			}
		})
	}
}

func TestACursorOnlyFillsThePagingParametersOfItsOwnOperation(t *testing.T) {
	r := newRig(t, answer(200, "application/json", "[1]", "Link", `</t?at=2>; rel=next`))
	op := pagedOp(rest.Paging{Kind: rest.ByLink})
	cursor := gjson.GetBytes(r.call(*op, `{}`).JSON, "nextCursor").Str
	text, _ := base64.RawURLEncoding.DecodeString(cursor)
	forged := base64.RawURLEncoding.EncodeToString([]byte(strings.Replace(string(text), `"2"`, `"2&x=/../y#"`, 1)))
	r.call(*op, `{"cursor":"`+forged+`"}`)
	op.Path = "/other"
	expect(t, r.call(*op, `{"cursor":"`+cursor+`"}`), "is not a cursor of this tool")
	if got := strings.Join(r.requests(), " "); got != "GET /t?size=100 GET /t?at=2%26x%3D%2F..%2Fy%23&size=100" {
		t.Errorf("sent %s", got)
	}
}

func TestACursorGoesOnFromWhereATypedCallerStarted(t *testing.T) {
	for _, paging := range []rest.Paging{{Kind: rest.ByPage, Items: "rows"}, {Kind: rest.ByToken, Items: "rows", Next: "next"}} {
		r := newRig(t, ok(`{"rows":[1],"next":6}`))
		op := pagedOp(paging)
		r.call(*op, `{"at":5,"cursor":`+gjson.GetBytes(r.call(*op, `{"at":5}`).JSON, "nextCursor").Raw+`}`)
		if got := strings.Join(r.requests(), " "); got != "GET /t?at=5&size=100 GET /t?at=6&size=100" {
			t.Errorf("sent %s", got)
		}
	}
}

func TestALinkThatCannotBeFollowedIsNotTakenForTheEnd(t *testing.T) {
	r := newRig(t, answer(200, "application/json", "[1]", "Link", `</t?other=2>; rel="next"`))
	expect(t, r.call(*pagedOp(rest.Paging{Kind: rest.ByLink}), `{}`), "paging_failed")
}

// limited serves tools with a limit on the size of a result.
func (r *rig) limited(limit int, tools ...*sdk.Tool) *engine.Engine {
	r.t.Helper()
	r.options.MaxOutput = limit
	return r.dispatcher(tools...)
}

func TestACutPageOfAWriteToolLeadsOnOnlyByItsCursor(t *testing.T) {
	rows := strings.Repeat(`{"text":"some words"},`, 200) + "{}"
	r := newRig(t, ok(`{"next":"the-api-token","rows":[`+rows+`]}`))
	op := pagedOp(rest.Paging{Kind: rest.ByToken, Items: "rows", Next: "next"})
	op.Method = "POST"
	expect(t, r.call(*op, `{}`), "the-api-token")

	cut := r.limited(2000, toolOf(op)).Call(t.Context(), "op", []byte(`{}`))
	expect(t, cut, `"use":"nextCursor"`)
	if strings.Contains(string(cut.JSON), "the-api-token") {
		t.Errorf("following the API's token would skip what was cut: %s", cut.JSON)
	}
}
