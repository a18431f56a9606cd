// Package pack builds a Toolmill server for several systems, and writes the
// archives, npm packages, desktop bundle and registry entry that carry it.
// The same source and Go version give the same bytes. It publishes nothing.
//
// The server describes its own name and settings (build.go), and names.go has the
// defaults of its version and package names. The formats are in archive.go, npm.go,
// bundle.go and registry.go, and documents.go finds the licences that travel with each.
package pack

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"
)

// Options says what to package. Only Dir, Out and Targets are needed.
type Options struct {
	// Dir holds the server's main package, and Out gets the files.
	Dir, Out string
	Targets  []Target
	// Version replaces the one that the source and its repository give.
	Version string
	// NPMName is the npm package. The default is the command.
	NPMName string
	// RegistryName is the name in server.json. The default comes from the module path.
	RegistryName string
	// Author is shown by desktop clients. The default comes from the module path.
	Author string
	// DownloadURL is where the files will lie. With it, server.json lists the bundle too.
	DownloadURL string
	// Building is told of each target before its build starts.
	Building func(Target)
}

// File is one file that was written.
type File struct {
	// Name is its path inside [Options.Out], with forward slashes.
	Name string
	Size int64
	sum  string
}

// release is one server on its way into packages.
type release struct {
	Options
	*server
	// binaries holds the built program of each target.
	binaries map[Target]string
	// documents are the licences and the README, which go into every package.
	documents []member
	// stage gets the files, which move to Out once all are whole.
	stage string

	// mu guards files, which holds what has been written, by name.
	mu    sync.Mutex
	files map[string]File
}

// Write packages the server. Files of the same name in Out are replaced, and
// none is if a build fails.
func Write(ctx context.Context, options Options) ([]File, error) {
	if err := options.check(); err != nil {
		return nil, err
	}
	work, err := os.MkdirTemp("", "toolmill-package")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(work)
	r := &release{Options: options, binaries: map[Target]string{}, files: map[string]File{}}
	if r.server, err = inspect(ctx, r.Dir, work); err != nil {
		return nil, err
	}
	if err := r.fillDefaults(); err != nil {
		return nil, err
	}
	if err := os.MkdirAll(r.Out, 0o777); err != nil {
		return nil, fmt.Errorf("making the folder for the packages: %w", err)
	}
	if r.stage, err = os.MkdirTemp(r.Out, ".unfinished"); err != nil {
		return nil, fmt.Errorf("writing to the folder for the packages: %w", err)
	}
	defer os.RemoveAll(r.stage)
	for _, target := range r.Targets {
		if r.Building != nil {
			r.Building(target)
		}
		r.binaries[target] = filepath.Join(work, target.String())
		if err := build(ctx, r.Dir, target, r.binaries[target], r.Version); err != nil {
			return nil, err
		}
	}
	if r.documents, err = r.collectDocuments(ctx); err != nil {
		return nil, err
	}
	if err := cmp.Or(r.writeAll(ctx), ctx.Err()); err != nil {
		return nil, err
	}
	return r.moveOut()
}

func (r *release) writeAll(ctx context.Context) error {
	// The largest come first, so that no core is left idle at the end.
	jobs := []func() error{r.writeWholeNPM, r.writeBundle, r.writeMainNPM}
	for _, target := range r.Targets {
		jobs = append(jobs, func() error { return r.writeArchive(target) })
		jobs = append(jobs, func() error { return r.writePlatformNPM(target) })
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, job := range jobs {
		group.Go(func() error {
			if err := ctx.Err(); err != nil {
				return err
			}
			return job()
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	if err := r.writeRegistryEntry(); err != nil {
		return err
	}
	var sums strings.Builder
	for _, name := range slices.Sorted(maps.Keys(r.files)) {
		fmt.Fprintf(&sums, "%s  %s\n", r.files[name].sum, name)
	}
	return r.write(r.stem()+".sha256", textMember("", sums.String()).copyTo)
}

// stem starts the name of most files.
func (r *release) stem() string { return r.command + "-" + r.Version }

func (r *release) writeArchive(target Target) error {
	name := r.stem() + "-" + target.String()
	members := inFolder(name, r.withDocuments(r.program("", target)))
	if target.isWindows() {
		return r.write(name+".zip", members.zip)
	}
	return r.write(name+".tar.gz", members.tarball)
}

// program returns a target's binary as a member, in a folder or in none.
func (r *release) program(folder string, target Target) member {
	return member{name: folder + target.file(r.command), path: r.binaries[target], executable: true}
}

func (r *release) write(name string, content func(io.Writer) error) error {
	path := filepath.Join(r.stage, filepath.FromSlash(name))
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	hash := sha256.New()
	err = content(io.MultiWriter(file, hash))
	size, seekErr := file.Seek(0, io.SeekCurrent)
	if err := cmp.Or(err, seekErr, file.Close()); err != nil {
		return fmt.Errorf("writing %s: %w", name, err)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.files[name] = File{Name: name, Size: size, sum: fmt.Sprintf("%x", hash.Sum(nil))}
	return nil
}

func (r *release) moveOut() (files []File, err error) {
	for _, name := range slices.Sorted(maps.Keys(r.files)) {
		path := filepath.Join(r.Out, filepath.FromSlash(name))
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return nil, err
		}
		if err := os.Rename(filepath.Join(r.stage, filepath.FromSlash(name)), path); err != nil {
			return nil, err
		}
		files = append(files, r.files[name])
	}
	return files, nil
}
