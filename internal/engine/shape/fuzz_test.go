package shape_test

import (
	"maps"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/toolmill/toolmill/internal/engine/contract"
	"github.com/toolmill/toolmill/internal/engine/shape"
	"github.com/toolmill/toolmill/internal/rigs/awkward"
	"github.com/toolmill/toolmill/internal/text/rawjson"
	"github.com/toolmill/toolmill/sdk"
)

func FuzzFieldsSelectAndNeverInvent(f *testing.F) {
	const text = `{"items":[{"id":1,"t":"x","u":{"id":[2]}},[],null],"a.b":{},"total":3}`
	for _, fields := range awkward.Texts(150, "items", "id", "total", ".", ",", "*", "**", "a.b", "[", "rest:", "/items", "@1", "#0", "~", "@-1") {
		f.Add(text, fields)
	}
	f.Fuzz(func(t *testing.T, text, fields string) {
		if value := jsontext.Value(
			text,
		); value.Kind() != '{' || !value.IsValid() ||
			strings.Contains(text, "_unmatched") {
			return
		}
		paths := strings.Split(fields, ",")
		shaped, err := shape.Apply(
			&sdk.Result{JSON: []byte(text)},
			shape.Request{Fields: paths, Limit: shape.MinLimit, Repeatable: true},
		)
		if err == nil && (!shaped.JSON.IsValid(jsontext.AllowDuplicateNames(true)) || shaped.JSON.Kind() != '{') {
			t.Errorf("got %s", shaped.JSON)
		}
		all := map[string]string{}
		kept := map[string]string{}
		leaves(all, gjson.Parse(text), "", 0)
		leaves(kept, gjson.ParseBytes(shape.Select([]byte(text), paths)), "", 0)
		for at, value := range kept {
			// Null keeps the place of a list's item.
			if value != all[at] && value != "null" && !strings.HasPrefix(at, "/_unmatched") {
				t.Errorf("%s is %s, and was %s", at, value, all[at])
			}
		}
		for at, value := range all {
			for _, path := range paths {
				if isWord := strings.Trim(
					path,
					"abcdefghijklmnopqrstuvwxyz",
				) == ""; isWord && jsontext.Pointer("/"+path).Contains(jsontext.Pointer(at)) &&
					kept[at] != value {
					t.Errorf("%s lost %s", path, at)
				}
			}
		}
	})
}

// FuzzCutsFitAndLoseNothing builds its value, since bytes that change at random
// are seldom JSON that is large and deep. The checks are those of gather.
func FuzzCutsFitAndLoseNothing(f *testing.F) {
	for i := range 120 {
		f.Add(uint64(i), uint8(i%3*i), []string{"a", "", "a/b~", "é@1#", "children"}[i%5], uint16(i%4*i*9))
	}
	f.Add(uint64(1), uint8(99), strings.Repeat("n", 38), uint16(0))
	f.Fuzz(func(t *testing.T, seed uint64, depth uint8, name string, above uint16) {
		name = string(rawjson.Quote(name))
		if len(name) > 40 || strings.Contains(name, "_truncated") || strings.Contains(name, contract.Cut) {
			return
		}
		r := rand.New(rand.NewPCG(seed, 1))
		text := randomJSON(r, 2)
		for range depth % 100 {
			text = []string{"[" + text + "]", "[1," + text + ",2]", "{" + name + ":" + text + "}", `{"_id":1,` + name + ":" + text + `,"_z":"z"}`}[r.IntN(4)]
		}
		text = "{" + name + ":" + text + "}"
		if !jsontext.Value(text).IsValid() {
			return
		}
		want := map[string]string{}
		leaves(want, gjson.Parse(text), "", 0)
		if got := gather(t, &sdk.Result{JSON: []byte(text)}, shape.MinLimit+int(above)); !maps.Equal(got, want) {
			t.Fatalf("%d of %d values came back right from %s", len(got), len(want), text)
		}
	})
}
