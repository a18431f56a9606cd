// Package mask hides secrets in all that a server shows or records: results,
// failures, previews and logs. It holds the one list of words by which the
// servers and the generator tell a secret from its look-alikes.
//
// A secret is found in four ways: by a mark that the spec or the author gave
// its field, by its name or the name beside it, by its form, and by its value
// where that is known. Masking never touches what a handler reads or sends.
package mask

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolmill/toolmill/internal/text/rawjson"
)

// Masker hides secrets. Its zero value goes by names and forms alone. An entry
// of Fields, NotSecret or Reveal is a name, "parent.name" or "parent.*".
type Masker struct {
	// Fields are secret whatever they are called.
	Fields []string
	// NotSecret are named as secrets are, and are known to be none.
	NotSecret []string
	// Reveal are shown though they are secret.
	Reveal []string
	// Credentials are the server's own. They are masked wherever they turn up,
	// also in a field that is revealed.
	Credentials []string
	// Values are the secrets of one call, which an answer or a URL may repeat.
	Values []string

	// wholeObjects masks all of an object that is named as a secret is.
	wholeObjects bool
}

// maxValues bounds the secrets of one text that are looked for in others, each
// of which costs a search. Their own fields are masked in any case.
const maxValues = 64

// Learn adds the secrets that JSON holds to the Values.
func (m *Masker) Learn(value jsontext.Value) {
	var learnt []string
	for _, f := range m.find(view(value)) {
		for _, text := range f.values[:min(len(f.values), maxValues-len(learnt))] {
			learnt = append(learnt, strings.Clone(text))
		}
	}
	if learnt != nil {
		m.Values = slices.Concat(m.Values, learnt)
	}
	// A secret that holds another must go first.
	slices.SortFunc(m.Values, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
}

// JSON masks a value, which need not be valid. It returns the value itself if
// that holds no secret.
func (m *Masker) JSON(value jsontext.Value) jsontext.Value {
	return m.knownInJSON(applyToBytes(value, m.find(view(value))))
}

// Text masks text of any kind, such as a message or a URL.
func (m *Masker) Text(text string) string {
	return m.known(apply(text, m.find(text)))
}

// find returns the secrets that a text shows by their names or forms.
func (m *Masker) find(text string) []finding {
	if !m.mayFind(text) {
		return nil
	}
	return m.findInString(text, 0)
}

// mayFind is false for most text that holds no secret, and never for other text.
func (m *Masker) mayFind(text string) bool {
	if text == "" || slices.Contains(m.Reveal, Everything) {
		return false
	}
	for _, field := range m.Fields {
		name := strings.TrimSuffix(field, ".*")
		name = name[strings.LastIndexByte(name, '.')+1:]
		isScanned := hasSuffixFold(name, "password") || hasSuffixFold(name, "secret") ||
			hasSuffixFold(name, "token") || hasSuffixFold(name, "key")
		if !isScanned && mayHoldName(text, name) {
			return true
		}
	}
	return mayHoldSecret(text)
}

// mayHoldName looks for a name, in any letter case, from its rarest letter.
func mayHoldName(text, name string) bool {
	if name == "" || strings.ContainsFunc(name, isEscapable) {
		return true
	}
	const commonFirst = "eatiodcnsrlbfumphgyvkwxjqz"
	offset, rarest := 0, -1
	for i := range len(name) {
		if rank := strings.IndexByte(commonFirst, name[i]|0x20); rank > rarest {
			offset, rarest = i, rank
		}
	}
	for _, letter := range [...]byte{name[offset], name[offset] ^ 0x20} {
		for at := offset; at < len(text); at++ {
			distance := strings.IndexByte(text[at:], letter)
			if distance < 0 {
				break
			}
			at += distance
			if hasPrefixFold(text[at-offset:], name) {
				return true
			}
		}
	}
	return false
}

func applyToBytes(data []byte, findings []finding) []byte {
	if len(findings) == 0 {
		return data
	}
	return []byte(apply(view(data), findings))
}

func (m *Masker) knowsValues() bool { return len(m.Credentials)+len(m.Values) > 0 }

// known masks the Credentials and Values, in whatever form the text holds them.
func (m *Masker) known(text string) string {
	return Known(Known(text, m.Credentials...), m.Values...)
}

// knownInJSON masks the Credentials and Values within the strings of JSON.
func (m *Masker) knownInJSON(value jsontext.Value) jsontext.Value {
	if !m.knowsValues() {
		return value
	}
	text := view(value)
	var findings []finding
	for end := 0; ; {
		start := bytes.IndexByte(value[end:], '"')
		if start < 0 {
			return applyToBytes(value, findings)
		}
		start += end
		end = endOfString(text, start)
		if end-start < len(`"x"`) {
			continue
		}
		content := unquote(text[start:end])
		masked := m.known(content)
		if masked == content {
			continue
		}
		// A field keeps its name, even where the password is "password".
		isName := strings.HasPrefix(strings.TrimSpace(text[end:]), ":")
		if isName && (len(content) < MinSecret || m.isFieldName(content)) {
			continue
		}
		findings = append(findings, finding{start: start, end: end, replacement: string(rawjson.Quote(masked))})
	}
}

// isFieldName tells the name of a secret field from a secret that is used as a name.
func (m *Masker) isFieldName(name string) bool {
	p := readPhrase(name)
	return matches(m.Fields, "", name) != "" || p.count == 1 && IsSecret(name) && looksLikeWords(strings.ToLower(name))
}
