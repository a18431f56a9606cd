package files

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"

	"github.com/toolmill/toolmill/sdk"
)

// foldCase says that names which differ in letter case are usually one file.
const foldCase = runtime.GOOS == "darwin" || runtime.GOOS == "windows"

// open judges a path by its name, and then by each folder and the file that it
// really passes through.
func (g *Guard) open(given string) (*os.File, *File, error) {
	path, err := g.absolute(given)
	if err != nil {
		return nil, nil, unreadable(given, err)
	}
	// Merely looking at a Windows share would send it the user's login.
	shared := len(filepath.VolumeName(path)) > len("C:")
	if (shared || !g.rules.Anywhere && len(g.rules.Allow) == 0) && !spelledWithin(path, g.rules.Allow) {
		return nil, nil, g.outside(given)
	}
	if spelledWithin(path, g.rules.Deny) {
		return nil, nil, denied(given)
	}
	// Of a path that leads nowhere, the part that exists decides what is told.
	real, missing := filepath.EvalSymlinks(path)
	for at, err := path, missing; err != nil && at != filepath.Dir(at); {
		at = filepath.Dir(at)
		real, err = filepath.EvalSymlinks(at)
	}
	w := &walk{guard: g, given: given, denied: identities(g.rules.Deny), allowed: g.rules.Anywhere}
	if foldCase {
		w.places = identities(g.rules.Allow)
	}
	if err := w.judge(real); err != nil {
		return nil, nil, err
	}
	// A hidden name may be a link to a plain one, and the other way round.
	if g.hides(path) || g.hides(real) {
		return nil, nil, hiddenPlace(given)
	}
	if missing != nil {
		return nil, nil, unreadable(given, missing)
	}
	handle, info, err := w.descend(real)
	if err != nil {
		return nil, nil, err
	}
	return handle, &File{Path: real, Size: info.Size(), guard: g, given: given, info: info}, nil
}

// walk is the way from the root to one file. Places are told by identity, which
// no other spelling, link or mount of a denied one changes.
type walk struct {
	guard          *Guard
	given          string
	denied, places []fs.FileInfo
	allowed        bool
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
func (w *walk) judge(real string) error {
	w.allowed = w.allowed || within(real, w.guard.rules.Allow)
	spelled := spelledWithin(real, w.guard.rules.Allow)
	for at := real; ; at = filepath.Dir(at) {
		if info, err := os.Lstat(at); err == nil {
			if among(info, w.denied) {
				return denied(w.given)
			}
			// Another letter case counts only if it is the same folder.
			w.allowed = w.allowed || spelled && among(info, w.places)
		}
		if at == filepath.Dir(at) {
			break
		}
	}
	if !w.allowed {
		return w.guard.outside(w.given)
	}
	return nil
}

// descend opens a path one name at a time, each in the open folder before it,
// and follows no link. Nothing that is swapped in after the check is reached.
func (w *walk) descend(real string) (*os.File, fs.FileInfo, error) {
	folder, names, err := firstFolder(real)
	if err != nil {
		return nil, nil, unreadable(w.given, err)
	}
	defer func() { _ = folder.Close() }()
	for _, name := range names[:len(names)-1] {
		seen, err := w.look(folder, name)
		if err != nil {
			return nil, nil, err
		}
		next, err := folder.OpenRoot(name)
		if err != nil {
			return nil, nil, unreadable(w.given, err)
		}
		_ = folder.Close()
		folder = next
		if opened, err := folder.Stat("."); err != nil || !os.SameFile(seen, opened) {
			return nil, nil, changed(w.given)
		}
	}
	return w.openIn(folder, names[len(names)-1])
}

// firstFolder opens the highest folder from which each one down to the file can
// be opened, and returns the names below it. That is the root, unless a folder
// such as /home may be passed through but not listed.
func firstFolder(real string) (folder *os.Root, names []string, err error) {
	for at := real; at != filepath.Dir(at); at = filepath.Dir(at) {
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

func (w *walk) look(folder *os.Root, name string) (fs.FileInfo, error) {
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
	seen, err := w.look(folder, name)
	switch limit := w.guard.rules.MaxSize; {
	case err != nil:
		return nil, nil, err
	case !seen.Mode().IsRegular():
		return nil, nil, unreadable(w.given, errNotRegular)
	case seen.Size() > limit:
		return nil, nil, TooLarge(w.given, limit)
	}
	// A pipe that takes the file's place must not block the call.
	handle, err := folder.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, nil, unreadable(w.given, err)
	}
	if opened, err := handle.Stat(); err != nil || !os.SameFile(seen, opened) || !opened.Mode().IsRegular() {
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
	return sdk.Refusedf(
		"%s is outside the places that this server may read (--allow-path): %s",
		path,
		strings.Join(places, ", "),
	)
}
