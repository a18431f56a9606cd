package mask

import (
	"slices"
	"strings"
)

// Field is what a spec says of a field that holds text.
type Field struct {
	Name, Description string
	// Owners are the names of the object that has the field: its schema's, or
	// the part of the path that leads to it.
	Owners []string
	// Siblings are the names of the object's fields.
	Siblings []string
	// Marked says that the spec calls the field a password, or sensitive.
	Marked    bool
	WriteOnly bool
	// Enumerated says that the spec lists its values, or that it is a date.
	Enumerated bool
}

// Judgement is what a spec shows of a field.
type Judgement uint8

const (
	// Ordinary is a field of which neither name nor spec suggests a secret.
	Ordinary Judgement = iota
	// Lookalike is a field that its name might get masked, and that is no secret.
	Lookalike
	// Named is a secret that its name gives away.
	Named
	// Described is a secret that only the spec gives away.
	Described
)

// Judge says whether a field is a secret.
func Judge(f *Field) Judgement {
	name := readName(f.Name)
	isSecret := f.isSecret(name)
	switch {
	case isSecret && name.rank >= secret:
		return Named
	case isSecret:
		return Described
	case name.rank >= secret, name.rank == suspect && f.isPlainKey(name):
		return Lookalike
	}
	return Ordinary
}

// IsGeneric reports whether a name such as "value" or "key" could be that of
// anything, so that it means a secret only in one place.
func IsGeneric(name string) bool {
	m := readName(name)
	return m.rank == plain && !m.qualified && m.last.is(holderWord|ordinaryWord|keyWord|codeWord)
}

// IsStore reports whether a map of that name, in an object of that schema, is
// where a store of secrets keeps them, as the data of a Secret is.
func IsStore(owner, name string) bool {
	m := readName(owner[strings.LastIndexByte(owner, '.')+1:])
	return m.rank >= secret && m.head.is(secretWord) && !m.qualified && IsGenericHolder(name)
}

// IsGenericHolder reports whether a name only says that the field has its object's content.
func IsGenericHolder(name string) bool {
	p := readPhrase(name)
	return p.last().is(holderWord) && (p.count == 1 || p.count == 2 && p.words[0].is(formWord))
}

func (f *Field) isSecret(name meaning) bool {
	p := readPhrase(f.Name)
	refersToSecret := name.last.is(ordinaryWord) && name.rank == plain &&
		p.has(passwordWord|secretWord|tokenWord|keyWord)
	switch {
	case f.Enumerated:
		return false
	case name.lookalike && name.head.is(tokenWord) && (f.Marked || !mentions(f.text(), "authenticat")):
		return false
	case f.Marked:
		return !refersToSecret
	case name.rank >= secret:
		return !f.isDescribedAsOther(name)
	case name.last.is(ordinaryWord) && name.rank == plain, p.has(publicWord):
		return false
	case f.WriteOnly && !name.last.is(identityWord):
		return true
	case name.lookalike:
		return false
	case name.head.is(keyWord) || name.rank == suspect:
		return f.isSecretKey(name)
	case IsGenericHolder(f.Name) && f.isOwnedBySecret() && !f.hasSecretSibling():
		return !mentions(f.text(), "public") && !subjectOf(f.text()).isReference
	}
	return f.isDescribedAsSecret()
}

// maxDescription is how much of a description is read.
const maxDescription = 400

func (f *Field) text() string {
	return strings.ToLower(f.Description[:min(len(f.Description), maxDescription)])
}

// isDescribedAsSecret reads the description of a field whose name shows nothing.
func (f *Field) isDescribedAsSecret() bool {
	if f.Description == "" {
		return false
	}
	text := f.text()
	if !mayHoldSecret(text) && !mentions(text, "once", "confidential", "share") {
		return false
	}
	s := subjectOf(text)
	// A bare "token" is too often a word of a text, a coin or a place in a list.
	isSure := s.rank >= secret && (!s.head.is(tokenWord) || s.isOpener) && !s.head.is(pluralWord)
	return isSure && !mentions(text, "public") && !isAboutPaging(text) || warnsOfSecret(text)
}

