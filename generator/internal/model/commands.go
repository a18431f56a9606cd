package model

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolmill/toolmill/generator/internal/config"
	"github.com/toolmill/toolmill/generator/internal/schema"
	"github.com/toolmill/toolmill/generator/internal/spec"
	"github.com/toolmill/toolmill/internal/backend/httpapi"
	"github.com/toolmill/toolmill/internal/text/suggest"
	"github.com/toolmill/toolmill/sdk/rest"
	"github.com/toolmill/toolmill/sdk/rest/cmdtable"
)

// tableBuilder builds a command table, and checks it against the spec.
type tableBuilder struct {
	*builder
	source  *config.Table
	byRoute map[string]*spec.Operation
	// endpoints are shared by the commands of one operation and media type.
	endpoints map[endpointKey]*endpoint
	used      map[*spec.Operation]bool
}

type endpointKey struct{ route, mediaType string }

// endpoint is an operation as commands send it.
type endpoint struct {
	spec    *spec.Operation
	request *rest.Operation
	body    *schema.Schema
}

// commandTable returns the file's command table, if it has one, and the
// operations that it covers.
func (b *builder) commandTable() (*cmdtable.Table, map[*spec.Operation]bool) {
	if len(b.file.Commands) == 0 {
		return nil, nil
	}
	source, err := b.file.LoadTable()
	if err != nil {
		b.faults = append(b.faults, err)
		return nil, nil
	}
	t := &tableBuilder{
		builder:   b,
		source:    source,
		byRoute:   map[string]*spec.Operation{},
		endpoints: map[endpointKey]*endpoint{},
		used:      map[*spec.Operation]bool{},
	}
	for _, op := range b.doc.Operations {
		t.byRoute[op.Route()] = op
	}
	table := new(cmdtable.Table)
	for _, entry := range source.Commands {
		table.Commands = append(table.Commands, t.command(entry))
	}
	slices.SortFunc(table.Commands, func(a, b *cmdtable.Command) int { return cmp.Compare(a.Words, b.Words) })
	for _, entry := range source.Groups {
		isInGroup := func(command *cmdtable.Command) bool { return strings.HasPrefix(command.Words, entry.Key+" ") }
		if !slices.ContainsFunc(table.Commands, isInGroup) {
			b.fail(entry.At, "no command starts with the words of the group %q", entry.Key)
		}
		group := cmdtable.Group{Words: entry.Key, Description: entry.Value.Description, Root: entry.Value.Root}
		table.Groups = append(table.Groups, group)
	}
	return table, t.used
}

func (t *tableBuilder) command(entry config.Entry[config.Command]) *cmdtable.Command {
	from := &entry.Value
	command := &cmdtable.Command{
		Words:       strings.Join(strings.Fields(entry.Key), " "),
		Description: from.Description,
		Examples:    from.Examples,
		Effect:      from.Effect,
		Narrow:      from.Narrow,
		Items:       from.Items,
		Body:        string(from.Body),
		Requires:    from.Requires,
		Instead:     from.Instead,
	}
	routes := from.Requests
	if from.Request != "" {
		routes = append(config.Map[string]{{At: entry.At, Value: from.Request}}, routes...)
	}
	var endpoints []*endpoint
	for _, route := range routes {
		target := t.endpoint(route.At, route.Value, from.MediaType)
		if target == nil {
			return command
		}
		endpoints = append(endpoints, target)
		command.Requests = append(command.Requests, cmdtable.Request{When: route.Key, Op: target.request})
		if from.Effect == 0 {
			command.Effect = max(command.Effect, target.request.Effect)
		}
	}
	command.Flags = t.flags(entry, endpoints)
	t.checkCommand(entry, command)
	for _, target := range endpoints {
		t.checkPathFlags(entry.At, command, target.spec)
	}
	return command
}

// checkCommand reports the first thing that a command lacks or cannot have.
func (t *tableBuilder) checkCommand(entry config.Entry[config.Command], command *cmdtable.Command) {
	from := &entry.Value
	hasChoice := slices.ContainsFunc(command.Flags, func(flag cmdtable.Flag) bool { return flag.To == cmdtable.Choice })
	switch {
	case from.Instead != "" && len(command.Requests) > 0:
		t.fail(entry.At, "%q has a request, so it takes no instead", command.Words)
	case from.Instead != "":
		// The command only points to another, so it needs nothing more.
	case command.Description == "":
		t.fail(entry.At, "%q needs a description", command.Words)
	case command.Effect == 0:
		t.fail(entry.At, "%q has no request, so it needs an effect", command.Words)
	case from.Body != nil && jsontext.Value(command.Body).Kind() != '{':
		t.fail(entry.At, "the body of %q must be a mapping", command.Words)
	case hasChoice != (len(from.Requests) > 0):
		t.fail(entry.At, "%q needs both requests and a flag with \"to: choice\", or neither", command.Words)
	}
}

// checkPathFlags reports each path parameter that no flag fills.
func (t *tableBuilder) checkPathFlags(at config.Position, command *cmdtable.Command, op *spec.Operation) {
	for _, param := range op.Params {
		fills := func(flag cmdtable.Flag) bool { return flag.To == cmdtable.Path && flag.Wire == param.Name }
		if param.In == inPath && !slices.ContainsFunc(command.Flags, fills) {
			t.fail(at, "%q has no flag for the path parameter %q", command.Words, param.Name)
		}
	}
}

// endpoint returns the operation of a route, or nil if the spec has none.
func (t *tableBuilder) endpoint(at config.Position, route, mediaType string) *endpoint {
	op := t.byRoute[route]
	if op == nil {
		hint := suggest.DidYouMean(route, slices.Sorted(maps.Keys(t.byRoute)))
		t.fail(at, "%q matches no operation of the spec%s", route, hint)
		return nil
	}
	key := endpointKey{route, mediaType}
	if t.endpoints[key] == nil {
		t.endpoints[key] = t.newEndpoint(at, op, mediaType)
		t.used[op] = true
	}
	return t.endpoints[key]
}

// newEndpoint drafts an operation with no more than its path and its query, whose
// values the flags give by their names on the wire.
func (t *tableBuilder) newEndpoint(at config.Position, op *spec.Operation, mediaType string) *endpoint {
	bare := *op
	bare.Params = slices.DeleteFunc(slices.Clone(op.Params), func(param *spec.Param) bool {
		return param.In != inPath && param.In != inQuery
	})
	d := t.draft(&bare, &config.Operation{
		At:        at,
		Tool:      new(false),
		MediaType: mediaType,
		Paging:    config.NoPaging,
		// The method decides the effect, unless the command states one.
		Effect: httpapi.EffectOf(op.Method),
	})
	target := &endpoint{spec: op, request: d.request}
	for i := range target.request.Params {
		target.request.Params[i].Arg = ""
	}
	target.request.Body = nil
	if op.Body != nil {
		media := d.chooseMedia()
		target.request.Body = &rest.Body{MediaType: media.Type}
		target.body = t.schemas.Read(media.Schema)
	}
	return target
}
