package demo

import "cmp"

// reconcile carries a change of the site's structure through: content goes with
// its type, and values go with their property, data type or language.
func (m *cms) reconcile() {
	for _, k := range m.typeKinds() {
		for _, n := range k.items() {
			k.dropUnknown(n)
		}
	}
	for _, k := range m.contentKinds() {
		for _, n := range k.items() {
			if k.typeOf(n) == nil {
				k.remove(n)
			} else {
				k.refit(n)
			}
		}
	}
}

// refit fits n to its type and the languages.
func (k *contentKind) refit(n *contentNode) {
	t := k.typeOf(n)
	c := &n.item
	standard := k.m.defaultCulture()
	// When variance is switched, the default language is the one that carries over.
	carry := func(culture text, varies bool) (text, bool) {
		if varies {
			return cmp.Or(culture, standard), culture == "" || k.m.knows(culture)
		}
		return "", culture == "" || culture == standard
	}
	properties := k.types.properties(t)
	for _, e := range []*edition{&c.edition, &c.live} {
		var kept []value
		for _, v := range e.values {
			// A property with another alias is a new one, even if it has the old id.
			if p := first(
				properties,
				func(p property) bool { return p.ID == v.property && p.Alias == v.Alias },
			); p != nil {
				if culture, keep := carry(v.Culture, p.VariesByCulture); keep {
					v.Culture = culture
					kept = append(kept, v)
				}
			}
		}
		e.values = kept
		if k.m.templates.item(guid(e.template)) == nil {
			e.template = ""
		}
	}
	var kept []variant
	for _, v := range c.variants {
		if culture, keep := carry(v.Culture, t.item.VariesByCulture); keep {
			v.Culture = culture
			kept = append(kept, v)
		}
	}
	if len(kept) == 0 {
		culture, _ := carry("", t.item.VariesByCulture)
		kept = []variant{{Culture: culture, Name: n.name, created: n.created, updated: k.m.now}}
	}
	c.variants = kept
}
