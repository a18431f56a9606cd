package rest_test

import (
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/toolmill/toolmill/sdk/rest"
)

// hidingList is a list of 450 numbers that hides some after it has chosen a page.
type hidingList struct {
	hides func(id int) bool
	// cap is the most items that a page covers.
	cap int
	// aligned refuses an offset that is no multiple of the size, and takes the
	// hidden items of a page off the total, as Umbraco does.
	aligned, numbered bool
}

const hidingListLength = 450

func (l hidingList) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	from, _ := strconv.Atoi(r.URL.Query().Get("at"))
	size, _ := strconv.Atoi(r.URL.Query().Get("size"))
	size = min(size, l.cap)
	if l.numbered {
		from = (from - 1) * size
	}
	if l.aligned && from%size != 0 {
		w.WriteHeader(http.StatusBadRequest)
		return
	}
	total := hidingListLength
	var items []string
	for id := from; id < min(from+size, hidingListLength); id++ {
		if !l.hides(id) {
			items = append(items, fmt.Sprintf(`{"id":%d,"text":"some words"}`, id))
		} else if l.aligned {
			total--
		}
	}
	ok(fmt.Sprintf(`{"total":%d,"items":[%s]}`, total, strings.Join(items, ",")))(w, r)
}

func TestHiddenItemsNeitherEndNorDerailAWalk(t *testing.T) {
	between := func(from, to int) func(int) bool {
		return func(id int) bool { return from <= id && id < to }
	}
	for name, list := range map[string]hidingList{
		"one item of the first page":  {hides: between(7, 8), cap: 100, aligned: true},
		"the first two pages":         {hides: between(0, 200), cap: 100, aligned: true},
		"all but the last item":       {hides: between(0, 449), cap: 100, aligned: true},
		"the end":                     {hides: between(290, 450), cap: 100, aligned: true},
		"a page of a capped list":     {hides: between(70, 140), cap: 70},
		"a page of a numbered list":   {hides: between(140, 280), cap: 70, numbered: true},
		"nothing, and the size a cap": {hides: between(0, 0), cap: 30},
	} {
		for _, limit := range []int{0, 900} {
			t.Run(fmt.Sprint(name, " under ", limit), func(t *testing.T) {
				paging := rest.Paging{Items: "items", Total: "total", Aligned: list.aligned}
				if list.numbered {
					paging.Kind = rest.ByPage
				}
				d := newRig(t, list.ServeHTTP).limited(limit, toolOf(pagedOp(paging)))
				var got, want []int
				for cursor, calls := `""`, 0; cursor != ""; calls++ {
					result := d.Call(t.Context(), "op", []byte(`{"cursor":`+cursor+`}`))
					if result.Problem != nil || calls > 100 {
						t.Fatalf("call %d gave %s", calls, result.JSON)
					}
					for _, id := range gjson.GetBytes(result.JSON, "items.#.id").Array() {
						got = append(got, int(id.Int()))
					}
					cursor = gjson.GetBytes(result.JSON, "nextCursor").Raw
				}
				for id := range hidingListLength {
					if !list.hides(id) {
						want = append(want, id)
					}
				}
				if !slices.Equal(got, want) {
					t.Errorf("got %d items, want %d: %v", len(got), len(want), got)
				}
			})
		}
	}
}
