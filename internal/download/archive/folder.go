package archive

import (
	"iter"
	"maps"
	"slices"
	"strings"
)

// Folder is a folder in an archive. A nil Folder is empty.
type Folder struct {
	subs  map[string]*Folder
	files memberList
}

// Subs returns the names of the folders in this one, sorted.
func (f *Folder) Subs() []string {
	if f == nil {
		return nil
	}
	return slices.Sorted(maps.Keys(f.subs))
}

// Sub returns a folder in this one, or nil.
func (f *Folder) Sub(name string) *Folder {
	if f == nil {
		return nil
	}
	return f.subs[name]
}

// Files yields the folder's own files, by name.
func (f *Folder) Files() iter.Seq[Member] {
	if f == nil {
		return memberList{}.from(0)
	}
	return f.files.from(0)
}

// Find returns the file at a path below the folder.
func (f *Folder) Find(path string) (m Member, found bool) {
	if f == nil {
		return Member{}, false
	}
	if sub, rest, deeper := strings.Cut(path, "/"); deeper {
		return f.subs[sub].Find(rest)
	}
	return f.files.find(path)
}

// Walk yields this folder and all below it, parents first, each after its path: "", then such as "maps/".
func (f *Folder) Walk() iter.Seq2[string, *Folder] {
	return func(yield func(string, *Folder) bool) { f.walk("", yield) }
}

func (f *Folder) walk(prefix string, yield func(string, *Folder) bool) bool {
	if !yield(prefix, f) {
		return false
	}
	for _, name := range f.Subs() {
		if !f.subs[name].walk(prefix+name+"/", yield) {
			return false
		}
	}
	return true
}
