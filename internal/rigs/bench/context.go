package main

import (
	"fmt"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tiktoken-go/tokenizer/codec"
)

// contextSuite counts what a model has to read: the tool list, and all that
// one task takes. The counts are exact, so each is taken once.
func contextSuite(s setup) (*suite, error) {
	suite, err := umbracoSuite(s)
	if err != nil {
		return nil, err
	}
	ours := suite.ours
	list := func(p *program) (text string, err error) {
		err = p.drive(func(c *client) error {
			text = c.list.Raw
			return nil
		})
		return text, err
	}
	task := func(shown string) func(*program) (string, error) {
		return func(p *program) (string, error) {
			if p == ours {
				p = p.with("--discovery")
			}
			return editPage(p, shown)
		}
	}
	suite.measures = nil
	suite.exact = true
	for _, row := range []struct {
		name string
		read func(*program) (string, error)
	}{
		{"Context: the whole tool list", list},
		{"Context: a task with --discovery, tool list included", task("@this")},
		{"Context: the same, of the list only names, descriptions and input schemas",
			task("#.{name,description,inputSchema}")},
	} {
		suite.measures = append(suite.measures,
			measure{quantity: quantity{name: row.name + ", bytes"}, take: func(p *program) (float64, error) {
				text, err := row.read(p)
				return float64(len(text)), err
			}},
			measure{quantity: quantity{name: row.name + ", tokens"}, take: func(p *program) (float64, error) {
				text, err := row.read(p)
				if err != nil {
					return 0, err
				}
				tokens, err := codec.NewO200kBase().Count(text)
				return float64(tokens), err
			}})
	}
	return suite, nil
}

// editPage finds a page, changes a property and publishes, and returns what
// the model read: the instructions, the part of the tool list that shown
// picks, and each result's text. With discovery it first searches for each
// tool and has it described.
func editPage(p *program, shown string) (string, error) {
	var read strings.Builder
	err := p.drive(func(c *client) error {
		read.WriteString(c.instructions + c.list.Get(shown).Raw)
		discovers := c.list.Get(`#(name=="search-tools")`).Exists()
		for _, step := range []struct{ wish, via, tool, args string }{
			{"find a page by name", "call-read-tool", "search-document", `{"query":"About"}`},
			{"change a property of a page", "call-write-tool", "update-document-properties",
				`{"id":"` + pageID + `","properties":[{"alias":"title","value":"Our story"}]}`},
			{"publish a page", "call-write-tool", "publish-document",
				`{"id":"` + pageID + `","data":{"publishSchedules":[{"culture":null}]}}`},
		} {
			calls := [][2]string{{step.tool, step.args}}
			if discovers {
				calls = [][2]string{
					{"search-tools", fmt.Sprintf(`{"query":%q}`, step.wish)},
					{"describe-tool", fmt.Sprintf(`{"name":%q}`, step.tool)},
					{step.via, fmt.Sprintf(`{"name":%q,"arguments":%s}`, step.tool, step.args)},
				}
			}
			for _, call := range calls {
				text, err := c.ask(call[0], call[1])
				if err != nil {
					return err
				}
				if call[0] == "search-tools" && !gjson.Get(text, `items.#(name=="`+step.tool+`")`).Exists() {
					return fmt.Errorf("a search for %q does not find %s", step.wish, step.tool)
				}
				read.WriteString(text)
			}
		}
		return nil
	})
	return read.String(), err
}
