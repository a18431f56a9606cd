package schema

// Patches makes the schemas of JSON merge patches (RFC 7396), each once. The
// zero value is ready to use.
type Patches struct{ made map[*Schema]*Schema }

// Of returns what a merge patch may hold where the item has s. Each member of an
// object may be left out, or be null, which removes it. A list is replaced whole,
// so its items stay as they are.
func (p *Patches) Of(s *Schema) *Schema {
	if patch := p.made[s]; patch != nil {
		return patch
	}
	if p.made == nil {
		p.made = map[*Schema]*Schema{}
	}
	patch := s.Copy()
	patch.Nullable = true
	patch.Required = nil
	p.made[s] = patch
	for i, property := range patch.Properties {
		patch.Properties[i].Schema = Of(p.Of(property.Schema.Get()))
	}
	if s.Additional != nil {
		patch.Additional = Of(p.Of(s.Additional.Get()))
	}
	patch.patterns = nil
	for _, pattern := range s.patterns {
		patch.patterns = append(patch.patterns, Property{Name: pattern.Name, Schema: Of(p.Of(pattern.Schema.Get()))})
	}
	for _, union := range patch.Unions {
		for i, branch := range union {
			union[i] = Of(p.branch(branch.Get()))
		}
	}
	return patch
}

// Whole is [Patches.Of] for the whole patch, which cannot be null.
func (p *Patches) Whole(s *Schema) *Schema {
	whole := p.Of(s).Copy()
	whole.Nullable = s.Nullable
	return whole
}

// branch keeps what a branch requires, since that tells it from the others.
func (p *Patches) branch(s *Schema) *Schema {
	branch := *p.Of(s) // It shares its members with a patch that may be unfinished.
	branch.Nullable = s.Nullable
	branch.Required = s.Required
	return &branch
}
