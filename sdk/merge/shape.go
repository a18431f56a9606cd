// Package merge applies a partial update to a JSON item, so that an API whose
// writes replace the whole item keeps what the update does not mention.
//
// It works on JSON text: digits, escapes and the order of members survive. It
// sends nothing; package rest reads, locks and writes around it.
package merge

import (
	"slices"
	"strings"
)

// Shape says how an object, or each entry of a list, is merged. The zero
// value is free-form JSON, whose objects are merged member by member and whose
// lists are set whole. Fields that hold JSON hold it compact.
type Shape struct {
	// Name is the member that has this shape in its parent.
	Name string
	// Members are those that the write declares. Any other that a caller sends
	// is refused, unless the shape is Open or the item has it.
	Members []string
	Open    bool
	// ReadOnly are the members that only the read declares. They are not sent.
	ReadOnly []string
	// Closed keeps back every member of the item that is not among Members.
	Closed bool
	// WriteOnly are the members that the read does not give as the write takes
	// them, so it cannot show whether a change to them was made.
	WriteOnly []string
	// Consumed names members, at any depth within this one, that the API uses up
	// and does not store, such as the id of an upload.
	Consumed []string
	// Optional are the members that cannot be null, so null leaves them out.
	// In a Map that holds for every member.
	Optional []string
	Map      bool
	// Whole sets an object as it is given, since its alternatives do not mix.
	Whole bool
	// MergesAlike merges a Whole object after all if the update stays within the
	// alternative that the item has.
	MergesAlike bool
	// Unchanged is sent in place of the member unless the update changes it.
	Unchanged string
	// Verify says that the API may accept a change to the member and not make it.
	Verify bool

	// Keys makes a list keyed. A key is a list of dotted paths into an entry,
	// where absent, null and "" are the same. An entry is found by the first
	// key that it gives, is named by the last, and keeps them all.
	Keys       [][]string
	IgnoreCase bool
	// Defaults is an object that completes a new entry, and Required names the
	// members that a new entry must give.
	Defaults string
	Required []string
	// Removed is an object that is merged into an entry to remove it, for an
	// API that keeps the entries that a write leaves out.
	Removed string
	// Permanent says why entries cannot be removed.
	Permanent string

	// Inner holds the members that are more than free-form.
	Inner []Shape
}

// Member returns the shape of a member, or nil if it is free-form.
func (s *Shape) Member(name string) *Shape {
	if s == nil {
		return nil
	}
	for i := range s.Inner {
		if s.Inner[i].Name == name {
			return &s.Inner[i]
		}
	}
	return nil
}

// With returns a copy of the shape in which the member at a path has the given
// shape, whose own Name ends the path.
func (s Shape) With(parents []string, member Shape) Shape {
	if len(parents) > 0 {
		parent := Shape{Name: parents[0]}
		if known := s.Member(parent.Name); known != nil {
			parent = *known
		}
		member = parent.With(parents[1:], member)
	}
	others := slices.DeleteFunc(slices.Clone(s.Inner), func(inner Shape) bool { return inner.Name == member.Name })
	s.Inner = append(others, member)
	return s
}

func (s *Shape) keyed() bool { return s != nil && len(s.Keys) > 0 }

func (s *Shape) readOnly(name string) bool { return s != nil && slices.Contains(s.ReadOnly, name) }

// withholds reports whether a member of the item is left out of the write.
func (s *Shape) withholds(name string) bool {
	return s.readOnly(name) || s != nil && s.Closed && !slices.Contains(s.Members, name)
}

func (s *Shape) writeOnly(name string) bool {
	return s != nil && slices.Contains(s.WriteOnly, name)
}

// IsWriteOnly reports whether a dotted path of members leads to or through one
// that is WriteOnly.
func (s *Shape) IsWriteOnly(path string) bool {
	for name := range strings.SplitSeq(path, ".") {
		if s.writeOnly(name) {
			return true
		}
		s = s.Member(name)
	}
	return false
}

func (s *Shape) omitsNull(name string) bool {
	return s != nil && (s.Map || slices.Contains(s.Optional, name))
}

// writable returns a value without the members that only the read declares,
// and without a null that the write does not take.
func (s *Shape) writable(n *node) *node {
	if s == nil || !n.isObject() && !n.isList() {
		return n
	}
	out := &node{kind: n.kind, opened: true}
	for i, kid := range n.open().kids {
		if n.isList() {
			out.kids = append(out.kids, s.writable(kid))
		} else if name := n.names[i]; !s.withholds(name) && (!kid.isNull() || !s.omitsNull(name)) {
			out.add(name, s.Member(name).writable(kid))
		}
	}
	return out
}
