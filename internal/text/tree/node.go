// Package tree reads a JSON, YAML or TOML file into one kind of tree. It is the
// reader of every such file: specs, overlays, toolmill.yaml, locks, policies and
// session files.
//
// A tree keeps the order of members, the digits of numbers and the line of every
// value. It opens a value only when someone looks inside, so the examples that
// make up most of a large spec cost nothing.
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

// Node is one value of a document.
type Node struct {
	parent *Node
	source *source
	key    string
	// text is a scalar's value. In a JSON file it is also the text of an array or object.
	text string
	// yaml is the parser's node, in a YAML file.
	yaml *yaml.Node
	// children and index are filled by open. Only a large object has an index.
	children []*Node
	index    map[string]*Node
	// earlier is the member with the same key that stood before this one.
	earlier *Node
	// position is where the node or its key starts: a line in a YAML file, and an
	// offset in a JSON file.
	position int32
	// span is the index of an array or object in the spans of a JSON file.
	span   int32
	kind   Kind
	opened bool
}

// Kind returns the node's type.
func (n *Node) Kind() Kind {
	if n == nil {
		return Absent
	}
	return n.kind
}

// IsContainer reports whether the node is an array or an object.
func (n *Node) IsContainer() bool { return n.Kind() == Array || n.Kind() == Object }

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
	switch n.Kind() {
	case Bool, Number, String:
		return n.text
	}
	return ""
}

// True reports whether the node is true, with or without quotes.
func (n *Node) True() bool { return strings.EqualFold(n.Text(), "true") }

// False reports whether the node is false, with or without quotes.
func (n *Node) False() bool { return strings.EqualFold(n.Text(), "false") }

// Members returns the members of an object, in order. A key that stands twice
// has its first place and its last value.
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
	i, err := strconv.Atoi(step)
	if err != nil || i < 0 || i >= len(n.Items()) {
		return nil
	}
	return n.children[i]
}

// Repeated returns a member whose key stands in the object twice, if there is one.
func (n *Node) Repeated() *Node {
	for _, member := range n.Members() {
		if member.earlier != nil {
			return member
		}
	}
	return nil
}

// MembersWithRepeats is [Node.Members] with every value of a key that stands twice.
func (n *Node) MembersWithRepeats() []*Node {
	var all []*Node
	for _, member := range n.Members() {
		first := len(all)
		for value := member; value != nil; value = value.earlier {
			all = append(all, value)
		}
		slices.Reverse(all[first:])
	}
	return all
}

// All yields the node and every array and object below it, each before its parts.
func (n *Node) All() iter.Seq[*Node] {
	return func(yield func(*Node) bool) { n.walk(yield) }
}

func (n *Node) walk(yield func(*Node) bool) bool {
	if !n.IsContainer() {
		return true
	}
	if !yield(n) {
		return false
	}
	for _, child := range n.open() {
		if !child.walk(yield) {
			return false
		}
	}
	return true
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

// Line returns the line on which the node, or its key, was written. In a TOML
// file it is slow, so ask for it only to write a message.
func (n *Node) Line() int {
	if n == nil || n.source == nil {
		return 0
	}
	switch n.source.format {
	case JSON:
		return n.source.lineAt(int(n.position))
	case TOML:
		return n.tomlLine()
	}
	return int(n.position)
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

// reserve makes room for a number of children, and returns blank nodes for them.
func (n *Node) reserve(count int) []Node {
	n.children = make([]*Node, 0, count)
	if n.kind == Object && count > indexFrom {
		n.index = make(map[string]*Node, count)
	}
	return make([]Node, count)
}

// add appends a child, or replaces the member that has its key.
func (n *Node) add(child *Node) {
	child.parent = n
	if old := n.Get(child.key); old != nil {
		earlier := *old
		*old = *child
		old.earlier = &earlier
		return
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
}

// Put sets an object's member, or appends to an array, a copy of a JSON or YAML
// value as it was written. The copy keeps its file and line.
func (n *Node) Put(key string, value *Node) {
	copied := &Node{
		parent:   n,
		source:   value.source,
		key:      key,
		text:     value.text,
		yaml:     value.yaml,
		position: value.position,
		span:     value.span,
		kind:     value.kind,
	}
	n.open()
	if old := n.Get(key); old != nil {
		*old = *copied
		return
	}
	n.add(copied)
}

// Remove takes the node out of its parent.
func (n *Node) Remove() {
	parent := n.parent
	if parent == nil {
		return
	}
	// A caller may be ranging over the children, so they are copied first.
	children := slices.Clone(parent.children)
	parent.children = slices.DeleteFunc(children, func(child *Node) bool { return child == n })
	delete(parent.index, n.key)
}
