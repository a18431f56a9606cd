package demo

import (
	"errors"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/google/uuid"
	"github.com/tidwall/gjson"

	"github.com/toolmill/toolmill/internal/demokit"
)

// pick encodes the named members of v. Umbraco has dozens of models that are
// subsets of one another, so each is stated as a list of members. A member is a
// name or, in gjson's syntax, `"name":path`; with a leading + it came in version 18.
func (m *cms) pick(v any, members string) jsontext.Value {
	var paths []string
	for member := range strings.FieldsSeq(members) {
		if path, recent := strings.CutPrefix(member, "+"); !recent || m.opts.Version >= 18 {
			paths = append(paths, path)
		}
	}
	return jsontext.Value(gjson.GetBytes(demokit.JSON(v), "{"+strings.Join(paths, ",")+"}").Raw)
}

// guid is an id in lower case.
type guid string

func isGUID(s string) bool {
	if len(s) != 36 {
		return false
	}
	for i, c := range s {
		if dash := i == 8 || i == 13 || i == 18 ||
			i == 23; dash != (c == '-') ||
			!strings.ContainsRune("0123456789abcdefABCDEF-", c) {
			return false
		}
	}
	return true
}

func newGUID() guid { return guid(uuid.NewString()) }

func toGUID(s string) guid { return guid(strings.ToLower(s)) }

func (g *guid) UnmarshalText(text []byte) error {
	if !isGUID(string(text)) {
		return errors.New("not a GUID")
	}
	*g = toGUID(string(text))
	return nil
}

// ref is {"id": ...}, or null when empty.
type ref guid

type refObject struct {
	ID guid `json:"id"`
}

func (r ref) MarshalJSON() ([]byte, error) {
	if r == "" {
		return []byte("null"), nil
	}
	return json.Marshal(refObject{guid(r)})
}

func (r *ref) UnmarshalJSON(data []byte) error {
	var object *refObject
	if err := json.Unmarshal(data, &object); err != nil || object == nil {
		*r = ""
		return err
	}
	if object.ID == "" {
		return errors.New("a reference needs an id")
	}
	*r = ref(object.ID)
	return nil
}

// text is a string that is null when empty.
type text string

func (t text) MarshalJSON() ([]byte, error) {
	if t == "" {
		return []byte("null"), nil
	}
	return json.Marshal(string(t))
}

// first returns a pointer into list, or nil.
func first[T any](list []T, match func(T) bool) *T {
	for i := range list {
		if match(list[i]) {
			return &list[i]
		}
	}
	return nil
}

func containsFold(s, part string) bool {
	return strings.Contains(strings.ToLower(s), strings.ToLower(part))
}
