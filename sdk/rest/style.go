package rest

import (
	"math/big"
	"net/url"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

// Escape percent-encodes all but the unreserved characters of RFC 3986.
func Escape(text string) string { return strings.ReplaceAll(url.QueryEscape(text), "+", "%20") }

// escapeBut is [Escape] that leaves the kept characters, and what is encoded already.
func escapeBut(text, kept string) string {
	var out []byte
	for i := range len(text) {
		c := text[i]
		plain := 'a' <= c|0x20 && c|0x20 <= 'z' || '0' <= c && c <= '9' || strings.IndexByte("-._~", c) >= 0 ||
			strings.IndexByte(kept, c) >= 0
		if c == '%' && i+2 < len(text) {
			_, err := strconv.ParseUint(text[i+1:i+3], 16, 8)
			plain = err == nil
		}
		switch {
		case !plain && out == nil:
			out = append([]byte(text[:i]), Escape(text[i:i+1])...)
		case !plain:
			out = append(out, Escape(text[i:i+1])...)
		case out != nil:
			out = append(out, c)
		}
	}
	if out == nil {
		return text
	}
	return string(out)
}

// What escapeBut keeps.
const (
	// legalInURL mends the spec's own text. With one illegal character in a
	// path, package url would encode all of it anew, and %2F would become "/".
	legalInURL = "/?:@!$&'()*+,;=[]"
	// reservedInValue is allowReserved, less what would end or change the value.
	reservedInValue = "/?:@!$'()*,="
	// legalInCookie is RFC 6265's cookie-octet.
	legalInCookie = "!#$%&'()*+/:<=>?@[]^`{|}"
)

func verbatim(text string) string { return text }

// scalar writes a JSON value as text. Numbers keep their digits, and a list
// or an object stays JSON.
func scalar(value gjson.Result) string {
	switch value.Type {
	case gjson.String:
		return value.Str
	case gjson.Null:
		return ""
	case gjson.Number:
		return plainNumber(value.Raw)
	default:
		return value.Get("@ugly").Raw
	}
}

// plainNumber writes out a number that came with an exponent, as clients send
// large ids and small decimals, because servers do not parse 1.234567e6 as an id.
func plainNumber(digits string) string {
	if strings.ContainsAny(digits, "eE") {
		if exact, ok := new(big.Rat).SetString(digits); ok {
			decimals, _ := exact.FloatPrec()
			return exact.FloatString(decimals)
		}
	}
	return digits
}

// delimiter returns what stands between the items of a list.
func delimiter(style Style, encode func(string) string) string {
	switch style {
	case SpaceDelimited:
		return encode(" ")
	case PipeDelimited:
		return encode("|")
	case TabDelimited:
		return encode("\t")
	default:
		return ","
	}
}

// joined writes a value as one text: the items of a list, or the names and
// values of an object, with a separator between them.
func (p *Param) joined(value gjson.Result, separator string, encode func(string) string) string {
	if p.Style == AsJSON {
		return encode(value.Get("@ugly").Raw)
	}
	if value.Type != gjson.JSON {
		return encode(scalar(value))
	}
	var parts []string
	isList := value.IsArray()
	value.ForEach(func(name, item gjson.Result) bool {
		switch {
		case isList:
			parts = append(parts, encode(scalar(item)))
		case p.Explode:
			parts = append(parts, encode(name.Str)+"="+encode(scalar(item)))
		default:
			parts = append(parts, encode(name.Str), encode(scalar(item)))
		}
		return true
	})
	return strings.Join(parts, separator)
}

// pairs collects the name=value pairs of a query, a form or a Cookie header.
type pairs struct {
	text      []byte
	separator string
	// kept is what the values that are added next leave unencoded, if anything.
	kept string
	// empties says what becomes of an empty list or object, and lost names the
	// first pair that could not be written because of one.
	empties empties
	lost    *string
	// chosen holds the parts of text whose names came from a caller's value.
	chosen []span
}

func (q *pairs) encode(value string) string {
	if q.kept != "" {
		return escapeBut(value, q.kept)
	}
	return Escape(value)
}

func (q *pairs) append(encoded string) {
	if len(q.text) > 0 && encoded != "" {
		q.text = append(q.text, q.separator...)
	}
	q.text = append(q.text, encoded...)
}

func (q *pairs) put(name, encoded string) {
	if q.separator == "&" {
		name = Escape(name)
	} else {
		// No server decodes a cookie's name.
		name = escapeBut(name, "!#$&'*+^`|:[]")
	}
	q.append(name + "=" + encoded)
}

// add writes one parameter in its style.
func (q *pairs) add(name string, value gjson.Result, style Style, explode bool) {
	switch {
	case style == DeepObject:
		q.nested(name, value)
	case style != AsJSON && q.holdsNothing(value, explode):
		q.lose(name)
	case style == AsJSON || value.Type != gjson.JSON || !explode:
		q.put(name, (&Param{Style: style}).joined(value, delimiter(style, Escape), q.encode))
	case value.IsObject():
		q.addAll(value)
	default:
		for _, item := range value.Array() {
			q.put(name, q.encode(scalar(item)))
		}
	}
}

// addWhole writes a parameter that is the whole query.
func (q *pairs) addWhole(value gjson.Result, style Style) {
	switch {
	case style == AsJSON:
		q.append(Escape(value.Get("@ugly").Raw))
	case isBlank(value) || scalar(value) == "":
		q.lose("")
	case value.IsObject():
		q.addAll(value)
	default:
		q.append(escapeBut(scalar(value), legalInURL))
	}
}

// addAll writes each member of an object as a parameter of its own.
func (q *pairs) addAll(object gjson.Result) {
	for _, member := range members(object) {
		if member.value.IsObject() {
			q.nested(member.name, member.value)
		} else {
			q.add(member.name, member.value, Plain, true)
		}
	}
}

// nested writes name[key][0]=value for each scalar within a value. Null goes as
// an empty value, which is how such APIs clear a field.
func (q *pairs) nested(name string, value gjson.Result) {
	if q.isLostInBrackets(value) {
		q.lose(name)
		return
	}
	count := 0
	if value.Type == gjson.JSON {
		isList := value.IsArray()
		value.ForEach(func(key, item gjson.Result) bool {
			if isList {
				key.Str = strconv.Itoa(count)
			}
			q.nested(name+"["+key.Str+"]", item)
			count++
			return true
		})
		value = gjson.Result{}
	}
	if count == 0 {
		q.put(name, q.encode(scalar(value)))
	}
}
