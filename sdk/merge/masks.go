package merge

import (
	"slices"
	"strconv"
	"strings"

	"github.com/toolmill/toolmill/sdk"
)

// HoldsMask reports whether a text has [sdk.Mask] in it, even if the mask's
// punctuation is escaped as JSON or a URL would do it.
func HoldsMask(text string) bool {
	const longestColon = len(`\\\\u003a`)
	for {
		_, after, found := strings.Cut(text, "toolmill")
		if !found {
			return false
		}
		colon, _, found := strings.Cut(after[:min(len(after), longestColon+len("masked"))], "masked")
		if found && (colon == ":" || strings.HasSuffix(strings.ToLower(colon), "3a")) {
			return true
		}
		text = after
	}
}

// hasMask reports whether a value that was parsed holds a mask at any depth.
func hasMask(n *node) bool {
	if n == nil {
		return false
	}
	if !strings.Contains(n.raw, `\u00`) {
		return HoldsMask(n.raw)
	}
	if n.kind == '"' {
		return HoldsMask(n.text())
	}
	return slices.ContainsFunc(n.open().names, HoldsMask) || slices.ContainsFunc(n.kids, hasMask)
}

// restoreMasks returns the update with the item's own value in place of each
// mask. A mask whose value cannot be found is a fault.
func (m *merger) restoreMasks(set *node) *node {
	if hasMask(m.remove) {
		m.fail(m.update.RemoveArg, "holds %s, which names no entry", sdk.Mask)
	}
	current := m.item
	if m.update.Replace {
		current = nil
	}
	return m.restore(set, current, m.shape, m.update.SetArg)
}

func (m *merger) restore(sent, current *node, s *Shape, path string) *node {
	if !hasMask(sent) {
		return sent
	}
	out := &node{kind: sent.kind, opened: true}
	switch {
	case sent.isObject():
		for i, name := range sent.open().names {
			if HoldsMask(name) {
				m.fail(path, "has a member whose name holds %s; leave that member out", sdk.Mask)
			}
			out.add(name, m.restore(sent.kids[i], current.member(name), s.Member(name), join(path, name)))
		}
	case sent.isList():
		originals := originalsOf(sent.open().kids, current, s)
		for i, entry := range sent.kids {
			out.kids = append(out.kids, m.restore(entry, originals[i], s, join(path, strconv.Itoa(i))))
		}
	case isMaskOf(sent, current):
		return parse(string(current.json()))
	default:
		m.fail(path, "holds %s, and the item has no value that it surely stands for; "+
			"leave the field out, or give the real value", sdk.Mask)
		return sent
	}
	return out
}

// isMaskOf reports whether masking a value could have given what was sent.
func isMaskOf(sent, value *node) bool {
	switch {
	case !hasMask(sent):
		return same(sent, value)
	case sent.isList():
		return value.isList() && slices.EqualFunc(sent.open().kids, value.open().kids, isMaskOf)
	case sent.isObject():
		for i, name := range sent.open().names {
			if !isMaskOf(sent.kids[i], value.member(name)) {
				return false
			}
		}
		return true
	case value.isNull():
		return false
	case sent.text() == sdk.Mask:
		return true
	}
	return value.kind == '"' && fillsMasks(value.text(), sent.text())
}

// fillsMasks reports whether text is masked with something in place of each mask.
func fillsMasks(text, masked string) bool {
	parts := strings.Split(masked, sdk.Mask)
	if len(parts) == 1 {
		return text == masked
	}
	rest, found := strings.CutPrefix(text, parts[0])
	for _, part := range parts[1 : len(parts)-1] {
		if found {
			_, rest, found = strings.Cut(rest, part)
		}
	}
	return found && strings.HasSuffix(rest, parts[len(parts)-1])
}

// originalsOf returns, for each entry that holds a mask, the entry of the
// current list that it came from, or nil if that is not certain. A position
// alone proves nothing, since the caller may have moved or removed entries.
func originalsOf(sent []*node, current *node, s *Shape) []*node {
	originals := make([]*node, len(sent))
	if !current.isList() {
		return originals
	}
	entries := current.open().kids
	if s.keyed() {
		x := newIndex(s, entries)
		for i, entry := range sent {
			if at := x.take(entry); at >= 0 {
				originals[i] = entries[at]
			}
		}
		return originals
	}
	named := byName(entries)
	// Entries that look the same once they are masked are found together.
	alike := map[string][]int{}
	for i, entry := range sent {
		if !hasMask(entry) {
			continue
		}
		if namesakes := named[nameOf(entry)]; len(namesakes) == 1 {
			originals[i] = namesakes[0]
		} else {
			alike[entry.raw] = append(alike[entry.raw], i)
		}
	}
	if len(alike)*len(entries) > maxComparisons {
		return originals
	}
	inClear := map[string]bool{}
	for _, entry := range sent {
		inClear[entry.raw] = true
	}
	for _, places := range alike {
		fitting := slices.DeleteFunc(slices.Clone(entries), func(entry *node) bool {
			return inClear[entry.raw] || !isMaskOf(sent[places[0]], entry)
		})
		if len(fitting) == len(places) {
			for i, place := range places {
				originals[place] = fitting[i]
			}
		}
	}
	return originals
}

func byName(entries []*node) map[string][]*node {
	named := map[string][]*node{}
	for _, entry := range entries {
		if name := nameOf(entry); name != "" {
			named[name] = append(named[name], entry)
		}
	}
	return named
}

// nameOf returns the member and value by which an entry of a list without a key
// most likely goes, or "".
func nameOf(entry *node) string {
	for _, name := range [...]string{"id", "uuid", "uid", "name", "key", "alias", "username", "url"} {
		if value := entry.member(name); isScalar(value) && !hasMask(value) {
			return name + "=" + value.text()
		}
	}
	return ""
}
