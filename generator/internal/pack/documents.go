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

// collectDocuments returns the server's README and licence, and the licences of
// all the modules that any target links.
func (r *release) collectDocuments(ctx context.Context) (members, error) {
	folders, err := r.moduleFolders(ctx)
	if err != nil {
		return nil, err
	}
	var documents members
	for _, path := range slices.Concat(find(r.Dir, "README.MD"), licences(folders[r.module])) {
		documents = append(documents, member{name: filepath.Base(path), path: path})
	}
	delete(folders, r.module)
	var notices strings.Builder
	for _, module := range slices.Sorted(maps.Keys(folders)) {
		fmt.Fprintf(&notices, "==== %s ====\n\n", module)
		for _, path := range licences(folders[module]) {
			licence, err := os.ReadFile(path)
			if err != nil {
				return nil, err
			}
			fmt.Fprintf(&notices, "%s\n", licence)
		}
	}
	return append(documents, textMember(noticesFile, notices.String())), nil
}

// moduleFolders returns the folder of Go itself, and of each module that any target links.
func (r *release) moduleFolders(ctx context.Context) (map[string]string, error) {
	root, err := goCommand(ctx, r.Dir, host(), "env", "GOROOT")
	if err != nil {
		return nil, err
	}
	folders := map[string]string{"Go": strings.TrimSpace(root)}
	for _, target := range r.Targets {
		const format = "{{with .Module}}{{.Path}} {{.Dir}}{{end}}"
		out, err := goCommand(ctx, r.Dir, target, "list", buildTags, "-deps", "-f", format)
		if err != nil {
			return nil, err
		}
		for line := range strings.Lines(out) {
			module, folder, _ := strings.Cut(strings.TrimRight(line, "\r\n"), " ")
			if folder != "" { // a vendored module has none of its own
				folders[module] = folder
			}
		}
	}
	return folders, nil
}

func (r *release) withDocuments(more ...member) members { return slices.Concat(more, r.documents) }

func licences(folder string) []string { return find(folder, "LICENSE", "LICENCE", "COPYING", "NOTICE") }

// find returns the files of a folder with names such as WORD, WORD.md and WORD-MIT.
func find(folder string, words ...string) (paths []string) {
	entries, _ := os.ReadDir(folder) // A folder that cannot be listed could not have been compiled.
	for _, entry := range entries {
		name := strings.ToUpper(entry.Name())
		named := slices.ContainsFunc(words, func(word string) bool {
			ending, found := strings.CutPrefix(name, word)
			namesVariant := strings.HasPrefix(ending, "-") && filepath.Ext(name) == ""
			return found && (namesVariant || slices.Contains([]string{"", ".MD", ".TXT"}, ending))
		})
		if named && entry.Type().IsRegular() {
			paths = append(paths, filepath.Join(folder, entry.Name()))
		}
	}
	return paths
}
