package formats

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/salpack/salpack/internal/cache"
	"github.com/salpack/salpack/internal/download/scratch"
	"github.com/salpack/salpack/internal/fault"
	"github.com/salpack/salpack/internal/ordered"
	"github.com/salpack/salpack/internal/spool"
)

// Tree is a download's files, with each folder listed once, on first need.
// Paths are slash-separated and relative to the tree; its root is ".".
// It is safe for concurrent use.
type Tree struct {
	fsys   fs.FS
	root   *Dir
	all    []*Dir
	byName map[string][]*Dir
	// names holds those of the files of all folders.
	names  spool.Store
	shared cache.Once[any, any]
	// keptOpen has a *RandomFile for each key.
	keptOpen sync.Map
}

// LocalFS is a file system that can give a file on the local disk, for readers
// that must seek. The file stays until release is called.
type LocalFS interface {
	Local(name string) (path string, release func(), err error)
}

// AliasFS is a file system whose folders may have other names, such as that of
// the archive they came from.
type AliasFS interface {
	Aliases(dir string) []string
}

// NewTree returns a tree that has listed nothing yet. Adapters need Scan before Detect and List, but not before Open.
func NewTree(fsys fs.FS) *Tree {
	t := &Tree{fsys: fsys}
	t.root = &Dir{tree: t, Path: "."}
	return t
}

// Listing folders mostly waits, on a disk or a network, so it is not held to the number of cores.
const concurrentListings = 16

// Scan lists every folder.
func (t *Tree) Scan(ctx context.Context) error {
	for level := []*Dir{t.root}; len(level) > 0; {
		if err := ordered.Each(ctx, len(level), concurrentListings, func(_ context.Context, index int) error { return level[index].load() }); err != nil {
			return err
		}
		var next []*Dir
		for _, dir := range level {
			next = append(next, dir.subs...)
		}
		level = next
	}
	t.all, t.byName = slices.Collect(t.root.Walk()), map[string][]*Dir{}
	for _, dir := range t.all {
		name := strings.ToLower(dir.Name())
		t.byName[name] = append(t.byName[name], dir)
	}
	return nil
}

// Root returns the top folder.
func (t *Tree) Root() *Dir { return t.root }

// Dirs returns every folder of a scanned tree, parents first, in natural order.
func (t *Tree) Dirs() []*Dir { return t.all }

// Named returns the folders of a scanned tree that have one of the names, in any letter case.
func (t *Tree) Named(names ...string) []*Dir {
	var dirs []*Dir
	for _, name := range names {
		dirs = append(dirs, t.byName[strings.ToLower(name)]...)
	}
	return dirs
}

// Dir returns the folder at an exact path, such as an Item holds. The empty
// path gives a nil Dir, which is an empty folder.
func (t *Tree) Dir(name string) (*Dir, error) {
	if name == "" {
		return nil, nil
	}
	dir := t.root
	if name != "." {
		parent, err := t.Dir(path.Dir(name))
		if err != nil {
			return nil, err
		}
		if dir = parent.subByName[path.Base(name)]; dir == nil {
			return nil, readError(name, fs.ErrNotExist)
		}
	}
	return dir, dir.load()
}

// Open opens a file for reading from its start.
func (t *Tree) Open(name string) (fs.File, error) {
	file, err := t.fsys.Open(name)
	return file, readError(name, err)
}

// ReadFile returns a file's bytes.
func (t *Tree) ReadFile(name string) ([]byte, error) {
	data, err := fs.ReadFile(t.fsys, name)
	return data, readError(name, err)
}

// Stat describes a file.
func (t *Tree) Stat(name string) (fs.FileInfo, error) {
	info, err := fs.Stat(t.fsys, name)
	return info, readError(name, err)
}

// RandomFile is a file that can be read at any offset, from many goroutines.
type RandomFile struct {
	*io.SectionReader
	Close func() error
}

// OpenRandom opens a file for random access, through a local copy if it cannot seek.
func (t *Tree) OpenRandom(name string) (*RandomFile, error) {
	info, err := t.Stat(name)
	if err != nil {
		return nil, err
	}
	file, err := t.Open(name)
	if err != nil {
		return nil, err
	}
	if at, ok := file.(io.ReaderAt); ok {
		return &RandomFile{io.NewSectionReader(at, 0, info.Size()), file.Close}, nil
	}
	file.Close()
	local, release, err := t.Local(name)
	if err != nil {
		return nil, err
	}
	copied, err := os.Open(local)
	if err != nil {
		release()
		return nil, readError(name, err)
	}
	return &RandomFile{io.NewSectionReader(copied, 0, info.Size()), func() error {
		defer release()
		return copied.Close()
	}}, nil
}

// KeepOpen is OpenRandom for a file of which many items read a piece each. It
// stays open until the tree is closed, so that a packed one is unpacked once.
func (t *Tree) KeepOpen(name string) (*io.SectionReader, error) {
	file, err := Shared(t, name, func() (*RandomFile, error) {
		file, err := t.OpenRandom(name)
		if err == nil {
			t.keptOpen.Store(file, nil)
		}
		return file, err
	})
	if err != nil {
		return nil, err
	}
	return io.NewSectionReader(file, 0, file.Size()), nil
}

// ScratchFile is a temporary file, written from its start by one goroutine at a time.
type ScratchFile interface {
	io.ReaderAt
	io.WriterAt
}

// Scratch returns an empty file in scratch space, for what is parsed once and too large for memory.
func (t *Tree) Scratch() (ScratchFile, error) {
	space := scratch.New()
	file, err := space.Create("", 0)
	if err != nil {
		return nil, errors.Join(err, space.Close())
	}
	t.keptOpen.Store(&RandomFile{Close: func() error { return errors.Join(file.Close(), space.Close()) }}, nil)
	return file, nil
}

// Close closes the files that KeepOpen opened, and removes those of Scratch.
func (t *Tree) Close() (err error) {
	for file := range t.keptOpen.Range {
		err = errors.Join(err, file.(*RandomFile).Close())
	}
	t.keptOpen.Clear()
	return err
}

// Local returns the file as a path on the local disk, for another program to read.
func (t *Tree) Local(name string) (path string, release func(), err error) {
	if local, ok := t.fsys.(LocalFS); ok {
		path, release, err = local.Local(name)
		return path, release, readError(name, err)
	}
	source, err := t.Open(name)
	if err != nil {
		return "", nil, err
	}
	defer source.Close()
	copied, err := os.CreateTemp("", "salpack-*")
	if err != nil {
		return "", nil, err
	}
	release = func() { os.Remove(copied.Name()) }
	_, err = io.Copy(copied, source)
	if err = errors.Join(err, copied.Close()); err != nil {
		release()
		return "", nil, readError(name, err)
	}
	return copied.Name(), release, nil
}

// Shared parses a file that many items read, once for each tree and type.
func Shared[T any](t *Tree, name string, parse func() (T, error)) (T, error) {
	type key string // a type of its own for each T
	parsed, err := t.shared.Load(key(name), func() (any, error) { return parse() })
	value, _ := parsed.(T)
	return value, fault.InFile(name, err)
}

func readError(name string, err error) error {
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return fault.Dataf(fault.Unreadable, "%w", fs.ErrNotExist).In(name)
	case errors.Is(err, fs.ErrPermission):
		return fault.Dataf(fault.Unreadable, "%w", fs.ErrPermission).In(name).WithHint("make it readable for this user")
	}
	return fault.InFile(name, err)
}
