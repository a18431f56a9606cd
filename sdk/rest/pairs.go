package rest

import (
	"fmt"
	"strconv"

	"github.com/tidwall/gjson"

	"github.com/toolmill/toolmill/internal/backend/httpapi"
	"github.com/toolmill/toolmill/sdk"
)

// pairs collects the name=value pairs of a query, a form or a Cookie header.
type pairs struct {
	text       []byte
	areCookies bool
	// allowReserved is [Param.Reserved] for the values that are added next.
	allowReserved bool
	emptyRule     emptyRule
	// unsendable names the first pair that was left out for being empty.
	unsendable *string
	// chosen holds the parts of text whose names came from a caller's value.
	chosen []span
}

// span is the part of some pairs that one argument wrote.
type span struct {
	arg        string
	start, end int
}

func (p *pairs) encode(value string) string {
	switch {
	case !p.allowReserved:
		return httpapi.Escape(value)
	case p.areCookies:
		return escapeExcept(value, legalInCookie)
	}
	return escapeExcept(value, reservedInValue)
}

// appendEncoded adds one or more pairs that are encoded already.
func (p *pairs) appendEncoded(encoded string) {
	const usualSize = 64
	switch {
	case encoded == "":
		return
	case len(p.text) == 0:
		p.text = make([]byte, 0, max(usualSize, len(encoded)))
	case p.areCookies:
		p.text = append(p.text, "; "...)
	default:
		p.text = append(p.text, '&')
	}
	p.text = append(p.text, encoded...)
}

// put adds one pair, whose value is encoded already.
func (p *pairs) put(name, encoded string) {
	if p.areCookies {
		name = escapeExcept(name, legalInCookieName)
	} else {
		name = httpapi.Escape(name)
	}
	p.appendEncoded(name + "=" + encoded)
}

// add writes one parameter in its style.
func (p *pairs) add(name string, value gjson.Result, style Style, explode bool) {
	switch {
	case style == DeepObject:
		p.addInBrackets(name, value)
	case style != AsJSON && p.holdsNothing(value, explode):
		p.noteUnsendable(name)
	case style == AsJSON || value.Type != gjson.JSON || !explode:
		unexploded := Param{Style: style}
		p.put(name, unexploded.joined(value, delimiter(style, httpapi.Escape), p.encode))
	case value.IsObject():
		p.addMembers(value)
	default:
		for _, item := range value.Array() {
			p.put(name, p.encode(asText(item)))
		}
	}
}

// addWhole writes a parameter that is the whole query.
func (p *pairs) addWhole(value gjson.Result, style Style) {
	switch {
	case style == AsJSON:
		p.appendEncoded(httpapi.Escape(compactJSON(value)))
	case isBlank(value) || asText(value) == "":
		p.noteUnsendable("")
	case value.IsObject():
		p.addMembers(value)
	default:
		p.appendEncoded(escapeExcept(asText(value), legalInURL))
	}
}

// addMembers writes each member of an object as a parameter of its own.
func (p *pairs) addMembers(object gjson.Result) {
	for name, value := range object.ForEach {
		if value.IsObject() {
			p.addInBrackets(name.Str, value)
		} else {
			p.add(name.Str, value, Plain, true)
		}
	}
}

// addInBrackets writes name[key][0]=value for each scalar within a value. Null
// goes as an empty value, which is how such APIs clear a field.
func (p *pairs) addInBrackets(name string, value gjson.Result) {
	switch {
	case p.isUnsendableInBrackets(value):
		p.noteUnsendable(name)
	case isEmpty(value):
		p.put(name, "")
	case value.IsArray():
		for i, item := range value.Array() {
			p.addInBrackets(name+"["+strconv.Itoa(i)+"]", item)
		}
	case value.IsObject():
		for key, item := range value.ForEach {
			p.addInBrackets(name+"["+key.Str+"]", item)
		}
	default:
		p.put(name, p.encode(asText(value)))
	}
}

// noteChosen notes that an argument chose the names of the pairs from start on.
func (p *pairs) noteChosen(arg string, start int) {
	p.chosen = append(p.chosen, span{arg: arg, start: start, end: len(p.text)})
}

// collisions reports the arguments that chose a name which another one has too.
// A server would read only one of the two values.
func (p *pairs) collisions() []sdk.FieldError {
	const format = "sets %.100q, which another argument or the tool itself sets too; give it only once"
	if len(p.chosen) == 0 {
		return nil
	}
	inAll := countEach(p.namesIn(0, len(p.text)))
	var errs []sdk.FieldError
	for _, part := range p.chosen {
		names := p.namesIn(part.start, part.end)
		inPart := countEach(names)
		for _, name := range names {
			if inAll[name] > inPart[name] {
				errs = append(errs, sdk.FieldError{Field: part.arg, Message: fmt.Sprintf(format, name)})
				break
			}
		}
	}
	return errs
}

func countEach(names []string) map[string]int {
	counts := map[string]int{}
	for _, name := range names {
		counts[name]++
	}
	return counts
}

// namesIn returns the decoded name of each pair in a part of the text.
func (p *pairs) namesIn(start, end int) []string {
	separator := "&"
	if p.areCookies {
		separator = ";"
	}
	var names []string
	for name := range splitPairs(string(p.text[start:end]), separator) {
		if name != "" {
			names = append(names, unescapeOrKeep(name))
		}
	}
	return names
}
