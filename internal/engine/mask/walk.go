package mask

import (
	"cmp"
	"slices"
	"strings"
	"unsafe"

	"github.com/go-json-experiment/json/jsontext"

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

// finding is a secret in a text, and what is to stand in its place.
type finding struct {
	start, end  int
	replacement string
	// field is the name that reveals it.
	field string
	// values are the secrets, to be looked for in other texts.
	values []string
}

// apply returns text with its findings replaced. Of two that overlap, the outer one counts.
func apply(text string, findings []finding) string {
	if len(findings) == 0 {
		return text
	}
	slices.SortStableFunc(findings, func(a, b finding) int { return cmp.Or(a.start-b.start, b.end-a.end) })
	var out strings.Builder
	out.Grow(len(text))
	copied := 0
	for _, f := range findings {
		if f.start >= copied {
			out.WriteString(text[copied:f.start])
			out.WriteString(f.replacement)
		}
		copied = max(copied, f.end)
	}
	out.WriteString(text[copied:])
	return out.String()
}

// view reads bytes as a string without copying them. What outlives the call
// that took the view must be cloned.
func view(data []byte) string { return unsafe.String(unsafe.SliceData(data), len(data)) }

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

func (w *walker) read(name string) *knownName {
	slot := len(name)
	if name != "" {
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

func isValid(text string) bool {
	data := unsafe.Slice(unsafe.StringData(text), len(text))
	return jsontext.Value(data).IsValid(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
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
		if strings.HasPrefix(previous, `"--`) && w.text[i] == '"' && w.text[i+1] != '-' &&
			!strings.Contains(previous, "=") {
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
	case w.again || len(raw) < len(`"pwd=1"`) || !hasSeparator(raw) || !w.masker.mayFind(raw):
	case raw[0] == '"':
		w.within(start, end, at)
	case raw[0] == '{' || raw[0] == '[':
		w.findings = append(w.findings, finding{start: start, end: end, replacement: quotedMask, field: at.name})
	}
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

// endOfString returns the end of the string that opens at start, or of the
// text if the string is not closed.
func endOfString(text string, start int) int {
	for i := start + 1; ; i++ {
		quote := strings.IndexByte(text[i:], '"')
		if quote < 0 {
			return len(text)
		}
		i += quote
		backslashes := 0
		for text[i-1-backslashes] == '\\' {
			backslashes++
		}
		if backslashes%2 == 0 {
			return i + 1
		}
	}
}

// endOfValue returns the end of the value that starts at start, or of the text
// if the value is not closed.
func endOfValue(text string, start int) int {
	depth := 0
	for i := start; i < len(text); i++ {
		switch c := text[i]; {
		case c == '"':
			i = endOfString(text, i) - 1
			if depth == 0 {
				return i + 1
			}
		case c == '{' || c == '[':
			depth++
		case depth == 0 && (c == ',' || c == '}' || c == ']' || c <= ' '):
			return i
		case c == '}' || c == ']':
			depth--
			if depth == 0 {
				return i + 1
			}
		}
	}
	return len(text)
}

// unquote returns what a valid JSON string says.
func unquote(quoted string) string {
	if strings.IndexByte(quoted, '\\') < 0 {
		return quoted[1 : len(quoted)-1]
	}
	text, _ := jsontext.AppendUnquote(nil, quoted) // Invalid UTF-8 is replaced.
	return view(text)
}

// scalarsOf returns a number, or the strings within a value that are no names.
func scalarsOf(raw string) []string {
	if !strings.ContainsAny(raw[:1], `"{[`) {
		return []string{raw}
	}
	var values []string
	for len(values) < maxValues {
		start := strings.IndexByte(raw, '"')
		if start < 0 {
			break
		}
		end := endOfString(raw, start)
		if !strings.HasPrefix(strings.TrimSpace(raw[end:]), ":") {
			values = append(values, unquote(raw[start:end]))
		}
		raw = raw[end:]
	}
	return values
}
