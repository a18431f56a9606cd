package tenant

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/toolmill/toolmill/internal/plumbing/demokit"
)

const maxQueryDepth = 100

type predicate func(record) bool

// search filters and sorts managed objects by an expression of the inventory's
// query language: [$filter=]CONDITION [$orderby=FIELD [asc|desc], ...].
func (p *platform) search(rows []record, expression string) ([]record, error) {
	tokens, err := tokenize(expression)
	if err != nil {
		return nil, err
	}
	q := &parser{platform: p, tokens: tokens}
	q.accept("$filter=")
	keep := predicate(func(record) bool { return true })
	if q.peek() != "" && q.peek() != "$orderby=" {
		keep = q.or()
	}
	var order []func(a, b record) int
	for more := q.accept("$orderby="); more; more = q.accept(",") {
		order = append(order, q.sortKey())
	}
	if q.peek() != "" {
		q.fail("the end")
	}
	if q.err != nil {
		return nil, q.err
	}
	rows = demokit.Filter(rows, keep)
	for _, compare := range slices.Backward(order) {
		slices.SortStableFunc(rows, compare)
	}
	return rows, nil
}

// tokenize splits an expression. A string keeps its opening quote as a mark,
// and two quotes within it stand for one.
func tokenize(text string) ([]string, error) {
	var tokens []string
	for text = strings.TrimSpace(text); text != ""; text = strings.TrimSpace(text) {
		end := strings.IndexAny(text+" ", " \t\r\n(),'")
		switch {
		case text[0] == '\'':
			end = 1 + strings.IndexByte(strings.ReplaceAll(text[1:], "''", "__"), '\'')
			if end == 0 {
				return nil, errors.New("a string has no closing quote")
			}
			tokens = append(tokens, "'"+strings.ReplaceAll(text[1:end], "''", "'"))
			text = text[end+1:]
			continue
		case text[0] == '$' && strings.Contains(text[:end], "="):
			end = strings.IndexByte(text, '=') + 1
		case end == 0:
			end = 1
		}
		tokens = append(tokens, text[:end])
		text = text[end:]
	}
	return tokens, nil
}

// parser keeps its first error and then runs out of tokens.
type parser struct {
	*platform
	tokens []string
	depth  int
	err    error
}

func (q *parser) peek() string {
	if len(q.tokens) == 0 {
		return ""
	}
	return q.tokens[0]
}

func (q *parser) accept(token string) bool {
	if q.peek() != token {
		return false
	}
	q.tokens = q.tokens[1:]
	return true
}

func (q *parser) expect(token string) {
	if !q.accept(token) {
		q.fail(token)
	}
}

func (q *parser) fail(wanted string) {
	q.err = cmp.Or(q.err, fmt.Errorf("expected %s but found %q", wanted, q.peek()))
	q.tokens = nil
}

// operand takes a name, a number or a string.
func (q *parser) operand() string {
	token := q.peek()
	if token == "" || strings.ContainsAny(token[:1], "(),$") {
		q.fail("a name or a value")
		return ""
	}
	q.accept(token)
	return token
}

func (q *parser) or() predicate {
	terms := []predicate{q.and()}
	for q.accept("or") {
		terms = append(terms, q.and())
	}
	return func(r record) bool { return slices.ContainsFunc(terms, func(holds predicate) bool { return holds(r) }) }
}

func (q *parser) and() predicate {
	terms := []predicate{q.term()}
	for q.accept("and") {
		terms = append(terms, q.term())
	}
	return func(r record) bool {
		return !slices.ContainsFunc(terms, func(holds predicate) bool { return !holds(r) })
	}
}

func (q *parser) term() predicate {
	q.depth++
	defer func() { q.depth-- }()
	switch {
	case q.depth > maxQueryDepth:
		q.fail("less nesting")
		return nil
	case q.accept("not"):
		inner := q.term()
		return func(r record) bool { return !inner(r) }
	case q.accept("("):
		inner := q.or()
		q.expect(")")
		return inner
	}
	name := q.operand()
	if !q.accept("(") {
		return q.comparison(name)
	}
	var args []string
	for more := true; more; more = q.accept(",") {
		args = append(args, strings.TrimPrefix(q.operand(), "'"))
	}
	q.expect(")")
	return q.function(name, args)
}

