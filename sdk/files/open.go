package files

import (
	"errors"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"

	"github.com/toolmill/toolmill/internal/backend/sizelimit"
	"github.com/toolmill/toolmill/sdk"
)

// ignoresCase says that names which differ in letter case are usually one file.
const ignoresCase = runtime.GOOS == "darwin" || runtime.GOOS == "windows"

// open judges a path by its name, and then by each folder and the file that it
// really passes through.
func (g *Guard) open(given string) (*os.File, *File, error) {
	path, err := g.absolute(given)
	if err != nil {
		return nil, nil, unreadable(given, err)
	}
	if err := g.judgeByName(path, given); err != nil {
		return nil, nil, err
	}
	// A path that leads nowhere is judged by the part of it that exists. The
	// refusal then does not tell whether a forbidden file is there.
	resolved, missingErr := resolveExisting(path)
	w := &walk{guard: g, given: given, denied: identities(g.rules.Deny)}
	if err := w.judge(resolved); err != nil {
		return nil, nil, err
	}
	// A hidden name may be a link to a plain one, and the other way round.
	if g.hides(path) || g.hides(resolved) {
		return nil, nil, hiddenPlace(given)
	}
	if missingErr != nil {
		return nil, nil, unreadable(given, missingErr)
	}
	handle, info, err := w.descend(resolved)
	if err != nil {
		return nil, nil, err
	}
	return handle, &File{Path: resolved, Size: info.Size(), guard: g, given: given, info: info}, nil
}

// judgeByName refuses what it can without touching the file system.
func (g *Guard) judgeByName(path, given string) error {
	if !g.rules.Anywhere && len(g.rules.Allow) == 0 {
		return g.outside(given)
	}
	// Merely looking at a Windows share would send it the user's login.
	isOnShare := len(filepath.VolumeName(path)) > len("C:")
	if isOnShare && !withinAnyCase(path, g.rules.Allow...) {
		return g.outside(given)
	}
	if withinAnyCase(path, g.rules.Deny...) {
		return denied(given)
	}
	return nil
}

// resolveExisting resolves the links of a path. If that fails, it returns the error
// along with the nearest folder above the path that can be resolved.
func resolveExisting(path string) (string, error) {
	resolved, pathErr := filepath.EvalSymlinks(path)
	if pathErr == nil {
		return resolved, nil
	}
	for folder := range upwards(path) {
		if resolved, err := filepath.EvalSymlinks(folder); err == nil {
			return resolved, pathErr
		}
	}
	return "", pathErr
}

// upwards returns a path, and then each folder above it up to the root.
func upwards(path string) iter.Seq[string] {
	return func(yield func(string) bool) {
		at := path
		for yield(at) && at != filepath.Dir(at) {
			at = filepath.Dir(at)
		}
	}
}

// walk is the way from the root to one file. It knows denied places by their
// identity, which no other spelling, link or mount changes.
type walk struct {
	guard  *Guard
	given  string
	denied []fs.FileInfo
}

func identities(paths []string) (all []fs.FileInfo) {
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil {
			all = append(all, info)
		}
	}
	return all
}

func among(info fs.FileInfo, all []fs.FileInfo) bool {
	return slices.ContainsFunc(all, func(other fs.FileInfo) bool { return os.SameFile(info, other) })
}

// judge applies the rules to a path without links.
func (w *walk) judge(resolved string) error {
	rules := &w.guard.rules
	isAllowed := rules.Anywhere || within(resolved, rules.Allow...)
	// Another letter case counts only if it leads to the very same place.
	var allowedPlaces []fs.FileInfo
	if !isAllowed && withinAnyCase(resolved, rules.Allow...) {
		allowedPlaces = identities(rules.Allow)
	}
	for at := range upwards(resolved) {
		info, err := os.Lstat(at)
		if err != nil {
			continue
		}
		if among(info, w.denied) {
			return denied(w.given)
		}
		isAllowed = isAllowed || among(info, allowedPlaces)
	}
	if !isAllowed {
		return w.guard.outside(w.given)
	}
	return nil
}

// descend opens a path one name at a time, each in the open folder before it,
// and follows no link. Nothing that is swapped in after the check is reached.
func (w *walk) descend(resolved string) (*os.File, fs.FileInfo, error) {
	folder, names, err := firstFolder(resolved)
	if err != nil {
		return nil, nil, unreadable(w.given, err)
	}
	defer func() { _ = folder.Close() }()
	for _, name := range names[:len(names)-1] {
		seen, err := w.inspect(folder, name)
		if err != nil {
			return nil, nil, err
		}
		next, err := folder.OpenRoot(name)
		if err != nil {
			return nil, nil, unreadable(w.given, err)
		}
		_ = folder.Close()
		folder = next
		opened, err := folder.Stat(".")
		if err != nil || !os.SameFile(seen, opened) {
			return nil, nil, changed(w.given)
		}
	}
	return w.openIn(folder, names[len(names)-1])
}

// firstFolder opens the highest folder from which each one down to the file can
// be opened, and returns the names below it. That is the root, unless a folder
// such as /home may be passed through but not listed.
func firstFolder(resolved string) (folder *os.Root, names []string, err error) {
	for at := resolved; at != filepath.Dir(at); at = filepath.Dir(at) {
		parent, err := os.OpenRoot(filepath.Dir(at))
		if folder != nil && errors.Is(err, fs.ErrPermission) {
			break
		}
		if folder != nil {
			_ = folder.Close()
		}
		if err != nil {
			return nil, nil, err
		}
		folder = parent
		names = slices.Insert(names, 0, filepath.Base(at))
	}
	if folder == nil {
		return nil, nil, errNotRegular
	}
	return folder, names, nil
}

var errNotRegular = errors.New("it is no regular file")

// inspect describes an entry of a folder, unless it is denied or has become a link.
func (w *walk) inspect(folder *os.Root, name string) (fs.FileInfo, error) {
	info, err := folder.Lstat(name)
	switch {
	case err != nil:
		return nil, unreadable(w.given, err)
	case info.Mode()&fs.ModeSymlink != 0:
		return nil, changed(w.given)
	case among(info, w.denied):
		return nil, denied(w.given)
	}
	return info, nil
}

func (w *walk) openIn(folder *os.Root, name string) (*os.File, fs.FileInfo, error) {
	seen, err := w.inspect(folder, name)
	limit := w.guard.rules.MaxSize
	switch {
	case err != nil:
		return nil, nil, err
	case !seen.Mode().IsRegular():
		return nil, nil, unreadable(w.given, errNotRegular)
	case seen.Size() > limit:
		return nil, nil, sizelimit.TooLarge(w.given, limit)
	}
	// A pipe that takes the file's place must not block the call.
	handle, err := folder.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, nil, unreadable(w.given, err)
	}
	opened, err := handle.Stat()
	if err != nil || !os.SameFile(seen, opened) || !opened.Mode().IsRegular() {
		_ = handle.Close()
		return nil, nil, changed(w.given)
	}
	return handle, seen, nil
}

func denied(path string) *sdk.Problem {
	return sdk.Refusedf("%s is in a place that this server may not read", path)
}

func (g *Guard) outside(path string) *sdk.Problem {
	if len(g.rules.Allow) == 0 {
		return sdk.Refusedf("%s cannot be read: no folder for it has been allowed with --allow-path", path)
	}
	places := slices.Compact(slices.Clone(g.rules.Allow))
	const format = "%s is outside the places that this server may read (--allow-path): %s"
	return sdk.Refusedf(format, path, strings.Join(places, ", "))
}
