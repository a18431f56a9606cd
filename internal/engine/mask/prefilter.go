package mask

import (
	"slices"
	"strings"
)

// mayFind is false for most text that holds no secret, and never for other text.
func (m *Masker) mayFind(text string) bool {
	if text == "" || m.revealsEverything() {
		return false
	}
	return m.hasUnscannedField(text) || mayHoldSecret(text)
}

// mayFindInJSON is [Masker.mayFind] for valid JSON. It looks more closely at each
// string in which the scan finds a clue, so that a name such as "token_type" does
// not cost a reading of the whole text.
func (m *Masker) mayFindInJSON(text string) bool {
	if text == "" || m.revealsEverything() {
		return false
	}
	if m.hasUnscannedField(text) {
		return true
	}
	var harmless recentStrings
	for _, indexOfClue := range clueFinders {
		for from := 0; ; {
			distance := indexOfClue(text[from:])
			if distance < 0 {
				break
			}
			start := startOfString(text, from+distance)
			if start < 0 {
				return true
			}
			from = endOfString(text, start)
			if m.stringMatters(text[start:from], text[from:], &harmless) {
				return true
			}
		}
	}
	return false
}

func (m *Masker) revealsEverything() bool { return slices.Contains(m.Reveal, Everything) }

// recentStrings remembers a few strings, since the entries of a list repeat their names.
type recentStrings struct {
	quoted [8]string
	count  int
}

func (r *recentStrings) has(quoted string) bool { return slices.Contains(r.quoted[:], quoted) }

func (r *recentStrings) add(quoted string) {
	r.quoted[r.count%len(r.quoted)] = quoted
	r.count++
}

// stringMatters reports whether a JSON string may be a secret, hold one, or make
// one of another value. After is the text that follows the string.
func (m *Masker) stringMatters(quoted, after string, harmless *recentStrings) bool {
	if len(quoted) < len(`""`) {
		return true
	}
	content := unquote(quoted)
	value, isName := strings.CutPrefix(skipSpace(after), ":")
	if isName && marksItsObject(content, skipSpace(value)) {
		return true
	}
	if harmless.has(quoted) {
		return false
	}
	// A value may be the label of a pair, and so is read as a name too.
	if (isName || len(quoted) <= maxLabel) && namesSecret(content) {
		return true
	}
	if slices.ContainsFunc(m.Fields, func(entry string) bool { return mayHoldName(content, memberOf(entry)) }) {
		return true
	}
	if hasSeparator(quoted) && len(m.findInString(content, 1)) > 0 {
		return true
	}
	harmless.add(quoted)
	return false
}

// marksItsObject reports whether a member says that its object holds a secret, as
// "isSecret":true does. The value is the text that starts with the member's value.
func marksItsObject(name, value string) bool {
	switch {
	case strings.HasPrefix(value, "true"):
		return roleOf(name) == flagRole
	case strings.EqualFold(name, "key"):
		return strings.HasPrefix(value, `"`) && looksRandom(unquote(value[:endOfString(value, 0)]))
	default:
		return name == webKeyType
	}
}

// namesSecret reports whether a name, a label or a kind may be that of a secret.
func namesSecret(name string) bool {
	var byNameAlone Masker
	return byNameAlone.enterPath(name).verdict != byContent || readName(name).rank != plain ||
		isOneOf(name, "SecretList", "SecureString")
}

// hasUnscannedField reports whether the text may name one of the Fields that the
// scan would not find.
func (m *Masker) hasUnscannedField(text string) bool {
	for _, entry := range m.Fields {
		name := memberOf(entry)
		isScanned := hasSuffixFold(name, "password") || hasSuffixFold(name, "secret") ||
			hasSuffixFold(name, "token") || hasSuffixFold(name, "key")
		if !isScanned && mayHoldName(text, name) {
			return true
		}
	}
	return false
}

// memberOf returns the last name in an entry of [Masker.Fields].
func memberOf(entry string) string {
	return afterLastDot(strings.TrimSuffix(entry, ".*"))
}

func afterLastDot(name string) string { return name[strings.LastIndexByte(name, '.')+1:] }

// mayHoldName looks for a name in any letter case. One that an encoder could
// write in another way is taken to be there.
func mayHoldName(text, name string) bool {
	return name == "" || strings.ContainsFunc(name, isEscapable) || containsFold(text, name)
}
