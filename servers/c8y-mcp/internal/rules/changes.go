package rules

import (
	"cmp"
	"context"
	"net/http"
	"path"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/toolmill/toolmill/internal/backend/httpapi"
	"github.com/toolmill/toolmill/internal/text/rawjson"
	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/lookup"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/pages"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/route"
)

// verb is the last word of the preset that makes a change.
type verb string

const (
	creates verb = "create"
	updates verb = "update"
	deletes verb = "delete"
	// changesParts is a change to what belongs to an object, such as its children.
	changesParts verb = ""
)

// change is what a request does to one managed object or application.
type change struct {
	collection string
	verb       verb
	// id is empty for a new object.
	id   string
	body gjson.Result
}

// objectName says in a refusal which object is meant.
func (c change) objectName() string { return cmp.Or(c.id, "in its body") }

// changesOf returns what a write does to managed objects and applications.
func changesOf(method string, target route.Path, body gjson.Result) []change {
	does := updates
	if method == http.MethodDelete {
		does = deletes
	}
	switch {
	case target.Under(lookup.Inventory), target.Under(lookup.Binaries):
		return changesIn(lookup.Inventory, method, does, target, body)
	case target.Under(lookup.Applications):
		return changesIn(lookup.Applications, method, does, target, body)
	case target.Is("/application/currentApplication"):
		return []change{{collection: lookup.Applications, verb: does, body: gjson.Parse(`{"type":"MICROSERVICE"}`)}}
	case target.Is("/tenant/tenants/{tenant}/applications/{id}"):
		return []change{{collection: lookup.Applications, verb: changesParts, id: target[len(target)-1]}}
	case target.Is("/tenant/tenants/{tenant}/applications"):
		return subscriptionChanges(body)
	}
	return nil
}

// changesIn reads a path of the form /api/collection[/id[/part...]].
func changesIn(collection, method string, does verb, target route.Path, body gjson.Result) []change {
	const idIndex = 2
	var changes []change
	switch {
	case len(target) == idIndex+1:
		return []change{{collection: collection, verb: does, id: target[idIndex], body: body}}
	case len(target) > idIndex+1:
		changes = []change{{collection: collection, verb: changesParts, id: target[idIndex]}}
		// A POST to the children of an object may also create one.
		if method != http.MethodPost {
			return changes
		}
	}

	// The body is one object, a list of them, or the form of a file with one as text.
	objects := append(lookup.Member(body, "managedObjects").Array(), body, gjson.Parse(body.Get("object").Str))
	for _, object := range objects {
		if !object.IsObject() {
			continue
		}
		one := change{collection: collection, verb: creates, body: object}
		if method != http.MethodPost {
			one.verb = does
			one.id = lookup.Member(object, "id").String()
		}
		changes = append(changes, one)
	}
	return changes
}

// subscriptionChanges reads the application that a tenant is subscribed to.
func subscriptionChanges(body gjson.Result) []change {
	var changes []change
	for _, field := range []string{"application.id", "application.self"} {
		if link := lookup.Member(body, field).String(); link != "" {
			changes = append(changes, change{collection: lookup.Applications, verb: changesParts, id: path.Base(link)})
		}
	}
	return changes
}

// states returns the object as it is and as it would be, as far as either exists.
func (c change) states(ctx context.Context) ([]gjson.Result, error) {
	if c.id == "" {
		return []gjson.Result{c.body}, nil
	}
	stored, err := c.readStored(ctx)
	if err != nil {
		return nil, err
	}
	if !c.body.IsObject() {
		return []gjson.Result{stored}, nil
	}
	changed := rawjson.Merge(jsontext.Value(stored.Raw), jsontext.Value(c.body.Raw))
	return []gjson.Result{stored, gjson.ParseBytes(changed)}, nil
}

// readStored refuses the change if the object cannot be read. That holds for a 404
// too, which a tenant also says of an object that the user may change but not read.
func (c change) readStored(ctx context.Context) (gjson.Result, error) {
	const message = "The policy depends on what kind of object %s is, and that could not be read: %s"
	target := c.collection + "/" + httpapi.Escape(c.id)
	if c.collection == lookup.Inventory && c.verb == deletes {
		target += "?withChildren=true&skipChildrenNames=true"
	}
	stored, err := pages.Get(ctx, target)
	if err != nil {
		cause := sdk.Failure(err)
		refusal := sdk.Refusedf(message, c.id, cause.Detail)
		if cause.Type != refusal.Type {
			refusal.Status = cause.Status
			refusal.Hint = "Nothing was changed. Check the id."
		}
		return stored, refusal
	}
	if !stored.IsObject() {
		return stored, sdk.Refusedf(message, c.id, "its answer is no object")
	}
	return stored, nil
}
