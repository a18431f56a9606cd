package main

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/toolmill/toolmill/sdk/sdktest"
	sample "github.com/toolmill/toolmill/servers/c8y-mcp/internal/tenant"
)

func csvLines(result sdktest.Result) []string {
	for _, content := range gjson.Get(result.Raw, "content.#.text").Array() {
		if strings.HasPrefix(content.Str, "time,") {
			return strings.Split(strings.TrimSpace(content.Str), "\n")
		}
	}
	return nil
}

// afterFiles returns the JSON that follows the files of a result.
func afterFiles(result sdktest.Result) sdktest.Result {
	result.JSON = gjson.Get(result.Raw, "content|@reverse|0.text").Str
	return result
}

func TestCSVHasEveryRowOrANextPage(t *testing.T) {
	for _, roles := range []bool{false, true} {
		r := setup{tenant: sample.Options{InventoryRoles: roles}}.start(t)
		whole := csvLines(r.read("measurements list --csvFormat --pageSize 100"))
		if len(whole) < 49 {
			t.Fatalf("the sample has %d lines", len(whole))
		}
		for _, command := range []string{
			"measurements list --csvFormat", "measurements list --header 'Accept: text/csv'", "api /measurement/measurements --accept text/csv",
		} {
			all := r.read("%s --includeAll --pageSize 10", command)
			if !slices.Equal(csvLines(all), whole) || strings.Contains(all.Raw, "nextPage") {
				t.Errorf("%s gave %d of %d lines", command, len(csvLines(all)), len(whole))
			}
			if part := r.read("%s --pageSize 10", command); !afterFiles(part).Get("nextPage").Exists() {
				t.Errorf("%s looks whole: %s", command, part.Raw)
			}
		}
	}
}

func TestAnExcelFileIsGivenForEachPage(t *testing.T) {
	excel := func(w http.ResponseWriter, r *http.Request) bool {
		if !strings.Contains(r.Header.Get("Accept"), "excel") {
			return false
		}
		w.Header().Set("Content-Type", "application/vnd.ms-excel")
		_, _ = w.Write([]byte{0xd0, 0xcf})
		return true
	}
	r := setup{wrap: intercept(excel)}.start(t)
	all := r.read("measurements list --excelFormat --includeAll --pageSize 20")
	if files := strings.Count(all.Raw, "application/vnd.ms-excel"); files != 3 {
		t.Errorf("48 measurements came in %d files", files)
	}
	expect(t, afterFiles(r.read("measurements list --excelFormat --pageSize 20")), "nextPage", "2")
}

func TestALaterPageThatIsNoPageIsAnError(t *testing.T) {
	for _, body := range []string{"", "{}", `{"error":"general/busy"}`, `{"measurements":null}`} {
		broken := func(w http.ResponseWriter, r *http.Request) bool {
			return r.URL.Query().Get("currentPage") == "2" && answerJSON(w, body)
		}
		r := setup{wrap: intercept(broken)}.start(t)
		for _, command := range []string{
			"measurements list --includeAll", "measurements list --totalPages 3", "measurements list --csvFormat --includeAll",
			"measurements list --includeAll --currentPage 2", "api /measurement/measurements --includeAll",
		} {
			r.fails(command+" --pageSize 10", "paging_failed")
		}
	}
}

func TestTheLinkOfAnEmptyPageIsFollowed(t *testing.T) {
	// The tenant searches a thousand objects for each page, and this user may see only a late one.
	restricted := func(w http.ResponseWriter, r *http.Request) bool {
		offset, _ := strconv.Atoi(cmp.Or(r.URL.Query().Get("currentPage"), "1"))
		switch {
		case r.URL.Path != "/inventory/managedObjects":
			return false
		case offset > 8000:
			return answerJSON(w, `{"managedObjects":[{"id":"2002"}],"statistics":{}}`)
		}
		return answerJSON(w, fmt.Sprintf(`{"managedObjects":[],"next":"/x?currentPage=%d"}`, offset+1000))
	}
	r := setup{wrap: intercept(restricted)}.start(t)
	for _, command := range []string{"devices list", "devices list --includeAll", "api /inventory/managedObjects --includeAll"} {
		expect(t, r.read("%s", command), "items.#.id", `["2002"]`)
	}
	expect(t, r.read("devices get 'Pump 1'"), "id", `"2002"`)
}

func TestLinksThatLeadNowhereEndTheList(t *testing.T) {
	endless := func(w http.ResponseWriter, r *http.Request) bool {
		page, _ := strconv.Atoi(cmp.Or(r.URL.Query().Get("currentPage"), "1"))
		switch r.URL.Path {
		case "/inventory/managedObjects":
			return answerJSON(w, fmt.Sprintf(`{"managedObjects":[],"next":"/x?currentPage=%d"}`, page+1))
		case "/event/events":
			return answerJSON(w, fmt.Sprintf(`{"events":[{}],"next":"/x?currentPage=%d"}`, page%3+1))
		}
		return false
	}
	r := setup{wrap: intercept(endless)}.start(t)
	expect(t, r.read("devices list --includeAll"), "[items.#,nextPage]", "[0,6]")
	r.fails("devices get absent", "no device is named")
	r.fails("events list --includeAll", "read already")
}

func TestNoFlagMakesAPageLookWhole(t *testing.T) {
	r := newRig(t)
	expect(t, r.read("alarms list --raw --pageSize 1 --select alarms.id"), "nextPage", "2")
	r.blocked("datahub query --sql x --includeAll", "--limit")
}

func TestFilesAreNeverHiddenBehindAStructuredResult(t *testing.T) {
	r := newRig(t)
	if !gjson.Get(r.read("measurements list").Raw, "structuredContent").Exists() {
		t.Fatal("a list of JSON is no structured result")
	}
	for command, member := range map[string]string{
		"measurements list --csvFormat":                    "nextPage",
		"measurements list --csvFormat --device 2002,2003": "more.0.nextPage",
	} {
		result := r.read("%s", command)
		if gjson.Get(result.Raw, "structuredContent").Exists() || len(csvLines(result)) != 11 {
			t.Errorf("%s gave %s", command, result.Raw)
		}
		expect(t, afterFiles(result), member, "2")
	}
}

func TestEachPageOfAnExportIsReadOnce(t *testing.T) {
	r := newRig(t)
	for _, size := range []int{20, 24, 47, 48, 100} {
		r.tenant.ClearRequests()
		lines := csvLines(r.read("measurements list --csvFormat --includeAll --pageSize %d", size))
		files, itemsAsJSON := 0, 0
		for _, sent := range r.tenant.Requests() {
			if sent.Header.Get("Accept") == "text/csv" {
				files++
				continue
			}
			asked, _ := strconv.Atoi(sent.Query.Get("pageSize"))
			itemsAsJSON += asked
		}
		// The sample has 48 measurements of two readings each.
		wantFiles := (48 + size - 1) / size
		if len(lines) != 1+2*48 || files != wantFiles || itemsAsJSON > 3+files {
			t.Errorf("pages of %d: %d lines in %d files, and %d items as JSON", size, len(lines), files, itemsAsJSON)
		}
	}
	last := r.read("measurements list --csvFormat --pageSize 24 --currentPage 2")
	if len(csvLines(last)) != 1+2*24 || strings.Contains(last.Raw, "nextPage") {
		t.Errorf("the last page gave %s", last.Raw)
	}
}
