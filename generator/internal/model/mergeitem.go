package model

import (
	"slices"
	"strings"

	"github.com/toolmill/toolmill/generator/internal/naming"
	"github.com/toolmill/toolmill/generator/internal/schema"
	"github.com/toolmill/toolmill/generator/internal/spec"
)

// findItem finds the item in both the body of a write and the answer of the read at
// a path. It reports false if the read seems to give something else.
func findItem(body, answer *schema.Schema, path string) (found pairing, fits bool) {
	found = likeliestPairing(body, answer)
	if found.fits() {
		return found, true
	}
	if named, exists := namedPairing(body, answer, path); exists {
		return named, true
	}
	// Many specs list only a few of an answer's members. At the path of one item,
	// those few are enough to show that the answer is that item.
	return found, namesItem(path) && found.sharesContent()
}

// findListedItem finds an item that its own path gives as a list of one, which is
// the answer or the answer's only member. A call is refused if the list has more.
func findListedItem(body, answer *schema.Schema, get *spec.Operation) (found pairing, fits bool) {
	if !namesItem(get.Path) || isPaged(get) {
		return found, false
	}
	var envelope string
	if sole := soleMember(answer); sole != nil {
		envelope = sole.Name
	}
	found = pair(body, "", answer, envelope)
	// A list that the body has too is a part of the item.
	if found.read.Types != schema.Array || memberOf(body, envelope).Types == schema.Array {
		return found, false
	}
	for _, wrapper := range []string{"", soleObject(body)} {
		found = pair(body, wrapper, answer, envelope)
		found.read = found.read.Items.Get()
		found.inList = true
		if found.fitsWell() {
			return found, true
		}
	}
	return found, false
}

// likeliestPairing looks into the wrapper and the envelopes that the schemas
// suggest, and returns the pairing in which the read gives most of what is written.
func likeliestPairing(body, answer *schema.Schema) pairing {
	wrapper := soleObject(body)
	if len(body.Properties) > 1 && !isEnvelopeName(wrapper) {
		wrapper = "" // A status or a message beside it is a field of the item.
	}
	envelope := soleObject(answer)
	written := len(writable(body))
	best := pair(body, "", answer, "")
	switch {
	case wrapper != "" && wrapper == envelope:
		return pair(body, wrapper, answer, envelope)
	case written == 0 && isEnvelopeName(envelope):
		return pair(body, "", answer, envelope)
	case !declaresMembers(answer) || best.shared() == written:
		return best
	}
	for _, wrapper := range slices.Compact([]string{"", wrapper}) {
		for _, envelope := range append([]string{""}, possibleEnvelopes(answer)...) {
			other := pair(body, wrapper, answer, envelope)
			if other.shared() > best.shared() && other.fits() {
				best = other
			}
		}
	}
	if !best.fits() && isEnvelopeName(envelope) && !declaresMembers(memberOf(answer, envelope)) {
		return pair(body, "", answer, envelope)
	}
	return best
}

// namedPairing finds an item that stands among other members under a name that
// gives it away, as in the body {"product": {...}, "notify": true} at /products/{id}.
func namedPairing(body, answer *schema.Schema, path string) (found pairing, exists bool) {
	for _, wrapper := range namedHolders(body, path) {
		for _, envelope := range namedHolders(answer, path) {
			found = pair(body, wrapper, answer, envelope)
			if found.fitsWell() {
				return found, true
			}
		}
	}
	return found, false
}

// namedHolders returns "" for the whole, and the objects in it that are named as
// envelopes are or after the resource of the path.
func namedHolders(s *schema.Schema, path string) []string {
	resource := strings.Join(lastWords(literalSegments(path)), "")
	holders := []string{""}
	for _, property := range s.Properties {
		// The "y" of "policy" is not in "policies".
		stem := strings.TrimSuffix(plainName(property.Name), "y")
		isResource := len(stem) > 2 && strings.HasPrefix(resource, stem)
		isHolder := isEnvelopeName(property.Name) || slices.Contains([]string{"content", "embedded", "entit"}, stem)
		if (isResource || isHolder) && isObjectLike(property.Schema.Get()) {
			holders = append(holders, property.Name)
		}
	}
	return holders
}

// possibleEnvelopes returns the members of an answer that could hold the item. In
// an answer with an id of its own, the objects are its parts.
func possibleEnvelopes(answer *schema.Schema) (names []string) {
	const mostMembers = 6
	if sole := soleObject(answer); sole != "" {
		return []string{sole}
	}
	mayBeEnvelope := len(answer.Properties) <= mostMembers && answer.Property("id") == nil
	for _, property := range answer.Properties {
		couldHold := mayBeEnvelope || isEnvelopeName(property.Name)
		if couldHold && property.Schema.Get().Outside().Types == schema.Object {
			names = append(names, property.Name)
		}
	}
	return names
}

// soleMember returns the one member of an envelope that is more than a remark on
// the request, or nil.
func soleMember(s *schema.Schema) (sole *schema.Property) {
	for i, property := range s.Properties {
		if len(s.Properties) > 1 && isRemark(property.Name) {
			continue
		}
		if sole != nil {
			return nil
		}
		sole = &s.Properties[i]
	}
	return sole
}

// soleObject returns the name of the [soleMember] if that could be an item, or "".
func soleObject(s *schema.Schema) string {
	sole := soleMember(s)
	if sole == nil {
		return ""
	}
	member := sole.Schema.Get()
	if isObjectLike(member) && (declaresMembers(member) || isEnvelopeName(sole.Name)) {
		return sole.Name
	}
	return ""
}

// plainName is the same for requestId, request_id and RequestID.
func plainName(name string) string { return strings.Join(naming.Words(name), "") }

func isEnvelopeName(name string) bool {
	switch strings.ToLower(name) {
	case "data", "result", "item", "resource", "payload", "response":
		return true
	}
	return false
}

// isRemark knows the members of an envelope that tell of the request, and not of the item.
func isRemark(name string) bool {
	switch plainName(name) {
	case "meta", "links", "included", "jsonapi", "success", "ok", "status", "code", "statuscode", "message",
		"messages", "error", "errors", "warnings", "requestid", "time", "timestamp", "resultinfo":
		return true
	}
	return false
}

// adopt sets where the item is, and returns the schema of the read's answer
// once that has the form of the body.
func (m *mergeDraft) adopt(found pairing, answer *schema.Schema) *schema.Schema {
	m.result.Envelope = found.envelope
	m.result.Wrapper = found.wrapper
	m.result.InList = found.inList
	switch {
	case found.wrapper == "":
		return found.read
	case found.wrapper == found.envelope && !found.inList:
		return answer
	}
	return objectOf(found.wrapper, found.read)
}
