package check

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"
	"golang.org/x/text/message"
)

// union takes the place of an anyOf of objects. JSON Schema lets a branch ignore
// the members that it does not know, so {"points":[1],"filter":{}} fits both a
// list of points and a filter. The API then obeys one and drops the other. A
// union accepts what anyOf accepts, except for such a mix.
type union struct {
	schemas []*jsonschema.Schema
	// branches describes each of schemas.
	branches []branch
	// exclusive says that the spec wrote oneOf.
	exclusive bool
	// own holds the members that tell branches apart. Those that the schema
	// around the union declares belong to every branch.
	own map[string]bool
}

// mix is the fault of a value that has members of two branches.
type mix struct{ members []string }

func (*mix) KeywordPath() []string { return []string{"anyOf"} }

func (m *mix) LocalizedString(*message.Printer) string {
	return fmt.Sprintf("has %s, which are alternatives that exclude each other; give only the one that you mean",
		strings.Join(m.members, " and "))
}

func isMix(wrong *fault) bool {
	_, is := wrong.ErrorKind.(*mix)
	return is
}

func holdsMix(wrong *fault) bool {
	return isMix(wrong) || slices.ContainsFunc(wrong.Causes, holdsMix)
}

// Validate implements [jsonschema.SchemaExt]. It tries each branch at most once.
func (u *union) Validate(ctx *jsonschema.ValidatorContext, value any) {
	object, _ := value.(map[string]any)
	var given []string
	for name, member := range object {
		if member != nil && u.own[name] {
			given = append(given, name)
		}
	}
	failures := make([]*fault, len(u.schemas))
	fits := func(i int) bool {
		err := ctx.Validate(u.schemas[i], value, nil)
		failures[i], _ = err.(*fault) //nolint:errorlint // The validator wraps nothing.
		return err == nil
	}
	// A branch that knows all that was given leaves nothing to drop.
	var partial []int
	var nestedMix *fault
	for i := range u.branches {
		switch {
		case !u.branches[i].covers(given):
			partial = append(partial, i)
		case fits(i):
			return
		case holdsMix(failures[i]) && !u.branches[i].refusesTag(object):
			nestedMix = failures[i]
		}
	}
	if nestedMix != nil {
		// A branch that ignores the member must not let the mix within it pass.
		ctx.AddErr(nestedMix)
		return
	}
	fitting := slices.DeleteFunc(partial, func(i int) bool { return !fits(i) })
	if len(fitting) == 0 {
		ctx.AddErrors(failures, &kind.AnyOf{})
		return
	}
	slices.Sort(given)
	var clash []string
	for _, i := range fitting {
		found := u.clash(&u.branches[i], fitting, given, object)
		if len(found) == 0 {
			return
		}
		clash = append(clash, found...)
	}
	if len(fitting) == 1 {
		clash = append(clash, u.branches[fitting[0]].distinctive(given)...)
	}
	slices.Sort(clash)
	ctx.AddError(&mix{slices.Compact(clash)})
}

// clash returns the given members that a fitting branch would drop, although
// they choose another branch.
func (u *union) clash(chosen *branch, fitting []int, given []string, object map[string]any) (members []string) {
	known := slices.DeleteFunc(slices.Clone(given), func(name string) bool { return !chosen.declares(name) })
	for i := range u.branches {
		other := &u.branches[i]
		otherFits := slices.Contains(fitting, i)
		// A branch that only adds to the chosen one is no rival of it, and nor is
		// one that a member such as "type" rules out.
		if !otherFits && (other.covers(known) || other.refusesTag(object)) {
			continue
		}
		for _, name := range given {
			chooses := other.required[name] || other.closed || u.exclusive && otherFits
			if chooses && other.declares(name) && !chosen.declares(name) {
				members = append(members, name)
			}
		}
	}
	return members
}

// guardUnions puts a [union] in the place of each anyOf that could be mixed.
func guardUnions(root *jsonschema.Schema) {
	all := reachable(root)
	// around holds, for each anyOf, the schemas that declare members beside it.
	around := map[*jsonschema.Schema][]*jsonschema.Schema{}
	for _, s := range all {
		hasParts := s.Ref != nil || len(s.AnyOf)+len(s.AllOf) > 0
		if len(s.Properties) == 0 || !hasParts {
			continue
		}
		for _, inner := range withBranches(nil, s) {
			around[inner] = append(around[inner], s)
		}
	}
	for _, s := range all {
		if u := newUnion(s, around[s]); u != nil {
			s.AnyOf = nil
			s.Extensions = append(s.Extensions, u)
		}
	}
}

// newUnion returns nil unless two branches of the schema's anyOf have members.
func newUnion(s *jsonschema.Schema, around []*jsonschema.Schema) *union {
	candidates := 0
	for _, schema := range s.AnyOf {
		if schema.Types == nil || slices.Contains(schema.Types.ToStrings(), "object") {
			candidates++
		}
	}
	if candidates < 2 {
		return nil
	}
	u := &union{schemas: s.AnyOf, exclusive: s.Comment == "oneOf", own: map[string]bool{}}
	objects := 0
	required := map[string]bool{}
	for _, schema := range s.AnyOf {
		b := describeBranch(schema)
		u.branches = append(u.branches, b)
		maps.Copy(u.own, b.members)
		maps.Copy(required, b.required)
		if len(b.members) > 0 {
			objects++
		}
	}
	for _, outer := range around {
		for name := range outer.Properties {
			// A oneOf may choose among the members that are declared around it.
			if !u.exclusive || !required[name] {
				delete(u.own, name)
			}
		}
	}
	if objects < 2 || len(u.own) < 2 {
		return nil
	}
	return u
}

// anyOf returns the branches of a schema's anyOf, whether or not a union guards it.
func anyOf(s *jsonschema.Schema) []*jsonschema.Schema {
	for _, extension := range s.Extensions {
		if u, ok := extension.(*union); ok {
			return u.schemas
		}
	}
	return s.AnyOf
}

// reachable returns the schemas that a value may have to meet. It leaves out
// those under "not" and "if", where a stricter schema would let more pass.
func reachable(root *jsonschema.Schema) []*jsonschema.Schema {
	all := []*jsonschema.Schema{root}
	seen := map[*jsonschema.Schema]bool{root: true, nil: true}
	for i := 0; i < len(all); i++ {
		s := all[i]
		additional, _ := s.AdditionalProperties.(*jsonschema.Schema)
		single := []*jsonschema.Schema{s.Ref, s.Items2020, s.Then, s.Else, additional}
		inner := slices.Concat(single, s.AllOf, s.AnyOf, s.OneOf, s.PrefixItems)
		inner = slices.AppendSeq(inner, maps.Values(s.Properties))
		inner = slices.AppendSeq(inner, maps.Values(s.PatternProperties))
		inner = slices.AppendSeq(inner, maps.Values(s.DependentSchemas))
		for _, next := range inner {
			if !seen[next] {
				seen[next] = true
				all = append(all, next)
			}
		}
	}
	return all
}
