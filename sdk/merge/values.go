package merge

import (
	"slices"
	"strings"

	"github.com/toolmill/toolmill/internal/text/rawjson"
)

// node is a JSON value. A nil node is an absent one.
type node = rawjson.Node

// same reports whether two values mean the same: escapes and the order of
// members do not count, and an absent member is null.
func same(a, b *node) bool {
	switch {
	case a.IsNull() || b.IsNull():
		return a.IsNull() && b.IsNull()
	case a.Kind() != b.Kind():
		return false
	case a == b, a.Source() != "" && a.Source() == b.Source():
		return true
	case a.IsList():
		return slices.EqualFunc(a.Entries(), b.Entries(), same)
	case a.IsObject():
		return sameMembers(a, b)
	}
	return a.Text() == b.Text()
}

func sameMembers(a, b *node) bool {
	for _, member := range a.Members() {
		if !same(member.Value, b.Member(member.Name)) {
			return false
		}
	}
	for _, member := range b.Members() {
		if !member.Value.IsNull() && !a.Has(member.Name) {
			return false
		}
	}
	return true
}

func isScalar(value *node) bool { return !value.IsNull() && !value.IsObject() && !value.IsList() }

// isBlank reports whether a value is absent, null, or has nothing in it.
func isBlank(value *node) bool {
	switch {
	case value.IsObject():
		return allMembers(value, isBlank)
	case value.IsList():
		return len(value.Entries()) == 0
	}
	return value.Text() == ""
}

// isZero reports whether a value is one that many APIs leave out of an answer.
func isZero(value *node) bool {
	if value.IsObject() {
		return allMembers(value, isZero)
	}
	return isBlank(value) || value.Source() == "false" || value.Source() == "0"
}

func allMembers(object *node, test func(value *node) bool) bool {
	for _, member := range object.Members() {
		if !test(member.Value) {
			return false
		}
	}
	return true
}

// childrenOf returns the entries of a list, or the values of an object's members.
func childrenOf(value *node) []*node {
	children := value.Entries()
	for _, member := range value.Members() {
		children = append(children, member.Value)
	}
	return children
}

// valueAt follows a dotted path of members.
func valueAt(value *node, path string) *node {
	for name := range strings.SplitSeq(path, ".") {
		value = value.Member(name)
	}
	return value
}

// join adds a name to a dotted path.
func join(path, name string) string {
	if path == "" {
		return name
	}
	return path + "." + name
}
