package download

import (
	"io"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/salpack/salpack/internal/fault"
	"github.com/salpack/salpack/internal/spool"
)

var errIsFolder = fault.Dataf(fault.Unreadable, "it is a folder, not a file")

// ReadDir implements fs.ReadDirFS. To hold less of a large folder, open it and read it in parts.
func (f *FS) ReadDir(name string) ([]fs.DirEntry, error) {
	d, base, err := f.find(name)
	if err != nil {
		return nil, err
	}
	if base != "" {
		return nil, fs.ErrNotExist
	}
	folder, err := f.openFolder(d, name)
	if err != nil {
		return nil, err
	}
	entries, err := folder.ReadDir(0)
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return entries, err
}

// openFolder has the entries of a folder that are still to be read.
type openFolder struct {
	fs    *FS
	path  string
	dir   *dir
	subs  []string
	files spool.List[string]
}

func (f *FS) openFolder(d *dir, name string) (fs.ReadDirFile, error) {
	files, err := d.files(f)
	if err != nil {
		return nil, err
	}
	return &openFolder{f, name, d, slices.Collect(maps.Keys(d.subs)), files}, nil
}

func (o *openFolder) Stat() (fs.FileInfo, error) {
	return facts{name: path.Base(o.path), isDir: true}, nil
}
func (o *openFolder) Read([]byte) (int, error) { return 0, errIsFolder }
func (o *openFolder) Close() error             { return nil }

func (o *openFolder) ReadDir(count int) ([]fs.DirEntry, error) {
	room := len(o.subs) + o.files.Len()
	if count > 0 {
		room = min(room, count)
	}
	read, passed := make([]entry, 0, room), 0
	for ; len(o.subs) > 0 && len(read) < room; o.subs = o.subs[1:] {
		read = append(read, entry{o, o.subs[0], true})
	}
	for name := range o.files.Values() {
		if len(read) == room {
			break
		}
		if passed++; !o.dir.archives[name] && o.dir.subs[name] == nil {
			read = append(read, entry{o, name, false})
		}
	}
	if o.files = o.files.Slice(passed, o.files.Len()); count > 0 && len(read) == 0 {
		return nil, io.EOF
	}
	entries := make([]fs.DirEntry, len(read))
	for index := range read {
		entries[index] = &read[index]
	}
	return entries, nil
}

// entry looks at its file only if asked for Info.
type entry struct {
	parent *openFolder
	name   string
	isDir  bool
}

func (e *entry) Name() string      { return e.name }
func (e *entry) IsDir() bool       { return e.isDir }
func (e *entry) Type() fs.FileMode { return facts{isDir: e.isDir}.Mode().Type() }
func (e *entry) Info() (fs.FileInfo, error) {
	return e.parent.fs.Stat(path.Join(e.parent.path, e.name))
}
