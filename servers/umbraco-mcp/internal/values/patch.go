package values

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolmill/toolmill/internal/text/rawjson"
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
	// A step is a filter in brackets, or a name or index between slashes.
	steps := regexp.MustCompile(`\[[^\]]*\]|[^/\[]+`).FindAllString(o.Path, -1)
	switch {
	case o.Op != "add" && o.Op != "replace" && o.Op != "remove":
		return nil, errors.New("must have the op add, replace or remove")
	case o.Op != "remove" && len(o.Value) == 0:
		return nil, errors.New("needs a value")
	case !strings.HasPrefix(o.Path, "/") || len(steps) == 0:
		return nil, errors.New("must have a path that starts with / and names a member")
	}
	patched, err := o.applyAt(rawjson.Parse(item), steps)
	return patched.JSON(), err
}

// applyAt returns a node after the operation, whose path leads on from it by steps.
func (o Operation) applyAt(node *rawjson.Node, steps []string) (*rawjson.Node, error) {
	switch {
	case len(steps) == 0:
		return rawjson.Parse(o.Value), nil
	case node.IsObject() && !strings.HasPrefix(steps[0], "["):
		return o.applyToObject(node, steps)
	case node.IsList():
		return o.applyToList(slices.Clone(node.Entries()), steps)
	default:
		return nil, leadsNowhere(steps[0])
	}
}

func leadsNowhere(step string) error {
	return fmt.Errorf("has a path that finds nothing at %.100s", step)
}

func (o Operation) applyToObject(object *rawjson.Node, steps []string) (*rawjson.Node, error) {
	name := strings.NewReplacer("~1", "/", "~0", "~").Replace(steps[0])
	if len(steps) == 1 && o.Op == "remove" {
		return object.Without(name), nil
	}
	member, err := o.applyAt(object.Member(name), steps[1:])
	if err != nil {
		return nil, err
	}
	return object.With(name, member), nil
}

func (o Operation) applyToList(list []*rawjson.Node, steps []string) (*rawjson.Node, error) {
	at := position(list, steps[0])
	isLast := len(steps) == 1
	switch {
	case isLast && o.Op == "add" && steps[0] == "-":
		list = append(list, rawjson.Parse(o.Value))
	case at < 0 || at >= len(list):
		return nil, leadsNowhere(steps[0])
	case isLast && o.Op == "add":
		list = slices.Insert(list, at, rawjson.Parse(o.Value))
	case isLast && o.Op == "remove":
		list = slices.Delete(list, at, at+1)
	default:
		entry, err := o.applyAt(list[at], steps[1:])
		if err != nil {
			return nil, err
		}
		list[at] = entry
	}
	return rawjson.List(list...), nil
}

// position finds the entry that an index or a filter names, or returns -1.
func position(list []*rawjson.Node, step string) int {
	if at, err := strconv.Atoi(step); err == nil {
		return at
	}
	filter, isFilter := strings.CutPrefix(step, "[")
	if !isFilter {
		return -1
	}
	conditions := strings.Split(strings.TrimSuffix(filter, "]"), ",")
	return slices.IndexFunc(list, func(entry *rawjson.Node) bool {
		fails := func(condition string) bool { return !meets(entry, condition) }
		return !slices.ContainsFunc(conditions, fails)
	})
}

// meets reports whether an entry meets one condition of a filter, such as alias=title.
func meets(entry *rawjson.Node, condition string) bool {
	name, wanted, _ := strings.Cut(condition, "=")
	wanted = strings.TrimSpace(wanted)
	member := entry.Member(strings.TrimSpace(name))
	if strings.EqualFold(wanted, "null") {
		return member.IsNull()
	}
	return !member.IsNull() && member.Text() == wanted
}