func warnsOfSecret(text string) bool {
	return mentions(text, "kept secret", "kept a secret", "keep it secret", "keep this secret", "keep secret",
		"kept confidential", "like a password", "treated as a secret", "treat it as a secret", "is a secret",
		"do not share", "never share", "only shown once", "shown only once",
		"only be shown once", "only displayed once", "displayed only once")
}

// isDescribedAsOther reports whether the description takes back what a secret's name says.
func (f *Field) isDescribedAsOther(name meaning) bool {
	text := f.text()
	s := subjectOf(text)
	opens := mentions(text, "authentic", "authoriz", "authoris", "bearer", "login", "log in", "secret", "credential")
	switch {
	case warnsOfSecret(text):
		return false
	case s.isReference:
		return true
	case name.rank == password:
		return false
	case s.isPublic:
		return !mentions(text, "secret", "private")
	case name.head.is(tokenWord) && !isOpener(f.Name):
		return isAboutPaging(text) || !opens && (s.isID || s.lookalike || f.isAmongPagingFields() || mentions(text,
			"idempoten", "concurren", "contract", "symbol", "blockchain", "currency", "ticker", "analyzer", "tokeniz"))
	}
	return s.isID && !opens && !name.head.is(keyWord|tokenWord)
}

// isOpener reports whether a name has a word that makes its token a credential.
func isOpener(name string) bool {
	p := readPhrase(name)
	return p.has(secretTokenWord)
}

func isAboutPaging(text string) bool {
	return mentions(text, "paginat", "paging", "next page", "previous page", "page of", "next set", "next batch",
		"more results", "continuation", "cursor", "subsequent page", "additional pages")
}

func (f *Field) isAmongPagingFields() bool {
	return strings.EqualFold(f.Name, "token") && slices.ContainsFunc(f.Siblings, func(name string) bool {
		return isOneOf(name, "hasMore", "has_more", "pageSize", "page_size", "per_page", "limit", "maxResults")
	})
}

// isPlainKey reports whether the spec shows that a key is no secret.
func (f *Field) isPlainKey(name meaning) bool {
	text := f.text()
	s := subjectOf(text)
	isPair := !name.qualified && name.head.is(keyWord) && slices.ContainsFunc(f.Siblings, isValueName)
	// One of two keys that take turns is a secret, and a table's is not.
	isTableKey := hasSuffixFold(f.Name, "key") && hasPrefixFold(f.Name, "primary") && s.rank < secret &&
		!f.hasSecondKey()
	return f.Enumerated || isPair || isTableKey || s.isReference || s.lookalike || s.isPublic || s.isID ||
		mentions(text, "public key", "publishable", "identifies", "references", "to select") && s.rank < secret
}

func (f *Field) hasSecondKey() bool {
	return slices.ContainsFunc(f.Siblings, func(other string) bool {
		return mentions(strings.ToLower(other), "secondary") && IsSecret(other)
	})
}

// isSecretKey judges a key that its name leaves open.
func (f *Field) isSecretKey(name meaning) bool {
	text := f.text()
	switch {
	case warnsOfSecret(text):
		return true
	case f.isPlainKey(name):
		return false
	case subjectOf(text).rank >= secret,
		!name.qualified && name.head.is(keyWord) && f.isOwnedBySecret() && !f.hasSecretSibling(),
		mentions(strings.ToLower(f.Name), "primary") && f.hasSecondKey():
		return true
	}
	isUsedToOpen := mentions(text, "to authenticate", "for authenticat", "to sign ", "for signing", "to encrypt",
		"to decrypt", "authorization header", "api key", "private key", "secret key", "access key") ||
		name.rank == suspect && mentions(text, "credential", "secret", "password", "private")
	isStored := mentions(text, "kms", "vault", "name of", "id of", " arn")
	return isUsedToOpen && !isStored
}

