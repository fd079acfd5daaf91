package formats

import (
	"io/fs"
	"iter"
	"path"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/fvbommel/sortorder"
	"github.com/salpack/salpack/internal/folders"
	"github.com/salpack/salpack/internal/litter"
	"github.com/salpack/salpack/internal/spool"
)

// Dir is a folder of a Tree. Lookups ignore letter case, and litter such as
// __MACOSX, Thumbs.db and hidden files is not there. A nil Dir is an empty
// folder, so lookups can be chained.
type Dir struct {
	// Path is the folder's path in the tree.
	Path   string
	parent *Dir
	tree   *Tree

	loading   sync.Mutex
	loaded    atomic.Bool
	subs      []*Dir
	subByName map[string]*Dir
	files     nameList
}

func (d *Dir) load() error {
	if d.loaded.Load() {
		return nil
	}
	d.loading.Lock()
	defer d.loading.Unlock()
	if d.loaded.Load() {
		return nil
	}
	var subs []string
	files := spool.NewSorterFunc(spool.Nothing, sortorder.NaturalCompare)
	if err := folders.Each(d.tree.fsys, d.Path, func(entry fs.DirEntry) {
		switch name := entry.Name(); {
		case litter.Is(name):
		case entry.IsDir():
			subs = append(subs, name)
		default:
			files.Add(name, struct{}{})
		}
	}); err != nil {
		return readError(d.Path, err)
	}
	for _, name := range slices.SortedFunc(slices.Values(subs), sortorder.NaturalCompare) {
		sub := &Dir{Path: path.Join(d.Path, name), parent: d, tree: d.tree}
		if d.subs == nil {
			d.subByName = map[string]*Dir{}
		}
		d.subs, d.subByName[name] = append(d.subs, sub), sub
	}
	d.files = newNameList(&d.tree.names, files.Finish().Keys())
	d.loaded.Store(true)
	return nil
}

// Name returns the last element of the path.
func (d *Dir) Name() string {
	if d == nil {
		return ""
	}
	return path.Base(d.Path)
}

// PathOrEmpty returns the folder's path, or "" for nil.
func (d *Dir) PathOrEmpty() string {
	if d == nil {
		return ""
	}
	return d.Path
}

// Parent returns the folder above. The root is its own parent.
func (d *Dir) Parent() *Dir {
	if d == nil || d.parent == nil {
		return d
	}
	return d.parent
}

// Subs returns the folders in this one, in natural order.
func (d *Dir) Subs() []*Dir {
	if d == nil || d.load() != nil {
		return nil
	}
	return d.subs
}

// Sub returns the folder in this one that has the first of the names to occur, or nil.
func (d *Dir) Sub(names ...string) *Dir {
	subs := d.Subs()
	if len(subs) == 0 {
		return nil
	}
	for _, name := range names {
		if exact := d.subByName[name]; exact != nil {
			return exact
		}
		for _, sub := range subs {
			if strings.EqualFold(sub.Name(), name) {
				return sub
			}
		}
	}
	return nil
}

// Walk yields this folder and all below it, parents first.
func (d *Dir) Walk() iter.Seq[*Dir] {
	return func(yield func(*Dir) bool) { d.walk(yield) }
}

func (d *Dir) walk(yield func(*Dir) bool) bool {
	if d == nil {
		return true
	}
	if !yield(d) {
		return false
	}
	for _, sub := range d.Subs() {
		if !sub.walk(yield) {
			return false
		}
	}
	return true
}

func (d *Dir) fileNames() nameList {
	if d == nil || d.load() != nil {
		return nameList{}
	}
	return d.files
}

// FileCount returns the number of files in the folder itself.
func (d *Dir) FileCount() int { return d.fileNames().count }

// Files yields the names of the files that have one of the extensions (given
// as ".png"), or of all files if none is given, in natural order.
func (d *Dir) Files(extensions ...string) iter.Seq[string] {
	return d.fileNames().ending(extensions)
}

// First returns the first name that Files would yield, or "".
func (d *Dir) First(extensions ...string) string {
	for name := range d.Files(extensions...) {
		return name
	}
	return ""
}

// File returns the tree path of the file that has the first of the names to
// occur, or "". A miss may read every name; to pair many files, use ByStem.
func (d *Dir) File(names ...string) string {
	for _, name := range names {
		if !d.fileNames().mayHave(path.Ext(name)) {
			continue
		}
		if d.fileNames().contains(name) {
			return d.Join(name)
		}
		for other := range d.fileNames().where(func(other string) bool { return len(other) == len(name) }) {
			if strings.EqualFold(other, name) {
				return d.Join(other)
			}
		}
	}
	return ""
}

// ByStem maps the lower-case stem of each file with one of the extensions to
// its tree path. Where a stem has several files, the earliest extension wins.
func (d *Dir) ByStem(extensions ...string) map[string]string {
	paths := make(map[string]string, d.FileCount())
	for _, extension := range slices.Backward(extensions) {
		for name := range d.Files(extension) {
			paths[strings.ToLower(Stem(name))] = d.Join(name)
		}
	}
	return paths
}

// Join returns the tree path of a name in this folder.
func (d *Dir) Join(name string) string {
	if d.Path == "." {
		return name
	}
	return d.Path + "/" + name
}

// Under reports whether this folder, one above it, or an archive that they
// came from has a name that contains one of the words. Letter case and
// everything but letters and digits are ignored.
func (d *Dir) Under(words ...string) bool {
	for ; d != nil; d = d.parent {
		for _, name := range d.Names() {
			for _, word := range words {
				if strings.Contains(Squash(name), Squash(word)) {
					return true
				}
			}
		}
	}
	return false
}

// Names returns the folder's name and any aliases; see AliasFS.
func (d *Dir) Names() []string {
	names := []string{d.Name()}
	if aliased, ok := d.tree.fsys.(AliasFS); ok {
		names = append(names, aliased.Aliases(d.Path)...)
	}
	return names
}
