package shell

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/sdk/rest"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/route"
)

const (
	operationsPath = "/devicecontrol/operations/"
	bulkPath       = "/devicecontrol/bulkoperations/"
	// maxStored bounds the stored operations that one request is traced through.
	maxStored = 16
)

// finding is one way in which a request reaches a shell.
type finding struct {
	// deed follows "this call". It never holds the command.
	deed    string
	targets []target
	// texts is all that would run.
	texts []string
	// unknown says that what would run could not be established.
	unknown bool
}

// target is a managed object, and the words that introduce it to a person.
type target struct{ words, id string }

// read gets JSON from the tenant by a path that ends in an id.
func read(ctx context.Context, path, id, suffix string) (gjson.Result, error) {
	client, err := rest.ClientFrom(ctx)
	if err != nil {
		return gjson.Result{}, err
	}
	if strings.Trim(id, ".") == "" {
		return gjson.Result{}, fmt.Errorf("%q is no id", id)
	}
	request := client.NewRequest(http.MethodGet, path+url.PathEscape(id)+suffix, rest.Content{})
	request.SetHeader("Accept", "application/json")
	response, err := client.Send(ctx, request)
	if err != nil {
		return gjson.Result{}, err
	}
	if !response.JSON {
		return gjson.Result{}, errors.New("the tenant's answer is not JSON")
	}
	return gjson.ParseBytes(response.Body), nil
}

// find returns the ways in which the steps reach a shell. Where a request only
// points to a stored operation, it reads that operation.
func find(ctx context.Context, steps []sdk.Step) ([]finding, error) {
	var found []finding
	for _, step := range steps {
		// The method decides, not the effect: a user may have declared a write to be a read.
		if step.Method == "" || step.Method == http.MethodGet && len(step.Body) == 0 {
			continue
		}
		f := finder{readings: route.Readings(step.URL)}
		if client, err := rest.ClientFrom(ctx); err == nil {
			f.readings = append(
				f.readings,
				route.Readings(strings.TrimPrefix(step.URL, strings.TrimSuffix(client.BaseURL(), "/")))...)
		}
		if err := f.step(ctx, step); err != nil {
			return nil, err
		}
		found = append(found, f.found...)
	}
	return found, nil
}

type finder struct {
	readings []route.Path
	found    []finding
	// traced holds the paths of the stored operations that were read.
	traced []string
}

func (f *finder) under(template string) bool {
	return slices.ContainsFunc(f.readings, func(p route.Path) bool { return p.Under(template) })
}

func (f *finder) step(ctx context.Context, step sdk.Step) error {
	body := gjson.ParseBytes(step.Body)
	switch {
	case f.under(accessPath + "/client"):
		as := fmt.Sprintf("As %q, through %.40q, on device", body.Get("user").Str, body.Get("configuration").Str)
		f.found = append(
			f.found,
			finding{
				deed:    "runs a command over ssh",
				targets: []target{{as, body.Get("device").Str}},
				texts:   []string{body.Get("command").Str},
			},
		)
		return nil
	case step.Method == http.MethodDelete:
		return nil
	case f.under(accessPath):
		f.found = append(f.found, finding{
			deed:  "sets up remote access",
			texts: []string{step.String(), body.Get("{name,protocol,hostname,port,username}").Raw},
		})
		return nil
	}
	// Any route counts: a rule or a profile can hold an operation for later.
	f.inspect("sends", step.Body)
	// A form has the JSON that describes its file as text.
	if object := body.Get("object"); object.Type == gjson.String && gjson.Valid(object.Str) {
		f.inspect("sends", jsontext.Value(object.Str))
	}
	if !f.under(operationsPath) && !f.under(bulkPath) {
		return nil
	}
	if !body.IsObject() {
		f.found = append(
			f.found,
			finding{deed: "sends an operation that is no JSON object and cannot be inspected", unknown: true},
		)
	}
	for _, p := range f.readings {
		for _, collection := range []string{operationsPath, bulkPath} {
			if p.Under(collection+"{id}") && (!p.Is(operationsPath+"{id}") || !cancels(body)) {
				if err := f.trace(ctx, collection, p[2]); err != nil {
					return err
				}
			}
		}
	}
	return f.traceParents(ctx, body)
}

