package fetch

// ParseHost goes once nothing uses it.
func ParseHost(text string) (allowedHost, error) { return parseHost(text) }
