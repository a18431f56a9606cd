package check

import (
	"cmp"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"
	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/toolmill/toolmill/internal/text/suggest"
	"github.com/toolmill/toolmill/sdk"
)

// maxErrors is how many bad fields one answer lists.
const maxErrors = 50

// slowPattern is the fault of a match that ran out of time.
type slowPattern struct{ pattern string }

func (*slowPattern) KeywordPath() []string { return []string{"pattern"} }

func (s *slowPattern) LocalizedString(*message.Printer) string {
	return fmt.Sprintf("a value took more than the limit of %s to match against %s", MaxPatternTime, s.pattern)
}

// leaves flattens a tree of errors. Of the branches of a union it keeps the
// one that the caller most likely meant.
func leaves(e *jsonschema.ValidationError) []*jsonschema.ValidationError {
	if len(e.Causes) == 0 {
		return []*jsonschema.ValidationError{e}
	}
	branches := make([][]*jsonschema.ValidationError, len(e.Causes))
	for i, cause := range e.Causes {
		branches[i] = leaves(cause)
	}
	switch e.ErrorKind.(type) {
	case *kind.AnyOf, *kind.OneOf:
		return likeliest(e, branches)
	default:
		return slices.Concat(branches...)
	}
}

func likeliest(
	union *jsonschema.ValidationError,
	branches [][]*jsonschema.ValidationError,
) []*jsonschema.ValidationError {
	wrongType := &kind.Type{}
	branches = slices.DeleteFunc(branches, func(branch []*jsonschema.ValidationError) bool {
		k, ok := branch[0].ErrorKind.(*kind.Type)
		if !ok || len(branch[0].InstanceLocation) != len(union.InstanceLocation) {
			return false
		}
		wrongType.Got, wrongType.Want = k.Got, append(wrongType.Want, k.Want...)
		return true
	})
	if len(branches) == 0 {
		slices.Sort(wrongType.Want)
		wrongType.Want = slices.Compact(wrongType.Want)
		return []*jsonschema.ValidationError{{InstanceLocation: union.InstanceLocation, ErrorKind: wrongType}}
	}
	// A branch that fails only by a mix within it is surely the one meant.
	for _, branch := range branches {
		if !slices.ContainsFunc(branch, func(fault *jsonschema.ValidationError) bool { return !isMix(fault) }) {
			return branch
		}
	}
	return slices.MinFunc(branches, func(a, b []*jsonschema.ValidationError) int { return len(a) - len(b) })
}

// explain words faults for a model. No message repeats the value, which may
// be a secret.
func (s *Schema) explain(faults []*jsonschema.ValidationError, prefix string) []sdk.FieldError {
	var errs []sdk.FieldError
	for _, fault := range faults {
		field := prefix
		for _, token := range fault.InstanceLocation {
			field = join(field, token)
		}
		switch k := fault.ErrorKind.(type) {
		case *kind.Required:
			for _, name := range k.Missing {
				errs = append(errs, sdk.FieldError{Field: join(field, name), Message: "is required"})
			}
		case *kind.AdditionalProperties:
			var known []string
			if len(errs) < maxErrors {
				known = s.propertiesAt(fault.SchemaURL)
			}
			errs = appendUnknown(errs, field, k.Properties, known)
		case *kind.Not:
			message := describe(k)
			if len(fault.InstanceLocation) == 1 {
				message = cmp.Or(whyWithheld(s.compiled.Properties[fault.InstanceLocation[0]]), message)
			}
			errs = append(errs, sdk.FieldError{Field: cmp.Or(field, "arguments"), Message: message})
		default:
			// A fault that will only be counted needs no words, which may be slow to find.
			var message string
			if len(errs) < maxErrors {
				message = describe(k)
			}
			errs = append(errs, sdk.FieldError{Field: cmp.Or(field, "arguments"), Message: message})
		}
	}
	return errs
}

func appendUnknown(errs []sdk.FieldError, parent string, names, known []string) []sdk.FieldError {
	slices.Sort(names)
	for _, name := range names {
		var advice string
		if len(errs) < maxErrors {
			advice = suggest.DidYouMean(name, known)
			if advice == "" && len(known) > maxKnown {
				advice = fmt.Sprintf(
					"; of the %d known ones, the nearest are %s",
					len(known),
					strings.Join(nearest(name, known), ", "),
				)
			} else if advice == "" && len(known) > 0 {
				advice = "; the known ones are " + strings.Join(known, ", ")
			}
		}
		errs = append(errs, sdk.FieldError{Field: join(parent, name), Message: "is not a known argument" + advice})
	}
	return errs
}

func describe(fault jsonschema.ErrorKind) string {
	switch k := fault.(type) {
	case *kind.Type:
		return fmt.Sprintf("must be %s, not %s", strings.Join(k.Want, " or "), k.Got)
	case *kind.Format:
		if k.Want == "uuid" {
			return "must be a UUID: 8-4-4-4-12 hexadecimal digits"
		}
		return "must be a valid " + k.Want
	case *kind.Enum:
		if len(k.Want) > maxNamed {
			return fmt.Sprintf(
				"must be one of %d values; the nearest are %s",
				len(k.Want),
				nearestValues(k.Got, k.Want),
			)
		}
		return fault.LocalizedString(message.NewPrinter(language.English))
	case *kind.OneOf:
		return "fits more than one of its alternatives; give the members of only one"
	case *kind.Pattern:
		return "must match the pattern " + k.Want
	default:
		return fault.LocalizedString(message.NewPrinter(language.English))
	}
}

// propertiesAt lists the properties of the part of the schema at a location.
func (s *Schema) propertiesAt(location string) []string {
	_, fragment, _ := strings.Cut(location, "#")
	pointer, _ := url.PathUnescape(fragment)
	var node any
	_ = json.Unmarshal([]byte(s.text), &node) // It compiled, so it is JSON.
	for token := range jsontext.Pointer(pointer + "/properties").Tokens() {
		node = child(node, token)
	}
	properties, _ := node.(map[string]any)
	return slices.Sorted(maps.Keys(properties))
}

func child(node any, token string) any {
	switch n := node.(type) {
	case map[string]any:
		return n[token]
	case []any:
		if i, err := strconv.Atoi(token); err == nil && i >= 0 && i < len(n) {
			return n[i]
		}
	}
	return nil
}

func join(field, name string) string {
	const longest = 100
	if len(name) > longest {
		name = strings.ToValidUTF8(name[:longest], "") + "…"
	}
	if field == "" {
		return name
	}
	return field + "." + name
}

// Problem turns field errors into a problem of bounded size, in a stable order.
func Problem(errs []sdk.FieldError) *sdk.Problem {
	var omitted int
	if len(errs) > maxErrors {
		errs, omitted = errs[:maxErrors], len(errs)-maxErrors
	}
	slices.SortStableFunc(errs, func(a, b sdk.FieldError) int { return strings.Compare(a.Field, b.Field) })
	problem := sdk.Invalid(slices.Compact(errs)...)
	if omitted > 0 {
		problem.Detail = fmt.Sprintf("%d more fields are wrong and not listed", omitted)
	}
	return problem
}
