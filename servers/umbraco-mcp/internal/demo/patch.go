package demo

import (
	"cmp"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/toolmill/toolmill/internal/plumbing/demokit"
)

type patchRequest struct {
	Operations []patchOperation `json:"operations"`
}

type patchOperation struct {
	Op    string         `json:"op"`
	Path  string         `json:"path"`
	Value jsontext.Value `json:"value"`
}

func (k *contentKind) servePatch() {
	k.routeItem("PATCH /@/{id}/patch", func(c *call, n *contentNode) *answer {
		if !strings.HasPrefix(c.Header.Get("Content-Type"), "application/json-patch+json") {
			return refuse(http.StatusUnsupportedMediaType, "", "Unsupported Media Type")
		}
		return withJSON("operations", func(_ *call, body patchRequest) *answer { return k.patch(n, body) })(c)
	})
}

// patch edits the body of a PUT that would change nothing, and saves that.
func (k *contentKind) patch(n *contentNode, body patchRequest) *answer {
	refusal := badRequest("InvalidOperation", "Invalid operation")
	item := demokit.JSON(contentRequest{Template: n.item.template, Values: n.item.values, Variants: n.item.variants})
	for _, op := range body.Operations {
		sets := (op.Op == "add" || op.Op == "replace") && len(op.Value) > 0 && op.Value.Kind() != 'n'
		if !sets && op.Op != "remove" || !strings.HasPrefix(op.Path, "/") {
			return refusal
		}
		item = op.apply(item, strings.Split(strings.ReplaceAll(op.Path[1:], "[", "/["), "/"))
		if item == nil {
			return refusal
		}
	}
	var request contentRequest
	if json.Unmarshal(item, &request) != nil {
		return refusal
	}
	return cmp.Or(k.save(n, request), done())
}

// apply returns nil if the steps lead nowhere.
func (op patchOperation) apply(node jsontext.Value, steps []string) jsontext.Value {
	var object map[string]jsontext.Value
	var list []jsontext.Value
	switch {
	case len(steps) == 0:
		return op.Value
	case json.Unmarshal(node, &object) == nil && object != nil:
		if len(steps) == 1 && op.Op == "remove" {
			delete(object, steps[0])
			return demokit.JSON(object)
		}
		member := op.apply(object[steps[0]], steps[1:])
		if member == nil {
			return nil
		}
		object[steps[0]] = member
		return demokit.JSON(object)
	case node.Kind() == '[' && json.Unmarshal(node, &list) == nil:
		return op.applyToList(list, steps)
	}
	return nil
}

func (op patchOperation) applyToList(list []jsontext.Value, steps []string) jsontext.Value {
	at := position(list, steps[0])
	isLast := len(steps) == 1
	switch {
	case isLast && op.Op == "add" && at >= 0 && at <= len(list):
		return demokit.JSON(slices.Insert(list, at, op.Value))
	case at < 0 || at >= len(list):
		return nil
	case isLast && op.Op == "remove":
		return demokit.JSON(slices.Delete(list, at, at+1))
	}
	list[at] = op.apply(list[at], steps[1:])
	if list[at] == nil {
		return nil
	}
	return demokit.JSON(list)
}

// position reads an index, "-" for the end, or a filter such as [alias=title,culture=null].
func position(list []jsontext.Value, step string) int {
	if at, err := strconv.Atoi(step); err == nil {
		return at
	}
	if step == "-" {
		return len(list)
	}
	return slices.IndexFunc(list, func(entry jsontext.Value) bool { return passesFilter(entry, step) })
}

func passesFilter(entry jsontext.Value, filter string) bool {
	for condition := range strings.SplitSeq(strings.Trim(filter, "[]"), ",") {
		name, wanted, _ := strings.Cut(condition, "=")
		actual := cmp.Or(gjson.GetBytes(entry, gjson.Escape(name)).String(), "null")
		if !strings.EqualFold(actual, wanted) {
			return false
		}
	}
	return true
}
