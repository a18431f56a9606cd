// Package files is the one gate between an agent's arguments and the files of
// this machine. A tool passes each path that it was given to [Find], and reads
// only through the [File] that it gets.
package files

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/toolmill/toolmill/sdk"
)

const defaultMaxSize = 1 << 30

// Rules says which files may be read. The zero value allows none. A hidden
// file or folder under Home is denied unless Allow names it, or a place in it.
type Rules struct {
	// Allow and Deny list files, and folders with all that is below them.
	// Deny wins. An entry of Deny need not exist yet.
	Allow, Deny []string
	// Anywhere allows all that is not denied, as long as Allow is empty.
	Anywhere bool
	// MaxSize bounds one file, in bytes. The default is 1 GiB.
	MaxSize int64
	// Dir is where relative paths start, and Home is what a leading "~" stands
	// for. They default to the working folder and the user's home.
	Dir, Home string
}

// Guard applies [Rules]. It never changes, so it is safe for concurrent use.
type Guard struct {
	// rules holds absolute paths. An allowed place stands there both as it was
	// given and with its links resolved.
	rules Rules
}

// NewGuard checks that each allowed place exists.
func NewGuard(rules Rules) (*Guard, error) {
	g := &Guard{rules: Rules{
		Anywhere: rules.Anywhere && len(rules.Allow) == 0,
		MaxSize:  cmp.Or(rules.MaxSize, defaultMaxSize),
		Dir:      rules.Dir,
		Home:     rules.Home,
	}}
	for _, given := range rules.Allow {
		path, err := g.absolute(given)
		if err != nil {
			return nil, fmt.Errorf("the allowed path %q: %w", given, err)
		}
		resolved, err := filepath.EvalSymlinks(path)
		if err != nil {
			return nil, fmt.Errorf("the allowed path %q cannot be used: %w", given, err)
		}
		g.rules.Allow = append(g.rules.Allow, resolved, path)
	}
	if runtime.GOOS != "windows" {
		// The files there show the process itself, with its secrets.
		g.rules.Deny = []string{"/proc", "/sys", "/dev/fd"}
	}
	return g.Denying(rules.Deny...)
}

// Denying returns a guard that also denies the paths, for what only becomes
// known after start-up.
func (g *Guard) Denying(paths ...string) (*Guard, error) {
	stricter := *g
	stricter.rules.Deny = slices.Clone(g.rules.Deny)
	for _, given := range paths {
		path, err := g.absolute(given)
		if err != nil {
			return nil, fmt.Errorf("the denied path %q: %w", given, err)
		}
		stricter.rules.Deny = append(stricter.rules.Deny, path)
	}
	return &stricter, nil
}

// Modest reports whether the guard keeps clear of where secrets are kept. Outside
// the given folder, it must allow nothing hidden, nothing of the system's, and
// neither the home folder nor one that holds it.
func (g *Guard) Modest(folder string) bool {
	if g.rules.Anywhere {
		return false
	}
	own, err := g.absolute(folder)
	if err != nil {
		return false
	}
	own, err = filepath.EvalSymlinks(own)
	if err != nil {
		return false
	}
	for _, place := range g.rules.Allow {
		resolved, err := filepath.EvalSymlinks(place)
		if err != nil {
			return false
		}
		if g.mayHoldSecrets(resolved) && !within(resolved, own) {
			return false
		}
	}
	return true
}

func (g *Guard) mayHoldSecrets(place string) bool {
	home, _ := filepath.EvalSymlinks(g.rules.Home) // With no home, only the root holds it.
	isHidden := strings.Contains(place, string(filepath.Separator)+".")
	return isHidden || withinAnyCase(home, place) || within(place, "/etc", "/private/etc", "/proc", "/run")
}

// Anywhere reports whether the guard lets files through that the user has not
// allowed by naming their place.
func (g *Guard) Anywhere() bool { return g.rules.Anywhere }

// MaxSize returns the limit for one file, in bytes. It also holds for content
// that comes as base64 or from a URL.
func (g *Guard) MaxSize() int64 { return g.rules.MaxSize }

func (g *Guard) absolute(path string) (string, error) {
	if strings.TrimSpace(path) == "" {
		return "", errors.New("it is empty")
	}
	path, err := g.expandHome(path)
	if err != nil {
		return "", err
	}
	if !filepath.IsAbs(path) && !os.IsPathSeparator(path[0]) {
		path = filepath.Join(g.rules.Dir, path)
	}
	return filepath.Abs(path)
}

// expandHome puts the home folder in place of a leading "~".
func (g *Guard) expandHome(path string) (string, error) {
	below, found := strings.CutPrefix(path, "~")
	if !found {
		return path, nil
	}
	if below != "" && !os.IsPathSeparator(below[0]) {
		// Read as a relative name, a rule would silently cover nothing.
		return "", errors.New(`"~" works only for your own home; write the path in full, or start it with ./`)
	}
	if g.rules.Home != "" {
		return g.rules.Home + below, nil
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return "", fmt.Errorf(`finding the folder that "~" stands for: %w`, err)
	}
	return home + below, nil
}

// within reports whether a path is one of the places or lies below one.
func within(path string, places ...string) bool {
	const separator = string(filepath.Separator)
	return slices.ContainsFunc(places, func(place string) bool {
		return strings.HasPrefix(path+separator, strings.TrimSuffix(place, separator)+separator)
	})
}

// withinAnyCase is within that ignores letter case where file systems do.
func withinAnyCase(path string, places ...string) bool {
	if !ignoresCase {
		return within(path, places...)
	}
	return slices.ContainsFunc(places, func(place string) bool {
		return within(strings.ToLower(path), strings.ToLower(place))
	})
}

// From returns the running call's guard, or else one that allows nothing.
func From(ctx context.Context) *Guard {
	guard, err := sdk.Use[*Guard](ctx)
	if err != nil {
		return &Guard{rules: Rules{MaxSize: defaultMaxSize}}
	}
	return guard
}
