package pack

import (
	"archive/tar"
	"archive/zip"
	"cmp"
	"compress/gzip"
	"io"
	"io/fs"
	"os"
	"slices"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// member is one file of an archive: the file at path, or else data.
type member struct {
	name, path, data string
	executable       bool
}

type members []member

func textMember(name, data string) member { return member{name: name, data: data} }

func jsonMember[T any](name string, value T) (member, error) {
	data, err := json.Marshal(value, json.Deterministic(true), jsontext.WithIndent("  "))
	return textMember(name, string(data)+"\n"), err
}

func inFolder(folder string, all members) members {
	all = slices.Clone(all)
	for i := range all {
		all[i].name = folder + "/" + all[i].name
	}
	return all
}

// modified is the date of every member, so that the clock changes no byte.
func modified() time.Time { return time.Date(2000, time.January, 1, 0, 0, 0, 0, time.UTC) }

func (m member) mode() fs.FileMode {
	if m.executable {
		return 0o755
	}
	return 0o644
}

func (m member) size() (int64, error) {
	if m.path == "" {
		return int64(len(m.data)), nil
	}
	info, err := os.Stat(m.path)
	if err != nil {
		return 0, err
	}
	return info.Size(), nil
}

func (m member) copyTo(w io.Writer) error {
	if m.path == "" {
		_, err := io.WriteString(w, m.data)
		return err
	}
	file, err := os.Open(m.path)
	if err != nil {
		return err
	}
	defer file.Close()
	_, err = io.Copy(w, file)
	return err
}

func (all members) tarball(w io.Writer) error {
	compressed := gzip.NewWriter(w)
	archive := tar.NewWriter(compressed)
	for _, m := range all {
		size, err := m.size()
		if err != nil {
			return err
		}
		header := &tar.Header{Name: m.name, Size: size, Mode: int64(m.mode()), ModTime: modified()}
		if err := archive.WriteHeader(header); err != nil {
			return err
		}
		if err := m.copyTo(archive); err != nil {
			return err
		}
	}
	return cmp.Or(archive.Close(), compressed.Close())
}

func (all members) zip(w io.Writer) error {
	archive := zip.NewWriter(w)
	for _, m := range all {
		header := &zip.FileHeader{Name: m.name, Method: zip.Deflate, Modified: modified()}
		header.SetMode(m.mode())
		entry, err := archive.CreateHeader(header)
		if err != nil {
			return err
		}
		if err := m.copyTo(entry); err != nil {
			return err
		}
	}
	return archive.Close()
}
