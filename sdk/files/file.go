package files

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"

	"github.com/toolmill/toolmill/internal/backend/sizelimit"
	"github.com/toolmill/toolmill/sdk"
)

// File is a regular file that the guard has let through. It holds nothing
// open, so an action that is never run need not release it.
type File struct {
	// Path is absolute, with its links resolved.
	Path string
	Size int64

	guard *Guard
	// given is the path as the caller spelled it, which messages repeat.
	given string
	info  fs.FileInfo
}

// Find asks the call's guard for a file. Its error is an [sdk.Problem], which
// does not tell whether a file that may not be read exists.
func Find(ctx context.Context, path string) (*File, error) { return From(ctx).Find(path) }

// Find is the function [Find] for this guard.
func (g *Guard) Find(path string) (*File, error) {
	handle, file, err := g.open(path)
	if err != nil {
		return nil, err
	}
	return file, handle.Close()
}

// Open returns the file's Size bytes. It fails if the file is no longer the one
// that was found, so what was previewed or approved is what is read.
func (f *File) Open() (io.ReadCloser, error) {
	handle, now, err := f.guard.open(f.given)
	if err != nil {
		return nil, err
	}
	if !os.SameFile(f.info, now.info) || !f.unchanged(now.info) {
		_ = handle.Close()
		return nil, changed(f.given)
	}
	return &reader{handle: handle, file: f, left: f.Size}, nil
}

func (f *File) unchanged(now fs.FileInfo) bool {
	return now.Size() == f.Size && now.ModTime().Equal(f.info.ModTime())
}

// Read returns the content of a file of at most limit bytes.
func Read(ctx context.Context, path string, limit int64) ([]byte, error) {
	file, err := Find(ctx, path)
	if err != nil {
		return nil, err
	}
	if file.Size > limit {
		return nil, sizelimit.TooLarge(path, limit)
	}
	content, err := file.Open()
	if err != nil {
		return nil, err
	}
	data, err := io.ReadAll(content)
	return data, errors.Join(err, content.Close())
}

// reader withholds the last bytes of a file that changed while it was read,
// so that no upstream takes a mix of two versions for a whole file.
type reader struct {
	handle *os.File
	file   *File
	left   int64
}

func (r *reader) Read(buffer []byte) (int, error) {
	if r.left == 0 {
		return 0, io.EOF
	}
	count, err := r.handle.Read(buffer[:min(int64(len(buffer)), r.left)])
	r.left -= int64(count)
	isAtEnd := r.left == 0 || errors.Is(err, io.EOF)
	if isAtEnd && !r.isIntact() {
		return 0, changed(r.file.given)
	}
	return count, err
}

// isIntact reports whether all of the file has been read, and it is as it was found.
func (r *reader) isIntact() bool {
	now, err := r.handle.Stat()
	return err == nil && r.left == 0 && r.file.unchanged(now)
}

func (r *reader) Close() error { return r.handle.Close() }

func changed(path string) *sdk.Problem {
	return &sdk.Problem{
		Type:   "file_changed",
		Title:  "File Changed",
		Status: http.StatusConflict,
		Detail: path + " changed after it had been checked",
		Hint:   "Wait until nothing writes to it, and call again.",
	}
}

func unreadable(path string, err error) *sdk.Problem {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return &sdk.Problem{
		Type:   "file_unreadable",
		Title:  "File Unreadable",
		Status: http.StatusBadRequest,
		Detail: fmt.Sprintf("%s cannot be read: %v", path, err),
		Hint:   "Give the path of a regular file on the machine that runs this server.",
	}
}
