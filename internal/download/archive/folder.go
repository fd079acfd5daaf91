package archive

import (
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/salpack/salpack/internal/spool"
)

// Folder is a folder in an archive. A nil Folder is empty.
type Folder struct {
	subs map[string]*Folder
	// members holds those of the whole archive, each under its folder's prefix and its name.
	members *spool.Index[Member]
	prefix  string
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

// Files yields the folder's own files, by name. Of several with one name the last counts, as it would on extraction.
func (f *Folder) Files() iter.Seq[Member] {
	return func(yield func(Member) bool) {
		if f == nil {
			return
		}
		var last Member
		first, _ := f.members.Search(f.prefix)
		for key, m := range f.members.From(first) {
			name, own := strings.CutPrefix(key, f.prefix)
			if !own {
				break
			} else if last.Name != "" && last.Name != name && !yield(last) {
				return
			}
			last = m
			last.Name = name
		}
		if last.Name != "" {
			yield(last)
		}
	}
}

// Find returns the file at a path below the folder.
func (f *Folder) Find(path string) (m Member, found bool) {
	if f == nil {
		return Member{}, false
	}
	if sub, rest, deeper := strings.Cut(path, "/"); deeper {
		return f.subs[sub].Find(rest)
	}
	for m = range f.members.Lookup(f.prefix + path) {
		m.Name, found = path, true
	}
	return m, found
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
