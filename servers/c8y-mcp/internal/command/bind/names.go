package bind

import (
	"cmp"
	"context"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/toolmill/toolmill/internal/text/rawjson"
	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/sdk/rest/cmdtable"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/command/flags"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/lookup"
)

// searchKey identifies one search for a name.
type searchKey struct{ kind, name, parent string }

// IDOf returns the id of the thing that a flag names.
func (in *Invocation) IDOf(ctx context.Context, flagName string) (string, error) {
	in.start()
	id, err := in.resolveNames(ctx, flags.Find(in.Command, flagName))
	return gjson.ParseBytes(id).Str, err
}

// resolveNames returns the id, or the field, of each thing that a flag names.
func (in *Invocation) resolveNames(ctx context.Context, flag *cmdtable.Flag) (jsontext.Value, error) {
	value := in.given(flag)
	if flag.Type != cmdtable.List {
		return in.resolveName(ctx, flag, value.String())
	}
	var resolved []jsontext.Value
	for _, name := range value.Array() {
		one, err := in.resolveName(ctx, flag, name.String())
		if err != nil {
			return nil, err
		}
		resolved = append(resolved, one)
	}
	return rawjson.Array(resolved...), nil
}

func (in *Invocation) resolveName(ctx context.Context, flag *cmdtable.Flag, name string) (jsontext.Value, error) {
	if strings.TrimSpace(name) == "" {
		return nil, sdk.Invalidf(flag.Name, "must not be empty")
	}
	kind, _ := flags.Lookup(flag)
	field := flags.Detail(flag)
	if field == "" {
		id, err := in.findID(ctx, kind, name)
		return rawjson.Quote(id), err
	}

	if field == kind.NameField() {
		isPlainName := !kind.IsID(name) && !strings.Contains(name, "*")
		// A package that is given by name, version and URL need not be in the repository.
		isExternal := kind.Parent != "" && in.text("url") != ""
		if isPlainName || isExternal {
			return rawjson.Quote(name), nil
		}
	}
	object, err := in.find(ctx, kind, name)
	if err != nil {
		return nil, err
	}
	value := object.Get(field)
	if !value.Exists() {
		return nil, sdk.Invalidf(flag.Name, "names a %s that has no %s", kind.Noun, field)
	}
	return jsontext.Value(value.Raw), nil
}

// findID asks the tenant only if the text may be a name.
func (in *Invocation) findID(ctx context.Context, kind lookup.Kind, text string) (string, error) {
	// Within its package, a version such as 2 is as likely as an id.
	mayBeVersion := kind.IsVersion() && in.text(kind.Parent) != ""
	if kind.IsID(text) && !mayBeVersion {
		return text, nil
	}
	object, err := in.find(ctx, kind, text)
	return kind.IDOf(object), err
}

// fieldOfNamed returns a field of the thing that a flag names. It returns nil if
// the flag was not given, or the thing has no such field.
func (in *Invocation) fieldOfNamed(ctx context.Context, flagName, field string) (jsontext.Value, error) {
	name := in.text(flagName)
	if name == "" {
		return nil, nil
	}
	kind, _ := flags.Lookup(flags.Find(in.Command, flagName))
	object, err := in.find(ctx, kind, name)
	if err != nil {
		return nil, err
	}
	if value := object.Get(field); value.Exists() {
		return jsontext.Value(value.Raw), nil
	}
	return nil, nil
}

func (in *Invocation) find(ctx context.Context, kind lookup.Kind, name string) (gjson.Result, error) {
	scope, err := in.scope(ctx, kind)
	if err != nil {
		return gjson.Result{}, err
	}
	key := searchKey{kind: kind.Name, name: name, parent: scope.Parent}
	if object, isKnown := in.found[key]; isKnown {
		return object, nil
	}
	object, err := kind.Find(ctx, name, scope)
	if err != nil {
		return gjson.Result{}, err
	}
	in.found[key] = object
	return object, nil
}

// scope returns where the other flags say that a thing of a kind is to be looked for.
func (in *Invocation) scope(ctx context.Context, kind lookup.Kind) (lookup.Scope, error) {
	scope := lookup.Scope{Tenant: in.Session.Tenant, Parent: in.text(kind.Parent)}
	if flag := flags.Find(in.Command, "tenant"); flag != nil && flags.KindOf(flag) == flags.Tenant {
		scope.Tenant = cmp.Or(in.text("tenant"), scope.Tenant)
	}
	parentKind, _ := lookup.Named(kind.Parent)
	if scope.Parent == "" || parentKind.IsID(scope.Parent) {
		return scope, nil
	}
	parent, err := in.find(ctx, parentKind, scope.Parent)
	scope.Parent = parentKind.IDOf(parent)
	return scope, err
}
