package main

import (
	"cmp"
	_ "embed"
	"fmt"
	"io"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"
)

// phrasings are model-labelled: a model wrote each task in everyday words
// without seeing any tool, and then picked the tools that do it. A line is the
// API, the task and those tools, separated by tabs.
var (
	//go:embed testdata/search-tuning.tsv
	tuningPhrasings string
	// The held-out half must never be looked at to change the search.
	//go:embed testdata/search-held-out.tsv
	heldOutPhrasings string
)

const shortlist = 5

// searchScore counts the phrasings for which a right tool is on the shortlist.
type searchScore struct {
	phrasings, ours, baseline int
	times                     []float64
}

func (a *searchScore) add(b searchScore) {
	a.phrasings, a.ours, a.baseline = a.phrasings+b.phrasings, a.ours+b.ours, a.baseline+b.baseline
}

func (a *searchScore) cells() string {
	return fmt.Sprintf("%d of %d | %d of %d", a.ours, a.phrasings, a.baseline, a.phrasings)
}

func searchTable(s setup, out io.Writer) error {
	if !s.wants("search") {
		return nil
	}
	misses := io.Discard
	if s.misses {
		misses = out
	}
	_, err := searchReport(s, out, misses)
	return err
}

// searchReport prints how well search-tools finds a tool for a task, beside
// plain BM25, and returns the score on the held-out half. Missed phrasings of
// the tuning half are written to misses.
func searchReport(s setup, out, misses io.Writer) (searchScore, error) {
	var tuning, heldOut searchScore
	umbraco, err := s.build("servers/umbraco-mcp")
	if err != nil {
		return heldOut, err
	}
	toolmill, err := s.build(toolmillCommand)
	if err != nil {
		return heldOut, err
	}
	// No call goes upstream, but each server is given a loopback one all the same.
	u, err := newUpstream(nil)
	if err != nil {
		return heldOut, err
	}
	defer u.close()
	serve := func(name, spec string) (with, without *program) {
		without = &program{
			name: name + ", no synonyms",
			argv: []string{toolmill, "serve", "--base-url", u.url(), "--spec", spec},
		}
		with = without.with("--config", filepath.Join(s.root, "openapi", strings.ToLower(name), "toolmill.yaml"))
		with.name = name
		return with, without
	}
	gitea, bareGitea := serve("Gitea", s.shared("specs", "gitea.json"))
	github, bareGitHub := serve("GitHub", s.githubSpec())
	fmt.Fprintf(
		out,
		"| Search: a right tool in the first %d | Tools | Held out | BM25 | Tuning | BM25 | First search | Later ones, median |\n|---|--:|--:|--:|--:|--:|--:|--:|\n",
		shortlist,
	)
	for _, api := range []*program{{name: "Umbraco", argv: []string{umbraco, "--demo"}}, gitea, github, bareGitea, bareGitHub} {
		platform, _, bare := strings.Cut(api.name, ",")
		if bare {
			misses = io.Discard
		}
		api.env = []string{}
		api.dir = s.dir
		var plain *bm25
		var tuned, held searchScore
		err := api.drive(func(c *client) error {
			plain = newBM25(c.list)
			return nil
		})
		if err == nil {
			err = api.with("--discovery").drive(func(c *client) (err error) {
				if tuned, err = score(c, plain, platform, tuningPhrasings, misses); err == nil {
					held, err = score(c, plain, platform, heldOutPhrasings, io.Discard)
				}
				return err
			})
		}
		if err != nil {
			return heldOut, err
		}
		later := slices.Sorted(slices.Values(slices.Concat(tuned.times[1:], held.times)))
		fmt.Fprintf(
			out,
			"| %s | %d | %s | %s | %s ms | %s ms |\n",
			api.name,
			len(plain.names),
			held.cells(),
			tuned.cells(),
			digits(tuned.times[0]),
			digits(median(later)),
		)
		if !bare {
			tuning.add(tuned)
			heldOut.add(held)
		}
	}
	_, err = fmt.Fprintf(out, "| All three, with synonyms | | %s | %s | | |\n", heldOut.cells(), tuning.cells())
	return heldOut, err
}

func score(c *client, plain *bm25, api, phrasings string, misses io.Writer) (s searchScore, err error) {
	for line := range strings.Lines(phrasings) {
		cells := strings.Split(strings.TrimSpace(line), "\t")
		if cells[0] != api {
			continue
		}
		task := cells[1]
		right := strings.Fields(cells[2])
		isRight := func(name string) bool { return slices.Contains(right, name) }
		if i := slices.IndexFunc(right, func(name string) bool { return !slices.Contains(plain.names, name) }); i >= 0 {
			return s, fmt.Errorf("%s has no tool %s", api, right[i])
		}
		text, err := c.ask("search-tools", fmt.Sprintf(`{"query":%q,"limit":%d}`, task, shortlist))
		if err != nil {
			return s, err
		}
		s.phrasings, s.times = s.phrasings+1, append(s.times, milliseconds(c.took))
		if found := gjson.Get(
			text,
			"items.#.name",
		); slices.ContainsFunc(
			found.Array(),
			func(name gjson.Result) bool { return isRight(name.Str) },
		) {
			s.ours++
		} else {
			fmt.Fprintf(misses, "%s: %q found %s, not %s\n", api, task, found.Raw, right)
		}
		if slices.ContainsFunc(plain.search(task), isRight) {
			s.baseline++
		}
	}
	return s, nil
}

// bm25 is the textbook baseline, over each tool's name and description, with
// k1 = 1.2 and b = 0.75.
type bm25 struct {
	names  []string
	texts  [][]string
	having map[string]float64
	mean   float64
}

func plainWords(text string) []string {
	return strings.FieldsFunc(
		strings.ToLower(text),
		func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) },
	)
}

func newBM25(list gjson.Result) *bm25 {
	b := &bm25{having: map[string]float64{}}
	tools := list.Array()
	for _, tool := range tools {
		name := tool.Get("name").Str
		text := plainWords(name + " " + tool.Get("description").Str)
		b.names, b.texts, b.mean = append(
			b.names,
			name,
		), append(
			b.texts,
			text,
		), b.mean+float64(
			len(text),
		)/float64(
			len(tools),
		)
		for _, word := range slices.Compact(slices.Sorted(slices.Values(text))) {
			b.having[word]++
		}
	}
	return b
}

func (b *bm25) search(query string) []string {
	scores := map[string]float64{}
	for _, word := range plainWords(query) {
		rarity := math.Log(1 + (float64(len(b.names))-b.having[word]+0.5)/(b.having[word]+0.5))
		for i, text := range b.texts {
			var n float64
			for _, other := range text {
				if other == word {
					n++
				}
			}
			scores[b.names[i]] += rarity * n * 2.2 / (n + 1.2*(0.25+0.75*float64(len(text))/b.mean))
		}
	}
	return slices.SortedStableFunc(slices.Values(b.names), func(x, y string) int { return cmp.Compare(scores[y], scores[x]) })[:shortlist]
}
