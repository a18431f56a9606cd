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
	"github.com/toolmill/toolmill/internal/httpapi"
	"github.com/toolmill/toolmill/internal/text/suggest"
	"github.com/toolmill/toolmill/sdk/rest"
	"github.com/toolmill/toolmill/sdk/rest/cmdtable"
)

// tabler builds a command table, and checks it against the spec.
type tabler struct {
	*builder
	source  *config.Table
	byRoute map[string]*spec.Operation
	// endpoints are shared by the commands of one operation and media type.
	endpoints map[[2]string]*endpoint
	used      map[*spec.Operation]bool
}

// endpoint is an operation as commands send it.
type endpoint struct {
	spec    *spec.Operation
	request *rest.Operation
	body    *schema.Schema
}

// commands returns the file's command table, if it has one, and the
// operations that it covers.
func (b *builder) commands() (*cmdtable.Table, map[*spec.Operation]bool) {
	if len(b.file.Commands) == 0 {
		return nil, nil
	}
	source, err := b.file.LoadTable()
	if err != nil {
		b.faults = append(b.faults, err)
		return nil, nil
	}
	t := &tabler{
		builder:   b,
		source:    source,
		byRoute:   map[string]*spec.Operation{},
		endpoints: map[[2]string]*endpoint{},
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
		if !slices.ContainsFunc(
			table.Commands,
			func(c *cmdtable.Command) bool { return strings.HasPrefix(c.Words, entry.Key+" ") },
		) {
			b.fail(entry.At, "no command starts with the words of the group %q", entry.Key)
		}
		table.Groups = append(
			table.Groups,
			cmdtable.Group{Words: entry.Key, Description: entry.Value.Description, Root: entry.Value.Root},
		)
	}
	return table, t.used
}

func (t *tabler) command(entry config.Entry[config.Command]) *cmdtable.Command {
	from := &entry.Value
	c := &cmdtable.Command{
		Words: strings.Join(
			strings.Fields(entry.Key),
			" ",
		),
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
		e := t.endpoint(route.At, route.Value, from.MediaType)
		if e == nil {
			return c
		}
		endpoints = append(endpoints, e)
		c.Requests = append(c.Requests, cmdtable.Request{When: route.Key, Op: e.request})
		if from.Effect == 0 {
			c.Effect = max(c.Effect, e.request.Effect)
		}
	}
	c.Flags = t.flags(entry, endpoints)
	switch {
	case from.Instead != "" && len(routes) > 0:
		t.fail(entry.At, "%q has a request, so it takes no instead", c.Words)
	case from.Instead != "":
	case c.Description == "":
		t.fail(entry.At, "%q needs a description", c.Words)
	case c.Effect == 0:
		t.fail(entry.At, "%q has no request, so it needs an effect", c.Words)
	case from.Body != nil && jsontext.Value(c.Body).Kind() != '{':
		t.fail(entry.At, "the body of %q must be a mapping", c.Words)
	case (len(from.Requests) > 0) != slices.ContainsFunc(c.Flags, func(f cmdtable.Flag) bool { return f.To == cmdtable.Choice }):
		t.fail(entry.At, "%q needs both requests and a flag with \"to: choice\", or neither", c.Words)
	}
	for _, e := range endpoints {
		for _, param := range e.spec.Params {
			if param.In == "path" &&
				!slices.ContainsFunc(
					c.Flags,
					func(f cmdtable.Flag) bool { return f.To == cmdtable.Path && f.Wire == param.Name },
				) {
				t.fail(entry.At, "%q has no flag for the path parameter %q", c.Words, param.Name)
			}
		}
	}
	return c
}

func (t *tabler) endpoint(at config.Position, route, mediaType string) *endpoint {
	op := t.byRoute[route]
	if op == nil {
		t.fail(
			at,
			"%q matches no operation of the spec%s",
			route,
			suggest.DidYouMean(route, slices.Sorted(maps.Keys(t.byRoute))),
		)
		return nil
	}
	key := [2]string{route, mediaType}
	if e := t.endpoints[key]; e != nil {
		return e
	}
	// The method decides the effect, unless the command states one.
	bare := *op
	bare.Params = slices.DeleteFunc(
		slices.Clone(op.Params),
		func(p *spec.Param) bool { return p.In != "path" && p.In != "query" },
	)
	d := t.draft(
		&bare,
		&config.Operation{
			At:        at,
			Tool:      new(false),
			MediaType: mediaType,
			Paging:    config.NoPaging,
			Effect:    httpapi.EffectOf(op.Method),
		},
	)
	e := &endpoint{spec: op, request: d.request}
	for i := range e.request.Params {
		e.request.Params[i].Arg = ""
	}
	e.request.Body = nil
	if op.Body != nil {
		media := d.chooseMedia()
		e.request.Body = &rest.Body{MediaType: media.Type}
		e.body = t.schemas.Read(media.Schema)
	}
	t.endpoints[key], t.used[op] = e, true
	return e
}
