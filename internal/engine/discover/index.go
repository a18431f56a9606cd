package discover

import (
	"maps"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"

	"github.com/toolmill/toolmill/sdk"
)

// A term counts by where it stands in a tool's text.
const (
	inName      = 3.0
	inSummary   = 2.0
	inRest      = 0.7
	inArguments = 0.7
	inResponse  = 0.25
	// ofCollection is what the collection counts for within a name.
	ofCollection = 0.6
	verbRarity   = 1.5
	// saturation is BM25's k1: how soon more of one term stops counting.
	saturation = 1.5
	// maxIndexed is how much of a description is read. Later text is detail.
	maxIndexed = 600
)

// Index finds tools by a description of the task. It is BM25 over weighted
// fields, with word forms, synonyms and the task's intent.
type Index struct {
	tools    []*sdk.Tool
	postings map[string][]posting
	// terms are the keys of postings in order, to find one by its start.
	terms    []string
	language *language
}

// posting is one term in one tool.
type posting struct {
	tool  int32
	score float32
	// ofName is the term's share in what the tool's name says.
	ofName float32
}

// NewIndex indexes tools. Each group of synonyms starts with the API's own word
// or phrase, and goes on with what people say for it.
func NewIndex(tools []*sdk.Tool, synonyms [][]string) *Index {
	x := &Index{tools: tools, postings: map[string][]posting{}, language: newLanguage(synonyms)}
	t := newTally(x.language.fillers)
	names := make([]map[string]float32, len(tools))
	for i, tool := range tools {
		name := t.distinct(t.termsOf(tool.Name))
		names[i] = x.subject(name, t.termsOf(tool.Collection))
		summary, rest := split(tool.Description)
		t.count(name, inName, 4)
		t.count(t.termsOf(summary), inSummary, 7)
		t.count(t.termsOf(rest, tool.Collection), inRest, 20)
		t.count(t.distinct(t.termsOf(argumentWords(nil, gjson.Parse(tool.Schema), 2)...)), inArguments, 25)
		t.count(t.distinct(t.termsOf(tool.Outline)), inResponse, 40)
		t.post(i)
	}
	for text, term := range t.terms {
		if term.postings != nil {
			x.postings[text] = term.postings
		}
	}
	x.weigh(names)
	x.terms = slices.Sorted(maps.Keys(x.postings))
	return x
}

// subject weighs the terms of a name by how much they say of what it is about.
// An effect's verbs say nothing of that, and the collection's name little.
func (x *Index) subject(name, collection []*tallied) map[string]float32 {
	weights := map[string]float32{}
	for _, term := range name {
		switch {
		case x.language.verbs[term.text] != 0 || x.language.forms[term.text] || strings.ContainsFunc(term.text, unicode.IsDigit):
		case slices.Contains(collection, term):
			weights[term.text] = ofCollection
		default:
			weights[term.text] = 1
		}
	}
	return weights
}

// argumentWords appends the names and the listed values of a schema's properties.
func argumentWords(all []string, schema gjson.Result, depth int) []string {
	for name, property := range schema.Get("properties").ForEach {
		all = append(all, name.Str, property.Get("enum").Raw)
		if depth > 1 {
			all = argumentWords(all, property, depth-1)
		}
	}
	return all
}

// split returns a description's first sentence, and the start of the rest.
func split(description string) (summary, rest string) {
	description = description[:min(len(description), maxIndexed)]
	end := len(description)
	for _, stop := range []string{". ", "\n"} {
		if i := strings.Index(description, stop); i >= 0 {
			end = min(end, i)
		}
	}
	return description[:end], description[end:]
}

// weigh makes a rare term count for more.
func (x *Index) weigh(names []map[string]float32) {
	rarity := func(term string) float32 {
		// An API that seldom says "post" for "create" means no more by it.
		if x.language.verbs[term] != 0 {
			return verbRarity
		}
		having := float64(len(x.postings[term]))
		return float32(math.Log(1 + (float64(len(x.tools))-having+0.5)/(having+0.5)))
	}
	for term, postings := range x.postings {
		r := rarity(term)
		for i := range postings {
			postings[i].score *= r
		}
	}
	for tool, name := range names {
		var said float32
		for _, term := range slices.Sorted(maps.Keys(name)) {
			said += name[term] * rarity(term)
		}
		for term, weight := range name {
			postings := x.postings[term]
			i, _ := slices.BinarySearchFunc(postings, tool, func(p posting, tool int) int { return int(p.tool) - tool })
			postings[i].ofName = weight * rarity(term) / said
		}
	}
}
