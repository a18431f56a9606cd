package rest

import (
	"fmt"
	"iter"
	"net/url"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/toolmill/toolmill/sdk"
)

// This file finds the values that a query, a header or a form cannot carry.
// Sent without them, a request would ask for more than its caller did: a delete
// of no ids would become a delete with no filter.

// empties says what becomes of an empty list or object among name=value pairs.
type empties uint8

const (
	// refuseEmpties is for parameters, and for forms that select.
	refuseEmpties empties = iota
	// clearLists is for a form that stores. In brackets, an empty list goes as an
	// empty value, which is how such APIs clear a list. An empty object is still
	// refused, since an empty value would erase all the members that it has.
	clearLists
	// omitEmpties is for a form that holds a whole item, where a list without
	// fields is an empty list.
	omitEmpties
)

func (op *Operation) emptiesInForm() empties {
	switch {
	case op.Merge != nil:
		return omitEmpties
	case op.Effect == sdk.Create, op.Effect == sdk.Update:
		return clearLists
	default:
		return refuseEmpties
	}
}

// isEmpty reports whether a value is [] or {}.
func isEmpty(value gjson.Result) bool {
	return value.Type == gjson.JSON && strings.TrimSpace(value.Raw[1:len(value.Raw)-1]) == ""
}

// isBlank reports whether a value is empty, or a list of only null and "".
func isBlank(value gjson.Result) bool {
	if !value.IsArray() {
		return isEmpty(value)
	}
	for _, item := range value.ForEach {
		if item.Type != gjson.Null && (item.Type != gjson.String || item.Str != "") {
			return false
		}
	}
	return true
}

// holdsNothing reports whether a server would find no item in a value. A form
// that stores can hold empty strings, if each has a field of its own.
func (q *pairs) holdsNothing(value gjson.Result, explode bool) bool {
	if explode && q.empties != refuseEmpties {
		return isEmpty(value)
	}
	return isBlank(value)
}

// isLostInBrackets is holdsNothing for a value within a deepObject.
func (q *pairs) isLostInBrackets(value gjson.Result) bool {
	switch q.empties {
	case refuseEmpties:
		return isBlank(value)
	case clearLists:
		return value.IsObject() && isEmpty(value)
	default:
		return false
	}
}

// lose notes that the pair of that name could not be written.
func (q *pairs) lose(name string) {
	if q.lost == nil && q.empties != omitEmpties {
		q.lost = new(name)
	}
}

// takeLoss says what was lost of the parameter that was just added, if anything.
func (q *pairs) takeLoss(param string) (fault string) {
	lost := q.lost
	q.lost = nil
	switch {
	case lost == nil:
		return ""
	case *lost == param:
		return lossMessage("")
	default:
		return lossMessage(*lost)
	}
}

// lossMessage words the refusal of an argument, or of the named member of it.
func lossMessage(member string) string {
	const why = "this request has no way to say so: the API would act as if it were not given. " +
		"Give it a value. Leave it out only if you mean that, since a filter that is left out matches everything"
	if member == "" {
		return "is empty, and " + why
	}
	return fmt.Sprintf("has nothing in %.100q, and %s", member, why)
}

// span is the part of some pairs that one argument wrote.
type span struct {
	arg        string
	start, end int
}

// noteChosen notes that an argument chose the names of the pairs from start on.
func (q *pairs) noteChosen(arg string, start int) {
	q.chosen = append(q.chosen, span{arg, start, len(q.text)})
}

// collisions reports the arguments that chose a name which another one has too.
// A server would read only one of the two values.
func (q *pairs) collisions() []sdk.FieldError {
	if len(q.chosen) == 0 {
		return nil
	}
	everywhere := q.countNames(q.text)
	var errs []sdk.FieldError
	for _, s := range q.chosen {
		own := q.countNames(q.text[s.start:s.end])
		for name := range q.names(q.text[s.start:s.end]) {
			if everywhere[name] > own[name] {
				message := fmt.Sprintf(
					"sets %.100q, which another argument or the tool itself sets too; give it only once",
					name,
				)
				errs = append(errs, sdk.FieldError{Field: s.arg, Message: message})
				break
			}
		}
	}
	return errs
}

func (q *pairs) countNames(text []byte) map[string]int {
	counts := map[string]int{}
	for name := range q.names(text) {
		counts[name]++
	}
	return counts
}

// names returns the decoded name of each pair in a part of the text.
func (q *pairs) names(text []byte) iter.Seq[string] {
	all := string(text)
	separator := q.separator[:1]
	return func(yield func(string) bool) {
		for pair := range strings.SplitSeq(all, separator) {
			name, _, _ := strings.Cut(strings.TrimSpace(pair), "=")
			if decoded, err := url.PathUnescape(name); err == nil {
				name = decoded
			}
			if name != "" && !yield(name) {
				return
			}
		}
	}
}
