package rest

import (
	"fmt"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/toolmill/toolmill/sdk"
)

// This file finds the values that a query, a header or a form cannot carry.
// Sent without them, a request would ask for more than its caller did: a delete
// of no ids would become a delete with no filter.

// emptyRule says what becomes of an empty list or object among name=value pairs.
type emptyRule uint8

const (
	// refuseEmpty is for parameters, and for forms that select.
	refuseEmpty emptyRule = iota
	// clearLists is for a form that stores. In brackets, an empty list goes as an
	// empty value, which is how such APIs clear a list. An empty object is still
	// refused, since an empty value would erase all the members that it has.
	clearLists
	// omitEmpty is for a form that holds a whole item, where a list without
	// fields is an empty list.
	omitEmpty
)

// emptyRule returns the rule for the operation's body.
func (op *Operation) emptyRule() emptyRule {
	switch {
	case op.Merge != nil:
		return omitEmpty
	case op.Effect == sdk.Create, op.Effect == sdk.Update:
		return clearLists
	default:
		return refuseEmpty
	}
}

// isEmpty reports whether a value is [] or {}.
func isEmpty(value gjson.Result) bool {
	if value.Type != gjson.JSON {
		return false
	}
	inside := value.Raw[1 : len(value.Raw)-1]
	return strings.TrimSpace(inside) == ""
}

// isBlank reports whether a value is empty, or a list of only null and "".
func isBlank(value gjson.Result) bool {
	if !value.IsArray() {
		return isEmpty(value)
	}
	for _, item := range value.ForEach {
		if item.Type != gjson.Null && item.Raw != `""` {
			return false
		}
	}
	return true
}

// holdsNothing reports whether a server would find no item in a value. A form
// that stores can hold empty strings, if each has a field of its own.
func (p *pairs) holdsNothing(value gjson.Result, explode bool) bool {
	if explode && p.emptyRule != refuseEmpty {
		return isEmpty(value)
	}
	return isBlank(value)
}

// isUnsendableInBrackets is holdsNothing for a value within a deepObject.
func (p *pairs) isUnsendableInBrackets(value gjson.Result) bool {
	switch p.emptyRule {
	case refuseEmpty:
		return isBlank(value)
	case clearLists:
		return value.IsObject() && isEmpty(value)
	default:
		return false
	}
}

// noteUnsendable notes that the pair of that name could not be written.
func (p *pairs) noteUnsendable(name string) {
	if p.unsendable == nil && p.emptyRule != omitEmpty {
		p.unsendable = new(name)
	}
}

// takeFault says what could not be sent of the parameter that was just added, if anything.
func (p *pairs) takeFault(param string) string {
	name := p.unsendable
	p.unsendable = nil
	switch {
	case name == nil:
		return ""
	case *name == param:
		return faultOfEmpty("")
	default:
		return faultOfEmpty(*name)
	}
}

// faultOfEmpty words the refusal of an argument, or of the named member of it.
func faultOfEmpty(member string) string {
	const why = "this request has no way to say so: the API would act as if it were not given. " +
		"Give it a value. Leave it out only if you mean that, since a filter that is left out matches everything"
	if member == "" {
		return "is empty, and " + why
	}
	return fmt.Sprintf("has nothing in %.100q, and %s", member, why)
}
