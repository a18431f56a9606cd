package demo

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolmill/toolmill/internal/demokit"
)

// content is a document, element, blueprint, media item or member.
type content struct {
	typeID guid
	edition
	variants []variant
	// live is what was last published.
	live edition

	account account
	page    pageSettings
}

// edition holds slices that are replaced and never changed, so copies may share them.
type edition struct {
	template ref
	values   []value
}

type value struct {
	Alias   string         `json:"alias"`
	Culture text           `json:"culture"`
	Segment text           `json:"segment"`
	Value   jsontext.Value `json:"value"`
	// property is the id of the property that the value belongs to.
	property guid
}

func (v value) sameSlot(other value) bool {
	return v.Alias == other.Alias && v.Culture == other.Culture && v.Segment == other.Segment
}

type variant struct {
	Culture text   `json:"culture"`
	Segment text   `json:"segment"`
	Name    string `json:"name"`

	created, updated time.Time
	// published is nil for a variant that is not live.
	published *time.Time
	liveName  string
	schedule  schedule
}

func (c *content) variant(culture text) *variant {
	return first(c.variants, func(v variant) bool { return v.Culture == culture && v.Segment == "" })
}

func (c *content) cultures() []text {
	return demokit.Map(
		demokit.Filter(c.variants, func(v variant) bool { return v.Segment == "" }),
		func(v variant) text { return v.Culture },
	)
}

type contentNode = node[content]

// contentKind holds the documents, the elements, the blueprints, the media or the members.
type contentKind struct {
	*tree[content]
	types *typeKind
}

// draft is the body of any create, update or validate. Each kind reads its part.
type draft struct {
	ID           guid      `json:"id,omitzero"`
	Parent       ref       `json:"parent"`
	DocumentType ref       `json:"documentType"`
	MediaType    ref       `json:"mediaType"`
	MemberType   ref       `json:"memberType"`
	Template     ref       `json:"template"`
	Values       []value   `json:"values"`
	Variants     []variant `json:"variants"`
	Cultures     []text    `json:"cultures"`
	ToPublish    []text    `json:"culturesToPublish"`
	account
	Password    string `json:"password"`
	NewPassword string `json:"newPassword"`
}

func (k *contentKind) typeOf(n *contentNode) *typeNode { return k.types.item(n.item.typeID) }

// blank returns the node that a create starts from.
func (k *contentKind) blank(d draft) (*contentNode, *answer) {
	n := &contentNode{
		id:     d.ID,
		parent: guid(d.Parent),
		item:   content{typeID: guid(cmp.Or(d.DocumentType, d.MediaType, d.MemberType))},
	}
	if k.typeOf(n) == nil {
		return nil, missing("ContentTypeNotFound", "content type")
	}
	return n, k.admits(n)
}

// check finds what makes Umbraco refuse to save d. An invalid value does not.
func (k *contentKind) check(n *contentNode, d draft) *answer {
	t := k.typeOf(n)
	if len(d.Variants) == 0 ||
		slices.ContainsFunc(d.Variants, func(v variant) bool { return (v.Culture != "") != t.item.VariesByCulture }) {
		return bad(
			"ContentTypeCultureVarianceMismatch",
			"The cultures of the variants do not match how the type varies",
		)
	}
	for _, v := range d.Variants {
		switch {
		case v.Segment != "" && !t.item.VariesBySegment:
			return bad("ContentTypeSegmentVarianceMismatch", "The type does not vary by segment")
		case v.Culture != "" && !k.m.knows(v.Culture):
			return bad("InvalidCulture", "The site has no language %s", v.Culture)
		case strings.TrimSpace(v.Name) == "":
			return invalid("", map[string][]string{"$.variants": {"The name field is required."}})
		}
	}
	properties := k.types.properties(t)
	for _, v := range d.Values {
		switch p := first(properties, func(p property) bool { return p.Alias == v.Alias }); {
		case p == nil:
			return missing("PropertyTypeNotFound", "property type "+v.Alias)
		case p.VariesByCulture != (v.Culture != ""):
			return bad(
				"PropertyTypeCultureVarianceMismatch",
				"The culture of a value does not match how %s varies",
				v.Alias,
			)
		case v.Segment != "" && !p.VariesBySegment:
			return bad("PropertyTypeSegmentVarianceMismatch", "The property %s does not vary by segment", v.Alias)
		case v.Culture != "" && !k.m.knows(v.Culture):
			return bad("InvalidCulture", "The site has no language %s", v.Culture)
		}
	}
	switch {
	case k == k.m.members:
		return k.m.checkAccount(n, d)
	case k != k.m.documents || d.Template == "":
		return nil
	case k.m.templates.item(guid(d.Template)) == nil:
		return missing("TemplateNotFound", "template")
	case !slices.Contains(t.item.AllowedTemplates, d.Template):
		return bad("TemplateNotAllowed", "The document type does not allow this template")
	}
	return nil
}

// save applies d as Umbraco's PUT does. A property whose alias is absent loses
// its values in every culture, and an absent template is cleared. The other
// cultures of an alias that is present stay, as do variants that are left out.
func (k *contentKind) save(n *contentNode, d draft) *answer {
	if k == k.m.members {
		k.m.saveAccountFirst(n, d)
	}
	if refusal := k.check(n, d); refusal != nil {
		return refusal
	}
	c := &n.item
	now := k.m.now
	properties := k.types.properties(k.typeOf(n))
	values := demokit.Filter(c.values, func(old value) bool {
		return slices.ContainsFunc(d.Values, func(v value) bool { return v.Alias == old.Alias })
	})
	for _, v := range k.m.attachUploads(d.Values) {
		p := first(properties, func(p property) bool { return p.Alias == v.Alias })
		if p == nil {
			continue // a fact about an upload that the type has no property for
		}
		v.property, v.Value = p.ID, k.m.fromEditor(*p, v.Value)
		if old := first(values, v.sameSlot); old != nil {
			*old = v
		} else {
			values = append(values, v)
		}
	}
	c.values = demokit.Filter(
		k.revertForbidden(n, values),
		func(v value) bool { return len(v.Value) > 0 && v.Value.Kind() != 'n' },
	)

	for _, v := range d.Variants {
		if old := first(
			c.variants,
			func(old variant) bool { return old.Culture == v.Culture && old.Segment == v.Segment },
		); old != nil {
			old.Name, old.updated = v.Name, now
		} else {
			v.created, v.updated = now, now
			c.variants = append(c.variants, v)
		}
	}
	n.name = cmp.Or(c.variant(k.m.defaultCulture()), &c.variants[0]).Name
	switch k {
	case k.m.documents:
		c.template = d.Template
	case k.m.members:
		c.account = d.account
		c.account.Groups = k.m.knownGroups(d.Groups)
	}
	return nil
}

func (k *contentKind) create(d draft) *answer {
	n, refusal := k.blank(d)
	if refusal == nil {
		refusal = k.save(n, d)
	}
	if refusal != nil {
		return refusal
	}
	if k.item(n.id) != nil {
		return created(k.path, string(n.id)) // A member is stored before its values are.
	}
	return k.add(n)
}

// nested is the rule for documents and media, whose types say what may go where.
func (k *contentKind) nested(n, parent *contentNode) *answer {
	t := k.typeOf(n)
	if t.item.IsElement || parent == nil && !t.item.AllowedAsRoot ||
		parent != nil && !slices.Contains(k.typeOf(parent).item.allowedChildren(), t.id) {
		return bad("NotAllowed", "The type %s is not allowed at this place in the tree", t.item.Alias)
	}
	return nil
}
