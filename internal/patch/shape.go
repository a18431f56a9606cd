package patch

import (
	"slices"
	"strings"

	"github.com/toolmill/toolmill/internal/text/rawjson"
	"github.com/toolmill/toolmill/sdk/merge"
)

// shape gives a [merge.Shape] the methods that merging needs. A nil shape is
// free-form JSON.
type shape merge.Shape

func (s *shape) public() *merge.Shape { return (*merge.Shape)(s) }

func (s *shape) member(name string) *shape { return (*shape)(s.public().Member(name)) }

func (s *shape) isKeyed() bool { return s != nil && len(s.Keys) > 0 }

// declares reports whether the write or the read has a member.
func (s *shape) declares(name string) bool {
	return slices.Contains(s.Members, name) || s.isReadOnly(name)
}

func (s *shape) isReadOnly(name string) bool {
	return s != nil && slices.Contains(s.ReadOnly, name)
}

func (s *shape) isWriteOnly(name string) bool {
	return s != nil && slices.Contains(s.WriteOnly, name)
}

// withholds reports whether a member of the item is left out of the write.
func (s *shape) withholds(name string) bool {
	if s == nil {
		return false
	}
	return s.isReadOnly(name) || s.Closed && !slices.Contains(s.Members, name)
}

// omitsNull reports whether a member is left out of the write when it is null.
func (s *shape) omitsNull(name string) bool {
	return s != nil && (s.Map || slices.Contains(s.Optional, name))
}

// writable returns a value without the members that only the read declares,
// and without a null that the write does not take.
func (s *shape) writable(value *node) *node {
	switch {
	case s == nil:
		return value
	case value.IsList():
		entries := make([]*node, len(value.Entries()))
		for i, entry := range value.Entries() {
			entries[i] = s.writable(entry)
		}
		return rawjson.List(entries...)
	case value.IsObject():
		members := make([]rawjson.Member, 0, len(value.Members()))
		for _, member := range value.Members() {
			isOmittedNull := member.Value.IsNull() && s.omitsNull(member.Name)
			if s.withholds(member.Name) || isOmittedNull {
				continue
			}
			member.Value = s.member(member.Name).writable(member.Value)
			members = append(members, member)
		}
		return rawjson.Object(members...)
	}
	return value
}

// IsWriteOnly reports whether a dotted path of members leads to or through one
// that the shape lists as WriteOnly.
func IsWriteOnly(root *merge.Shape, path string) bool {
	s := (*shape)(root)
	for name := range strings.SplitSeq(path, ".") {
		if s.isWriteOnly(name) {
			return true
		}
		s = s.member(name)
	}
	return false
}