// cancels reports whether an update only ends an operation, which runs nothing.
func cancels(body gjson.Result) bool {
	for name, value := range body.ForEach {
		if name.Str != "failureReason" && (name.Str != "status" || value.Str != "FAILED") {
			return false
		}
	}
	return body.Get("status").Exists()
}

func (f *finder) traceParents(ctx context.Context, bulk gjson.Result) (err error) {
	bulk.ForEach(func(name, id gjson.Result) bool {
		if strings.EqualFold(name.Str, "failedParentId") && id.Type != gjson.Null {
			err = f.trace(ctx, bulkPath, id.String())
		}
		return err == nil
	})
	return err
}

// trace counts a stored operation as a command unless reading it shows otherwise.
func (f *finder) trace(ctx context.Context, collection, id string) error {
	if slices.Contains(f.traced, collection+id) {
		return nil
	}
	f.traced = append(f.traced, collection+id)
	deed := fmt.Sprintf("could make the stored operation %.40q run again", id)
	unknown := func(why string) error {
		f.found = append(f.found, finding{deed: deed + ", which may be a command (" + why + ")", unknown: true})
		return nil
	}
	if len(f.traced) > maxStored {
		return unknown("it has too many parents")
	}
	stored, err := read(ctx, collection, id, "")
	switch {
	case err != nil && (sdk.Failure(err).Status == http.StatusNotFound || ctx.Err() != nil):
		return err
	case err != nil:
		return unknown("it cannot be read: " + sdk.Failure(err).Title)
	case !stored.IsObject(),
		collection == bulkPath && !stored.Get("operationPrototype").IsObject() && stored.Get("failedParentId").Type == gjson.Null:
		return unknown("the tenant does not say what it does")
	}
	f.inspect(deed+", with", jsontext.Value(stored.Raw))
	return f.traceParents(ctx, stored)
}

// inspect looks for the fragments at any depth, by their decoded names.
func (f *finder) inspect(verb string, body jsontext.Value) {
	found := finding{}
	decoder := jsontext.NewDecoder(
		bytes.NewReader(body),
		jsontext.AllowDuplicateNames(true),
		jsontext.AllowInvalidUTF8(true),
	)
	for more := len(body) > 0; more; more = decoder.StackDepth() > 0 {
		token, err := decoder.ReadToken()
		if kind, length := decoder.StackIndex(decoder.StackDepth()); err == nil && kind == '{' && length%2 == 1 {
			if fragment := fragmentNamed(token.String()); fragment != "" {
				var value jsontext.Value
				value, err = decoder.ReadValue()
				found.deed, found.texts = verb+" "+fragment, append(found.texts, shown(gjson.Parse(string(value))))
			}
		}
		if err != nil {
			found = finding{deed: "has a body that cannot be inspected", unknown: true}
			break
		}
	}
	if found.deed == "" {
		return
	}
	// A body that names both must not be able to show one and mean the other.
	if id := gjson.GetBytes(body, "deviceId"); id.Exists() {
		found.targets = append(found.targets, target{"On device", id.String()})
	}
	if id := gjson.GetBytes(body, "groupId"); id.Exists() {
		found.targets = append(found.targets, target{"On every device of group", id.String()})
	}
	f.found = append(f.found, found)
}

// fragmentNamed returns the fragment that a lenient reader could take a name
// for. The last two open a tunnel and store its configuration.
func fragmentNamed(name string) string {
	name = strings.ReplaceAll(strings.TrimSpace(name), ".", "_")
	for _, fragment := range [...]string{"c8y_Command", "c8y_RemoteAccessConnect", "c8y_RemoteAccessList"} {
		if strings.EqualFold(name, fragment) || strings.EqualFold(name, fragment+"_text") {
			return fragment
		}
	}
	return ""
}

// shown returns a fragment's command or, if it has anything else, all of it.
func shown(fragment gjson.Result) string {
	members := 0
	fragment.ForEach(func(name, _ gjson.Result) bool {
		if name.Str != "result" {
			members++
		}
		return true
	})
	if text := fragment.Get("text"); members == 1 && text.Type == gjson.String {
		return text.Str
	}
	return fragment.Raw
}
