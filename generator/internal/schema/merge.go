package schema

import (
	"cmp"
	"slices"
	"strings"

	"github.com/toolmill/toolmill/generator/internal/spec"
	"github.com/toolmill/toolmill/internal/text/tree"
)

// maxParts bounds the schemas that references and allOf can merge into one.
const maxParts = 1000

// merger gathers the parts of one schema.
type merger struct {
	*Reader
	schema *Schema
	parts  []*tree.Node
	// unions holds the branches of each union, less null.
	unions [][]*tree.Node
	// propertyIndex and required find a name in the schema's Properties and Required.
	propertyIndex map[string]int
	required      map[string]bool
	// typedPart is the part that first gave a type.
	typedPart    *tree.Node
	enum         []*tree.Node
	defaultValue *tree.Node
	// intOrString says that a format allows both, whatever the type says.
	intOrString bool
}

// nullness is what a part says about null. Among parts that are merged, the
// highest value wins.
type nullness uint8

const (
	nullUnsaid nullness = iota
	nullAllowed
	nullRefused
)

// merge reads the nodes as one schema. If there are values, only they are allowed.
func (r *Reader) merge(nodes, values []*tree.Node) *Schema {
	m := merger{Reader: r, schema: &Schema{}}
	null := nullUnsaid
	for _, node := range nodes {
		null = max(null, m.gather(node))
	}
	m.schema.Nullable = null == nullAllowed
	for _, part := range m.parts {
		m.readKeywords(part)
	}
	if len(m.parts) == maxParts {
		r.doc.Note(spec.Repaired, nodes[0],
			"read only the first %d of the schemas that this one is merged from", maxParts)
	}
	m.restrict(values)
	if len(nodes) == 1 && values == nil {
		m.schema.Origin = r.origin(nodes[0])
		m.addSubtypes(cmp.Or(m.schema.Origin, nodes[0]))
	}
	m.finish()
	return m.schema
}

// gather adds a node and all that it is made of to the parts.
func (m *merger) gather(node *tree.Node) nullness {
	if node.Kind() != tree.Object || len(m.parts) >= maxParts || slices.Contains(m.parts, node) {
		return nullUnsaid
	}
	if !m.doc.Spend(1 + len(node.Get("properties").Members())) {
		return nullUnsaid
	}
	m.parts = append(m.parts, node)
	inner, unions, nullBranch := m.split(node)
	m.unions = append(m.unions, unions...)
	null := nullUnsaid
	for _, part := range inner {
		null = max(null, m.gather(part))
	}
	types := node.Get("type")
	isMarkedNullable := node.Get("nullable").True() || node.Get("x-nullable").True()
	switch {
	case nullBranch, isMarkedNullable, namesNull(types):
		return nullAllowed
	case types != nil:
		return nullRefused
	}
	return null
}

// split returns the schemas that node merges in, and its unions. A union with
// one branch beside null is only a way to say "nullable", so it is merged.
func (r *Reader) split(node *tree.Node) (inner []*tree.Node, unions [][]*tree.Node, nullBranch bool) {
	if target := r.doc.Target(node); target != nil {
		inner = append(inner, target)
	}
	inner = append(inner, node.Get("allOf").Items()...)
	for _, keyword := range [...]string{"oneOf", "anyOf"} {
		var branches []*tree.Node
		for _, branch := range node.Get(keyword).Items() {
			if isNull(r.doc.Resolve(branch)) {
				nullBranch = true
			} else {
				branches = append(branches, branch)
			}
		}
		if len(branches) > 1 {
			unions = append(unions, branches)
		} else {
			inner = append(inner, branches...)
		}
	}
	return inner, unions, nullBranch
}

// isNull knows the ways in which specs spell a schema of null alone.
func isNull(node *tree.Node) bool {
	enum := node.Get("enum").Items()
	byEnum := len(enum) == 1 && enum[0].Kind() == tree.Null
	byNullable := len(node.Members()) == 1 && node.Get("nullable").True()
	return namesOnlyNull(node.Get("type")) || byEnum || byNullable
}

func namesOnlyNull(types *tree.Node) bool { return namesNull(types) && len(types.Items()) <= 1 }

// namesNull accepts YAML's unquoted null as well as the name.
func namesNull(types *tree.Node) bool {
	return types.Kind() == tree.Null || types.Text() == "null" || slices.ContainsFunc(types.Items(), namesNull)
}

// origin returns the referenced schema to which node adds no structure.
func (r *Reader) origin(node *tree.Node) (origin *tree.Node) {
	for range maxParts {
		inner, unions, _ := r.split(node)
		target := r.doc.Target(node)
		inner = slices.DeleteFunc(inner, func(part *tree.Node) bool { return part != target && isAnnotation(part) })
		if len(inner) != 1 || len(unions) > 0 || hasStructure(node) {
			break
		}
		if inner[0] == target {
			origin = inner[0]
		}
		node = inner[0]
	}
	return origin
}

// hasStructure reports whether a node itself says which members, items or values there are.
func hasStructure(node *tree.Node) bool {
	return slices.ContainsFunc(node.Members(), func(member *tree.Node) bool {
		switch member.Key() {
		case "properties", "required", "items", "enum", "const", "additionalProperties":
			return member.Kind() != tree.Bool
		}
		return false
	})
}

// isAnnotation reports whether a node only describes a value, and asks nothing of it.
func isAnnotation(node *tree.Node) bool {
	for _, member := range node.Members() {
		switch key := member.Key(); key {
		case "description", "title", "example", "examples", "deprecated":
		case "nullable", "default", "readOnly", "writeOnly":
		default:
			if !strings.HasPrefix(key, "x-") {
				return false
			}
		}
	}
	return true
}
