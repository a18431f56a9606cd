package mask

import (
	"strings"

	"github.com/toolmill/toolmill/internal/engine/contract"
)

// Everything is the entry of [Masker.Reveal] that stands for every field.
const Everything = "*"

// verdict is what becomes of the value at a place.
type verdict uint8

const (
	// byContent masks only what gives itself away, such as a private key.
	byContent verdict = iota
	// ifRandom also masks a string that looks generated.
	ifRandom
	// ifText masks any string, and ifScalar numbers too.
	ifText
	ifScalar
	// leaves masks every string and number within the value, and keeps its names.
	leaves
	// whole puts one mask in place of the value.
	whole
	// revealed masks nothing within the value.
	revealed
)

// place is where a value stands in JSON. The entries of a list stand where the list does.
type place struct {
	name    string
	meaning meaning
	verdict verdict
	// listed says that the value is an entry of a list.
	listed bool
	// manifest says that the value is a manifest of the kind Secret, which need not say so.
	manifest bool
	// subject is what to reveal to see the value, if that is not its name.
	subject string
}

// enter returns the place of a member of the object at outer.
func (m *Masker) enter(outer *place, name string) place {
	return m.enterAs(outer, name, readName(name))
}

// enterAs is enter for a name that has been read.
func (m *Masker) enterAs(outer *place, name string, read meaning) place {
	at := place{name: name}
	switch {
	// The arguments for a next page are no secrets, whatever they are called.
	case outer.verdict == revealed || name == contract.MoreMember || matches(m.Reveal, outer.name, name) != "":
		at.verdict = revealed
		return at
	case outer.verdict == leaves:
		at.verdict = leaves
		at.subject = outer.revealedBy()
		return at
	}
	at.meaning = read
	switch entry := matches(m.Fields, outer.name, name); {
	case strings.HasSuffix(entry, ".*"):
		at.verdict = leaves
		at.subject = outer.name
	case entry != "", m.wholeObjects && read.rank >= secret:
		at.verdict = whole
	case matches(m.NotSecret, outer.name, name) != "":
		at.meaning = meaning{}
	case at.meaning.head.is(tokenWord) && !at.meaning.qualified && outer.meaning.last.is(pagingWord):
		at.meaning = meaning{}
	default:
		at.verdict = max(verdictOf(at.meaning.rank), inherited(outer, at.meaning))
	}
	return at
}

func (p *place) revealedBy() string {
	if p.subject != "" {
		return p.subject
	}
	return p.name
}

func verdictOf(r rank) verdict {
	return [...]verdict{plain: byContent, suspect: ifRandom, secret: ifText, password: ifScalar}[r]
}

// inherited judges a member of an object that is named as a secret is. An
// object with a plural name is a map of secrets. Any other describes one, and
// keeps it in a member such as "value".
func inherited(outer *place, member meaning) verdict {
	of := outer.meaning
	if of.rank == plain {
		return byContent
	}
	isMap := of.head.is(pluralWord) && !outer.listed
	isKey := member.head.is(keyWord) && !member.qualified
	switch {
	case member.last.is(ordinaryWord), member.lookalike:
		return byContent
	case of.head.is(mixedWord) && member.last.is(identityWord):
		return byContent
	case isMap, member.last.is(holderWord) && !member.qualified, isKey && of.head.is(keyWord|tokenWord):
		return verdictOf(of.rank)
	case isKey:
		return ifRandom // It may only say where in a store the secret is.
	case of.rank == password && !outer.listed:
		return ifText
	}
	return byContent
}

// enterPath returns the place that a label names, as "/data/token",
// "credentials.apikey" and "env[name=DB_PASSWORD].value" do.
func (m *Masker) enterPath(label string) place {
	var root, container place
	at := m.enter(&root, label)
	if at.verdict >= leaves || !strings.ContainsFunc(label, separatesPath) {
		return at
	}
	asOneName := at
	at = root
	for part := range strings.FieldsFuncSeq(label, separatesPath) {
		if strings.Trim(part, "0123456789-") == "" {
			at.listed = true
			continue
		}
		if at.meaning.rank >= secret {
			container = at
		}
		at = m.enter(&at, part)
		if at.verdict >= leaves {
			return at
		}
	}
	if at.meaning.last.is(holderWord) {
		at.verdict = max(at.verdict, inherited(&container, at.meaning))
	}
	// Dots may also stand between the words of one name, as in "api.key".
	if asOneName.verdict > at.verdict || asOneName.meaning.lookalike && at.meaning.head.is(tokenWord) {
		return asOneName
	}
	return at
}

func separatesPath(r rune) bool { return strings.ContainsRune(`.[]/=,"`, r) }

// matches returns the entry that names a member, or "". An entry is a name in
// any letter case, "parent.name", or "parent.*" for every member of the parent.
func matches(entries []string, parent, name string) string {
	for _, entry := range entries {
		if len(entry) == len(name) && strings.EqualFold(entry, name) {
			return entry
		}
		dot := len(parent)
		if dot == 0 || len(entry) <= dot || entry[dot] != '.' || !strings.EqualFold(entry[:dot], parent) {
			continue
		}
		if member := entry[dot+1:]; member == "*" || strings.EqualFold(member, name) {
			return entry
		}
	}
	return ""
}
