package main

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// maker invents inputs. It is seeded, so every run gets the same ones.
type maker struct{ *rand.Rand }

func newMaker() maker { return maker{rand.New(rand.NewPCG(9, 9))} }

func (m maker) word() string {
	var word []byte
	for range 2 + m.IntN(2) {
		word = append(word, "bdfgklmnprstvz"[m.IntN(14)], "aeiou"[m.IntN(5)])
	}
	return string(word)
}

func (m maker) sentence(words int) string {
	return join(words, " ", func(int) string { return m.word() })
}

func join(n int, separator string, part func(i int) string) string {
	parts := make([]string, n)
	for i := range parts {
		parts[i] = part(i)
	}
	return strings.Join(parts, separator)
}

// list is a JSON array of n items.
func list(n int, item func(i int) string) string { return "[" + join(n, ",", item) + "]" }

func uuid(i int) string { return fmt.Sprintf("5a0d3c1e-7b42-4f68-9e15-%012x", i) }

// spec is an OpenAPI document of about that many operations, five to a
// resource. Its schemas extend a common one and refer to each other at random.
func (m maker) spec(operations int) string {
	resources := (operations + 4) / 5
	names := strings.Fields(join(resources, " ", func(i int) string { return fmt.Sprint(m.word(), i) }))
	ref := func(name string) string { return `{"$ref":"#/components/schemas/` + name + `"}` }
	content := func(schema string) string {
		return `{"description":"The item.","content":{"application/json":{"schema":` + schema + `}}}`
	}
	property := func(i int) string {
		kinds := []string{
			`"type":"string","maxLength":200`,
			`"type":"string","format":"date-time","nullable":true`,
			`"type":"integer","minimum":0`,
			`"type":"boolean"`,
			`"type":"string","enum":` + list(
				4,
				func(i int) string { return fmt.Sprintf(`"%s%d"`, m.word(), i) },
			),
			`"type":"array","items":{"type":"string"}`,
		}
		return fmt.Sprintf(`"%s%d":{"description":%q,%s}`, m.word(), i, m.sentence(8), kinds[m.IntN(len(kinds))])
	}
	schemas := join(resources, ",", func(i int) string {
		name := names[i]
		other := names[m.IntN(resources)]
		return fmt.Sprintf(
			`"%sInput":{"type":"object","required":["name"],"properties":{"name":{"type":"string"},%s}},`,
			name,
			join(3+m.IntN(12), ",", property),
		) +
			fmt.Sprintf(
				`%q:{"allOf":[%s,%s,{"type":"object","properties":{"related":%s}}]}`,
				name,
				ref("Base"),
				ref(name+"Input"),
				ref(other),
			)
	})
	paths := join(resources, ",", func(i int) string {
		name := names[i]
		operation := func(method, verb, rest, answer string) string {
			return fmt.Sprintf(
				`%q:{"operationId":"%s-%s","tags":[%q],"summary":"%s a %s","description":%q,%s"responses":{"200":%s}}`,
				method,
				verb,
				name,
				names[i/3],
				verb,
				name,
				m.sentence(25),
				rest,
				content(answer),
			)
		}
		body := `"requestBody":` + content(ref(name+"Input")) + ","
		query := `"parameters":[{"name":"page","in":"query","schema":{"type":"integer"}},{"name":"q","in":"query","schema":{"type":"string"}}],`
		return fmt.Sprintf(
			`"/%s":{%s,%s},"/%[1]s/{id}":{"parameters":[{"name":"id","in":"path","required":true,"schema":{"type":"string"}}],%[4]s,%s,%s}`,
			name,
			operation(
				"get",
				"list",
				query,
				`{"type":"array","items":`+ref(name)+`}`,
			),
			operation("post", "create", body, ref(name)),
			operation(
				"get",
				"get",
				"",
				ref(name),
			),
			operation("put", "update", body, ref(name)),
			operation("delete", "delete", "", ref("Base")),
		)
	})
	return `{"openapi":"3.0.3","info":{"title":"Invented","version":"1"},"paths":{` + paths + `},"components":{"schemas":{` +
		`"Base":{"type":"object","properties":{"id":{"type":"string","format":"uuid"}}},` + schemas + `}}}`
}
