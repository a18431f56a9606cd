package merge

import (
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// LikeAnError is the [Shape.Misfit] of an object that reports a failure.
const LikeAnError = "what looks like an error"

// Misfit says why a value does not look like an item of this shape, as in "an
// empty object". It returns "" for one that does.
func (s *Shape) Misfit(value jsontext.Value) string {
	item := parse(string(value))
	if s == nil {
		s = new(Shape)
	}
	switch {
	case item.isList():
		return "a list"
	case !item.isObject():
		return "no object"
	case s.isError(item):
		return LikeAnError
	case len(s.Members) == 0:
		return "" // A map may hold anything, or nothing.
	case len(item.open().names) == 0:
		return "an empty object"
	case s.hasWritable(item):
		return ""
	}
	// An item whose fields are all unset may show no more than its id.
	unknown := slices.ContainsFunc(item.names, func(name string) bool { return !s.readOnly(name) })
	if unknown && !s.Open {
		return "an object that has none of the item's fields"
	}
	return ""
}

// ReportsFailure reports whether an envelope says that its request failed.
func ReportsFailure(envelope jsontext.Value) bool {
	object := parse(string(envelope)).open()
	for i, name := range object.names {
		if tellsOfFailure(plainName(name), object.kids[i]) {
			return true
		}
	}
	return false
}

// Unwrap returns the only member of an envelope that looks like the item, or nil.
func (s *Shape) Unwrap(envelope jsontext.Value) jsontext.Value {
	object := parse(string(envelope))
	if s == nil || !object.isObject() {
		return nil
	}
	var item jsontext.Value
	for i, kid := range object.open().kids {
		isAside := slices.Contains([]string{"meta", "links", "details"}, plainName(object.names[i]))
		if isAside || !s.hasWritable(kid) || s.isError(kid) {
			continue
		}
		if item != nil {
			return nil
		}
		item = kid.json()
	}
	return item
}

// IsBare reports whether an item shows none of the members that the write declares.
func (s *Shape) IsBare(item jsontext.Value) bool {
	return s != nil && len(s.Members) > 0 && !s.hasWritable(parse(string(item)))
}

func (s *Shape) hasWritable(item *node) bool {
	return slices.ContainsFunc(s.Members, func(name string) bool { return item.place(name) >= 0 })
}

// isError reports whether an object is more likely a report of a failure than
// the item. An item may well have a title, a status or a message, so what counts
// is a telling member among little else than errors are made of.
func (s *Shape) isError(object *node) bool {
	const fewMembers = 4
	var declared, ordinary int
	// An alarm is a sign of failure that the item does not declare, and an own
	// error is one that it does. A remark is an undeclared message.
	var alarms, ownError, remarks bool
	for i, name := range object.open().names {
		value := object.kids[i]
		known := slices.Contains(s.Members, name) || s.readOnly(name)
		if known {
			declared++
		}
		switch word := plainName(name); {
		case tellsOfFailure(word, value):
			ownError = ownError || known && word != "status" && word != "code"
			alarms = alarms || !known
		case isRemark(word):
			remarks = remarks || !known && !isBlank(value)
		case !accompaniesErrors(word) && !isBlank(value):
			ordinary++
		}
	}
	if ordinary == 0 {
		return alarms || remarks || ownError && declared*2 <= len(s.Members)
	}
	if len(s.Members) == 0 {
		return alarms && len(object.names) <= fewMembers && ordinary == 1
	}
	return alarms && declared*2 <= len(object.names)
}

func plainName(name string) string {
	return strings.ToLower(strings.ReplaceAll(strings.ReplaceAll(name, "_", ""), "-", ""))
}

func tellsOfFailure(name string, value *node) bool {
	switch name {
	case "error", "errors", "err", "errorcode", "errcode", "errno", "errormessage", "errormessages",
		"errmsg", "errordescription", "exception", "fault":
		return !isZero(value)
	case "ok", "success":
		return value.raw == "false"
	case "status", "statuscode", "code":
		text := strings.ToLower(value.text())
		isHTTPError := len(text) == 3 && text >= "400" && text <= "599"
		return isHTTPError || text == "error" || text == "fail" || text == "failure"
	}
	return false
}

func isRemark(name string) bool { return name == "message" || name == "msg" || name == "detail" }

func accompaniesErrors(name string) bool {
	switch name {
	case "status", "statuscode", "code", "ok", "success", "title", "type", "instance", "reason", "details",
		"description", "timestamp", "path", "id", "requestid", "traceid", "correlationid", "retryafter",
		"documentationurl", "kind", "apiversion":
		return true
	}
	return false
}
