package discover

import (
	"maps"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/toolmill/toolmill/sdk"
)

// How surely a word of a query means a term.
const (
	asSynonym  = 0.9
	asEveryday = 0.7
	// asIntent is for the verbs that the query's opening implies.
	asIntent = 0.5
	// asName is for a word that is likely some thing's name, or part of a phrase.
	asName = 0.35
)

// maxGap is how many words may stand within a phrase: take the old page down.
const maxGap = 4

// language reads a query.
type language struct {
	fillers, forms, objects map[string]bool
	intents                 map[string]intent
	// verbs has the effect of each term that APIs name one by.
	verbs map[string]sdk.Effect
	// phrases holds what people say, by its first term.
	phrases map[string][]phrase
}

// phrase is what people say, and the terms of an API that they mean by it.
type phrase struct {
	said, meant []string
	weight      float32
	// form, if set, is the only form of the word that means it.
	form string
}

func newLanguage(synonyms [][]string) *language {
	l := &language{
		fillers: set(fillers),
		forms:   set(forms),
		objects: set(objects),
		intents: map[string]intent{},
		verbs:   map[string]sdk.Effect{},
		phrases: map[string][]phrase{},
	}
	for entry := range strings.Lines(strings.TrimSpace(everyday)) {
		meant, list, _ := strings.Cut(entry, ":")
		for said := range strings.FieldsSeq(list) {
			l.addPhrase(said, meant, asEveryday)
		}
	}
	for _, group := range synonyms {
		for _, said := range group[min(1, len(group)):] {
			l.addPhrase(said, group[0], asSynonym)
		}
	}
	for _, i := range intents() {
		for word := range strings.FieldsSeq(i.openings) {
			l.intents[word] = i
		}
		for _, term := range stems(i.verbs) {
			l.verbs[term] = i.effect
		}
	}
	return l
}

// addPhrase records that people say one thing where an API says another.
func (l *language) addPhrase(said, meant string, weight float32) {
	p := phrase{said: stems(said), meant: stems(meant), weight: weight}
	switch shape := shapeOf(said); {
	case shape != "":
		p.said = []string{shape}
	case len(p.said) == 0:
		return
	case len(p.said) == 1 && strings.HasSuffix(said, "ed"):
		// "Deleted pages" asks for the recycle bin, and "delete pages" does not.
		p.form = strings.ToLower(said)
	}
	l.phrases[p.said[0]] = append(l.phrases[p.said[0]], p)
}

// shapeOf returns one example that stands for all values of a kind, such as "#1"
// for the number of an issue, or "" for an ordinary word.
func shapeOf(word string) string {
	word = strings.TrimRight(word, `.,?!:;"')`)
	extension := strings.ToLower(path.Ext(word))
	switch {
	case len(word) < 2 || strings.Contains(word, " "):
		return ""
	case word[0] == '#' && unicode.IsDigit(rune(word[1])):
		return "#1"
	case extension != "" && unicode.IsDigit(rune(strings.TrimPrefix(word, "v")[0])):
		return "v1.0"
	case extension != "":
		return "a" + extension
	case strings.Contains(word, "/"):
		return "a/b"
	default:
		return ""
	}
}

// token is a word of a query, and how likely it is to mean itself.
type token struct {
	word, term string
	weight     float32
}

func (l *language) tokens(query string) (all []token) {
	for i, field := range strings.Fields(query) {
		shape := shapeOf(field)
		weight := float32(1)
		if shape != "" {
			all = append(all, token{shape, shape, 0})
		}
		looksLikeName := i > 0 && (unicode.IsUpper(rune(field[0])) || field[0] == '"')
		if shape != "" || looksLikeName {
			weight = asName
		}
		for _, word := range words(field) {
			all = append(all, token{word, stem(word), weight})
			if l.fillers[word] {
				all[len(all)-1].weight = 0
			}
		}
	}
	return all
}

// read returns the terms that a query may mean, each with how surely, and the
// effect that its opening asks for, if any.
func (l *language) read(query string) (terms map[string]float32, effect sdk.Effect) {
	terms = map[string]float32{}
	mean := func(weight float32, meant ...string) {
		for _, term := range meant {
			terms[term] = max(terms[term], weight)
		}
	}
	tokens := l.tokens(query)
	for i, t := range tokens {
		for _, p := range l.phrases[t.term] {
			at := p.find(tokens, i)
			hasForm := p.form == "" || p.form == t.word
			if at == nil || !hasForm {
				continue
			}
			mean(p.weight, p.meant...)
			// Side by side, the words of a phrase seldom mean themselves.
			sideBySide := len(at) > 1 && at[len(at)-1] < i+len(at)
			if sideBySide {
				for _, j := range at {
					tokens[j].weight = min(tokens[j].weight, 2*asName)
				}
			}
		}
	}
	for i, t := range tokens {
		mean(t.weight, t.term)
		if i > 0 {
			mean(1, stem(tokens[i-1].word+t.word))
		}
	}
	asked := l.intent(tokens)
	effect = asked.effect
	mean(asIntent, stems(asked.verbs)...)
	// A question about what changed does not ask for a change.
	maps.DeleteFunc(terms, func(term string, _ float32) bool {
		termEffect := l.verbs[term]
		if effect == 0 || termEffect == 0 {
			return false
		}
		return (effect == sdk.Read) != (termEffect == sdk.Read)
	})
	return terms, effect
}

// intent goes by a query's first telling word. One that it does not know is an
// order if an object follows it, as in "star this repo".
func (l *language) intent(tokens []token) intent {
	at := slices.IndexFunc(tokens, func(t token) bool { return l.intents[t.word].effect != 0 || !l.fillers[t.word] })
	if at < 0 {
		return intent{}
	}
	var next token
	if at+1 < len(tokens) {
		next = tokens[at+1]
	}
	for _, opening := range []string{tokens[at].word + "-" + next.word, tokens[at].word} {
		if known, ok := l.intents[opening]; ok {
			return known
		}
	}
	if l.objects[next.word] || shapeOf(next.word) != "" {
		return intent{effect: someWrite, verbs: "create add update edit"}
	}
	return intent{verbs: "get list"}
}

// someWrite is the effect of an order that does not say which write it is.
const someWrite = sdk.Delete + 1

// find returns where the phrase's words stand, given that of its first.
func (p phrase) find(tokens []token, first int) []int {
	at := []int{first}
	for _, term := range p.said[1:] {
		from := at[len(at)-1] + 1
		following := tokens[from:min(from+maxGap+1, len(tokens))]
		gap := slices.IndexFunc(following, func(t token) bool { return t.term == term })
		if gap < 0 {
			return nil
		}
		at = append(at, from+gap)
	}
	return at
}
