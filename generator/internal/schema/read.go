package schema

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/toolmill/toolmill/generator/internal/spec"
	"github.com/toolmill/toolmill/internal/text/tree"
)

// maxParts bounds the schemas that references and allOf can merge into one.
const maxParts = 1000

// Reader reads the schemas of one document, each once.
type Reader struct {
	doc      *spec.Document
	prose    bool
	single   map[*tree.Node]*Schema
	merged   map[string]*Schema
	patterns map[string]error
}

// NewReader returns a reader. Without prose, descriptions are left out.
func NewReader(doc *spec.Document, prose bool) *Reader {
	return &Reader{
		doc: doc, prose: prose,
		single: map[*tree.Node]*Schema{}, merged: map[string]*Schema{}, patterns: map[string]error{},
	}
}

// Read returns the schema that asks for all that the nodes ask for. A node
// that is absent or no schema allows anything.
func (r *Reader) Read(nodes ...*tree.Node) *Schema {
	if len(nodes) == 1 {
		return r.readOne(nodes[0])
	}
	var key []byte
	for _, node := range nodes {
		key = fmt.Appendf(key, "%p", node)
	}
	s := r.merged[string(key)]
	if s == nil {
		s = r.merge(nodes, nil)
		r.merged[string(key)] = s
	}
	return s
}

// Named returns the referenced schema that [Schema.Origin] names.
func (r *Reader) Named(origin *tree.Node) *Schema {
	s := r.readOne(origin)
	s.Origin = cmp.Or(s.Origin, origin)
	return s
}

func (r *Reader) readOne(node *tree.Node) *Schema {
	s := r.single[node]
	if s != nil {
		return s
	}
	if target := r.doc.Target(node); target != nil && len(node.Members()) == 1 && target.Get("$ref") == nil {
		s = r.Named(target)
	} else {
		s = r.merge([]*tree.Node{node}, nil)
	}
	r.single[node] = s
	return s
}

func (r *Reader) ref(node *tree.Node) *Ref { return &Ref{reader: r, nodes: []*tree.Node{node}} }

func (r *Reader) refs(nodes []*tree.Node) []*Ref {
	refs := make([]*Ref, len(nodes))
	for i, node := range nodes {
		refs[i] = r.ref(node)
	}
	return refs
}

// read returns the schema that a Ref stands for.
func (r *Reader) read(ref *Ref) *Schema {
	if ref.values != nil {
		return r.merge(ref.nodes, ref.values)
	}
	s := r.Read(ref.nodes...)
	if ref.remark != "" {
		s = s.Copy()
		s.Description = strings.TrimSpace(s.Description + " " + ref.remark)
	}
	return s
}

// also returns a Ref that asks for node as well.
func (r *Reader) also(ref *Ref, node *tree.Node) *Ref {
	if ref == nil {
		return r.ref(node)
	}
	return &Ref{reader: r, nodes: append(slices.Clip(ref.nodes), node)}
}

// merger gathers the parts of one schema.
type merger struct {
	*Reader
	s     *Schema
	parts []*tree.Node
	// unions holds the branches of each union, less null.
	unions [][]*tree.Node
	// places finds a property in s.Properties.
	places   map[string]int
	required map[string]bool
	// typed is the part that first gave a type.
	typed  *tree.Node
	enum   []*tree.Node
	preset *tree.Node
	// intOrString says that a format allows both, whatever the type says.
	intOrString bool
}

// nullness is what a part says about null.
type nullness uint8

const (
	silent nullness = iota
	allowed
	refused
)

// merge reads the nodes as one schema. If there are values, only they are allowed.
func (r *Reader) merge(nodes, values []*tree.Node) *Schema {
	m := merger{Reader: r, s: &Schema{}}
	null := silent
	for _, node := range nodes {
		null = max(null, m.gather(node))
	}
	m.s.Nullable = null == allowed
	for _, part := range m.parts {
		m.readKeywords(part)
	}
	if len(m.parts) == maxParts {
		r.doc.Note(
			spec.Repaired,
			nodes[0],
			"read only the first %d of the schemas that this one is merged from",
			maxParts,
		)
	}
	m.restrict(values)
	if len(nodes) == 1 && values == nil {
		m.s.Origin = r.origin(nodes[0])
		m.addSubtypes(cmp.Or(m.s.Origin, nodes[0]))
	}
	m.finish()
	return m.s
}

// gather adds a node and all that it is made of to the parts.
func (m *merger) gather(node *tree.Node) nullness {
	if node.Kind() != tree.Object || len(m.parts) >= maxParts || slices.Contains(m.parts, node) ||
		!m.doc.Spend(1+len(node.Get("properties").Members())) {
		return silent
	}
	m.parts = append(m.parts, node)
	inner, unions, nullBranch := m.split(node)
	m.unions = append(m.unions, unions...)
	null := silent
	for _, part := range inner {
		null = max(null, m.gather(part))
	}
	switch types := node.Get("type"); {
	case nullBranch || node.Get("nullable").True() || node.Get("x-nullable").True() || namesNull(types):
		return allowed
	case types != nil:
		return refused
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
		all := node.Get(keyword).Items()
		branches := slices.DeleteFunc(
			slices.Clone(all),
			func(branch *tree.Node) bool { return isNull(r.doc.Resolve(branch)) },
		)
		nullBranch = nullBranch || len(branches) < len(all)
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
	types := node.Get("type")
	enum := node.Get("enum").Items()
	return namesNull(types) && len(types.Items()) <= 1 ||
		len(enum) == 1 && enum[0].Kind() == tree.Null ||
		len(node.Members()) == 1 && node.Get("nullable").True()
}

// namesNull accepts YAML's unquoted null as well as the name.
func namesNull(types *tree.Node) bool {
	return types.Kind() == tree.Null || types.Text() == "null" || slices.ContainsFunc(types.Items(), namesNull)
}

// origin returns the referenced schema to which node adds no structure.
func (r *Reader) origin(node *tree.Node) (origin *tree.Node) {
	for range maxParts {
		inner, unions, _ := r.split(node)
		inner = slices.DeleteFunc(
			inner,
			func(part *tree.Node) bool { return isAnnotation(part) && part != r.doc.Target(node) },
		)
		if len(inner) != 1 || len(unions) > 0 || hasStructure(node) {
			break
		}
		if inner[0] == r.doc.Target(node) {
			origin = inner[0]
		}
		node = inner[0]
	}
	return origin
}

func hasStructure(node *tree.Node) bool {
	return slices.ContainsFunc(node.Members(), func(member *tree.Node) bool {
		switch member.Key() {
		case "properties", "required", "items", "enum", "const", "additionalProperties":
			return member.Kind() != tree.Bool
		}
		return false
	})
}

func isAnnotation(node *tree.Node) bool {
	return !slices.ContainsFunc(node.Members(), func(member *tree.Node) bool {
		switch key := member.Key(); key {
		case "description",
			"title",
			"example",
			"examples",
			"nullable",
			"default",
			"readOnly",
			"writeOnly",
			"deprecated":
			return false
		default:
			return !strings.HasPrefix(key, "x-")
		}
	})
}
