package rest

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// IsParameter reports whether an argument is sent as a parameter, and not in the body.
func (op *Operation) IsParameter(arg string) bool {
	if op.Paging != nil && arg == CursorArg {
		return true
	}
	return slices.ContainsFunc(op.Params, func(p Param) bool { return p.arg() == arg })
}

// paramWriter puts the parameters of one call in their places.
type paramWriter struct {
	request          *Request
	preset           preset
	path, fixedQuery string
	query, cookies   pairs
}

// write writes one parameter, or says why its value cannot be sent. A value
// that does not exist was not given.
func (w *paramWriter) write(p *Param, value gjson.Result) (fault string) {
	given := value.Exists()
	if fixed, isPreset := w.preset.valueOf(p); isPreset {
		// A typed call has to fill a required field, and may leave it empty.
		if text := scalar(value); text != "" && text != fixed {
			return setByOperator
		}
		return ""
	}
	if given && value.Type == gjson.Null && p.Required {
		if p.Default == "" {
			return "is required, and null cannot be sent in its place; give a value"
		}
		given = false
	}
	if !given {
		value = gjson.Parse(p.Default)
	}
	switch {
	case p.In == InPath:
		text, fault := p.inPath(value)
		placeholder := "{" + p.Name + "}"
		if strings.Contains(w.path, "'"+placeholder+"'") {
			// Between quotes, as in OData's /Items('{key}'), a quote is doubled.
			w.path = strings.ReplaceAll(w.path, "'"+placeholder+"'", "'"+strings.ReplaceAll(text, "%27", "%27%27")+"'")
		}
		w.path = strings.ReplaceAll(w.path, placeholder, text)
		return fault
	case value.Type == gjson.Null, !given && p.Style != AsJSON && isEmpty(value):
		return ""
	case p.In == InHeader:
		return w.header(p, value)
	case p.In == InCookie:
		return w.cookie(p, value)
	default:
		return w.inQuery(p, value)
	}
}

func (w *paramWriter) inQuery(p *Param, value gjson.Result) (fault string) {
	w.query.kept = ""
	if p.Reserved {
		w.query.kept = reservedInValue
	}
	start := len(w.query.text)
	if p.In == InQueryString {
		w.query.addWhole(value, p.Style)
	} else {
		w.query.add(p.Name, value, p.Style, p.Explode)
	}
	if p.In == InQueryString || value.IsObject() {
		if name := rerouting(string(w.query.text[start:]), w.fixedQuery); name != "" {
			fault = fmt.Sprintf("must not set %q, which would make it another operation", name)
		}
		w.query.noteChosen(p.arg(), start)
	}
	if loss := w.query.takeLoss(p.Name); loss != "" {
		return loss
	}
	return fault
}

func (w *paramWriter) header(p *Param, value gjson.Result) (fault string) {
	if p.Style != AsJSON && isBlank(value) {
		return lossMessage("")
	}
	text := p.joined(value, delimiter(p.Style, verbatim), verbatim)
	if strings.EqualFold(p.Name, "Cookie") {
		// The cookie parameters share this header.
		start := len(w.cookies.text)
		w.cookies.append(text)
		return w.chosenCookies(p, start)
	}
	if earlier := w.request.Header.Values(p.Name); len(earlier) > 0 && earlier[0] != text {
		return fmt.Sprintf("is sent as the header %s, and so is another argument; give only one of them", p.Name)
	}
	w.request.SetHeader(p.Name, text)
	return ""
}

func (w *paramWriter) cookie(p *Param, value gjson.Result) (fault string) {
	w.cookies.kept = ""
	if p.Reserved {
		w.cookies.kept = legalInCookie
	}
	start := len(w.cookies.text)
	w.cookies.add(p.Name, value, p.Style, p.Explode)
	if loss := w.cookies.takeLoss(p.Name); loss != "" || !value.IsObject() {
		return loss
	}
	return w.chosenCookies(p, start)
}

// chosenCookies checks the cookies from start on, whose names the caller chose.
func (w *paramWriter) chosenCookies(p *Param, start int) (fault string) {
	w.cookies.noteChosen(p.arg(), start)
	for name := range w.cookies.names(w.cookies.text[start:]) {
		if _, isPreset := w.preset.cookie(name); isPreset {
			return fmt.Sprintf("sets the cookie %q, which %s", name, setByOperator)
		}
	}
	return ""
}
