package model

import (
	"cmp"
	"slices"
	"strings"

	"github.com/toolmill/toolmill/generator/internal/spec"
	"github.com/toolmill/toolmill/generator/internal/tree"
	"github.com/toolmill/toolmill/internal/engine/mask"
)

// secretGraph knows which fields the schemas of a spec have that bear on
// masking. It reads the spec's own nodes, each once, since most schemas of
// responses are needed for nothing else.
type secretGraph struct {
	doc *spec.Document
	// named are the secrets of toolmill.yaml, in small letters.
	named   map[string]bool
	objects map[*tree.Node]*secretObject
	reached map[*secretObject][]secretField
	// reported are the fields that the report names already.
	reported map[string]bool
	// search counts the searches, so that each can mark what it has seen.
	search int
}

// secretObject is a schema: its own fields, and the schemas that it leads to.
type secretObject struct {
	fields []secretField
	links  []secretLink
	// unread is the schema until its fields have been read.
	unread *tree.Node
	owners []string
	seenIn int
	// barren says that no field of note can be reached from it.
	barren bool
}

// secretLink leads to the schema of the named member. With no name it leads to
// a schema of the same place: a list's entries, a part or a branch.
type secretLink struct {
	name string
	to   *secretObject
}

// secretField is a field that is a secret, or that is named as one.
type secretField struct {
	// parent is the member that holds the field's object, or "" at the top.
	parent, name string
	judgement    mask.Judgement
	// isMap says that the secrets are the members of the field.
	isMap bool
	at    *tree.Node
}

func newSecretGraph(doc *spec.Document, named []string) *secretGraph {
	g := &secretGraph{
		doc: doc, named: map[string]bool{}, reported: map[string]bool{},
		objects: map[*tree.Node]*secretObject{}, reached: map[*secretObject][]secretField{},
	}
	for _, name := range named {
		g.named[strings.ToLower(name)] = true
	}
	return g
}

// fieldsOf returns the fields of note at any depth of a schema. Owner names
// what the schema describes, in case the spec gives it no name.
func (g *secretGraph) fieldsOf(node *tree.Node, owner string) []secretField {
	root := g.object(node, owner)
	if root == nil || root.barren {
		return nil
	}
	if fields, known := g.reached[root]; known {
		return fields
	}
	type visit struct {
		object *secretObject
		parent string
	}
	var fields []secretField
	g.search++
	queue := []visit{{root, ""}}
	for i := 0; i < len(queue); i++ {
		object := queue[i].object
		parent := queue[i].parent
		g.read(object)
		// An object that two members share has its fields under both.
		for _, field := range object.fields {
			field.parent = parent
			fields = append(fields, field)
		}
		if object.seenIn == g.search {
			continue
		}
		object.seenIn = g.search
		for _, link := range object.links {
			if !link.to.barren && (link.to.seenIn != g.search || len(link.to.fields) > 0) {
				queue = append(queue, visit{link.to, cmp.Or(link.name, parent)})
			}
		}
	}
	if fields == nil {
		for _, visited := range queue {
			visited.object.barren = true
		}
	}
	g.reached[root] = fields
	return fields
}

// object returns the schema that a node is or refers to, or nil if it can have no members.
func (g *secretGraph) object(node *tree.Node, owner string) *secretObject {
	owners := []string{owner}
	if node.Get("$ref") != nil && node.Get("properties") == nil {
		node = g.doc.Resolve(node)
		owners = []string{node.Key()}
	}
	object := g.objects[node]
	if object == nil && slices.ContainsFunc(node.Members(), leadsFurther) {
		object = &secretObject{unread: node, owners: owners}
		g.objects[node] = object
	}
	return object
}

func leadsFurther(keyword *tree.Node) bool {
	switch keyword.Key() {
	case "properties", "items", "prefixItems", "additionalProperties", "patternProperties", "allOf", "oneOf", "anyOf":
		return keyword.Kind() != tree.Bool
	}
	return false
}

