package schema

import (
	"cmp"
	"math/bits"
	"regexp/syntax"
	"slices"
	"strconv"
	"strings"

	"github.com/dlclark/regexp2/v2"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolmill/toolmill/generator/internal/spec"
	"github.com/toolmill/toolmill/internal/text/tree"
)

// readKeywords merges one part into the schema. Outer parts come first, and
// win where only one value can stand.
func (m *merger) readKeywords(part *tree.Node) {
	s := m.s
	var rules []rule
	for _, member := range part.Members() {
		switch key := member.Key(); key {
		case "type":
			m.readType(member)
		case "description":
			if m.prose && s.Description == "" {
				s.Description = m.doc.Resolve(member).Text()
			}
		case "format":
			s.Format = cmp.Or(s.Format, member.Text())
			m.intOrString = m.intOrString || namesIntOrString(member.Text())
		case "x-kubernetes-int-or-string":
			m.intOrString = m.intOrString || member.True()
		case "contentMediaType":
			if part.Get("contentEncoding") == nil && !strings.Contains(member.Text(), "json") &&
				!strings.HasPrefix(member.Text(), "text/") {
				s.Format = cmp.Or(s.Format, "binary")
			}
		case "contentEncoding":
			if member.Text() == "base64" {
				s.Format = "byte"
			}
		case "pattern":
			if s.Pattern == "" {
				m.readPattern(member)
			}
		case "readOnly":
			s.ReadOnly = s.ReadOnly || member.True()
		case "writeOnly":
			s.WriteOnly = s.WriteOnly || member.True()
		case "default":
			m.preset = cmp.Or(m.preset, member)
		case "enum":
			m.restrict(m.doc.Resolve(member).Items())
		case "const":
			m.restrict([]*tree.Node{member})
		case "properties":
			m.readProperties(member)
		case "required":
			for _, name := range member.Items() {
				m.require(name.Text())
			}
		case "additionalProperties", "unevaluatedProperties":
			if member.Kind() == tree.Object || member.True() {
				s.Additional = m.also(s.Additional, member)
			} else {
				s.Closed = member.Kind() == tree.Bool
			}
		case "patternProperties":
			s.patterns = append(
				s.patterns,
				slices.DeleteFunc(m.named(member), func(p Property) bool { return !m.compiles(member, p.Name) })...)
		case "items", "prefixItems":
			m.readItems(member)
		case "not", "if", "then", "else", "contains", "propertyNames":
			if member.Kind() == tree.Object {
				rules = append(rules, rule{keyword: key, one: m.ref(member)})
			}
		case "oneOf":
			if isChoiceOfMembers(member.Items()) {
				rules = append(rules, rule{keyword: key, list: m.refs(member.Items())})
			}
		case "dependentSchemas", "dependentRequired", "dependencies":
			rules = m.readDependencies(rules, member)
		default:
			m.readLimit(part, member)
		}
	}
	if len(rules) > 0 {
		s.rules = append(s.rules, rules)
	}
}

func (m *merger) readType(node *tree.Node) {
	var types Types
	for _, name := range node.Texts() {
		switch named, exact := typeNamed(name); {
		case named != 0:
			types |= named
			if !exact {
				m.doc.Note(
					spec.Repaired,
					node,
					"read the type %q as %s",
					name,
					typeNames()[bits.TrailingZeros8(uint8(named))],
				)
			}
		case name == "file":
			types = String
			m.s.Format = "binary"
		case name != "null":
			m.doc.Note(spec.Repaired, node, "ignored the unknown type %q", name)
		}
	}
	switch both := withIntegers(types) & withIntegers(m.s.Types); {
	case types == 0:
		m.s.OnlyNull = namesNull(node) && len(node.Items()) <= 1
	case m.s.Types == 0:
		m.s.Types = types
		m.typed = node.Parent()
	case both != 0:
		m.s.Types = both
	default:
		m.contradict(node, types)
	}
}

func withIntegers(types Types) Types {
	if types&Number != 0 {
		return types | Integer
	}
	return types
}

// restrict narrows the allowed values, unless that would leave none.
func (m *merger) restrict(values []*tree.Node) {
	if len(m.enum) == 0 {
		m.enum = values
		return
	}
	allowed := make(map[string]bool, len(values))
	for _, value := range values {
		allowed[value.Text()] = true
	}
	if both := slices.DeleteFunc(
		slices.Clone(m.enum),
		func(old *tree.Node) bool { return !allowed[old.Text()] },
	); len(
		both,
	) > 0 {
		m.enum = both
	}
}

func (m *merger) require(name string) {
	if m.required == nil {
		m.required = map[string]bool{}
	}
	if !m.required[name] {
		m.required[name], m.s.Required = true, append(m.s.Required, name)
	}
}

// declare adds a property unless the schema has it, and returns it.
func (m *merger) declare(name string, schema *Ref) *Property {
	if m.places == nil {
		m.places = map[string]int{}
	}
	if _, known := m.places[name]; !known {
		m.places[name], m.s.Properties = len(
			m.s.Properties,
		), append(
			m.s.Properties,
			Property{Name: name, Schema: schema},
		)
	}
	return &m.s.Properties[m.places[name]]
}

