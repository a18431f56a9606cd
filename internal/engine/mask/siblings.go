package mask

import "strings"

// maxLabel is the length of the longest string that is read as a name.
const maxLabel = 200

// siblings is what the members of one object say about each other. A name
// alone does not show that "value" is secret in {"name":"password","value":"x"}.
type siblings struct {
	// labels are the strings that name what the object's value is.
	labels     [4]string
	labelCount int
	hasValue   bool
	// flagged says that a member such as "isSecret" is true.
	flagged bool
	// kind is that of a manifest, as Kubernetes and its like have them.
	kind string
	// isWebKey says that the object is a JSON Web Key.
	isWebKey bool
	// hasRandomKey and grants together make the object an API key.
	hasRandomKey, grants bool
}

// role is what a member can say about its siblings.
type role uint8

const (
	noRole role = iota
	valueRole
	labelRole
	// keyRole is a label that may also be an API key.
	keyRole
	flagRole
	kindRole
	webKeyRole
	grantRole
)

// webKeyType is the member that every JSON Web Key has.
const webKeyType = "kty"

func roleOf(name string) role {
	switch {
	case isValueName(name):
		return valueRole
	case strings.EqualFold(name, "key"):
		return keyRole
	case isLabelName(name):
		return labelRole
	case name == "kind":
		return kindRole
	case name == webKeyType:
		return webKeyRole
	case isOneOf(name, "secret", "isSecret", "is_secret", "sensitive", "isSensitive", "is_sensitive", "secure",
		"secured", "masked"):
		return flagRole
	case isOneOf(name, "scopes", "actions", "permissions", "capability", "capabilities", "acl", "expiresAt", "expires_at",
		"lastUsedAt", "last_used_at", "revoked"):
		return grantRole
	}
	return noRole
}

// note takes in a member by its role and its value as JSON.
func (s *siblings) note(r role, raw string) {
	isText := raw[0] == '"' && len(raw) <= maxLabel
	switch {
	case r == valueRole:
		s.hasValue = true
	case r == flagRole:
		s.flagged = s.flagged || raw == "true"
	case r == grantRole:
		s.grants = true
	case !isText:
	case r == kindRole:
		s.kind = unquote(raw)
	case r == webKeyRole:
		s.isWebKey = true
	case s.labelCount < len(s.labels):
		s.labels[s.labelCount] = unquote(raw)
		s.labelCount++
		s.hasRandomKey = s.hasRandomKey || r == keyRole && looksRandom(unquote(raw))
	}
}

// matter reports whether the members may make a secret of one of them.
func (s *siblings) matter() bool {
	isPair := s.hasValue && (s.flagged || s.labelCount > 0)
	isManifest := s.kind == "Secret" || s.kind == "SecretList"
	return isPair || isManifest || s.isWebKey || s.isAPIKey()
}

func (s *siblings) isAPIKey() bool { return s.hasRandomKey && s.grants && !s.hasValue }

// labelled returns the place that the labels give to the object's value.
func (m *Masker) labelled(s *siblings) place {
	var best place
	for _, label := range s.labels[:s.labelCount] {
		at := m.enterPath(label)
		at.subject = label
		if strings.EqualFold(label, "SecureString") {
			at.verdict = ifText
		}
		if at.verdict >= best.verdict {
			best = at
		}
	}
	if s.flagged && best.verdict < ifScalar {
		best.verdict = ifScalar
	}
	return best
}

// readAgain reads those members of an object that their siblings make secret.
func (w *walker) readAgain(start int, outer place, s siblings, depth int) {
	var labelled place
	if s.hasValue {
		labelled = w.masker.labelled(&s)
	}
	w.again = true
	for i := w.next(start + 1); w.text[i] != '}'; {
		nameEnd := endOfString(w.text, i)
		at := place{name: unquote(w.text[i:nameEnd])}
		valueStart := w.next(nameEnd)
		switch {
		case matches(w.masker.Reveal, outer.name, at.name) != "":
		case isValueName(at.name) && labelled.verdict == revealed:
			w.forget(valueStart, endOfValue(w.text, valueStart))
		case isValueName(at.name):
			at = labelled
		case s.kind == "Secret" && isManifestData(at.name):
			at.verdict = leaves
		case s.kind == "SecretList" && at.name == "items":
			at.manifest = true
		case s.isWebKey && isOneOf(at.name, "d", "p", "q", "dp", "dq", "qi", "k"),
			s.isAPIKey() && strings.EqualFold(at.name, "key"):
			at.verdict = ifText
		}
		// Only a field that is named by its parent can lie within a value that is no secret itself.
		mayHoldField := at.subject != "" && len(w.masker.Fields) > 0
		if at.verdict != byContent || at.manifest || mayHoldField {
			i = w.next(w.value(valueStart, at, depth+1))
		} else {
			i = w.next(endOfValue(w.text, valueStart))
		}
	}
	w.again = false
}

// forget drops the findings within a value that turns out to be revealed.
func (w *walker) forget(start, end int) {
	for i := len(w.findings) - 1; i >= 0 && w.findings[i].end > start; i-- {
		if w.findings[i].start < end {
			w.findings = append(w.findings[:i], w.findings[i+1:]...)
		}
	}
}

func isManifestData(name string) bool { return name == "data" || name == "stringData" }

// isLabelName knows the members that say what a pair's value is.
func isLabelName(name string) bool {
	if hasSuffixFold(name, "name") {
		kind := strings.TrimSuffix(name[:len(name)-len("name")], "_")
		return isOneOf(kind, "", "header", "key", "parameter", "option", "variable", "property", "field")
	}
	return isOneOf(name, "key", "field", "path", "alias", "type", "label", "id",
		"header", "variable", "parameter", "parameterKey", "option", "setting", "property")
}

// isValueName knows the members that hold a pair's value, or a side of a change to it.
func isValueName(name string) bool {
	return hasSuffixFold(name, "value") || isOneOf(name, "values", "val", "before", "after", "sent", "now")
}
