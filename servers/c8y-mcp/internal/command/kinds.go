package command

import (
	"context"
	"encoding/base64"
	"encoding/pem"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/toolmill/toolmill/internal/text/rawjson"
	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/sdk/rest/cmdtable"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/line"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/lookup"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/session"
)

// The kinds that a flag of the table can have:
//
//	id                an id, for which no name is looked up
//	KIND              the id of a thing of a lookup.Kind, given by name or id
//	KIND.FIELD        a field of that thing, as a gjson path
//	from.FLAG.FIELD   if absent, that field of the thing that another flag names
//	with.FLAG         a fixed value that is sent only along with another flag
//	tenant            if absent, the session's tenant
//	time, date        a point in time, which may be an offset from now
//	alternatives      a list, sent as 'a' or 'b'
//	expression, template, order   the parts of an inventory query
//	file              a local file, sent as the body or as a part of it
//	upload            a local file, stored first; its URL is sent
//	pem               a local certificate file; its base64 is sent
//	rest              the words after --
//	refused           a flag of the CLI that must not be sent; the description says why

// timeLayout has the milliseconds that a tenant keeps.
const timeLayout = "2006-01-02T15:04:05.000Z07:00"

// lookupOf returns the kind of thing that a flag names, and the field that is sent.
func lookupOf(flag *cmdtable.Flag) (kind lookup.Kind, field string, ok bool) {
	if flag.Kind == "" {
		return kind, "", false
	}
	name, field, _ := strings.Cut(flag.Kind, ".")
	kind, ok = lookup.Named(name)
	return kind, field, ok
}

// namesTarget reports whether the flag's value is an id, or a name for one.
func namesTarget(flag *cmdtable.Flag) bool {
	_, _, isLookup := lookupOf(flag)
	return isLookup || flag.Kind == "id"
}

// values works out what the flags of one run of a command send.
type values struct {
	command *cmdtable.Command
	args    map[string]gjson.Result
	now     time.Time
	// found keeps a name from being looked up twice in one call.
	found map[[3]string]gjson.Result
	// withheld says that the request is only shown, with labels in place of local files.
	withheld bool
}

// given returns a flag's argument, or else its default.
func (v *values) given(flag *cmdtable.Flag) (value gjson.Result, isDefault bool) {
	value = v.args[flag.Name]
	if value.Type != gjson.Null && !flag.Fixed {
		return value, false
	}
	switch {
	case flag.Default == "":
		return gjson.Result{}, true
	case flag.Type == cmdtable.String:
		return gjson.ParseBytes(rawjson.Quote(flag.Default)), !flag.Fixed
	case flag.Type == cmdtable.List:
		return gjson.ParseBytes(line.Array(rawjson.Quote(flag.Default))), !flag.Fixed
	}
	return gjson.Parse(flag.Default), !flag.Fixed
}

// text returns the argument or default of the flag of that name.
func (v *values) text(name string) string {
	if flag := findFlag(v.command, name); flag != nil {
		value, _ := v.given(flag)
		return value.String()
	}
	return ""
}

// resolve returns what a flag sends, or nil. A weak value yields to --data.
func (v *values) resolve(ctx context.Context, flag *cmdtable.Flag) (sent jsontext.Value, weak bool, err error) {
	value, weak := v.given(flag)
	kind, rest, _ := strings.Cut(flag.Kind, ".")
	switch {
	case kind == "tenant" && !value.Exists():
		return rawjson.Quote(session.From(ctx).Tenant), true, nil
	case kind == "from" && !value.Exists():
		sent, err = v.inherited(ctx, rest)
		return sent, true, err
	case !value.Exists(), kind == "with" && v.text(rest) == "":
		return nil, weak, nil
	}
	switch kind {
	case "refused":
		return nil, weak, sdk.Invalidf(flag.Name, "cannot be used. %s", flag.Description)
	case "time", "date":
		at, err := line.Time(value.Str, v.now)
		if err != nil {
			return nil, weak, sdk.Invalidf(flag.Name, "%v", err)
		}
		if kind == "date" {
			return rawjson.Quote(at.Format(time.DateOnly)), weak, nil
		}
		return rawjson.Quote(at.Format(timeLayout)), weak, nil
	case "alternatives":
		var quoted []string
		for _, item := range value.Array() {
			quoted = append(quoted, "'"+lookup.Quote(item.Str)+"'")
		}
		return rawjson.Quote(strings.Join(quoted, " or ")), weak, nil
	case "pem":
		sent, err = v.certificate(ctx, flag.Name, value.Str)
	default:
		sent = jsontext.Value(value.Raw)
		// A flag that goes nowhere is looked up by the flag that needs it.
		if _, _, isLookup := lookupOf(flag); isLookup && flag.To != cmdtable.Nowhere {
			sent, err = v.named(ctx, flag)
		}
	}
	return sent, weak, err
}

