package policy_test

import (
	"context"
	"strings"
	"testing"

	"github.com/toolmill/toolmill/internal/engine/policy"
	"github.com/toolmill/toolmill/sdk"
)

func catalog() sdk.Catalog {
	tool := func(t sdk.Tool) *sdk.Tool {
		return sdk.Func(t, func(context.Context, struct{}) (bool, error) { return true, nil })
	}
	return sdk.Catalog{
		Modes: []sdk.Mode{
			{Name: "content", Collections: []string{"page"}},
			{Name: "media", Collections: []string{"media", "page"}},
		},
		Tools: []*sdk.Tool{
			tool(
				sdk.Tool{
					Name:       "get",
					Aliases:    []string{"fetch"},
					Collection: "page",
					Slices:     []string{"read", "folders"},
					Effect:     sdk.Read,
				},
			),
			tool(
				sdk.Tool{
					Name:       "add",
					Collection: "page",
					Slices:     []string{"create", "folders"},
					Effect:     sdk.Create,
					Versions:   []string{"2"},
				},
			),
			tool(
				sdk.Tool{
					Name:       "drop",
					Collection: "page",
					Slices:     []string{"folders"},
					Effect:     sdk.Delete,
					Requires:   [][]string{{"a", "b"}, {"c"}},
				},
			),
			tool(sdk.Tool{Name: "image", Collection: "media", Effect: sdk.Read}),
		},
	}
}

func words(text string) []string { return strings.Fields(text) }

func TestSelection(t *testing.T) {
	for name, c := range map[string]struct {
		filter policy.Filter
		access policy.Access
		want   string
	}{
		"everything by default":          {want: "get add drop image"},
		"a read needs any of its slices": {filter: policy.Filter{IncludeSlices: words("READ")}, want: "get"},
		"a write needs all of its":       {filter: policy.Filter{IncludeSlices: words("create folders")}, want: "get add"},
		"a delete has the slice delete":  {filter: policy.Filter{ExcludeSlices: words("delete other")}, want: "get add"},
		"exclude beats include":          {filter: policy.Filter{IncludeTools: words("get drop"), ExcludeTools: words("d*")}, want: "get"},
		"include-tools never widens":     {filter: policy.Filter{IncludeTools: words("get image"), Modes: words("content")}, want: "get"},
		"an alias excludes its tool":     {filter: policy.Filter{ExcludeTools: words("fetch")}, want: "add drop image"},
		"a mode serves as a collection":  {filter: policy.Filter{ExcludeCollections: words("content")}, want: "image"},
		"a collection wins over a mode":  {filter: policy.Filter{IncludeCollections: words("media")}, want: "image"},
		"modes and collections add up":   {filter: policy.Filter{IncludeCollections: words("media"), Modes: words("content")}, want: "get add drop image"},
		"the effect is capped":           {filter: policy.Filter{MaxEffect: sdk.Update}, want: "get add image"},
		"each requirement needs a grant": {access: policy.Access{Restricted: true, Grants: words("a b")}, want: "get add image"},
		"one grant of each is enough":    {access: policy.Access{Restricted: true, Grants: words("b c")}, want: "get add drop image"},
		"the version must have the tool": {access: policy.Access{Version: "1"}, want: "get drop image"},
	} {
		t.Run(name, func(t *testing.T) {
			all := catalog()
			s, err := policy.Select(all, c.filter, c.access)
			if err != nil {
				t.Fatal(err)
			}
			var listed, callable []string
			for _, tool := range s.Tools {
				listed = append(listed, tool.Name)
			}
			for _, tool := range all.Tools {
				if _, err := s.Find(tool.Name); err == nil {
					callable = append(callable, tool.Name)
				}
			}
			if strings.Join(listed, " ") != c.want || strings.Join(callable, " ") != c.want {
				t.Errorf("listed %v, callable %v, want %s", listed, callable, c.want)
			}
		})
	}
}

func TestAFilterThatMatchesNothingIsAnError(t *testing.T) {
	for want, filter := range map[string]policy.Filter{
		`no slice "raed"; did you mean "read"`:       {IncludeSlices: words("raed")},
		`no collection "pages"; did you mean "page"`: {ExcludeCollections: words("pages")},
		`no mode "contnet"; did you mean "content"`:  {Modes: words("contnet")},
		`no tool "delete-*"`:                         {ExcludeTools: words("delete-*")},
		`the tool pattern "[drop" is malformed`:      {ExcludeTools: words("[drop")},
	} {
		if _, err := policy.Select(
			catalog(),
			filter,
			policy.Access{},
		); err == nil ||
			!strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestAToolWithNoEffectOrATakenNameIsNotServed(t *testing.T) {
	unset := *catalog().Tools[3]
	unset.Name = "unset"
	unset.Effect = 0
	for want, tool := range map[string]*sdk.Tool{"no effect": &unset, "two tools": catalog().Tools[0]} {
		if _, err := policy.Select(
			catalog().With(tool),
			policy.Filter{},
			policy.Access{},
		); err == nil ||
			!strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
