package policy_test

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/toolmill/toolmill/internal/engine/policy"
	"github.com/toolmill/toolmill/sdk"
)

func served(t testing.TB, all sdk.Catalog, filter policy.Filter) []string {
	t.Helper()
	selection, err := policy.Select(all, filter, policy.Access{})
	if err != nil {
		t.Fatal(err)
	}
	var names []string
	for _, tool := range selection.Tools {
		names = append(names, tool.Name)
	}
	return names
}

// renamedCatalog has two tools that share an operationId, and one that was retagged.
func renamedCatalog() sdk.Catalog {
	all := catalog()
	all.Tools[1].OtherNames = []string{"pages/purgeCache"}
	all.Tools[2].OtherNames = []string{"pages/purgeCache", "drop-whole-collection"}
	all.Tools[3].OtherCollections = []string{"admin"}
	return all
}

func TestOtherNamesHideToolsAndNeverWidenAnInclude(t *testing.T) {
	for name, c := range map[string]struct {
		filter policy.Filter
		want   string
	}{
		"an operationId":         {policy.Filter{ExcludeTools: words("pages/purgeCache")}, "get image"},
		"a glob across a slash":  {policy.Filter{ExcludeTools: words("*PURGE*")}, "get image"},
		"a full name":            {policy.Filter{ExcludeTools: words("*collection*")}, "get add image"},
		"a later tag":            {policy.Filter{ExcludeCollections: words("admin")}, "get add drop"},
		"an include of one tool": {policy.Filter{IncludeTools: words("drop-whole-collection")}, "drop"},
	} {
		if got := strings.Join(served(t, renamedCatalog(), c.filter), " "); got != c.want {
			t.Errorf("%s: served %s, want %s", name, got, c.want)
		}
	}
	for _, filter := range []policy.Filter{
		{IncludeTools: words("pages/purgeCache")}, {IncludeTools: words("*collection*")}, {IncludeCollections: words("admin")},
	} {
		if _, err := policy.Select(renamedCatalog(), filter, policy.Access{}); err == nil {
			t.Errorf("%+v includes a tool", filter)
		}
	}
}

func TestAnExcludedModeWhoseCollectionWasRenamedIsAnError(t *testing.T) {
	all := catalog()
	for _, tool := range all.Tools[:3] {
		tool.Collection = "pages"
	}
	_, err := policy.Select(all, policy.Filter{ExcludeCollections: words("content")}, policy.Access{})
	if err == nil || !strings.Contains(err.Error(), `names the collection "page"`) {
		t.Errorf("got %v", err)
	}
}

func TestAFilterWithoutDeletesLimitsTheEffectOfCalls(t *testing.T) {
	for want, filter := range map[sdk.Effect]policy.Filter{
		0:          {ExcludeSlices: words("create")},
		sdk.Update: {ExcludeSlices: words("delete")},
		sdk.Read:   {ExcludeSlices: words("delete"), MaxEffect: sdk.Read},
	} {
		selection, err := policy.Select(catalog(), filter, policy.Access{})
		if err != nil || selection.MaxEffect != want {
			t.Errorf("%+v: got %+v and %v, want the limit %s", filter, selection, err, want)
		}
	}
}

func largeCatalog(size int) sdk.Catalog {
	var all sdk.Catalog
	model := *catalog().Tools[3]
	for i := range size {
		tool := model
		tool.Name = fmt.Sprintf("get-thing-%d-item", i)
		tool.OtherNames = []string{fmt.Sprintf("things/getThing%dItem", i)}
		all.Tools = append(all.Tools, &tool)
	}
	return all
}

// entryForms are the ways in which a filter can name one tool of a large catalog.
func entryForms() map[string]string {
	return map[string]string{
		"names": "get-thing-%d-item", "prefixes": "get-thing-%d-*", "suffixes": "*-%d-item",
		"middles": "*-thing-%d-*", "classes": `[f-h]e?-thin\g-%d-[^x]*`,
	}
}

func everyOther(form string, size int) []string {
	var entries []string
	for i := 0; i < size; i += 2 {
		entries = append(entries, fmt.Sprintf(form, i))
	}
	return entries
}

func TestManyGlobsMatchWhatEachMatchesAlone(t *testing.T) {
	const size = 300
	all := largeCatalog(size)
	for name, form := range entryForms() {
		entries := append(everyOther(form, size), "*1?1*", "get-thing-[7]-*")
		var want []string
		for _, tool := range all.Tools {
			matches := func(entry string) bool {
				ok, _ := path.Match(entry, tool.Name)
				return ok
			}
			if !slices.ContainsFunc(entries, matches) {
				want = append(want, tool.Name)
			}
		}
		if got := served(t, all, policy.Filter{ExcludeTools: entries}); len(want) == 0 || !slices.Equal(got, want) {
			t.Errorf("%s: served %d tools, want %d", name, len(got), len(want))
		}
	}
}

func TestOnlyTheFirstOfManyUnknownNamesAreExplained(t *testing.T) {
	_, err := policy.Select(largeCatalog(100), policy.Filter{ExcludeTools: everyOther("gone-%d", 100)}, policy.Access{})
	if err == nil || strings.Count(err.Error(), "there is no tool") != 10 || !strings.Contains(err.Error(), "40 more") {
		t.Errorf("got %v", err)
	}
}

// BenchmarkExclude hides half of a catalog. Ten times the size should take
// about ten times as long.
func BenchmarkExclude(b *testing.B) {
	for name, form := range entryForms() {
		for _, size := range []int{1000, 10000} {
			b.Run(fmt.Sprintf("%s/%d", name, size), func(b *testing.B) {
				all := largeCatalog(size)
				filter := policy.Filter{ExcludeTools: everyOther(form, size)}
				for b.Loop() {
					served(b, all, filter)
				}
			})
		}
	}
}
