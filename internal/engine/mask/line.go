package mask

import (
	"slices"
	"strings"

	"github.com/toolmill/toolmill/sdk"
)

// Line masks the words of a command line that may never have been parsed. It
// hides more than a [Masker] does, since such words can be in any notation: where
// the end of a secret cannot be told, the rest of the word goes with it.
type Line struct {
	// Secrets are the texts that were masked so far.
	Secrets []string

	flags []string
	// hasSecretName says that a word names a secret, which a pair keeps under "value".
	hasSecretName bool
}

// NewLine returns the masker of a line. Flags are further flags that take a
// secret, such as "-P".
func NewLine(words []string, flags ...string) *Line {
	var m Masker
	hasSecretName := func(word string) bool {
		for name := range strings.FieldsFuncSeq(word, func(r rune) bool { return r > '~' || !isNameByte(byte(r)) }) {
			if !strings.HasPrefix(name, "-") && (m.enterPath(name).verdict >= ifText || hasSecretPrefix(name)) {
				return true
			}
		}
		return false
	}
	return &Line{flags: flags, hasSecretName: slices.ContainsFunc(words, hasSecretName)}
}

// hasSecretPrefix knows a name such as "credentials.url", which lies among secrets.
func hasSecretPrefix(name string) bool {
	prefix, _, dotted := strings.Cut(name, ".")
	return dotted && IsSecret(prefix)
}

// Words returns the words with their secrets masked.
func (l *Line) Words(words []string) []string {
	masked := slices.Clone(words)
	for i := 0; i < len(words); i++ {
		flag, value, joined := strings.Cut(words[i], "=")
		isFlag := strings.HasPrefix(flag, "-") && !strings.ContainsAny(flag, " {")
		hides := isFlag && l.isSecret(flag)
		switch {
		case hides && joined:
			masked[i] = flag + "=" + l.hide(value)
		case hides && i+1 < len(words):
			i++
			masked[i] = l.hide(words[i])
		case isFlag && joined && strings.HasPrefix(flag, "--"):
			masked[i] = flag + "=" + l.Text(value)
		default:
			masked[i] = l.Text(words[i])
		}
	}
	return masked
}

// Text masks one word of the line, or text that may quote it.
func (l *Line) Text(text string) string {
	m := Masker{wholeObjects: true}
	if l.hasSecretName {
		m.Fields = []string{"value"}
	}
	if strings.ContainsAny(text, "{[") && isValid(text) {
		findings := m.findInJSON(text, 0)
		for _, f := range findings {
			l.Secrets = append(l.Secrets, f.values...)
		}
		return apply(text, findings)
	}
	start := l.startOfSecret(text)
	for _, f := range m.find(text) {
		start = min(start, f.start)
	}
	if start == len(text) {
		return text
	}
	return text[:start] + l.hide(text[start:])
}

// startOfSecret returns the place after the first name=, "name": or --name that
// is a secret's, or the end of the text.
func (l *Line) startOfSecret(text string) int {
	for start := 0; start < len(text); start++ {
		end := start
		for end < len(text) && isNameByte(text[end]) {
			end++
		}
		name := text[start:end]
		start = end
		rest := strings.TrimLeft(text[end:], `\"' `)
		assigns := strings.HasPrefix(rest, ":") || strings.HasPrefix(rest, "=")
		switch {
		case len(name) > len("-x") && slices.Contains(l.flags, name[:len("-x")]):
			return end - len(name) + len("-x") // A short flag needs no space before its value.
		case name == "" || rest == "":
		case assigns && l.isSecret(name):
			return len(text) - len(rest) + 1
		case strings.HasPrefix(name, "-") && l.isSecret(name):
			return end + 1
		}
	}
	return len(text)
}

func (l *Line) isSecret(name string) bool {
	var m Masker
	bare := strings.TrimLeft(name, "-")
	return slices.Contains(l.flags, name) || m.enterPath(bare).verdict >= ifText ||
		l.hasSecretName && strings.EqualFold(bare, "value")
}

func (l *Line) hide(secret string) string {
	l.Secrets = append(l.Secrets, strings.TrimSpace(secret))
	return sdk.Mask
}
