package rules

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/sdk/rest"
	"github.com/toolmill/toolmill/sdk/rest/cmdtable"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/line"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/lookup"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/pages"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/route"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/table"
)

// maxCascade is the most objects that are read to judge one delete.
const maxCascade = 500

// touch is what a request does to one object.
type touch struct {
	collection string
	// verb is create, update or delete. It is empty if only something that
	// belongs to the object changes, such as its children.
	verb string
	// id is empty for a new object.
	id   string
	body gjson.Result
}

// objects refuses a write to an object that a denied preset stands for.
func (r *Rules) objects(ctx context.Context, c *cmdtable.Command, step sdk.Step, at route.Path) error {
	routes := r.routes(step.Method, at)
	body := gjson.ParseBytes(step.Body)
	if err := r.deeds(at, routes, body); err != nil {
		return err
	}
	for _, t := range touches(step.Method, at, body) {
		// A placeholder stands for what an earlier step, judged itself, creates.
		if t.id != "" && step.Provisional && strings.Contains(step.URL, "{") {
			continue
		}
		denied := r.deniedKinds(t, routes)
		own := r.confinedTo(c, t, routes)
		if len(denied) == 0 && own.Name == "" {
			continue
		}
		states, err := t.states(ctx)
		if err != nil {
			return err
		}
		for _, state := range states {
			if err := cmp.Or(denied.refuse(t, state), r.strays(c, own, t, state)); err != nil {
				return err
			}
		}
		if t.verb == "delete" && len(denied) > 0 && len(states) > 0 && cascades(step.URL) {
			if err := denied.below(ctx, t, states[0]); err != nil {
				return err
			}
		}
	}
	return nil
}

func touches(method string, at route.Path, body gjson.Result) (all []touch) {
	verb := "update"
	if method == http.MethodDelete {
		verb = "delete"
	}
	var collection string
	switch {
	case at.Under(lookup.Inventory), at.Under("/inventory/binaries"):
		collection = lookup.Inventory
	case at.Under(lookup.Applications):
		collection = lookup.Applications
	case at.Is("/application/currentApplication"):
		return []touch{{collection: lookup.Applications, verb: verb, body: gjson.Parse(`{"type":"MICROSERVICE"}`)}}
	case at.Is("/tenant/tenants/{tenant}/applications/{id}"):
		return []touch{{collection: lookup.Applications, id: at[len(at)-1]}}
	case at.Is("/tenant/tenants/{tenant}/applications"):
		for _, field := range []string{"application.id", "application.self"} {
			if link := lookup.Member(body, field).String(); link != "" {
				all = append(all, touch{collection: lookup.Applications, id: path.Base(link)})
			}
		}
		return all
	default:
		return nil
	}
	switch {
	case len(at) == 3:
		return []touch{{collection, verb, at[2], body}}
	case len(at) > 3:
		all = []touch{{collection: collection, id: at[2]}}
		if method != http.MethodPost {
			return all
		}
	}
	// The body is one object, a batch of them, or a file's form with one as text.
	objects := append(lookup.Member(body, "managedObjects").Array(), body, gjson.Parse(body.Get("object").Str))
	for _, object := range objects {
		switch {
		case !object.IsObject():
		case method == http.MethodPost:
			all = append(all, touch{collection, "create", "", object})
		default:
			all = append(all, touch{collection, verb, lookup.Member(object, "id").String(), object})
		}
	}
	return all
}

// states returns the object as it is and as it would be, as far as either exists.
func (t touch) states(ctx context.Context) ([]gjson.Result, error) {
	if t.id == "" {
		return []gjson.Result{t.body}, nil
	}
	target := t.collection + "/" + rest.Escape(t.id)
	if t.collection == lookup.Inventory && t.verb == "delete" {
		target += "?withChildren=true&skipChildrenNames=true"
	}
	stored, err := pages.Get(ctx, target)
	if err == nil && !stored.IsObject() {
		err = sdk.Refusedf("its answer is no object")
	}
	if err != nil {
		// A tenant also says 404 of an object that the user may change but not read.
		refusal := sdk.Refusedf(
			"The policy depends on what kind of object %s is, and that could not be read: %s",
			t.id,
			sdk.Failure(err).Detail,
		)
		if problem := sdk.Failure(err); problem.Type != refusal.Type {
			refusal.Status = problem.Status
			refusal.Hint = "Nothing was changed. Check the id."
		}
		return nil, refusal
	}
	if !t.body.IsObject() {
		return []gjson.Result{stored}, nil
	}
	return []gjson.Result{
		stored,
		gjson.ParseBytes(line.Merge(jsontext.Value(stored.Raw), jsontext.Value(t.body.Raw))),
	}, nil
}

