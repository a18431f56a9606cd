package contract

import "strings"

// MaxNameLength is the most characters in a tool's name. It leaves space for the
// prefix that clients put before a name.
const MaxNameLength = 48

// NamePattern is what [ValidName] tests. It does so without a regular
// expression, because every launch tests the name of every tool.
const NamePattern = `^[a-z][a-z0-9_-]*$`

// ValidName reports whether every MCP client accepts name for a tool.
func ValidName(name string) bool {
	if name == "" || len(name) > MaxNameLength {
		return false
	}
	startsWithLetter := 'a' <= name[0] && name[0] <= 'z'
	return startsWithLetter && strings.TrimLeft(name, "abcdefghijklmnopqrstuvwxyz0123456789_-") == ""
}
