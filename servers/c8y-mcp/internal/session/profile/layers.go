package profile

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/toolmill/toolmill/servers/c8y-mcp/internal/line"
)

// layers are sources of values, the strongest first. Its methods collect what is
// wrong with a value, so that all faults of a session are reported together.
type layers struct {
	sources []values
	errs    []error
}

func (l *layers) failf(format string, args ...any) {
	l.errs = append(l.errs, fmt.Errorf(format, args...))
}

// list returns the value of the strongest source that has one.
func (l *layers) list(key string) []string {
	for _, source := range l.sources {
		if strings.Join(source[key], "") != "" {
			return source[key]
		}
	}
	return nil
}

// hasKeysBelow reports whether any source has an object at a key.
func (l *layers) hasKeysBelow(key string) bool {
	for _, source := range l.sources {
		for other := range source {
			if strings.HasPrefix(other, key+".") {
				return true
			}
		}
	}
	return false
}

// untrimmed returns a value with its spaces, which may be part of a password.
func (l *layers) untrimmed(key string) string { return strings.Join(l.list(key), " ") }

func (l *layers) text(key string) string { return strings.TrimSpace(l.untrimmed(key)) }

func (l *layers) flag(key string, otherwise bool) bool {
	switch strings.ToLower(l.text(key)) {
	case "":
		return otherwise
	case "true", "1", "yes", "on":
		return true
	case "false", "0", "no", "off":
		return false
	}
	l.failf("%s must be true or false", key)
	return otherwise
}

func (l *layers) count(key string) int {
	count, err := strconv.Atoi(cmp.Or(l.text(key), "0"))
	if err != nil || count < 0 {
		l.failf("%s must be a whole number", key)
	}
	return count
}

// duration reads a length of time, in which a bare number has the given unit.
func (l *layers) duration(key, unit string) time.Duration {
	duration, err := line.Duration(cmp.Or(l.text(key), "0"), unit)
	if err != nil {
		l.failf("%s must be a length of time, such as 500ms or 2m", key)
	}
	return duration
}