// denial is a kind of object, and the pattern that keeps a request from it.
type denial struct {
	kind lookup.Kind
	by   string
}

type denials []denial

func (r *Rules) deniedKinds(t touch, routes []*table.Route) (all denials) {
	for kind := range lookup.Kinds() {
		if kind.Words == "" || kind.Collection != t.collection {
			continue
		}
		by := r.deny.find(kind.Words + " " + t.verb)
		for _, found := range routes {
			for _, c := range found.Commands {
				if by == "" && t.verb == "" && c.Narrow && lookup.PresetFor(c.Words) == kind {
					by = r.deny.find(c.Words)
				}
			}
		}
		if by != "" {
			all = append(all, denial{kind, by})
		}
	}
	return all
}

func (all denials) refuse(t touch, object gjson.Result) error {
	for _, d := range all {
		if d.kind.Is(object) {
			return sdk.Refusedf("This request would %s the %s %s, which is denied by the pattern %q.",
				cmp.Or(t.verb, "change"), d.kind.Noun, cmp.Or(t.id, "in its body"), d.by)
		}
	}
	return nil
}

func cascades(target string) bool {
	_, rawQuery := route.Split(target)
	query, _ := url.ParseQuery(rawQuery) // Gate has read it.
	for name, values := range query {
		if strings.Contains(strings.ToLower(name), "cascade") &&
			slices.ContainsFunc(values, func(value string) bool { return value != "false" }) {
			return true
		}
	}
	return false
}

// below judges all that a cascading delete could take with it.
func (all denials) below(ctx context.Context, root touch, object gjson.Result) error {
	seen := map[string]bool{root.id: true}
	for queue := []gjson.Result{object}; len(queue) > 0; queue = queue[1:] {
		for _, id := range queue[0].Get("[childDevices,childAssets,childAdditions].#.references.#.managedObject.id|@flatten").Array() {
			if seen[id.String()] {
				continue
			}
			seen[id.String()] = true
			if len(seen) > maxCascade {
				return sdk.Refusedf(
					"More than %d objects lie below %s, too many to check against the pattern %q. Delete them in parts.",
					maxCascade,
					root.id,
					all[0].by,
				)
			}
			child := touch{collection: root.collection, verb: root.verb, id: id.String()}
			states, err := child.states(ctx)
			if err != nil {
				return err
			}
			if err := all.refuse(child, states[0]); err != nil {
				return err
			}
			queue = append(queue, states[0])
		}
	}
	return nil
}

// confinedTo returns the kind that an allow list holds a preset to: without
// that, allowing one preset would allow its route for every object.
func (r *Rules) confinedTo(c *cmdtable.Command, t touch, routes []*table.Route) lookup.Kind {
	own := slices.IndexFunc(routes, func(found *table.Route) bool { return slices.Contains(found.Commands, c) })
	if len(r.allow) == 0 || !c.Narrow || t.verb == "" || own < 0 ||
		slices.ContainsFunc(
			routes[own].Commands,
			func(other *cmdtable.Command) bool { return !other.Narrow && r.allows(other.Words) },
		) {
		return lookup.Kind{}
	}
	return lookup.PresetFor(c.Words)
}

func (r *Rules) strays(c *cmdtable.Command, own lookup.Kind, t touch, object gjson.Result) error {
	if own.Name == "" || own.Is(object) {
		return nil
	}
	kinds := slices.DeleteFunc(
		slices.Collect(lookup.Kinds()),
		func(k lookup.Kind) bool { return k.Words == "" || k.Collection != t.collection || !k.Is(object) },
	)
	// A child device has no mark of its own, and neither has a new child of any kind.
	unmarked := len(kinds) == 0 && (own.Name == "device" || t.id == "" && c.Body == "")
	if unmarked || slices.ContainsFunc(kinds, func(k lookup.Kind) bool { return r.allows(k.Words + " " + t.verb) }) {
		return nil
	}
	return sdk.Refusedf(
		"%q is allowed for a %s only, and the object %s is none, or would not stay one.",
		c.Words,
		own.Noun,
		cmp.Or(t.id, "in its body"),
	)
}