// isOwnedBySecret reports whether the field's object is a secret, as an ApiKeyResponse is.
func (f *Field) isOwnedBySecret() bool {
	return slices.ContainsFunc(f.Owners, func(owner string) bool {
		owner = owner[strings.LastIndexByte(owner, '.')+1:]
		for trimmed := true; trimmed; {
			trimmed = false
			for _, ending := range [...]string{
				"response", "request", "result", "view", "model", "dto", "entity", "object", "info", "details",
				"properties", "resource", "contract", "item", "body", "created", "create", "_", "-",
			} {
				if hasSuffixFold(owner, ending) {
					owner = owner[:len(owner)-len(ending)]
					trimmed = true
				}
			}
		}
		// The text of a token is a word, and a key for SSH or GPG is kept as its public half.
		isWord := strings.EqualFold(f.Name, "text") && readName(owner).head.is(tokenWord)
		return IsSecret(owner) && !isWord && !mentions(strings.ToLower(owner), "public", "ssh", "gpg")
	})
}

// hasSecretSibling reports whether another field is the secret, as "secret" is beside "key".
func (f *Field) hasSecretSibling() bool { return slices.ContainsFunc(f.Siblings, IsSecret) }

// subject is what the first words of a description say that a field is.
type subject struct {
	meaning
	// isID says that it is an identifier, and isReference that it is a name, a place or a kind.
	isID, isReference bool
	isPublic          bool
	isOpener          bool
}

// subjectOf reads the noun phrase that opens a description, which is in small
// letters. That of "The value of the secret" is the secret.
func subjectOf(text string) subject {
	for _, opening := range [...]string{"(optional)", "(required)", "optional.", "required.", "output only.", "input only.", "<p>", "gets or sets"} {
		text = strings.TrimPrefix(strings.TrimSpace(text), opening)
	}
	text, _, _ = strings.Cut(text, ". ")
	words := strings.Fields(strings.TrimRight(text[:indexOrEnd(text, ",;:(\n")], ". "))
	var nouns []string
	for _, word := range words {
		isFirst := len(nouns) == 0
		if isFirst &&
			isOneOf(
				word,
				"the",
				"a",
				"an",
				"this",
				"is",
				"your",
				"specifies",
				"contains",
				"represents",
				"returns",
				"gets",
			) {
			continue
		}
		if word == "of" && !isFirst && isOneOf(nouns[len(nouns)-1], "value", "content", "contents", "text") {
			nouns = nil
			continue
		}
		if endsNounPhrase(word) && !isFirst {
			break
		}
		nouns = append(nouns, word)
	}
	const longest = 6
	if len(nouns) == 0 || len(nouns) > longest ||
		isOneOf(nouns[0], "if", "when", "whether", "indicates", "true", "for", "used") {
		return subject{}
	}
	all := strings.Join(nouns, " ")
	last := nouns[len(nouns)-1]
	p := readPhrase(all)
	s := subject{meaning: readName(all), isPublic: p.has(publicWord), isOpener: p.has(secretTokenWord)}
	s.isID = isOneOf(last, "id", "ids", "identifier", "uuid", "guid", "sid")
	s.isReference = s.rank == plain &&
		isOneOf(
			last,
			"name",
			"names",
			"arn",
			"path",
			"type",
			"reference",
			"alias",
			"label",
			"date",
			"timestamp",
			"status",
		)
	return s
}

func endsNounPhrase(word string) bool {
	return isOneOf(
		word,
		"of",
		"for",
		"to",
		"using",
		"after",
		"that",
		"which",
		"used",
		"in",
		"with",
		"if",
		"when",
		"from",
		"on",
		"you",
		"is",
		"as",
		"by",
		"or",
		"and",
		"at",
		"will",
		"can",
		"must",
		"should",
		"associated",
		"needed",
		"required",
		"returned",
		"provided",
		"issued",
		"generated",
		"containing",
		"where",
		"-",
		"the",
		"a",
		"an",
		"this",
		"was",
		"has",
		"per",
	)
}

func mentions(text string, phrases ...string) bool {
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(text, phrase) })
}
