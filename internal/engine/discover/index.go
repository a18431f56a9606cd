package discover

import (
	"maps"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/toolmill/toolmill/internal/text/toolschema"

	"github.com/toolmill/toolmill/sdk"
)

// textPart is a part of a tool's text.
type textPart struct {
	// weight is what a term counts for there.
	weight float64
	// usualLength is the number of terms past which each counts for less.
	usualLength float64
}

var (
	inName      = textPart{weight: 3, usualLength: 4}
	inSummary   = textPart{weight: 2, usualLength: 7}
	inRest      = textPart{weight: 0.7, usualLength: 20}
	inArguments = textPart{weight: 0.7, usualLength: 25}
	inResponse  = textPart{weight: 0.25, usualLength: 40}
)

const (
	// argumentDepth is how many levels of a tool's arguments are read.
	argumentDepth = 2
	// ofCollection is what the collection counts for within a name.
	ofCollection = 0.6
	// verbRarity is the rarity of every verb that names an effect.
	verbRarity = 1.5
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
	index := &Index{tools: tools, postings: map[string][]posting{}, language: newLanguage(synonyms)}
	counter := newTally(index.language.fillers)
	names := make([]map[string]float32, len(tools))
	for i, tool := range tools {
		name := counter.distinct(counter.termsOf(tool.Name))
		names[i] = index.subject(name, counter.termsOf(tool.Collection))
		summary, rest := splitDescription(tool.Description)
		arguments := argumentWords(nil, toolschema.Of(tool.Schema), argumentDepth)
		counter.count(name, inName)
		counter.count(counter.termsOf(summary), inSummary)
		counter.count(counter.termsOf(rest, tool.Collection), inRest)
		counter.count(counter.distinct(counter.termsOf(arguments...)), inArguments)
		counter.count(counter.distinct(counter.termsOf(tool.Outline)), inResponse)
		counter.endTool(i)
	}
	for text, term := range counter.terms {
		if term.postings != nil {
			index.postings[text] = term.postings
		}
	}
	index.weigh(names)
	index.terms = slices.Sorted(maps.Keys(index.postings))
	return index
}

// subject weighs the terms of a name by how much they say of what it is about.
// An effect's verbs say nothing of that, and the collection's name little.
func (index *Index) subject(name, collection []*tallied) map[string]float32 {
	weights := map[string]float32{}
	for _, term := range name {
		isVerb := index.language.verbs[term.text] != 0
		switch {
		case isVerb, index.language.forms[term.text], strings.ContainsFunc(term.text, unicode.IsDigit):
		case slices.Contains(collection, term):
			weights[term.text] = ofCollection
		default:
			weights[term.text] = 1
		}
	}
	return weights
}

// argumentWords appends the names and the listed values of a schema's properties.
func argumentWords(all []string, schema toolschema.Schema, depth int) []string {
	for name, property := range schema.Properties() {
		all = append(all, name, property.Keyword("enum").Raw)
		if depth > 1 {
			all = argumentWords(all, property, depth-1)
		}
	}
	return all
}

// splitDescription returns a description's first sentence, and the start of the rest.
func splitDescription(description string) (summary, rest string) {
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
func (index *Index) weigh(names []map[string]float32) {
	rarity := func(term string) float32 {
		// An API that seldom says "post" for "create" means no more by it.
		if index.language.verbs[term] != 0 {
			return verbRarity
		}
		having := float64(len(index.postings[term]))
		return float32(math.Log(1 + (float64(len(index.tools))-having+0.5)/(having+0.5)))
	}
	for term, postings := range index.postings {
		r := rarity(term)
		for i := range postings {
			postings[i].score *= r
		}
	}
	for tool, name := range names {
		var total float32
		for _, term := range slices.Sorted(maps.Keys(name)) {
			total += name[term] * rarity(term)
		}
		for term, weight := range name {
			postings := index.postings[term]
			i, _ := slices.BinarySearchFunc(postings, tool, func(p posting, tool int) int { return int(p.tool) - tool })
			postings[i].ofName = weight * rarity(term) / total
		}
	}
}
