package merge

import (
	"slices"
	"strconv"
	"strings"
)

// index finds the entries of a keyed list.
type index struct {
	shape *Shape
	// positions has a map for each of the shape's keys. It leads from an identity
	// to the entries that have it and are not yet taken, in their order.
	positions []map[string][]int
	taken     []bool
}

func newIndex(s *Shape, entries []*node) *index {
	x := &index{shape: s, taken: make([]bool, len(entries))}
	for _, key := range s.Keys {
		positions := make(map[string][]int, len(entries))
		for i, entry := range entries {
			id := s.identity(entry, key)
			positions[id] = append(positions[id], i)
		}
		x.positions = append(x.positions, positions)
	}
	return x
}

// take returns the position of the entry that has the same key as another, or -1.
// It returns each position once.
func (x *index) take(other *node) int {
	isGiven := func(key []string) bool { return givesKey(other, key) }
	which := max(0, slices.IndexFunc(x.shape.Keys, isGiven))
	id := x.shape.identity(other, x.shape.Keys[which])
	positions := x.positions[which]
	for len(positions[id]) > 0 {
		position := positions[id][0]
		positions[id] = positions[id][1:]
		if !x.taken[position] {
			x.taken[position] = true
			return position
		}
	}
	return -1
}

// reserve enters a new entry. If another entry has one of its keys, it returns that key.
func (x *index) reserve(entry *node) (clash []string) {
	for which, key := range x.shape.Keys {
		if len(x.shape.Keys) > 1 && !givesKey(entry, key) {
			continue
		}
		id := x.shape.identity(entry, key)
		if _, exists := x.positions[which][id]; exists {
			return key
		}
		x.positions[which][id] = nil
	}
	return nil
}

// changesKey reports whether an update gives an entry another value for a key.
func (s *Shape) changesKey(entry, set *node) bool {
	return slices.ContainsFunc(s.Keys, func(key []string) bool {
		return givesKey(entry, key) && givesKey(set, key) && s.identity(entry, key) != s.identity(set, key)
	})
}

// givesKey reports whether an entry has a value for any part of a key.
func givesKey(entry *node, key []string) bool {
	return slices.ContainsFunc(key, func(path string) bool { return valueAt(entry, path).Text() != "" })
}

// identity returns a text that two entries share only if they agree in a key.
func (s *Shape) identity(entry *node, key []string) string {
	id := make([]byte, 0, 64)
	for _, path := range key {
		part := valueAt(entry, path).Text()
		if s.IgnoreCase {
			part = strings.ToLower(part)
		}
		// The length keeps the parts apart, whatever they hold.
		id = strconv.AppendInt(id, int64(len(part)), 10)
		id = append(id, ':')
		id = append(id, part...)
	}
	return string(id)
}

// label names an entry for a reader, such as [title,en-US].
func (s *Shape) label(entry *node) string {
	for _, key := range slices.Backward(s.Keys) {
		if !givesKey(entry, key) {
			continue
		}
		parts := make([]string, len(key))
		for i, path := range key {
			parts[i] = valueAt(entry, path).Text()
		}
		return "[" + strings.TrimRight(strings.Join(parts, ","), ",") + "]"
	}
	return "[]"
}

// keyNames says in words what names an entry of the list, such as "alias, culture".
func (s *Shape) keyNames() string {
	keys := make([]string, len(s.Keys))
	for i, key := range s.Keys {
		keys[i] = strings.Join(key, ", ")
	}
	return strings.Join(keys, " or ")
}
