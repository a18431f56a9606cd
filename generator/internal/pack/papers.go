package pack

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// noticesFile holds the licences that ask to travel with a binary.
const noticesFile = "THIRD_PARTY_NOTICES"

// collectPapers returns the server's README and licence, and the licences of
// all the modules that any target links.
func (r *release) collectPapers(ctx context.Context) (members, error) {
	root, err := goCommand(ctx, r.Dir, host(), "env", "GOROOT")
	if err != nil {
		return nil, err
	}
	folders := map[string]string{"Go": strings.TrimSpace(root)}
	for _, target := range r.Targets {
		out, err := goCommand(
			ctx,
			r.Dir,
			target,
			"list",
			buildTags,
			"-deps",
			"-f",
			"{{with .Module}}{{.Path}} {{.Dir}}{{end}}",
		)
		if err != nil {
			return nil, err
		}
		for line := range strings.Lines(out) {
			module, folder, _ := strings.Cut(strings.TrimRight(line, "\r\n"), " ")
			if folder == "" { // a vendored module has none of its own
				continue
			}
			folders[module] = folder
		}
	}
	var papers members
	for _, path := range slices.Concat(find(r.Dir, "README.MD"), licences(folders[r.module])) {
		papers = append(papers, member{name: filepath.Base(path), path: path})
	}
	var notices strings.Builder
	for _, module := range slices.Sorted(maps.Keys(folders)) {
		if module == r.module {
			continue
		}
		fmt.Fprintf(&notices, "==== %s ====\n\n", module)
		for _, path := range licences(folders[module]) {
			if err := (member{path: path}).copyTo(&notices); err != nil {
				return nil, err
			}
			notices.WriteString("\n")
		}
	}
	return append(papers, text(noticesFile, notices.String())), nil
}

func (r *release) withPapers(more ...member) members { return slices.Concat(more, r.papers) }

func licences(folder string) []string { return find(folder, "LICENSE", "LICENCE", "COPYING", "NOTICE") }

// find returns the files of a folder with names such as WORD, WORD.md and WORD-MIT.
func find(folder string, words ...string) (paths []string) {
	entries, _ := os.ReadDir(folder) // A folder that cannot be listed could not have been compiled.
	for _, entry := range entries {
		name := strings.ToUpper(entry.Name())
		named := slices.ContainsFunc(words, func(word string) bool {
			return name == word || name == word+".MD" || name == word+".TXT" ||
				strings.HasPrefix(name, word+"-") && filepath.Ext(name) == ""
		})
		if named && entry.Type().IsRegular() {
			paths = append(paths, filepath.Join(folder, entry.Name()))
		}
	}
	return paths
}
