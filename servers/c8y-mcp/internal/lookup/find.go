package lookup

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tidwall/match"

	"github.com/toolmill/toolmill/internal/text/rawjson"
	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/sdk/rest"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/pages"
)

const (
	// maxShown is how many of an ambiguous name's matches are named.
	maxShown = 10
	maxPages = 50
	// fingerprintLength is that of a SHA-1 sum in hex.
	fingerprintLength = 40
)

// Scope is where a name is looked for.
type Scope struct {
	Tenant string
	// Parent is the id of what the thing belongs to, if that is known.
	Parent string
}

// IsID reports whether the text has the form of this kind's ids.
func (k Kind) IsID(text string) bool {
	switch {
	case k.byKey, k.Name == retentionSource && text == "*":
		return true
	case k.Name == "certificate":
		return len(text) >= fingerprintLength && strings.Trim(text, "0123456789abcdefABCDEF") == ""
	}
	return text != "" && strings.Trim(text, "0123456789") == ""
}

// Label returns the dotted path of the field that holds a thing's name.
func (k Kind) Label() string { return cmp.Or(k.label, "name") }

// versioned says that a name such as 2 is as likely as an id.
func (k Kind) versioned(in Scope) bool { return k.label != "" && in.Parent != "" }

// IDOf returns the id of a thing that was found.
func (k Kind) IDOf(object gjson.Result) string {
	return cmp.Or(object.Get("fingerprint").Str, object.Get("id").String())
}

// Find returns the one thing that an id or a name stands for. In a name, *
// stands for any text.
func (k Kind) Find(ctx context.Context, text string, in Scope) (gjson.Result, error) {
	collection := strings.NewReplacer("{tenant}", rest.Escape(in.Tenant), "{parent}", rest.Escape(in.Parent)).
		Replace(k.Collection)
	var found []gjson.Result
	if !k.IsID(text) || k.versioned(in) {
		var err error
		found, err = k.search(ctx, collection, text, in)
		if len(found) == 0 && k.Name == auditSource && isAudited(ctx, text) {
			return gjson.ParseBytes(rawjson.AppendMember(nil, "id", rawjson.Quote(text))), nil
		}
		if err != nil {
			problem := sdk.Failure(err)
			problem.Detail = fmt.Sprintf("looking up the %s %q: %s", k.Noun, text, problem.Detail)
			if problem.Status == http.StatusForbidden {
				problem.Hint = "Pass the id instead of the name."
			}
			return gjson.Result{}, problem
		}
	}
	switch {
	case len(found) == 1:
		return found[0], nil
	case len(found) > 1:
		return gjson.Result{}, k.ambiguous(text, found)
	case k.IsID(text):
		return pages.Get(ctx, collection+"/"+rest.Escape(text))
	}
	return gjson.Result{}, &sdk.Problem{
		Type:   "not_found",
		Title:  "Not Found",
		Status: http.StatusNotFound,
		Detail: fmt.Sprintf("no %s is named %q", k.Noun, text),
		Hint:   "Nothing was changed. Find it with a list command, where * in a name stands for any text, and pass its id.",
	}
}

// search returns the first few things of that name.
func (k Kind) search(ctx context.Context, collection, name string, in Scope) (found []gjson.Result, err error) {
	walk := pages.Walk{Target: strings.TrimSuffix(collection+"?"+pages.Encode(k.query(name, in)), "?")}
	path := cmp.Or(k.items, "managedObjects")
	for page := 0; walk.Target != "" && !walk.Idle() && len(found) < 2; page++ {
		if page == maxPages {
			return nil, fmt.Errorf("the search has not ended after %d pages; pass the id", maxPages)
		}
		body, err := pages.Get(ctx, walk.Target)
		if err != nil {
			return nil, err
		}
		if !pages.Holds(body, path) {
			return nil, pages.NoPage(walk.Target, nil)
		}
		items := body.Get(path).Array()
		for _, item := range items {
			// The inventory has done the matching itself.
			if k.Collection == Inventory || k.IDOf(item) == name ||
				match.Match(strings.ToLower(item.Get(k.Label()).Str), strings.ToLower(name)) {
				found = append(found, item)
			}
		}
		if err := walk.Advance(body, len(items)); err != nil {
			return nil, err
		}
	}
	return found, nil
}

// isAudited reports whether any audit record is known to have this source.
func isAudited(ctx context.Context, source string) bool {
	query := url.Values{"source": {source}, "pageSize": {"1"}}
	page, err := pages.Get(ctx, "/audit/auditRecords?"+pages.Encode(query))
	return err == nil && page.Get("auditRecords.0").Exists()
}

func (k Kind) query(name string, in Scope) url.Values {
	query := url.Values{"pageSize": {strconv.Itoa(pages.MaxSize)}}
	switch {
	case k.Collection == Inventory:
		terms := []string{k.Label() + " eq '" + Quote(name) + "'"}
		for _, term := range [][2]string{{"type eq '%s'", k.Type}, {"has(%s)", k.Has}, {"not(has(%s))", k.Lacks}, {"bygroupid(%s)", in.Parent}} {
			if term[1] != "" {
				terms = append(terms, fmt.Sprintf(term[0], term[1]))
			}
		}
		return url.Values{
			"query":        {"$filter=(" + strings.Join(terms, " and ") + ")"},
			"pageSize":     {strconv.Itoa(maxShown + 1)},
			"withChildren": {"false"},
		}
	case k.Collection == Applications && k.Type != "":
		query.Set("type", k.Type)
	case k.items == "@this":
		return nil
	}
	return query
}

// Quote makes text safe between the single quotes of an inventory query.
func Quote(text string) string { return strings.ReplaceAll(text, "'", "''") }

func (k Kind) ambiguous(name string, found []gjson.Result) error {
	var matches []string
	for _, item := range found[:min(len(found), maxShown)] {
		matches = append(matches, fmt.Sprintf("%s (%s)", k.IDOf(item), item.Get(k.Label()).Str))
	}
	if len(found) > maxShown {
		matches = append(matches, "and more")
	}
	return &sdk.Problem{
		Type: "ambiguous_name", Title: "Ambiguous Name", Status: http.StatusConflict,
		Detail: fmt.Sprintf("more than one %s is named %q: %s", k.Noun, name, strings.Join(matches, ", ")),
		Hint:   "Nothing was changed. Pass the id of the one that is meant.",
	}
}
