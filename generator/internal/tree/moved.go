// Package tree has moved to internal/text/tree.
package tree

import "github.com/toolmill/toolmill/internal/text/tree"

// Node is [tree.Node].
type Node = tree.Node

// The kinds.
const (
	Absent = tree.Absent
	Null   = tree.Null
	Bool   = tree.Bool
	Number = tree.Number
	String = tree.String
	Array  = tree.Array
	Object = tree.Object
)

// Parse is [tree.ParseLenient].
func Parse(name string, text []byte) (*Node, error) { return tree.ParseLenient(name, text) }