func (q *parser) function(name string, args []string) predicate {
	var ids []string
	switch name {
	case "has", "hasany":
		return func(r record) bool {
			return slices.ContainsFunc(args, func(path string) bool { return r.get(path).Exists() })
		}
	case "bygroupid":
		for _, id := range args {
			ids = append(ids, q.children(id, relations()...)...)
		}
	case "isinhierarchyof":
		ids = q.withDescendants(args, relations()...)
	default:
		q.fail("a known function instead of " + name)
	}
	return func(r record) bool { return slices.Contains(ids, r.text("id")) }
}

func (q *parser) comparison(path string) predicate {
	// Each operator holds for some of the results of compare.
	operators := map[string][]int{"eq": {0}, "gt": {1}, "ge": {0, 1}, "lt": {-1}, "le": {-1, 0}}
	signs, known := operators[q.peek()]
	if !known {
		q.fail("eq, gt, ge, lt or le")
		return nil
	}
	operator := q.operand()
	token := q.operand()
	want := literal(token)
	return func(r record) bool {
		found := valuesAt(r, path)
		if token == "null" {
			return !slices.ContainsFunc(found, func(v gjson.Result) bool { return v.Type != gjson.Null })
		}
		return slices.ContainsFunc(found, func(v gjson.Result) bool {
			if operator == "eq" && strings.Contains(want.Str, "*") {
				return v.Type == gjson.String && wildcard(strings.ToLower(want.Str), strings.ToLower(v.Str))
			}
			return (v.Type == want.Type || path == "id") && slices.Contains(signs, compare(path, v, want))
		})
	}
}

// literal reads a value. A decimal is a number only with the suffix f or d.
func literal(token string) gjson.Result {
	if token == "true" || token == "false" {
		return gjson.Parse(token)
	}
	digits := strings.TrimRight(token, "fd")
	mayBeNumber := digits != token || !strings.Contains(token, ".")
	if n, err := strconv.ParseFloat(digits, 64); err == nil && mayBeNumber {
		return gjson.Result{Type: gjson.Number, Num: n}
	}
	return gjson.Result{Type: gjson.String, Str: strings.TrimPrefix(token, "'")}
}

// valuesAt follows a dotted path, into each item of the lists on the way.
func valuesAt(r record, path string) []gjson.Result {
	if path == "creationTime.date" || path == "lastUpdated.date" {
		path = strings.TrimSuffix(path, ".date")
	}
	names := strings.Split(path, ".")
	found := r.get(names[0]).Array()
	for _, name := range names[1:] {
		var inner []gjson.Result
		for _, v := range found {
			inner = append(inner, v.Get(gjson.Escape(name)).Array()...)
		}
		found = inner
	}
	return found
}

func compare(path string, a, b gjson.Result) int {
	if path == "id" || a.Type == gjson.Number {
		return cmp.Compare(a.Float(), b.Float())
	}
	first, errFirst := parseTime(a.Str)
	second, errSecond := parseTime(b.Str)
	if errFirst == nil && errSecond == nil {
		return first.Compare(second)
	}
	return strings.Compare(a.String(), b.String())
}

func wildcard(pattern, text string) bool {
	parts := strings.Split(pattern, "*")
	text, found := strings.CutPrefix(text, parts[0])
	for _, part := range parts[1 : len(parts)-1] {
		if found {
			_, text, found = strings.Cut(text, part)
		}
	}
	return found && strings.HasSuffix(text, parts[len(parts)-1])
}

func (q *parser) sortKey() func(a, b record) int {
	path := q.operand()
	direction := 1
	if !q.accept("asc") && q.accept("desc") {
		direction = -1
	}
	key := func(r record) gjson.Result {
		if values := valuesAt(r, path); len(values) > 0 {
			return values[0]
		}
		return gjson.Result{}
	}
	return func(a, b record) int { return direction * compare(path, key(a), key(b)) }
}
