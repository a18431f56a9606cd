package demo

import (
	"errors"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/google/uuid"
	"github.com/tidwall/gjson"

	"github.com/toolmill/toolmill/internal/plumbing/demokit"
)

// pick encodes the named members of v. Umbraco has dozens of models that are
// subsets of one another, so each is stated as a list of members with spaces
// between them. A member is written in one of these ways:
//
//	name          the member of v with that name
//	"name":path   the value at a gjson path into v, under another name
//	"name":!true  a constant
//	+name         a member that only Umbraco 18 has
func (m *cms) pick(v any, members string) jsontext.Value {
	var paths []string
	for member := range strings.FieldsSeq(members) {
		path, cameIn18 := strings.CutPrefix(member, "+")
		if !cameIn18 || m.opts.Version >= 18 {
			paths = append(paths, path)
		}
	}
	return jsontext.Value(gjson.GetBytes(demokit.JSON(v), "{"+strings.Join(paths, ",")+"}").Raw)
}

// guid is an id in lower case.
type guid string

func isGUID(s string) bool { return len(s) == 36 && uuid.Validate(s) == nil }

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
	err := json.Unmarshal(data, &object)
	if err != nil || object == nil {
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
