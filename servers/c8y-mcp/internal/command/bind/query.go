package bind

import (
	"slices"
	"strings"

	"github.com/toolmill/toolmill/sdk/rest/cmdtable"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/command/flags"
	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/lookup"
)

// inventoryQuery is a query in the inventory's language, made of several flags.
type inventoryQuery struct {
	// param is the query parameter that holds it.
	param string
	// terms must all hold.
	terms []string
	// expression is the caller's own filter, which goes into template if there is one.
	expression, template string
	order                string
	// expressionHasOrder says that order came with the expression, and so wins
	// over the default of the flag for the order.
	expressionHasOrder bool
}

func (q *inventoryQuery) add(flag *cmdtable.Flag, value string) {
	q.param = flag.Wire
	kind := flags.KindOf(flag)
	switch {
	case kind == flags.Template:
		q.template = value
	case kind == flags.Order:
		if !q.expressionHasOrder || value != flag.Default {
			q.order = value
		}
	case flag.Fixed:
		q.terms = append(q.terms, value)
	case kind == flags.Expression:
		q.setExpression(value)
	default:
		q.terms = append(q.terms, strings.ReplaceAll(flag.Format, "%s", lookup.Quote(value)))
	}
}

// setExpression takes a bare filter, or one written as $filter=... $orderby=....
func (q *inventoryQuery) setExpression(text string) {
	filter, order, hasOrder := strings.Cut(text, "$orderby=")
	filter = strings.TrimPrefix(strings.TrimSpace(filter), "$filter=")
	q.expression = strings.Trim(filter, " +")
	if hasOrder {
		q.order = order
		q.expressionHasOrder = true
	}
}

// String returns the query, or "" if no flag added to it.
func (q *inventoryQuery) String() string {
	terms := q.terms
	if expression := fill(q.template, q.expression); expression != "" {
		terms = append(slices.Clip(terms), expression)
	}
	var parts []string
	switch {
	case len(terms) == 1:
		parts = append(parts, "$filter=("+terms[0]+")")
	case len(terms) > 1:
		parts = append(parts, "$filter=(("+strings.Join(terms, ") and (")+"))")
	}
	if q.order != "" {
		parts = append(parts, "$orderby="+q.order)
	}
	return strings.Join(parts, " ")
}
