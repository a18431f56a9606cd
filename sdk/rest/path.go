package rest

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/toolmill/toolmill/internal/backend/httpapi"
	"github.com/toolmill/toolmill/internal/engine/check"
	"github.com/toolmill/toolmill/sdk"
)

// inPath puts a parameter in place of its placeholder, or says what is wrong
// with its value.
func (w *paramWriter) inPath(p *Param, value gjson.Result) (fault string) {
	text, fault := p.pathText(value)
	placeholder := "{" + p.Name + "}"
	if strings.Contains(w.path, "'") {
		// Between quotes, as in OData's /Items('{key}'), a quote is doubled.
		doubled := strings.ReplaceAll(text, "%27", "%27%27")
		w.path = strings.ReplaceAll(w.path, "'"+placeholder+"'", "'"+doubled+"'")
	}
	w.path = strings.ReplaceAll(w.path, placeholder, text)
	return fault
}

// pathText writes the value of a path parameter in its style.
func (p *Param) pathText(value gjson.Result) (text, fault string) {
	if value.Type == gjson.Null {
		return "", "is required"
	}
	if p.Style != AsJSON && isEmpty(value) {
		return "", "must not be empty"
	}
	encode := func(part string) string {
		fault = cmp.Or(fault, check.Segment(part))
		if p.KeepSlash {
			return strings.ReplaceAll(httpapi.Escape(part), "%2F", "/")
		}
		return httpapi.Escape(part)
	}
	prefix, separator := p.pathPunctuation(value)
	text = prefix + p.joined(value, separator, encode)
	if p.KeepSlash {
		// The template has the slash that goes before the value.
		text = strings.TrimLeft(text, "/")
	}
	if text == "" {
		fault = "must not be empty"
	}
	return text, fault
}

// pathPunctuation returns what stands before a value in a path, and between its items.
func (p *Param) pathPunctuation(value gjson.Result) (prefix, separator string) {
	switch {
	case p.Style == Label && p.Explode:
		return ".", "."
	case p.Style == Label:
		return ".", ","
	case p.Style != Matrix:
		return "", delimiter(p.Style, httpapi.Escape)
	}
	named := ";" + httpapi.Escape(p.Name) + "="
	switch {
	case !p.Explode:
		return named, ","
	case value.IsObject():
		return ";", ";"
	}
	return named, named
}

// checkPath refuses a filled path that would reach something else.
func (op *Operation) checkPath(path string) error {
	if !strings.Contains(op.Path, "{") {
		return nil
	}
	// Values that are harmless alone can make a dot segment side by side.
	if strings.Contains(path, "/.") || strings.Contains(path, "%2F.") || strings.Contains(path, "%5C.") {
		decoded, _ := url.PathUnescape(escapeExcept(path, legalInURL)) // Each % of it starts an escape.
		if fault := check.Segment(decoded); fault != "" {
			return sdk.Invalidf(op.pathArgs(), "%s", fault)
		}
	}
	for _, shadow := range op.Shadows {
		if mayRouteTo(path, shadow) || mayRouteTo(strings.ReplaceAll(path, "%2F", "/"), shadow) {
			return sdk.Invalidf(op.pathArgs(), "would turn the request into another operation's: %s", shadow)
		}
	}
	return nil
}

// pathArgs lists the arguments that go into the path, for a message.
func (op *Operation) pathArgs() string {
	var names []string
	for _, p := range op.Params {
		if p.In == InPath {
			names = append(names, p.arg())
		}
	}
	return strings.Join(names, ", ")
}

// mayRouteTo reports whether a server could match a path to a path template. Many
// servers ignore letter case and repeated slashes.
func mayRouteTo(path, template string) bool {
	isSlash := func(r rune) bool { return r == '/' }
	return slices.EqualFunc(strings.FieldsFunc(path, isSlash), strings.FieldsFunc(template, isSlash), segmentMatches)
}

func segmentMatches(segment, pattern string) bool {
	segment, _ = url.PathUnescape(segment)
	segment = strings.ToLower(segment)
	pattern = strings.ToLower(pattern)
	open := strings.IndexByte(pattern, '{')
	end := strings.LastIndexByte(pattern, '}')
	if open < 0 || end < open {
		return segment == pattern
	}
	return strings.HasPrefix(segment, pattern[:open]) && strings.HasSuffix(segment, pattern[end+1:])
}