// isChoiceOfMembers knows the oneOf that says "give this or that, not both". Its
// branches cannot overlap by mistake, so it is checked to the letter.
func isChoiceOfMembers(branches []*tree.Node) bool {
	seen := map[string]bool{}
	for _, branch := range branches {
		names := branch.Get("required").Texts()
		if len(names) == 0 || len(branch.Members()) > 1 ||
			slices.ContainsFunc(names, func(name string) bool { return seen[name] }) {
			return false
		}
		for _, name := range names {
			seen[name] = true
		}
	}
	return len(branches) > 1
}

func (m *merger) readProperties(node *tree.Node) {
	s := m.s
	for _, member := range m.doc.Resolve(node).Members() {
		name := member.Key()
		if member.Kind() != tree.Object && member.Kind() != tree.Bool {
			m.doc.Note(spec.Repaired, member, "the property %q has no schema, so it takes any value", name)
		}
		if i, known := m.places[name]; known {
			s.Properties[i].Schema = m.also(s.Properties[i].Schema, member)
		} else {
			m.declare(name, m.ref(member)).Hidden = member.Kind() == tree.Bool && !member.True()
		}
		if required := member.Get("required"); required.True() {
			m.doc.Note(
				spec.Repaired,
				required,
				"read \"required: true\" on the property %q as a required property",
				name,
			)
			m.require(name)
		}
	}
}

func (m *merger) readItems(node *tree.Node) {
	switch {
	case node.Kind() == tree.Object:
		m.s.Items = m.also(m.s.Items, node)
	case m.s.prefix == nil:
		for _, item := range node.Items() {
			m.s.prefix = append(m.s.prefix, m.ref(item))
		}
	}
}

func (m *merger) named(node *tree.Node) (named []Property) {
	for _, member := range node.Members() {
		named = append(named, Property{Name: member.Key(), Schema: m.ref(member)})
	}
	return named
}

// readDependencies turns all three spellings into one dependentSchemas.
func (m *merger) readDependencies(rules []rule, node *tree.Node) []rule {
	const keyword = "dependentSchemas"
	i := slices.IndexFunc(rules, func(r rule) bool { return r.keyword == keyword })
	if i < 0 {
		i = len(rules)
		rules = append(rules, rule{keyword: keyword})
	}
	for _, member := range node.Members() {
		dependent := Property{Name: member.Key(), Schema: m.ref(member)}
		if member.Kind() == tree.Array {
			dependent.Schema = Of(&Schema{Required: slices.Compact(slices.Sorted(slices.Values(member.Texts())))})
		}
		if !slices.ContainsFunc(rules[i].named, func(p Property) bool { return p.Name == dependent.Name }) {
			rules[i].named = append(rules[i].named, dependent)
		}
	}
	return rules
}

// compiles reports whether either engine of the SDK's validator takes pattern.
func (m *merger) compiles(at *tree.Node, pattern string) bool {
	err, known := m.patterns[pattern]
	if !known {
		if _, err = syntax.Parse(pattern, syntax.Perl); err != nil {
			_, err = regexp2.Compile(pattern, regexp2.ECMAScript)
		}
		m.patterns[pattern] = err
	}
	if err != nil {
		m.doc.Note(spec.Repaired, at, "ignored the pattern %q, which is no regular expression", pattern)
	}
	return err == nil
}

func (m *merger) readLimit(part, node *tree.Node) {
	limit := Limit{Keyword: node.Key(), Value: jsontext.Value(node.Text())}
	switch limit.Keyword {
	case "minimum", "maximum":
		// Before OpenAPI 3.1, a boolean beside the bound made it exclusive.
		if exclusive := "exclusiveM" + limit.Keyword[1:]; part.Get(exclusive).True() {
			limit.Keyword = exclusive
		}
		limit.types = Integer | Number
	case "exclusiveMinimum", "exclusiveMaximum", "multipleOf":
		limit.types = Integer | Number
	case "minLength", "maxLength":
		limit.types = String
	case "minItems", "maxItems":
		limit.types = Array
	case "minProperties", "maxProperties":
		limit.types = Object
	case "uniqueItems":
		if node.True() {
			m.tighten(Limit{Keyword: limit.Keyword, Value: jsontext.Value("true"), types: Array})
		}
		return
	default:
		return
	}
	if node.Kind() == tree.Number {
		limit.Value = node.JSON()
	}
	number := limit.number()
	isCount := limit.types != Integer|Number
	switch {
	case node.Kind() == tree.Bool || isCount && number == 0 && strings.HasPrefix(limit.Keyword, "min"):
	case limit.Value.Kind() != '0' || !limit.Value.IsValid() || limit.Keyword == "multipleOf" && number <= 0,
		isCount && (number < 0 || number != float64(int64(number))):
		m.doc.Note(spec.Repaired, node, "ignored %s, which is not a fit number", node.Key())
	default:
		m.tighten(limit)
	}
}

// tighten adds a limit, or keeps the stricter of two of one kind.
func (m *merger) tighten(limit Limit) {
	i := slices.IndexFunc(m.s.Limits, func(old Limit) bool { return old.Keyword == limit.Keyword })
	if i < 0 {
		m.s.Limits = append(m.s.Limits, limit)
	} else if isUpper := strings.Contains(strings.ToLower(limit.Keyword), "max"); isUpper == (limit.number() < m.s.Limits[i].number()) {
		m.s.Limits[i] = limit
	}
}

func (l Limit) number() float64 {
	number, _ := strconv.ParseFloat(string(l.Value), 64) // zero for what is no number
	return number
}
