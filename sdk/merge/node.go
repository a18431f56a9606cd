package merge

import (
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"
)

// node is a JSON value that is taken apart only as far as it is looked into.
// A nil node is an absent value.
type node struct {
	// raw is the value's text. An object or list that was built has none.
	raw    string
	kind   jsontext.Kind
	opened bool
	names  []string
	kids   []*node
	places map[string]int

	// The rest is what the first application learned of a part of a patch.
	// An idle part changed nothing, and a found one was merged into something.
	idle, found bool
}

// parse takes valid JSON, or nothing.
func parse(text string) *node {
	if text == "" {
		return nil
	}
	return &node{raw: text, kind: jsontext.Value(text[:1]).Kind()}
}

func (n *node) isObject() bool { return n != nil && n.kind == '{' }
func (n *node) isList() bool   { return n != nil && n.kind == '[' }
func (n *node) isNull() bool   { return n == nil || n.kind == 'n' }

// open makes the members or entries available. A scalar or nil has none.
func (n *node) open() *node {
	if !n.isObject() && !n.isList() {
		return &node{}
	}
	if !n.opened {
		n.opened = true
		gjson.Parse(n.raw).ForEach(func(name, value gjson.Result) bool {
			n.kids = append(n.kids, parse(value.Raw))
			if n.isObject() {
				n.names = append(n.names, name.Str)
			}
			return true
		})
	}
	return n
}

func (n *node) add(name string, value *node) {
	n.names, n.kids, n.places = append(n.names, name), append(n.kids, value), nil
}

// place returns the position of a member, or -1.
func (n *node) place(name string) int {
	const few = 16
	if !n.isObject() {
		return -1
	}
	if len(n.open().names) <= few {
		return slices.Index(n.names, name)
	}
	if n.places == nil {
		n.places = make(map[string]int, len(n.names))
		for i, name := range n.names {
			n.places[name] = i + 1
		}
	}
	return n.places[name] - 1
}

func (n *node) member(name string) *node {
	if i := n.place(name); i >= 0 {
		return n.kids[i]
	}
	return nil
}

// at follows a dotted path of members.
func (n *node) at(path string) *node {
	for name := range strings.SplitSeq(path, ".") {
		n = n.member(name)
	}
	return n
}

// text returns a string's content, nothing for null, and else the JSON.
func (n *node) text() string {
	switch {
	case n.isNull():
		return ""
	case n.kind == '"':
		return gjson.Parse(n.raw).Str
	}
	return string(n.json())
}

func (n *node) json() jsontext.Value { return n.appendTo(nil) }

func (n *node) appendTo(out []byte) []byte {
	if n == nil {
		return out
	}
	if n.raw != "" {
		return append(out, n.raw...)
	}
	out = append(out, byte(n.kind))
	for i, kid := range n.kids {
		if i > 0 {
			out = append(out, ',')
		}
		if n.isObject() {
			out, _ = jsontext.AppendQuote(out, n.names[i]) // Invalid UTF-8, the only error, is replaced.
			out = append(out, ':')
		}
		out = kid.appendTo(out)
	}
	if n.isObject() {
		return append(out, '}')
	}
	return append(out, ']')
}

// same reports whether two values mean the same: escapes and the order of
// members do not count, and an absent member is null.
func same(a, b *node) bool {
	switch {
	case a.isNull() || b.isNull():
		return a.isNull() && b.isNull()
	case a.kind != b.kind:
		return false
	case a == b || a.raw != "" && a.raw == b.raw:
		return true
	case a.isList():
		return slices.EqualFunc(a.open().kids, b.open().kids, same)
	case !a.isObject():
		return a.text() == b.text()
	}
	for i, name := range a.open().names {
		if !same(a.kids[i], b.member(name)) {
			return false
		}
	}
	for i, name := range b.open().names {
		if !b.kids[i].isNull() && a.place(name) < 0 {
			return false
		}
	}
	return true
}

func join(path, name string) string {
	if path == "" {
		return name
	}
	return path + "." + name
}