// named returns the id, or the field, of each thing that a flag names.
func (v *values) named(ctx context.Context, flag *cmdtable.Flag) (jsontext.Value, error) {
	value, _ := v.given(flag)
	if flag.Type != cmdtable.List {
		return v.namedBy(ctx, flag, value.String())
	}
	var ids []jsontext.Value
	for _, name := range value.Array() {
		id, err := v.namedBy(ctx, flag, name.String())
		if err != nil {
			return nil, err
		}
		ids = append(ids, id)
	}
	return line.Array(ids...), nil
}

func (v *values) namedBy(ctx context.Context, flag *cmdtable.Flag, text string) (jsontext.Value, error) {
	kind, field, _ := lookupOf(flag)
	switch isPlainName := !kind.IsID(text) && !strings.Contains(text, "*"); {
	case strings.TrimSpace(text) == "":
		return nil, sdk.Invalidf(flag.Name, "must not be empty")
	case field == "" && kind.IsID(text) && kind.Label() == "name",
		field == kind.Label() && (isPlainName || v.text("url") != "" && kind.Parent != ""):
		// A package that is given by name, version and URL need not be in the repository.
		return rawjson.Quote(text), nil
	case field == "":
		scope, err := v.scope(ctx, kind)
		if err != nil {
			return nil, err
		}
		if kind.IsID(text) && scope.Parent == "" {
			return rawjson.Quote(text), nil
		}
	}
	object, err := v.find(ctx, kind, text)
	if err != nil {
		return nil, err
	}
	if field == "" {
		return rawjson.Quote(kind.IDOf(object)), nil
	}
	if value := object.Get(field); value.Exists() {
		return jsontext.Value(value.Raw), nil
	}
	return nil, sdk.Invalidf(flag.Name, "names a %s that has no %s", kind.Noun, field)
}

// inherited reads FLAG.FIELD.
func (v *values) inherited(ctx context.Context, path string) (jsontext.Value, error) {
	name, field, _ := strings.Cut(path, ".")
	if v.text(name) == "" {
		return nil, nil
	}
	kind, _, _ := lookupOf(findFlag(v.command, name))
	object, err := v.find(ctx, kind, v.text(name))
	if value := object.Get(field); value.Exists() {
		return jsontext.Value(value.Raw), nil
	}
	return nil, err
}

func (v *values) find(ctx context.Context, kind lookup.Kind, text string) (gjson.Result, error) {
	scope, err := v.scope(ctx, kind)
	if err != nil {
		return gjson.Result{}, err
	}
	key := [3]string{kind.Name, text, scope.Parent}
	if _, known := v.found[key]; !known {
		if v.found[key], err = kind.Find(ctx, text, scope); err != nil {
			return gjson.Result{}, err
		}
	}
	return v.found[key], nil
}

func (v *values) scope(ctx context.Context, kind lookup.Kind) (lookup.Scope, error) {
	scope := lookup.Scope{Tenant: session.From(ctx).Tenant, Parent: v.text(kind.Parent)}
	if slices.ContainsFunc(
		v.command.Flags,
		func(f cmdtable.Flag) bool { return f.Name == "tenant" && f.Kind == "tenant" },
	) &&
		v.text("tenant") != "" {
		scope.Tenant = v.text("tenant")
	}
	parent, _ := lookup.Named(kind.Parent)
	if scope.Parent == "" || parent.IsID(scope.Parent) {
		return scope, nil
	}
	object, err := v.find(ctx, parent, scope.Parent)
	scope.Parent = parent.IDOf(object)
	return scope, err
}

// certificate sends the certificates of a PEM file, and never a key beside them.
func (v *values) certificate(ctx context.Context, flag, path string) (jsontext.Value, error) {
	text, label, err := readText(ctx, path)
	if err != nil || v.withheld {
		return label, err
	}
	var found []*pem.Block
	for block, rest := pem.Decode(text); block != nil; block, rest = pem.Decode(rest) {
		if block.Type == "CERTIFICATE" {
			found = append(found, block)
		}
	}
	if len(found) != 1 {
		return nil, sdk.Invalidf(flag, "must be a PEM file with one certificate, and has %d", len(found))
	}
	return rawjson.Quote(base64.StdEncoding.EncodeToString(found[0].Bytes)), nil
}
