package merge

import (
	"slices"
	"strconv"
	"strings"
)

// index finds the entries of a keyed list.
type index struct {
	shape *Shape
	// places holds, for each key, the positions not yet taken of each value.
	// Entries that share a value are taken in their order.
	places []map[string][]int
	taken  []bool
}

func newIndex(s *Shape, entries []*node) *index {
	x := &index{shape: s, taken: make([]bool, len(entries))}
	for _, key := range s.Keys {
		places := make(map[string][]int, len(entries))
		for i, entry := range entries {
			id := s.identity(entry, key)
			places[id] = append(places[id], i)
		}
		x.places = append(x.places, places)
	}
	return x
}

// take returns the position of the entry that like names, or -1.
func (x *index) take(like *node) (at int) {
	k := max(0, slices.IndexFunc(x.shape.Keys, like.gives))
	id := x.shape.identity(like, x.shape.Keys[k])
	for places := x.places[k][id]; len(places) > 0; {
		at, places = places[0], places[1:]
		x.places[k][id] = places
		if !x.taken[at] {
			x.taken[at] = true
			return at
		}
	}
	return -1
}

// reserve enters a new entry. It returns the key that another has already.
func (x *index) reserve(entry *node) (clash []string) {
	for k, key := range x.shape.Keys {
		if len(x.shape.Keys) > 1 && !entry.gives(key) {
			continue
		}
		id := x.shape.identity(entry, key)
		if _, exists := x.places[k][id]; exists {
			return key
		}
		x.places[k][id] = nil
	}
	return nil
}

// rekeys reports whether an update of an entry gives it another of its keys.
func (s *Shape) rekeys(entry, set *node) bool {
	return slices.ContainsFunc(s.Keys, func(key []string) bool {
		return entry.gives(key) && set.gives(key) && s.identity(entry, key) != s.identity(set, key)
	})
}

func (n *node) gives(key []string) bool {
	return slices.ContainsFunc(key, func(path string) bool { return n.at(path).text() != "" })
}

func (s *Shape) identity(entry *node, key []string) string {
	var id []byte
	for _, path := range key {
		part := entry.at(path).text()
		if s.IgnoreCase {
			part = strings.ToLower(part)
		}
		id = append(append(strconv.AppendInt(id, int64(len(part)), 10), ':'), part...)
	}
	return string(id)
}

// label names an entry for a reader, such as [title,en-US].
func (s *Shape) label(entry *node) string {
	var parts []string
	for _, key := range slices.Backward(s.Keys) {
		if entry.gives(key) {
			for _, path := range key {
				parts = append(parts, entry.at(path).text())
			}
			break
		}
	}
	return "[" + strings.TrimRight(strings.Join(parts, ","), ",") + "]"
}

// Key words what names an entry of the list, such as "alias, culture".
func (s *Shape) Key() string {
	keys := make([]string, len(s.Keys))
	for i, key := range s.Keys {
		keys[i] = strings.Join(key, ", ")
	}
	return strings.Join(keys, " or ")
}
