package check

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/toolmill/toolmill/internal/text/toolschema"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"
	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/toolmill/toolmill/internal/text/suggest"
	"github.com/toolmill/toolmill/sdk"
)

// maxErrors is how many bad fields one answer lists.
const maxErrors = 50

// explain words faults for a model. No message repeats the value, which may
// be a secret.
func (s *Schema) explain(faults []*fault, prefix string) []sdk.FieldError {
	var errs []sdk.FieldError
	for _, wrong := range faults {
		field := prefix
		for _, token := range wrong.InstanceLocation {
			field = join(field, token)
		}
		switch k := wrong.ErrorKind.(type) {
		case *kind.Required:
			for _, name := range k.Missing {
				errs = append(errs, sdk.FieldError{Field: join(field, name), Message: "is required"})
			}
		case *kind.AdditionalProperties:
			var known []string
			if len(errs) < maxErrors {
				known = s.propertiesAt(wrong.SchemaURL)
			}
			errs = appendUnknown(errs, field, k.Properties, known)
		case *kind.Not:
			message := describe(k)
			if len(wrong.InstanceLocation) == 1 {
				message = cmp.Or(whyWithheld(s.compiled.Properties[wrong.InstanceLocation[0]]), message)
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
			advice = adviceOnUnknown(name, known)
		}
		errs = append(errs, sdk.FieldError{Field: join(parent, name), Message: "is not a known argument" + advice})
	}
	return errs
}

// adviceOnUnknown returns the end of the message about a name that is not known.
func adviceOnUnknown(name string, known []string) string {
	suggestion := suggest.DidYouMean(name, known)
	switch {
	case suggestion != "" || len(known) == 0:
		return suggestion
	case len(known) > maxKnown:
		return fmt.Sprintf("; of the %d known ones, the nearest are %s",
			len(known), strings.Join(nearest(name, known), ", "))
	default:
		return "; the known ones are " + strings.Join(known, ", ")
	}
}

func describe(wrong jsonschema.ErrorKind) string {
	switch k := wrong.(type) {
	case *kind.Type:
		return fmt.Sprintf("must be %s, not %s", strings.Join(k.Want, " or "), k.Got)
	case *kind.Format:
		if k.Want == "uuid" {
			return "must be a UUID: 8-4-4-4-12 hexadecimal digits"
		}
		return "must be a valid " + k.Want
	case *kind.Enum:
		if len(k.Want) > maxNamed {
			return fmt.Sprintf("must be one of %d values; the nearest are %s",
				len(k.Want), nearestValues(k.Got, k.Want))
		}
		return wrong.LocalizedString(message.NewPrinter(language.English))
	case *kind.OneOf:
		return "fits more than one of its alternatives; give the members of only one"
	case *kind.Pattern:
		return "must match the pattern " + k.Want
	default:
		return wrong.LocalizedString(message.NewPrinter(language.English))
	}
}

// propertiesAt lists the properties of the part of the schema at a location.
func (s *Schema) propertiesAt(location string) []string {
	_, fragment, _ := strings.Cut(location, "#")
	pointer, _ := url.PathUnescape(fragment)
	var names []string
	for name := range toolschema.Of(s.text).At(pointer).Properties() {
		names = append(names, name)
	}
	slices.Sort(names)
	return names
}

// join returns the dotted path of a member, whose name it shortens if need be.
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
	omitted := max(0, len(errs)-maxErrors)
	errs = errs[:len(errs)-omitted]
	slices.SortStableFunc(errs, func(a, b sdk.FieldError) int { return strings.Compare(a.Field, b.Field) })
	problem := sdk.Invalid(slices.Compact(errs)...)
	if omitted > 0 {
		problem.Detail = fmt.Sprintf("%d more fields are wrong and not listed", omitted)
	}
	return problem
}
