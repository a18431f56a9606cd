package config

import (
	"encoding"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolmill/toolmill/internal/text/suggest"
	"github.com/toolmill/toolmill/internal/text/tree"
)

// decoder fills this package's types from a tree. Unlike a YAML library's, it
// records lines, keeps the order of keys and the digits of numbers, and names
// the key that was probably meant.
type decoder struct{ faults []error }

func (d *decoder) fail(node *tree.Node, format string, args ...any) {
	d.faults = append(d.faults, node.Errorf(format, args...))
}

func position(node *tree.Node) Position { return Position{File: node.File(), Line: node.Line()} }

// decode sets target from node. What names the node in errors, and oneOf lists
// the words that a string may be.
func (d *decoder) decode(node *tree.Node, target reflect.Value, what, oneOf string) {
	switch pointer := target.Addr().Interface().(type) {
	case *jsontext.Value:
		*pointer = node.JSON()
	case *Merge:
		if node.Kind() == tree.Bool {
			*pointer = Merge{At: position(node), Off: !node.True()}
		} else {
			d.decodeStruct(node, target, what)
		}
	case encoding.TextUnmarshaler:
		if err := pointer.UnmarshalText([]byte(node.Text())); err != nil {
			d.fail(node, "%w", err)
		}
	case interface{ isMap() }:
		for _, member := range d.members(node, what) {
			entry := grow(target)
			entry.FieldByName("At").Set(reflect.ValueOf(position(member)))
			entry.FieldByName("Key").SetString(member.Key())
			d.decode(member, entry.FieldByName("Value"), member.Key(), "")
		}
	default:
		d.decodeKind(node, target, what, oneOf)
	}
}

func (d *decoder) decodeKind(node *tree.Node, target reflect.Value, what, oneOf string) {
	switch target.Kind() {
	case reflect.Pointer:
		target.Set(reflect.New(target.Type().Elem()))
		d.decode(node, target.Elem(), what, oneOf)
	case reflect.Struct:
		d.decodeStruct(node, target, what)
	case reflect.Slice:
		items := node.Items()
		// One value stands for a list of one, and nothing for an empty entry.
		if kind := node.Kind(); kind != tree.Array &&
			(kind != tree.Null || target.Type().Elem().Kind() == reflect.Struct) {
			items = []*tree.Node{node}
		}
		target.Set(reflect.MakeSlice(target.Type(), 0, len(items)))
		for _, item := range items {
			d.decode(item, grow(target), what, oneOf)
		}
	case reflect.Bool:
		if !node.True() && !strings.EqualFold(node.Text(), "false") {
			d.fail(node, "%s must be true or false", what)
		}
		target.SetBool(node.True())
	case reflect.Int:
		number, err := strconv.Atoi(node.Text())
		if err != nil || number < 1 {
			d.fail(node, "%s must be a whole number above 0", what)
		}
		target.SetInt(int64(number))
	default:
		text := strings.TrimSpace(node.Text())
		words := strings.Fields(oneOf)
		switch {
		case text == "" || node.Kind() == tree.Bool:
			d.fail(node, "%s must be text", what)
		case len(words) > 0 && !slices.Contains(words, text):
			d.fail(
				node,
				"%s is one of %s, not %q%s",
				what,
				strings.Join(words, ", "),
				text,
				suggest.DidYouMean(text, words),
			)
		}
		target.SetString(text)
	}
}

func (d *decoder) decodeStruct(node *tree.Node, target reflect.Value, what string) {
	keys := make([]string, target.NumField())
	for i := range keys {
		keys[i] = target.Type().Field(i).Tag.Get("yaml")
		if at, ok := target.Field(i).Addr().Interface().(*Position); ok {
			*at = position(node)
		}
	}
	for _, member := range d.members(node, what) {
		key := member.Key()
		switch i := slices.Index(keys, key); {
		case i >= 0 && key != "":
			d.decode(member, target.Field(i), key, target.Type().Field(i).Tag.Get("oneof"))
		case member.Kind() == tree.Null && strings.Contains(key, " "):
			d.fail(member, "unknown key %q in %s; inside { }, put quotes around text that has a comma", key, what)
		default:
			d.fail(
				member,
				"unknown key %q in %s%s",
				key,
				what,
				suggest.DidYouMean(key, slices.DeleteFunc(slices.Clone(keys), func(k string) bool { return k == "" })),
			)
		}
	}
}

// members returns a mapping's members. A key with no value is an empty mapping.
func (d *decoder) members(node *tree.Node, what string) []*tree.Node {
	if node.Kind() != tree.Object && node.Kind() != tree.Null {
		d.fail(node, "%s must be a mapping of keys to values", what)
	}
	if repeated := node.Repeated(); repeated != nil {
		d.fail(repeated, "%q stands twice in %s", repeated.Key(), what)
	}
	return node.Members()
}

// grow appends a zero element to a slice and returns it.
func grow(slice reflect.Value) reflect.Value {
	slice.Set(reflect.Append(slice, reflect.Zero(slice.Type().Elem())))
	return slice.Index(slice.Len() - 1)
}