func (g *secretGraph) read(object *secretObject) {
	node := object.unread
	if node == nil {
		return
	}
	object.unread = nil
	link := func(name string, to *tree.Node) {
		if inner := g.object(to, cmp.Or(name, object.owners[0])); inner != nil {
			object.links = append(object.links, secretLink{name, inner})
		}
	}
	properties := node.Get("properties").Members()
	siblings := make([]string, len(properties))
	for i, property := range properties {
		siblings[i] = property.Key()
	}
	for _, property := range properties {
		described := mask.Field{Name: property.Key(), Owners: object.owners, Siblings: siblings}
		if field, matters := g.judge(&described, property); matters {
			object.fields = append(object.fields, field)
		}
		link(property.Key(), property)
	}
	for _, inner := range slices.Concat(
		[]*tree.Node{node.Get("items"), node.Get("additionalProperties"), g.doc.Target(node)},
		node.Get("patternProperties").Members(), node.Get("prefixItems").Items(), branchesOf(node),
	) {
		link("", inner)
	}
	if node.Get("discriminator") != nil {
		for _, subtype := range g.doc.Subtypes(node) {
			link("", subtype)
		}
	}
}

func branchesOf(node *tree.Node) []*tree.Node {
	return slices.Concat(node.Get("allOf").Items(), node.Get("oneOf").Items(), node.Get("anyOf").Items())
}

// judge completes what is known of a field from its schema, and says whether
// the field bears on masking.
func (g *secretGraph) judge(described *mask.Field, node *tree.Node) (field secretField, matters bool) {
	v := valueFacts{field: described}
	g.gather(&v, node)
	field = secretField{name: described.Name, at: node}
	isText := v.isText || !v.isOther && !v.isObject
	switch {
	case v.isMap && (described.Marked || mask.IsStore(described.Owners[0], described.Name)):
		field.judgement = mask.Described
		field.isMap = true
	case described.Marked && !v.isBoolean && !v.isObject, isText && !v.isObject:
		field.judgement = mask.Judge(described)
	case mask.IsSecret(described.Name):
		// The name means something else here, so it cannot be masked everywhere.
		return field, true
	}
	return field, field.judgement != mask.Ordinary || len(g.named) > 0 && g.named[strings.ToLower(field.name)]
}

// valueFacts is what the parts of a field's schema say of its value, or of
// each entry if it is a list.
type valueFacts struct {
	field                                       *mask.Field
	isText, isObject, isMap, isBoolean, isOther bool
	parts                                       int
}

// maxValueParts bounds the schemas that are read for one field.
const maxValueParts = 32

func (g *secretGraph) gather(v *valueFacts, node *tree.Node) {
	v.parts++
	if node.Kind() != tree.Object || v.parts > maxValueParts {
		return
	}
	if node.Get("properties") != nil {
		v.isObject = true
		return
	}
	f := v.field
	f.Description = cmp.Or(f.Description, node.Get("description").Text())
	for _, keyword := range node.Members() {
		switch key := keyword.Key(); key {
		case "type":
			v.noteType(keyword.Text())
			for _, kind := range keyword.Items() {
				v.noteType(kind.Text())
			}
		case "format":
			format := strings.ToLower(keyword.Text())
			f.Marked = f.Marked || format == "password" || format == "secret" || format == "sensitive"
			f.Enumerated = f.Enumerated || strings.HasPrefix(format, "date") || format == "binary"
		case "enum", "const":
			f.Enumerated = true
		case "writeOnly":
			f.WriteOnly = f.WriteOnly || keyword.True()
		case "additionalProperties":
			entry := g.doc.Resolve(keyword)
			v.isObject = v.isObject || keyword.Kind() == tree.Object
			v.isMap = v.isMap || entry.Get("type").Text() == "string"
			f.Marked = f.Marked || entry.Get("format").Text() == "password"
		case "$ref":
			g.gather(v, g.doc.Target(node))
		case "items":
			g.gather(v, keyword)
		case "allOf", "oneOf", "anyOf":
			for _, part := range keyword.Items() {
				g.gather(v, part)
			}
		default:
			f.Marked = f.Marked || isSecretMark(key) && keyword.True()
		}
	}
}

func (v *valueFacts) noteType(name string) {
	switch name {
	case "string":
		v.isText = true
	case "object":
		v.isObject = true
	case "boolean":
		v.isBoolean, v.isOther = true, true
	case "integer", "number":
		v.isOther = true
	}
}

// isSecretMark knows an extension such as x-sensitive, x-secret or x-acme-secret.
func isSecretMark(key string) bool {
	if !strings.HasPrefix(key, "x-") {
		return false
	}
	key = strings.ToLower(key)
	return mask.IsSecret(key) || slices.ContainsFunc(
		[]string{"sensitive", "confidential", "redact", "masked", "-secret"},
		func(word string) bool { return strings.Contains(key, word) && !strings.Contains(key, "case") },
	)
}
