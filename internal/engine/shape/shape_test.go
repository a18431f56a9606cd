package shape_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/toolmill/toolmill/internal/engine/contract"
	"github.com/toolmill/toolmill/internal/engine/shape"
	"github.com/toolmill/toolmill/internal/text/rawjson"
	"github.com/toolmill/toolmill/sdk"
)

func TestFieldsKeepOnlyWhatTheyName(t *testing.T) {
	const text = `{"total":2,"items":[{"id":1.50,"Name":"a","parent":null,"tags":[]},{"id":2,"parent":{"id":1,"x":{"serial":"s"}}}],"@odata.count":9,"nextCursor":"c"}`
	for paths, want := range map[string]string{
		"items.id":                     `{"items":[{"id":1.50},{"id":2}]`,
		"total items.name":             `{"total":2,"items":[{"Name":"a"},{}]`,
		"items.parent.id":              `{"items":[{"parent":null},{"parent":{"id":1}}]`,
		"items.tags.label":             `{"items":[{"tags":[]},{}]`,
		"@odata.count":                 `{"@odata.count":9`,
		"items.n*":                     `{"items":[{"Name":"a"},{}]`,
		"**.serial":                    `{"items":[{},{"parent":{"x":{"serial":"s"}}}]`,
		"items.parent items.parent.id": `{"items":[{"parent":null},{"parent":{"id":1,"x":{"serial":"s"}}}]`,
	} {
		if got := shape.Select([]byte(text), strings.Fields(paths)); string(got) != want+`,"nextCursor":"c"}` {
			t.Errorf("%s gave %s", paths, got)
		}
	}
	want := `{"total":2,"nextCursor":"c","_unmatched":[{"path":"items.nmae","under":"items","fields":["id","Name","parent","tags"]},` +
		`{"path":"id","fields":["total","items","@odata.count","nextCursor"]}]}`
	if got := shape.Select([]byte(text), []string{"items.nmae", "total", "id"}); string(got) != want {
		t.Errorf("got %s", got)
	}
}

func TestFieldsAreTakenAsClientsSendThem(t *testing.T) {
	for _, value := range []string{`["a","b"]`, `"[\"a\",\"b\"]"`, `"a,b"`} {
		rest, paths, err := shape.TakeFields([]byte(`{"_fields":` + value + `,"n":1.0}`))
		if err != nil || string(rest) != `{"n":1.0}` || !slices.Equal(paths, []string{"a", "b"}) {
			t.Errorf("%s gave %s, %v, %v", value, rest, paths, err)
		}
	}
	for _, value := range []string{`3`, `[1]`, `[""]`, `{}`} {
		if _, _, err := shape.TakeFields([]byte(`{"_fields":` + value + `}`)); err == nil {
			t.Errorf("%s was accepted", value)
		}
	}
}

func apply(t testing.TB, result *sdk.Result, limit int, fields ...string) gjson.Result {
	t.Helper()
	// The fields go the way that a model's do.
	args, _ := json.Marshal(map[string][]string{contract.FieldsArg: fields})
	_, fields, err := shape.TakeFields(args)
	if err != nil {
		t.Fatal(err)
	}
	shaped, err := shape.Apply(result, shape.Request{Fields: fields, Limit: limit, Repeatable: true})
	if err != nil {
		t.Fatal(err)
	}
	// A path cannot be cut, so one that is too long for the limit may pass it.
	allowed := limit
	for _, rest := range append(gjson.GetBytes(args, contract.FieldsArg).Array(), gjson.GetBytes(shaped.JSON, "_truncated.parts.#.rest").Array()...) {
		if len(rest.Raw) > limit/8 {
			allowed += len(rest.Raw)
		}
	}
	if !shaped.JSON.IsValid() || len(shaped.JSON) > allowed {
		t.Fatalf(
			"%d bytes under a limit of %d, valid %t: %s",
			len(shaped.JSON),
			limit,
			shaped.JSON.IsValid(),
			shaped.JSON,
		)
	}
	return gjson.ParseBytes(shaped.JSON)
}

