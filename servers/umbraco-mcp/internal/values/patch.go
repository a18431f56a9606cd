package values

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"
)

// Operation is one step of Umbraco's patch of a document. Its path is a JSON
// Pointer in which a filter such as [alias=title,culture=null] picks an entry.
type Operation struct {
	Op    string         `json:"op"`
	Path  string         `json:"path"`
	Value jsontext.Value `json:"value"`
}

// Apply returns what Umbraco would make of an item, so that it can be checked first.
func (o Operation) Apply(item jsontext.Value) (jsontext.Value, error) {
	o.Op = strings.ToLower(o.Op)
	steps := regexp.MustCompile(`\[[^\]]*\]|[^/\[]+`).FindAllString(o.Path, -1)
	switch {
	case o.Op != "add" && o.Op != "replace" && o.Op != "remove":
		return nil, errors.New("must have the op add, replace or remove")
	case o.Op != "remove" && len(o.Value) == 0:
		return nil, errors.New("needs a value")
	case !strings.HasPrefix(o.Path, "/") || len(steps) == 0:
		return nil, errors.New("must have a path that starts with / and names a member")
	}
	return o.applyAt(item, steps)
}

func (o Operation) applyAt(node jsontext.Value, steps []string) (jsontext.Value, error) {
	switch {
	case len(steps) == 0:
		return o.Value, nil
	case node.Kind() == '{' && !strings.HasPrefix(steps[0], "["):
		return o.applyToObject(node, steps)
	case node.Kind() == '[':
		return o.applyToList(node, steps)
	default:
		return nil, leadsNowhere(steps[0])
	}
}

func leadsNowhere(step string) error {
	return fmt.Errorf("has a path that finds nothing at %.100s", step)
}

func (o Operation) applyToObject(node jsontext.Value, steps []string) (jsontext.Value, error) {
	var object map[string]jsontext.Value
	if err := json.Unmarshal(node, &object); err != nil {
		return nil, err
	}
	name := strings.NewReplacer("~1", "/", "~0", "~").Replace(steps[0])
	if len(steps) == 1 && o.Op == "remove" {
		delete(object, name)
		return json.Marshal(object, json.Deterministic(true))
	}
	member, err := o.applyAt(object[name], steps[1:])
	if err != nil {
		return nil, err
	}
	object[name] = member
	return json.Marshal(object, json.Deterministic(true))
}

func (o Operation) applyToList(node jsontext.Value, steps []string) (jsontext.Value, error) {
	var list []jsontext.Value
	if err := json.Unmarshal(node, &list); err != nil {
		return nil, err
	}
	at := position(list, steps[0])
	isLast := len(steps) == 1
	switch {
	case isLast && o.Op == "add" && steps[0] == "-":
		return json.Marshal(append(list, o.Value))
	case at < 0 || at >= len(list):
		return nil, leadsNowhere(steps[0])
	case isLast && o.Op == "add":
		return json.Marshal(slices.Insert(list, at, o.Value))
	case isLast && o.Op == "remove":
		return json.Marshal(slices.Delete(list, at, at+1))
	}
	entry, err := o.applyAt(list[at], steps[1:])
	if err != nil {
		return nil, err
	}
	list[at] = entry
	return json.Marshal(list)
}

// position finds the entry that an index or a filter names, or returns -1.
func position(list []jsontext.Value, step string) int {
	if at, err := strconv.Atoi(step); err == nil {
		return at
	}
	filter, isFilter := strings.CutPrefix(step, "[")
	if !isFilter {
		return -1
	}
	conditions := strings.Split(strings.TrimSuffix(filter, "]"), ",")
	return slices.IndexFunc(list, func(entry jsontext.Value) bool {
		fails := func(condition string) bool { return !meets(entry, condition) }
		return !slices.ContainsFunc(conditions, fails)
	})
}

func meets(entry jsontext.Value, condition string) bool {
	name, wanted, _ := strings.Cut(condition, "=")
	wanted = strings.TrimSpace(wanted)
	member := gjson.GetBytes(entry, gjson.Escape(strings.TrimSpace(name)))
	if strings.EqualFold(wanted, "null") {
		return member.Type == gjson.Null
	}
	return member.Type != gjson.Null && member.String() == wanted
}
