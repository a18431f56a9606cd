package model

import (
	"slices"
	"strconv"
	"strings"

	"github.com/toolmill/toolmill/generator/internal/naming"
	"github.com/toolmill/toolmill/generator/internal/schema"
	"github.com/toolmill/toolmill/generator/internal/spec"
	"github.com/toolmill/toolmill/generator/internal/wording"
	"github.com/toolmill/toolmill/sdk"
	"github.com/toolmill/toolmill/sdk/rest"
)

// Raise says why an operation has a higher effect than its method.
type Raise struct {
	Operation *spec.Operation
	wording.Reason
}

// effect is the method's, unless the spec shows that the operation does more.
// Only toolmill.yaml can say that it does less.
func (d *draft) effect() sdk.Effect {
	if d.entry.Effect != 0 {
		return d.entry.Effect
	}
	text := wording.Operation{
		Method: d.op.Method, Path: d.op.Path,
		ID: d.op.ID, Summary: d.op.Summary, Description: d.op.Description,
	}
	byMethod := rest.EffectOf(d.op.Method)
	reason := wording.Reason{Effect: byMethod}
	switch byMethod {
	case sdk.Delete:
		return byMethod
	case sdk.Read:
		reason = reason.Higher(wording.OfRead(text))
	default:
		reason = reason.Higher(wording.OfWrite(text))
		if d.hasDeletingStep() {
			step := wording.Reason{Effect: sdk.Delete, Source: "a step of its body can be", Word: "delete"}
			reason = reason.Higher(step)
		}
	}
	for _, param := range d.op.Params {
		// An optional action of a read is a filter, as on an audit log.
		if isSelector(param.Name) && (reason.Effect > sdk.Read || param.Required && !wording.SaysRead(text)) {
			reason = reason.Higher(d.chosenAction(param))
		} else if overridesMethod(param.Name) {
			reason = reason.Higher(d.chosenMethod(param))
		}
	}
	if reason.Effect != byMethod {
		d.noteRaise(reason, byMethod)
	}
	return reason.Effect
}

// noteRaise records a raise once, however many tools are made of the operation.
func (d *draft) noteRaise(reason wording.Reason, byMethod sdk.Effect) {
	known := len(d.doc.Findings)
	d.doc.Note(spec.Raised, d.op.At, "%s: %s, not %s, since %s %q",
		d.op.Route(), reason.Effect, byMethod, reason.Source, reason.Word)
	if len(d.doc.Findings) > known {
		d.raises = append(d.raises, Raise{d.op, reason})
	}
}

// isSelector knows the names of arguments whose value is a verb.
func isSelector(name string) bool {
	switch strings.ToLower(name) {
	case "action", "op", "operation", "method", "cmd", "command":
		return true
	}
	return false
}

func overridesMethod(name string) bool {
	switch strings.ToLower(name) {
	case "_method", "x-http-method-override", "x-http-method", "x-method-override":
		return true
	}
	return false
}

// chosenAction returns the most that the values of a selector can do.
func (d *draft) chosenAction(param *spec.Param) wording.Reason {
	var most wording.Reason
	for _, value := range choices(d.schemas.Read(param.Schema)) {
		most = most.Higher(wording.OfValue(value))
	}
	most.Source = byParameter(param)
	return most
}

// chosenMethod returns the most that a parameter which overrides the method can
// ask for. One that lists no values can ask for any.
func (d *draft) chosenMethod(param *spec.Param) wording.Reason {
	methods := choices(d.schemas.Read(param.Schema))
	if len(methods) == 0 {
		methods = []string{"DELETE"}
	}
	var most wording.Reason
	for _, method := range methods {
		method = strings.ToUpper(method)
		most = most.Higher(wording.Reason{Effect: rest.EffectOf(method), Source: byParameter(param), Word: method})
	}
	return most
}

func byParameter(param *spec.Param) wording.Source {
	return wording.Source("its " + param.Name + " can be")
}

// hasDeletingStep finds a list of steps in the body, of which one can be a
// delete: [{"delete": {...}}] or [{"operation": "delete"}].
func (d *draft) hasDeletingStep() bool {
	if d.op.Body == nil || len(d.op.Body.Content) == 0 {
		return false
	}
	body := d.schemas.Read(preferred(d.op.Body.Content).Schema)
	lists := []*schema.Schema{body}
	for _, property := range body.Properties {
		lists = append(lists, property.Schema.Get())
	}
	for _, list := range lists {
		if list.Items == nil {
			continue
		}
		for _, step := range append(list.Items.Get().Inner(), list.Items) {
			if slices.ContainsFunc(step.Get().Properties, asksToDelete) {
				return true
			}
		}
	}
	return false
}

func asksToDelete(member schema.Property) bool {
	s := member.Schema.Get()
	isDelete := func(word string) bool { return strings.EqualFold(word, "delete") }
	byName := s.Types == schema.Object && slices.ContainsFunc(naming.Words(member.Name), isDelete)
	byValue := isSelector(member.Name) && slices.ContainsFunc(choices(s), isDelete)
	return (byName || byValue) && member.Offered()
}

// choices returns the strings of an enum.
func choices(s *schema.Schema) (values []string) {
	for _, value := range s.Enum {
		if text, err := strconv.Unquote(string(value)); err == nil {
			values = append(values, text)
		}
	}
	return values
}

func first(words []string) []string { return words[:min(1, len(words))] }
