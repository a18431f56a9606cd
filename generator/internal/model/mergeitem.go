package model

import (
	"slices"
	"strings"

	"github.com/toolmill/toolmill/generator/internal/naming"
	"github.com/toolmill/toolmill/generator/internal/schema"
)

// pairing is one way to find the item in both a body and the answer of a read.
type pairing struct {
	// wrapper and envelope are the members of the body and of the answer that
	// hold the item. Empty means the whole.
	wrapper, envelope string
	write, read       *schema.Schema
}

// findItem returns the pairing in which the read gives most of what is written.
func findItem(body, answer *schema.Schema, isItemPath bool) (best pairing, fits bool) {
	best = pairing{write: body, read: answer}
	wrapper := soleObject(body)
	envelope := soleObject(answer)
	if len(body.Properties) > 1 && !isEnvelopeName(wrapper) {
		wrapper = "" // A status or a message beside it is a field of the item.
	}
	if wrapper != "" && wrapper == envelope {
		best = pairing{wrapper, envelope, memberOf(body, wrapper), memberOf(answer, envelope)}
		return best, best.fits()
	}
	if len(writable(body)) == 0 && isEnvelopeName(envelope) {
		return pairing{envelope: envelope, write: body, read: memberOf(answer, envelope)}, true
	}
	if len(allProperties(answer).Properties) == 0 {
		return best, true
	}
	wrappers := []string{""}
	if wrapper != "" {
		wrappers = append(wrappers, wrapper)
	}
	// A body whose one member is in the answer beside others needs no unwrapping.
	if best.shared() == len(writable(body)) {
		return best, true
	}
	for _, wrapper := range wrappers {
		for _, envelope := range append([]string{""}, objectMembers(answer)...) {
			other := pairing{wrapper, envelope, inside(body, wrapper), inside(answer, envelope)}
			if other.shared() > best.shared() && other.fits() {
				best = other
			}
		}
	}
	if !best.fits() && isEnvelopeName(envelope) && len(allProperties(memberOf(answer, envelope)).Properties) == 0 {
		return pairing{envelope: envelope, write: body, read: memberOf(answer, envelope)}, true
	}
	return best, best.fits()
}

// fits reports whether the read gives enough of what is written to be the item:
// a third of the body's members, or half of its own.
func (p pairing) fits() bool {
	written := len(writable(p.write))
	given := len(allProperties(p.read).Properties)
	if written == 0 || given == 0 {
		return true
	}
	shared := p.shared()
	return shared > 0 && (shared*3 >= written || shared*2 >= given)
}

// shared counts the members of the body that the read gives in the same form.
func (p pairing) shared() (count int) {
	given := map[string]*schema.Ref{}
	for _, property := range allProperties(p.read).Properties {
		given[property.Name] = property.Schema
	}
	for _, property := range writable(p.write) {
		if read := given[property.Name]; read != nil && !differInForm(property.Schema.Get(), read.Get()) {
			count++
		}
	}
	return count
}

// mayShareList reports whether a list of the read could become part of the body.
func (p pairing) mayShareList() bool {
	given := allProperties(p.read)
	if given.Property("id") != nil {
		return false // It is an item, whatever parameters the spec gives every read.
	}
	return len(writable(p.write)) == 0 || slices.ContainsFunc(writable(p.write), func(property schema.Property) bool {
		return memberOf(given, property.Name).Types == schema.Array
	})
}

// adopt sets where the item is, and returns the schema of the read's answer
// once that has the form of the body.
func (m *mergeDraft) adopt(p pairing, answer *schema.Schema) *schema.Schema {
	m.result.Envelope = p.envelope
	m.result.Wrapper = p.wrapper
	switch p.wrapper {
	case "":
		return p.read
	case p.envelope:
		return answer
	}
	wrapped := schema.Property{Name: p.wrapper, Schema: schema.Of(p.read)}
	return &schema.Schema{Types: schema.Object, Properties: []schema.Property{wrapped}}
}

// writable returns the members of a body that a read could give.
func writable(body *schema.Schema) []schema.Property {
	return slices.DeleteFunc(slices.Clone(allProperties(body).Properties), func(p schema.Property) bool {
		return !p.Offered() || p.Schema.Get().WriteOnly
	})
}

// differInForm reports whether what a read gives cannot be what a write takes,
// as when one has a whole user and the other a user's id.
func differInForm(write, read *schema.Schema) bool {
	if write.Types == schema.Array && read.Types == schema.Array {
		write = write.Items.Get()
		read = read.Items.Get()
	}
	taken := write.Types
	given := read.Types
	return taken != 0 && given != 0 && taken&given == 0 && (taken|given)&compound != 0
}

func inside(s *schema.Schema, name string) *schema.Schema {
	if name == "" {
		return s
	}
	return memberOf(s, name)
}

// objectMembers returns the members of an answer that could hold the item. In
// an answer with an id of its own, they are its parts.
func objectMembers(s *schema.Schema) (names []string) {
	const mostBeside = 6
	if sole := soleObject(s); sole != "" {
		return []string{sole}
	}
	for _, property := range s.Properties {
		member := property.Schema.Get()
		couldHold := isEnvelopeName(property.Name) || len(s.Properties) <= mostBeside && s.Property("id") == nil
		if couldHold && member.Outside().Types == schema.Object {
			names = append(names, property.Name)
		}
	}
	return names
}

// soleObject returns the one member of an envelope that is more than a remark
// on the request, if that is an object.
func soleObject(s *schema.Schema) string {
	var sole *schema.Property
	for i, property := range s.Properties {
		if isRemark(property.Name) && len(s.Properties) > 1 {
			continue
		}
		if sole != nil {
			return ""
		}
		sole = &s.Properties[i]
	}
	if sole == nil {
		return ""
	}
	member := sole.Schema.Get()
	isRecord := len(allProperties(member).Properties) > 0
	if !isObjectLike(member) || !isRecord && !isEnvelopeName(sole.Name) {
		return ""
	}
	return sole.Name
}

func isEnvelopeName(name string) bool {
	return slices.Contains([]string{"data", "result", "item", "resource", "payload", "response"}, strings.ToLower(name))
}

func isRemark(name string) bool {
	switch strings.Join(naming.Words(name), "") {
	case "meta", "links", "included", "jsonapi", "success", "ok", "status", "code", "statuscode", "message",
		"messages", "error", "errors", "warnings", "requestid", "time", "timestamp", "resultinfo":
		return true
	}
	return false
}
