package setting

import (
	"bytes"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/toolmill/toolmill/internal/text/suggest"
	"github.com/toolmill/toolmill/internal/text/textfile"
)

const maxKeys = 500

// pair is one key of a policy file, whatever its format.
type pair struct {
	key string
	// line is 0 where the parser does not tell.
	line   int
	values []string
	// nested says that the value is more than a scalar or a list of scalars.
	nested bool
	list   bool
	// joined says that YAML made one value of several lines, and joinedEntry that
	// it did so where no comma stood.
	joined, joinedEntry bool
	// nullItem says that a list has an item such as ~, which YAML reads as nothing.
	nullItem bool
}

// AddPolicy adds the text of the JSON, YAML or TOML file that a setting named
// as a source. A key is a setting's name, one of its aliases or one of its
// [Spec.Keys], whatever its letter case, hyphens and underscores. Dir is the
// file's folder.
func (s *Set) AddPolicy(named *Entry, dir string, text []byte) error {
	name := first(named.values)
	pairs, err := parsePolicy(name, text)
	if err != nil {
		return fmt.Errorf("the policy %s %w", name, err)
	}
	source := &Source{Rank: RankPolicy, Found: named.Origin().Found}
	var errs []error
	for _, p := range pairs {
		where := fmt.Sprintf("%.80q (%s)", p.key, name)
		if p.line > 0 {
			where = fmt.Sprintf("%.80q (%s, line %d)", p.key, name, p.line)
		}
		entry, known := s.byKey(p.key)
		switch {
		case entry == nil && p.nested:
			errs = append(
				errs,
				fmt.Errorf("%s is not a setting; a policy has no sections, so put each key at the top", where),
			)
		case entry == nil:
			errs = append(errs, fmt.Errorf("%s is not a setting%s", where, suggest.DidYouMean(p.key, known)))
		case entry.FlagOnly || entry == named:
			errs = append(errs, fmt.Errorf("%s cannot be set in a policy; pass --%s", where, entry.Name))
		case p.nested:
			errs = append(
				errs,
				fmt.Errorf(`%s takes a value or a list of values; put text that holds ": " in quotes`, where),
			)
		case p.joined && entry.Kind == KindRepeated, p.joinedEntry && entry.Kind == KindList:
			errs = append(errs, fmt.Errorf(`%s has an entry that runs over several lines, which would be read as one; `+
				`give each entry one line, start it with "- ", and indent them alike`, where))
		case p.nullItem:
			errs = append(errs, fmt.Errorf(`%s has an item that YAML reads as nothing; put ~ or null in quotes`, where))
		case p.list && len(p.values) == 0 && (entry.AddsUp || entry.MayBeEmpty):
			// It sets nothing. Any other empty list is an error further on.
		default:
			source.Assignments = append(
				source.Assignments,
				Assignment{Entry: entry, Values: p.values, Where: where, dir: dir, items: p.list},
			)
		}
	}
	s.Add(source)
	return errors.Join(errs...)
}

func parsePolicy(name string, text []byte) ([]pair, error) {
	if !textfile.IsText(text) {
		return nil, textfile.ErrEncoding
	}
	text = []byte(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(text)))
	var parse func([]byte) ([]pair, error)
	switch strings.ToLower(filepath.Ext(name)) {
	case ".json":
		parse = jsonPairs
	case ".yaml", ".yml":
		parse = yamlPairs
	case ".toml":
		parse = tomlPairs
	default:
		return nil, errors.New("must end in .json, .yaml, .yml or .toml, which tells its format")
	}
	pairs, err := parse(text)
	switch before, _, pasted := bytes.Cut(text, []byte("\u00a0")); {
	case err != nil && pasted:
		err = fmt.Errorf(
			"%w; line %d has a no-break space, which does not count as a space",
			err,
			1+bytes.Count(before, []byte("\n")),
		)
	case err == nil && len(pairs) == 0:
		// A file that was emptied by mistake would leave every guard off.
		err = errors.New("sets nothing; add a key, or leave the policy out")
	case len(pairs) > maxKeys:
		err = fmt.Errorf("has more than %d keys, so it is no policy", maxKeys)
	}
	return pairs, err
}

// byKey returns the setting that a key names, or else the keys that there are.
func (s *Set) byKey(key string) (entry *Entry, known []string) {
	loose := strings.NewReplacer("-", "", "_", "")
	key = loose.Replace(strings.TrimSpace(key))
	for _, entry := range s.Entries() {
		spellings := slices.Concat(s.Flags(&entry.Spec), entry.Keys)
		if slices.ContainsFunc(
			spellings,
			func(spelling string) bool { return strings.EqualFold(loose.Replace(spelling), key) },
		) {
			return entry, nil
		}
		if !entry.FlagOnly {
			known = append(known, spellings...)
		}
	}
	return nil, known
}

// parsePaths reads the paths of a policy in dir. Relative ones start there,
// because a client starts a server in a folder of its own choosing. An item of
// a list is one path, even if it holds a comma.
func (s *Spec) parsePaths(a Assignment) ([]string, error) {
	spec := *s
	if a.items && spec.Kind == KindList {
		spec.Kind = KindRepeated
	}
	paths, err := spec.parse(a.Values)
	for i, path := range paths {
		if !filepath.IsAbs(path) && !strings.ContainsAny(path[:1], `~/\`) && !strings.Contains(path, "://") {
			paths[i] = filepath.Join(a.dir, path)
		}
	}
	return paths, err
}

// IsPath reports whether the placeholder says that a value names a file or folder.
func (s *Spec) IsPath() bool {
	word, _, _ := strings.Cut(strings.ReplaceAll(s.Placeholder, "|", ","), ",")
	return slices.Contains([]string{"FILE", "DIR", "FOLDER", "PATH"}, word)
}
