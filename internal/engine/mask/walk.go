package mask

import (
	"slices"
	"strings"

	"github.com/toolmill/toolmill/internal/text/rawjson"
	"github.com/toolmill/toolmill/sdk"
)

const (
	// maxDepth is how deep JSON is read. What lies deeper is masked whole if it may hold a secret.
	maxDepth = 200
	// maxNesting is how deep JSON within strings is followed.
	maxNesting = 3

	quotedMask = `"` + sdk.Mask + `"`
)

// walker finds the secrets in valid JSON. It reads the text in place, and
// allocates nothing until it finds one.
type walker struct {
	masker Masker
	text   string
	// nesting is the number of strings that the text stands within.
	nesting int
	// again says that a value is read a second time, for what its siblings say of it.
	again    bool
	findings []finding
	// names remembers what names mean, since the entries of a list repeat them.
	names [64]knownName
}

type knownName struct {
	name    string
	meaning meaning
	role    role
}

// read returns what a name means.
func (w *walker) read(name string) *knownName {
	slot := len(name)
	if name != "" {
		// This hash need only tell the names of one object apart.
		slot += int(name[0])*7 + int(name[len(name)/2])*3 + int(name[len(name)-1])*5
	}
	known := &w.names[slot%len(w.names)]
	if known.name != name {
		known.name = name
		known.meaning = readName(name)
		known.role = roleOf(name)
	}
	return known
}

// value reads the value that starts at start, and returns its end.
func (w *walker) value(start int, at place, depth int) int {
	first := w.text[start]
	opens := first == '{' || first == '['
	switch {
	case !opens || at.verdict >= whole || depth > maxDepth:
		end := endOfValue(w.text, start)
		w.leaf(start, end, at)
		return end
	case first == '{':
		return w.object(start, at, depth)
	default:
		return w.list(start, at, depth)
	}
}

func (w *walker) list(start int, at place, depth int) int {
	entry := at
	entry.listed = true
	previous := ""
	i := w.next(start + 1)
	for w.text[i] != ']' {
		end := w.value(i, entry, depth+1)
		// A list may be the words of a command line.
		followsFlag := strings.HasPrefix(previous, `"--`) && !strings.Contains(previous, "=")
		if followsFlag && w.text[i] == '"' && w.text[i+1] != '-' {
			flag := w.masker.enter(&place{}, strings.Trim(previous, `"-`))
			w.leaf(i, end, flag)
		}
		previous = w.text[i:end]
		i = w.next(end)
	}
	return i + 1
}

func (w *walker) object(start int, at place, depth int) int {
	var members siblings
	i := w.next(start + 1)
	for w.text[i] != '}' {
		nameEnd := endOfString(w.text, i)
		known := *w.read(unquote(w.text[i:nameEnd]))
		member := w.masker.enterAs(&at, known.name, known.meaning)
		if at.manifest && member.verdict < leaves && isManifestData(member.name) {
			member.verdict = leaves
		}
		valueStart := w.next(nameEnd)
		end := w.value(valueStart, member, depth+1)
		if known.role != noRole && !w.again && member.verdict < leaves {
			members.note(known.role, w.text[valueStart:end])
		}
		i = w.next(end)
	}
	if members.matter() {
		w.readAgain(start, at, members, depth)
	}
	return i + 1
}

// leaf judges a value that is not read any further.
func (w *walker) leaf(start, end int, at place) {
	raw := w.text[start:end]
	if at.verdict == revealed || !hasContent(raw) {
		return
	}
	switch {
	case raw == quotedMask && at.verdict != byContent:
		// It was masked on its way here, and the caller is still to be told so.
		w.findings = append(w.findings, finding{start: start, end: end, replacement: raw, field: at.revealedBy()})
	case isHidden(raw, at.verdict):
		f := finding{start: start, end: end, replacement: quotedMask, field: at.revealedBy(), values: scalarsOf(raw)}
		if at.verdict == leaves {
			// A store of secrets also holds user names and the like.
			f.values = slices.DeleteFunc(f.values, looksLikeWords)
		}
		w.findings = append(w.findings, f)
	case w.again || !w.mayHoldForm(raw):
	case raw[0] == '"':
		w.within(start, end, at)
	case raw[0] == '{' || raw[0] == '[':
		w.findings = append(w.findings, finding{start: start, end: end, replacement: quotedMask, field: at.name})
	}
}

// mayHoldForm is the quick test of a value for a secret that its form gives away.
func (w *walker) mayHoldForm(raw string) bool {
	return len(raw) >= len(`"pwd=1"`) && hasSeparator(raw) && w.masker.mayFind(raw)
}

// hasSeparator is false for a string in which no form of a secret can stand,
// such as an id.
func hasSeparator(raw string) bool {
	for i := range len(raw) {
		if c := raw[i]; c == ':' || c == '=' || c == ' ' || c == '\\' {
			return true
		}
	}
	return false
}

// minNumber is the length below which a number is a count, and no password.
const minNumber = 4

func isHidden(raw string, v verdict) bool {
	switch {
	case v >= leaves:
		return true
	case raw[0] != '"':
		return v == ifScalar && isDigit(raw[0]) && len(raw) >= minNumber
	case v == ifRandom:
		return looksRandom(raw[1 : len(raw)-1])
	}
	return v >= ifText && raw != `"true"` && raw != `"false"`
}

// hasContent is false for what gives nothing away: null, a boolean and "".
func hasContent(raw string) bool {
	return raw != "" && !isLower(raw[0]) && raw != `""`
}

// within finds the secrets inside a string, which may be JSON itself.
func (w *walker) within(start, end int, at place) {
	text := unquote(w.text[start:end])
	findings := w.masker.findInString(text, w.nesting+1)
	if len(findings) == 0 {
		return
	}
	f := finding{start: start, end: end, replacement: string(rawjson.Quote(apply(text, findings))), field: at.name}
	for _, inner := range findings {
		f.values = append(f.values, inner.values...)
	}
	w.findings = append(w.findings, f)
}

// next passes what stands between the names and values of valid JSON.
func (w *walker) next(i int) int {
	for w.text[i] == ',' || w.text[i] == ':' || w.text[i] <= ' ' {
		i++
	}
	return i
}
