package linelog

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

const (
	privateFile   = 0o600
	privateFolder = 0o700
	// maxLockPause is the longest pause between two tries of the lock.
	maxLockPause = 5 * time.Millisecond
)

// file is the open file behind a path. The lock is taken on the very descriptor
// that is written: a lock library would open the path a second time for each
// line, and on Windows its lock would then refuse our own write.
type file struct {
	path    string
	options Options

	open   *os.File
	fd     uintptr
	opened fs.FileInfo
}

// append adds whole lines or nothing.
func (f *file) append(lines []byte, durable bool, wait time.Duration) (err error) {
	info, err := f.lock(time.Now().Add(wait))
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, f.unlock()) }()
	regular := info.Mode().IsRegular()
	if regular && info.Mode().Perm() != privateFile {
		err := f.open.Chmod(privateFile)
		if err != nil && !f.options.Borrowed {
			return err
		}
	}
	if len(lines) == 0 {
		return nil
	}
	if regular && f.endsInMidLine(info.Size()) {
		lines = append([]byte{'\n'}, lines...)
	}
	written, err := f.open.Write(lines)
	if !regular {
		return err
	}
	if err == nil && durable {
		err = f.open.Sync()
	}
	if err != nil && written > 0 {
		f.takeBack(int64(written))
	}
	return err
}

// endsInMidLine reports whether a writer has left part of a line, as one does
// that is killed while it writes.
func (f *file) endsInMidLine(size int64) bool {
	last := []byte{'\n'}
	if size > 0 {
		_, _ = f.open.ReadAt(last, size-1)
	}
	return last[0] != '\n'
}

// takeBack removes the bytes just written, unless a program that takes no lock
// has written after them. If they stay, the next line starts afresh.
func (f *file) takeBack(written int64) {
	end, err := f.open.Seek(0, io.SeekCurrent)
	if err != nil {
		return
	}
	info, err := f.open.Stat()
	if err == nil && info.Size() == end {
		_ = f.open.Truncate(end - written)
	}
}

// lock takes the file that has the path now, for this process alone.
func (f *file) lock(deadline time.Time) (fs.FileInfo, error) {
	for pause := 50 * time.Microsecond; ; pause = min(2*pause, maxLockPause) {
		reused := f.open != nil
		if !reused {
			if err := f.reopen(); err != nil {
				return nil, err
			}
		}
		locked, err := tryLock(f.fd)
		if locked {
			info, err := os.Stat(f.path)
			if err == nil && os.SameFile(info, f.opened) {
				return info, nil
			}
			if !reused {
				// It was renamed only just now, or its path is a name for a stream.
				return f.lockedInfo()
			}
		}
		switch {
		case err != nil && !reused:
			return nil, errors.Join(err, f.close())
		case err != nil, locked:
			_ = f.close() // It was rotated or removed, and its lines were written.
		case time.Now().After(deadline):
			// The next try then finds the new file, if this one is rotated away.
			return nil, errors.Join(ErrLocked, f.close())
		default:
			time.Sleep(pause)
		}
	}
}

func (f *file) lockedInfo() (fs.FileInfo, error) {
	info, err := f.open.Stat()
	if err != nil {
		return nil, errors.Join(err, f.close())
	}
	return info, nil
}

func (f *file) reopen() error {
	if f.options.Borrowed {
		if err := os.MkdirAll(filepath.Dir(f.path), privateFolder); err != nil {
			return err
		}
	}
	open, err := os.OpenFile(f.path, os.O_RDWR|os.O_CREATE|os.O_APPEND, privateFile)
	if err != nil {
		return err
	}
	if f.opened, err = open.Stat(); err != nil {
		return errors.Join(err, open.Close())
	}
	f.open = open
	f.fd = open.Fd()
	return nil
}

// unlock keeps a file open where it can, since opening costs more than writing.
// It closes a pipe or a device, whose reader may wait for that.
func (f *file) unlock() error {
	if !canRenameOpenFiles || !f.opened.Mode().IsRegular() {
		return f.close()
	}
	return unlock(f.fd)
}

// close also unlocks. It does so itself, as a child that is starting may hold a
// copy of the descriptor.
func (f *file) close() error {
	open := f.open
	if open == nil {
		return nil
	}
	_ = unlock(f.fd)
	f.open = nil
	return open.Close()
}
