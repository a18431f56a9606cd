package schema

import (
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolmill/toolmill/generator/internal/spec"
	"github.com/toolmill/toolmill/internal/text/tree"
)

// limitedTypes returns the types that a keyword limits, or none if it is no limit.
func limitedTypes(keyword string) Types {
	switch keyword {
	case "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf":
		return Integer | Number
	case "minLength", "maxLength":
		return String
	case "minItems", "maxItems":
		return Array
	case "minProperties", "maxProperties":
		return Object
	}
	return 0
}

// readLimit reads a member of part if it is a limit with a number.
func (m *merger) readLimit(part, member *tree.Node) {
	limit := Limit{Keyword: member.Key(), types: limitedTypes(member.Key())}
	// Before OpenAPI 3.1, exclusiveMinimum was a boolean beside the minimum.
	if limit.types == 0 || member.Kind() == tree.Bool {
		return
	}
	switch {
	case limit.Keyword == "minimum" && part.Get("exclusiveMinimum").True():
		limit.Keyword = "exclusiveMinimum"
	case limit.Keyword == "maximum" && part.Get("exclusiveMaximum").True():
		limit.Keyword = "exclusiveMaximum"
	}
	limit.Value = jsontext.Value(member.Text()) // A number in quotes counts too.
	if member.Kind() == tree.Number {
		limit.Value = member.JSON()
	}
	switch {
	case limit.isCount() && !limit.isUpper() && limit.number() == 0:
		// At least none is no limit.
	case !limit.isValid():
		m.doc.Note(spec.Repaired, member, "ignored %s, which is not a fit number", member.Key())
	default:
		m.tighten(limit)
	}
}

// tighten adds a limit, or keeps the stricter of two of one kind.
func (m *merger) tighten(limit Limit) {
	for i, old := range m.schema.Limits {
		if old.Keyword != limit.Keyword {
			continue
		}
		isLower := limit.number() < old.number()
		if isLower == limit.isUpper() {
			m.schema.Limits[i] = limit
		}
		return
	}
	m.schema.Limits = append(m.schema.Limits, limit)
}

// isCount reports whether the limit counts characters, items or properties.
func (l Limit) isCount() bool { return l.types != Integer|Number }

func (l Limit) isUpper() bool { return strings.Contains(strings.ToLower(l.Keyword), "max") }

func (l Limit) isValid() bool {
	number := l.number()
	switch {
	case l.Value.Kind() != '0' || !l.Value.IsValid():
		return false
	case l.Keyword == "multipleOf":
		return number > 0
	case l.isCount():
		return number >= 0 && number == float64(int64(number))
	}
	return true
}

func (l Limit) number() float64 {
	number, _ := strconv.ParseFloat(string(l.Value), 64) // zero for what is no number
	return number
}
