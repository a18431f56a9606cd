package setting

// Entry is a declared setting and, once resolved, its value.
type Entry struct {
	Spec
	// values are normalised: booleans are "true" or "false", and lists are split.
	values  []string
	origins []Origin
}

// Given reports whether any source gave a value.
func (e *Entry) Given() bool { return len(e.origins) > 0 }

// Active reports whether a value other than false was given.
func (e *Entry) Active() bool {
	return e.Given() && (e.Kind != KindBool || e.values[0] == "true")
}

// Values returns the value as text: the entries of a list, and otherwise at
// most one string.
func (e *Entry) Values() []string { return e.values }

// Origin returns the strongest source of the value.
func (e *Entry) Origin() Origin {
	if !e.Given() {
		return Origin{Where: "default", rank: rankDefault}
	}
	return e.origins[0]
}

// Origins returns every source that counted. Only a list that adds up has
// more than one.
func (e *Entry) Origins() []Origin { return e.origins }

// Origin is one place that gave a setting its value.
type Origin struct {
	// Where names it for a person, such as "UMBRACO_READONLY (.env, line 3)".
	Where string
	// Found says that the user did not name the source. See [Trust].
	Found bool

	rank rank
}

// IsFlag reports whether the value came from the command line.
func (o Origin) IsFlag() bool { return o.rank == rankFlag }

// IsNamedFile reports whether the value came from a file that a setting names,
// such as that of --policy or --env.
func (o Origin) IsNamedFile() bool {
	return o.rank == rankPolicy || (o.rank == rankEnvFile && !o.Found)
}

// Outranks reports whether this kind of source wins over the other. From the
// strongest, they are flags, variables, a policy, a .env file and the default.
func (o Origin) Outranks(other Origin) bool { return o.rank < other.rank }