// leaves flattens a value to its scalars by pointer, leaving out the marks.
// The entries of the value itself start at an offset.
func leaves(into map[string]string, value gjson.Result, at jsontext.Pointer, offset int) {
	switch {
	case value.Type == gjson.String && strings.HasPrefix(value.Str, contract.Cut):
	case value.Type == gjson.String:
		shown, _, _ := strings.Cut(value.Str, "…"+contract.Cut)
		into[string(at)] += shown
	case value.Type != gjson.JSON:
		into[string(at)] += value.Raw
	default:
		for key, inner := range value.ForEach {
			if value.IsArray() {
				key.Str = strconv.Itoa(offset + int(key.Num))
			}
			if key.Str != "_truncated" && !strings.HasPrefix(key.Str, contract.Cut) {
				leaves(into, inner, at.AppendToken(key.Str), 0)
			}
		}
	}
}

// gather follows every "rest" as a model would, and returns all that it saw.
func gather(t testing.TB, result *sdk.Result, limit int, fields ...string) map[string]string {
	t.Helper()
	seen := map[string]string{}
	for queue := []string{"rest:@0"}; len(queue) > 0; queue = queue[1:] {
		got := apply(t, result, limit, append(slices.Clip(fields), queue[0])...)
		sign := strings.LastIndex(queue[0], "@")
		digits, _, _ := strings.Cut(queue[0][sign+1:], "#")
		offset, _ := strconv.Atoi(digits)
		at := jsontext.Pointer(queue[0][len("rest:"):sign])
		value := got
		if at != "" {
			value = got.Get("@values.0")
		}
		leaves(seen, value, at, offset)
		for _, rest := range got.Get("_truncated.parts.#.rest").Array() {
			if rest.Str == queue[0] {
				t.Fatalf("%s gets no further", rest.Str)
			}
			queue = append(queue, rest.Str)
		}
	}
	return seen
}

func randomJSON(r *rand.Rand, depth int) string {
	var parts []string
	switch kind := r.IntN(6); {
	case depth == 0 || kind == 0:
		return strconv.Itoa(r.IntN(1000)) + ".10"
	case kind < 3:
		return string(
			rawjson.Quote("x" + strings.Repeat([]string{"é\"", "plain ", "\n\x01😀"}[r.IntN(3)], r.IntN(1+r.IntN(600)))),
		)
	case kind < 5:
		for i := range r.IntN(1 + r.IntN(24)) {
			parts = append(parts, fmt.Sprintf(`"k/%d":%s`, i, randomJSON(r, depth-1)))
		}
		return "{" + strings.Join(parts, ",") + "}"
	default:
		for range r.IntN(1 + r.IntN(24)) {
			parts = append(parts, randomJSON(r, depth-1))
		}
		return "[" + strings.Join(parts, ",") + "]"
	}
}

func TestAllThatIsCutCanBeReachedExactlyOnce(t *testing.T) {
	r := rand.New(rand.NewPCG(7, 7))
	for range 150 {
		text := fmt.Sprintf(
			`{"a":%s,"items":[%s,%s],"z":%s}`,
			randomJSON(r, 3),
			randomJSON(r, 2),
			randomJSON(r, 2),
			randomJSON(r, 1),
		)
		want := map[string]string{}
		leaves(want, gjson.Parse(text), "", 0)
		limit := 800 + r.IntN(1+r.IntN(20000))
		if got := gather(t, &sdk.Result{JSON: []byte(text)}, limit); !maps.Equal(got, want) {
			t.Fatalf("under %d bytes, %d of %d values came back right from %s", limit, len(got), len(want), text)
		}
	}
}

