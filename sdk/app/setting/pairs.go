package setting

import (
	"fmt"
	"strings"
)

// ParsePairs reads a file of NAME=value lines that another program owns, such
// as a CLI's stored login. Values are taken as [Set.AddEnvFile] takes them, the
// last of a name wins, and an error never quotes the text.
func ParsePairs(text string) (map[string]string, error) {
	pairs := map[string]string{}
	for i, line := range strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text), "\n") {
		line = strings.TrimSpace(line)
		if line == "" || line[0] == '#' {
			continue
		}
		head, _, _ := strings.Cut(line, "=")
		key := strings.TrimSpace(strings.TrimPrefix(head, "export "))
		value, err := parseLine(line, key)
		if err != nil {
			return nil, fmt.Errorf("line %d %w", i+1, err)
		}
		pairs[key] = value
	}
	return pairs, nil
}
