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

	"github.com/toolmill/toolmill/internal/text/rawjson"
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
	// activity says what the request does, after "this call". It never holds the command.
	activity string
	targets  []target
	// commands has all that would run.
	commands []string
	// unknown says that what would run could not be established.
	unknown bool
}

// target is a managed object, and the words that introduce it to a person.
type target struct{ intro, id string }

// readByID gets the JSON at a path that has an id between a prefix and a suffix.
func readByID(ctx context.Context, prefix, id, suffix string) (gjson.Result, error) {
	client, err := rest.ClientFrom(ctx)
	if err != nil {
		return gjson.Result{}, err
	}
	if strings.Trim(id, ".") == "" {
		return gjson.Result{}, fmt.Errorf("%q is no id", id)
	}
	request := client.NewRequest(http.MethodGet, prefix+url.PathEscape(id)+suffix, rest.Content{})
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
		client, err := rest.ClientFrom(ctx)
		if err != nil {
			return nil, err
		}
		// The base URL may have a path of its own, so the step is also read without it.
		belowBase := strings.TrimPrefix(step.URL, strings.TrimSuffix(client.BaseURL(), "/"))
		f := finder{readings: slices.Concat(route.Readings(step.URL), route.Readings(belowBase))}
		if err := f.inspectStep(ctx, step); err != nil {
			return nil, err
		}
		found = append(found, f.found...)
	}
	return found, nil
}

// finder inspects one request.
type finder struct {
	readings []route.Path
	found    []finding
	// traced holds the paths of the stored operations that were read.
	traced []string
}

func (f *finder) under(template string) bool {
	return slices.ContainsFunc(f.readings, func(p route.Path) bool { return p.Under(template) })
}

func (f *finder) add(one finding) { f.found = append(f.found, one) }

func (f *finder) inspectStep(ctx context.Context, step sdk.Step) error {
	body := gjson.ParseBytes(step.Body)
	switch {
	case f.under(accessPath + "/client"):
		intro := fmt.Sprintf("As %q, through %.40q, on device", body.Get("user").Str, body.Get("configuration").Str)
		f.add(finding{
			activity: sshActivity,
			targets:  []target{{intro: intro, id: body.Get("device").Str}},
			commands: []string{body.Get("command").Str},
		})
		return nil
	case step.Method == http.MethodDelete:
		return nil
	case f.under(accessPath):
		settings := body.Get("{name,protocol,hostname,port,username}").Raw
		f.add(finding{activity: "sets up remote access", commands: []string{step.String(), settings}})
		return nil
	}
	// Any route counts, since a rule or a profile can hold an operation for later.
	f.inspectBody("sends", step.Body)
	// A form has the JSON that describes its file as text.
	if object := body.Get("object"); object.Type == gjson.String && gjson.Valid(object.Str) {
		f.inspectBody("sends", jsontext.Value(object.Str))
	}
	if f.under(operationsPath) || f.under(bulkPath) {
		return f.inspectOperation(ctx, body)
	}
	return nil
}

// inspectOperation follows a write to operations to the stored ones that it could restart.
func (f *finder) inspectOperation(ctx context.Context, body gjson.Result) error {
	if !body.IsObject() {
		f.add(finding{activity: "sends an operation that is no JSON object and cannot be inspected", unknown: true})
	}
	for _, path := range f.readings {
		if path.Is(operationsPath+"{id}") && cancels(body) {
			continue
		}
		for _, collection := range []string{operationsPath, bulkPath} {
			if !path.Under(collection + "{id}") {
				continue
			}
			if err := f.trace(ctx, collection, path[2]); err != nil {
				return err
			}
		}
	}
	return f.traceParents(ctx, body)
}

// cancels reports whether an update only ends an operation, which runs nothing.
func cancels(body gjson.Result) bool {
	for name, value := range body.ForEach {
		setsFailed := name.Str == "status" && value.Str == "FAILED"
		if !setsFailed && name.Str != "failureReason" {
			return false
		}
	}
	return body.Get("status").Exists()
}

// traceParents follows a bulk operation to the one whose failures it retries.
func (f *finder) traceParents(ctx context.Context, bulk gjson.Result) error {
	for name, id := range bulk.ForEach {
		if !strings.EqualFold(name.Str, "failedParentId") || id.Type == gjson.Null {
			continue
		}
		if err := f.trace(ctx, bulkPath, id.String()); err != nil {
			return err
		}
	}
	return nil
}

// trace counts a stored operation as a command unless reading it shows otherwise.
func (f *finder) trace(ctx context.Context, collection, id string) error {
	if slices.Contains(f.traced, collection+id) {
		return nil
	}
	f.traced = append(f.traced, collection+id)
	activity := fmt.Sprintf("could make the stored operation %.40q run again", id)
	unknown := func(why string) error {
		f.add(finding{activity: activity + ", which may be a command (" + why + ")", unknown: true})
		return nil
	}
	if len(f.traced) > maxStored {
		return unknown("it has too many parents")
	}
	stored, err := readByID(ctx, collection, id, "")
	if err != nil {
		problem := sdk.Failure(err)
		if problem.Status == http.StatusNotFound || ctx.Err() != nil {
			return err
		}
		return unknown("it cannot be read: " + problem.Title)
	}
	saysWhatItRuns := stored.Get("operationPrototype").IsObject() || stored.Get("failedParentId").Type != gjson.Null
	if !stored.IsObject() || collection == bulkPath && !saysWhatItRuns {
		return unknown("the tenant does not say what it does")
	}
	f.inspectBody(activity+", with", jsontext.Value(stored.Raw))
	return f.traceParents(ctx, stored)
}

// inspectBody notes the shell fragments of a body. The verb starts the activity.
func (f *finder) inspectBody(verb string, body jsontext.Value) {
	fragment, commands, err := findFragments(body)
	found := finding{activity: verb + " " + fragment, commands: commands}
	if err != nil {
		found = finding{activity: "has a body that cannot be inspected", unknown: true}
	} else if fragment == "" {
		return
	}
	// A body that names both must not be able to show one and mean the other.
	if id := gjson.GetBytes(body, "deviceId"); id.Exists() {
		found.targets = append(found.targets, target{intro: "On device", id: id.String()})
	}
	if id := gjson.GetBytes(body, "groupId"); id.Exists() {
		found.targets = append(found.targets, target{intro: "On every device of group", id: id.String()})
	}
	f.add(found)
}

// findFragments looks for shell fragments at any depth, by their decoded names. It
// returns the name of the last, and the commands of all.
func findFragments(body jsontext.Value) (last string, commands []string, err error) {
	if len(body) == 0 {
		return "", nil, nil
	}
	lenient := []jsontext.Options{jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)}
	decoder := jsontext.NewDecoder(bytes.NewReader(body), lenient...)
	for {
		token, err := decoder.ReadToken()
		if err != nil {
			return "", nil, err
		}
		if decoder.StackDepth() == 0 {
			return last, commands, nil
		}
		if !rawjson.AtName(decoder) {
			continue
		}
		if fragment := fragmentNamed(token.String()); fragment != "" {
			value, err := decoder.ReadValue()
			if err != nil {
				return "", nil, err
			}
			last = fragment
			commands = append(commands, commandOf(gjson.Parse(string(value))))
		}
	}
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

// commandOf returns a fragment's command or, if it has anything else, all of it.
func commandOf(fragment gjson.Result) string {
	members := 0
	for name := range fragment.ForEach {
		if name.Str != "result" {
			members++
		}
	}
	if text := fragment.Get("text"); members == 1 && text.Type == gjson.String {
		return text.Str
	}
	return fragment.Raw
}
