// Package tree holds a JSON or YAML document as one kind of tree. It keeps the
// order of members, the digits of numbers and the line of every value, and it
// opens a value only when someone looks inside, so the examples that make up
// most of a large spec cost nothing.
//
// Every method that reads works on a nil *Node, which stands for a value that
// is absent. A tree is not safe for concurrent use.
package tree

import (
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"
)

// Kind is a JSON type.
type Kind uint8

// The kinds. A nil node is Absent.
const (
	Absent Kind = iota
	Null
	Bool
	Number
	String
	Array
	Object
)

// indexFrom is the number of members from which a map beats a scan.
const indexFrom = 16

// source is a file that nodes came from.
type source struct {
	name string
	text string // empty for YAML, whose nodes know their lines
}

// Node is one value of a document.
type Node struct {
	parent *Node
	source *source
	key    string
	// text is a scalar's value, or the JSON of an array or object.
	text     string
	yaml     *yaml.Node
	children []*Node
	index    map[string]*Node
	repeated *Node
	offset   int32
	kind     Kind
	opened   bool
}

// Kind returns the node's type.
func (n *Node) Kind() Kind {
	if n == nil {
		return Absent
	}
	return n.kind
}

// Key returns the name that the node has in its parent object.
func (n *Node) Key() string {
	if n == nil {
		return ""
	}
	return n.key
}

// Text returns a string's value, or a number or boolean as it was written. It
// is empty for every other kind.
func (n *Node) Text() string {
	if kind := n.Kind(); kind < Bool || kind > String {
		return ""
	}
	return n.text
}

// True reports whether the node is true, with or without quotes.
func (n *Node) True() bool { return strings.EqualFold(n.Text(), "true") }

// Members returns the members of an object, in order.
func (n *Node) Members() []*Node {
	if n.Kind() != Object {
		return nil
	}
	return n.open()
}

// Items returns the items of an array.
func (n *Node) Items() []*Node {
	if n.Kind() != Array {
		return nil
	}
	return n.open()
}

// Texts returns the texts in an array, or a lone scalar's text.
func (n *Node) Texts() []string {
	if text := n.Text(); text != "" {
		return []string{text}
	}
	var texts []string
	for _, item := range n.Items() {
		if text := item.Text(); text != "" {
			texts = append(texts, text)
		}
	}
	return texts
}

// Get returns an object's member.
func (n *Node) Get(key string) *Node {
	members := n.Members()
	if n != nil && n.index != nil {
		return n.index[key]
	}
	for _, member := range members {
		if member.key == key {
			return member
		}
	}
	return nil
}

// Step returns the member or item that one step of a JSON pointer names.
func (n *Node) Step(step string) *Node {
	if n.Kind() != Array {
		return n.Get(step)
	}
	if i, err := strconv.Atoi(step); err == nil && i >= 0 && i < len(n.Items()) {
		return n.children[i]
	}
	return nil
}

// Repeated returns a member whose key stood in the object twice, if there is
// one. The tree holds the last value of such a key.
func (n *Node) Repeated() *Node {
	if n.Members() == nil {
		return nil
	}
	return n.repeated
}

// All yields the node and every array and object below it, each before its parts.
func (n *Node) All() iter.Seq[*Node] {
	return func(yield func(*Node) bool) { n.walk(yield) }
}

func (n *Node) walk(yield func(*Node) bool) bool {
	return n.Kind() < Array ||
		yield(n) && !slices.ContainsFunc(n.open(), func(child *Node) bool { return !child.walk(yield) })
}

// Parent returns the array or object that holds the node.
func (n *Node) Parent() *Node {
	if n == nil {
		return nil
	}
	return n.parent
}

// Root returns the top of the node's document.
func (n *Node) Root() *Node {
	for n != nil && n.parent != nil {
		n = n.parent
	}
	return n
}

// File returns the name of the file in which the node was written.
func (n *Node) File() string {
	if n == nil || n.source == nil {
		return ""
	}
	return n.source.name
}

// Line returns the line on which the node, or its key, was written.
func (n *Node) Line() int {
	switch {
	case n == nil || n.source == nil:
		return 0
	case n.source.text == "":
		return int(n.offset)
	}
	return 1 + strings.Count(n.source.text[:n.offset], "\n")
}

// Where returns "file:line".
func (n *Node) Where() string { return fmt.Sprintf("%s:%d", n.File(), n.Line()) }

// Errorf returns an error that starts with the node's file and line.
func (n *Node) Errorf(format string, args ...any) error {
	return fmt.Errorf("%s: %w", n.Where(), fmt.Errorf(format, args...))
}

// open returns the children, which it reads on first use.
func (n *Node) open() []*Node {
	if !n.opened {
		n.opened = true
		if n.yaml != nil {
			n.openYAML(n.yaml)
		} else {
			n.openJSON()
		}
	}
	return n.children
}

// add appends a child, or replaces the member that has its key, and reports
// whether it replaced one.
func (n *Node) add(child *Node) bool {
	child.parent = n
	if n.kind == Object {
		if old := n.Get(child.key); old != nil {
			*old = *child
			return true
		}
	}
	n.children = append(n.children, child)
	switch {
	case n.index != nil:
		n.index[child.key] = child
	case n.kind == Object && len(n.children) > indexFrom:
		n.index = make(map[string]*Node, 2*indexFrom)
		for _, member := range n.children {
			n.index[member.key] = member
		}
	}
	return false
}

// Put sets an object's member, or appends to an array, a copy of value as it
// was written. The copy keeps its file and line.
func (n *Node) Put(key string, value *Node) {
	n.open()
	n.add(
		&Node{
			source: value.source,
			key:    key,
			text:   value.text,
			yaml:   value.yaml,
			offset: value.offset,
			kind:   value.kind,
		},
	)
}

// Remove takes the node out of its parent.
func (n *Node) Remove() {
	if parent := n.parent; parent != nil {
		parent.children = slices.DeleteFunc(slices.Clone(parent.children), func(child *Node) bool { return child == n })
		delete(parent.index, n.key)
	}
}
