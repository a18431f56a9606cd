package rest

import (
	"math/big"
	"strings"

	"github.com/tidwall/gjson"
)

// asText writes a JSON value as text. Numbers keep their digits, null is empty,
// and a list or an object stays JSON.
func asText(value gjson.Result) string {
	switch value.Type {
	case gjson.String:
		return value.Str
	case gjson.Null:
		return ""
	case gjson.Number:
		return plainNumber(value.Raw)
	default:
		return compactJSON(value)
	}
}

func compactJSON(value gjson.Result) string { return value.Get("@ugly").Raw }

// plainNumber writes out a number that came with an exponent. Clients send large
// ids and small decimals that way, and servers do not parse 1.234567e6 as an id.
func plainNumber(digits string) string {
	if !strings.ContainsAny(digits, "eE") {
		return digits
	}
	exact, ok := new(big.Rat).SetString(digits)
	if !ok {
		return digits
	}
	decimals, _ := exact.FloatPrec()
	return exact.FloatString(decimals)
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
		return encode(compactJSON(value))
	}
	if value.Type != gjson.JSON {
		return encode(asText(value))
	}
	var parts []string
	isList := value.IsArray()
	for name, item := range value.ForEach {
		switch {
		case isList:
			parts = append(parts, encode(asText(item)))
		case p.Explode:
			parts = append(parts, encode(name.Str)+"="+encode(asText(item)))
		default:
			parts = append(parts, encode(name.Str), encode(asText(item)))
		}
	}
	return strings.Join(parts, separator)
}