func TestSmallMembersSurviveBesideALargeOne(t *testing.T) {
	long := strings.Repeat("é", 5000)
	result := &sdk.Result{JSON: []byte(`{"id":"a","body":"` + long + `","name":"b"}`)}
	got := apply(t, result, 1000)
	if got.Get("[id,name]").Raw != `["a","b"]` || !strings.Contains(got.Get("body").Str, "é…"+contract.Cut) {
		t.Errorf("got %s", got.Raw)
	}
	if seen := gather(t, result, shape.MinLimit, "body"); seen["/body"] != long || len(seen) != 1 {
		t.Errorf("got %v", seen)
	}
	changed := &sdk.Result{JSON: []byte(`{"body":"x` + long + `"}`)}
	if rest := apply(t, changed, 1000, got.Get("_truncated.parts.0.rest").Str); !rest.Get("_changed").Exists() {
		t.Errorf("got %s", rest.Raw)
	}
	if _, err := shape.Apply(result, shape.Request{Fields: []string{"rest:/gone@3"}}); err == nil {
		t.Error("the rest of a missing value was served")
	}
}

func TestACursorIsHeldBackUntilItsListHasBeenShown(t *testing.T) {
	var rows []string
	for i := range 300 {
		rows = append(rows, fmt.Sprintf(`{"id":%d,"text":"some words"}`, i))
	}
	text := `{"tags":["a"],"data":{"rows":[` + strings.Join(rows, ",") + `]},"nextCursor":"two"}`
	moved := &contract.Page{Items: "/items", Resume: func(int) string { return "wrong" }}
	for _, page := range []*contract.Page{nil, moved} {
		for _, fields := range [][]string{nil, {"data.rows.id"}} {
			result := &sdk.Result{JSON: []byte(text), Page: page}
			got := apply(t, result, 700, fields...)
			seen := 0
			for list := "data.rows"; ; list = "value" {
				seen += len(got.Get(list).Array())
				if got.Get(contract.NextCursor).Exists() {
					break
				}
				got = apply(t, result, 700, append(slices.Clip(fields), got.Get("_truncated.parts.0.rest").Str)...)
			}
			if seen != len(rows) || got.Get(contract.NextCursor).Str != "two" {
				t.Errorf("after %d items came %s", seen, got.Raw)
			}
		}
	}
}

func TestACutResultSaysWhatBecameOfTheCall(t *testing.T) {
	long := strings.Repeat("x", 5000)
	answer := &sdk.Result{JSON: []byte(`{"dryRun":true,"body":"` + long + `"}`)}
	for want, c := range map[string]struct {
		result  *sdk.Result
		request shape.Request
	}{
		"The call succeeded": {answer, shape.Request{}},
		"This is a dry run":  {answer, shape.Request{DryRun: true, Repeatable: true, Fields: []string{"id"}}},
		"The call failed":    {sdk.Refusedf("%s", long).Result(), shape.Request{}},
	} {
		c.request.Limit = shape.MinLimit
		shaped, err := shape.Apply(c.result, c.request)
		if err != nil || len(shaped.JSON) > shape.MinLimit ||
			!strings.Contains(gjson.GetBytes(shaped.JSON, "_truncated.note").Str, want) {
			t.Errorf("got %s and %v, want %q", shaped.JSON, err, want)
		}
	}
}

func TestLongTextIsCutAndAPictureIsKept(t *testing.T) {
	text := strings.Repeat("line\n", 2000)
	result := &sdk.Result{
		Media: []sdk.Media{{Type: "text/plain", Data: []byte(text)}, {Type: "image/png", Data: make([]byte, 9000)}},
	}
	if seen := gather(t, result, 2000); seen["/content/0/text"] != text {
		t.Errorf("got %d bytes", len(seen["/content/0/text"]))
	}
	if shaped, _ := shape.Apply(
		result,
		shape.Request{Limit: 2000},
	); len(shaped.Media) != 1 ||
		strings.Contains(string(shaped.JSON), `"rest"`) {
		t.Errorf("a call that cannot be repeated gave %s and %d media", shaped.JSON, len(shaped.Media))
	}
}
