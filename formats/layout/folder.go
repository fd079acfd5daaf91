package layout

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/salpack/salpack/formats"
)

// folder is a folder in which a packaging expects files.
type folder struct {
	packaging *packaging
	path      string
	// depth counts the folders from the dataset's root down to this one.
	depth int
	// number is its place among the folders of a gathering.
	number int
	// fits holds the sources that could lie here, the most specific first.
	fits []fit
}

type fit struct {
	source *source
	found  captures
}

// file is a file that a source matches.
type file struct {
	source *source
	folder *folder
	name   string
	// frame and object are the texts of their placeholders.
	frame, object string
}

// foundFile is a file with what its path says.
type foundFile struct {
	file
	found captures
	// enclosing is the split that a folder above it is named after.
	enclosing string
}

func (f file) path() string { return path.Join(f.folder.path, f.name) }

func (p *packaging) folder(dirPath string, depth int) *folder {
	elements := strings.Split(dirPath, "/")
	f := &folder{packaging: p, path: dirPath, depth: depth}
	for _, s := range p.sources {
		if found, ok := s.pattern.matchFolders(elements[max(len(elements)-depth, 0):]); ok {
			f.fits = append(f.fits, fit{s, found})
		}
	}
	slices.SortStableFunc(f.fits, func(a, b fit) int {
		return cmp.Compare(b.source.pattern.literalLength(), a.source.pattern.literalLength())
	})
	return f
}

// match says what a file in the folder is, and what its path calls it.
func (f *folder) match(name string) (file, captures, bool) {
	for index := range f.fits {
		fit := &f.fits[index]
		if found := fit.found; fit.source.pattern.matchFile(name, &found) && !f.ignores(name) && !found.climbs() {
			if len(f.packaging.rename) > 0 {
				found[itemField] = cmp.Or(f.packaging.rename[formats.Fold(found[itemField])], found[itemField])
			}
			return file{fit.source, f, name, found[frameField], found[objectField]}, found, true
		}
	}
	return file{}, captures{}, false
}

// tables returns the ways in which a file is read as a table. One may hold both gaze and head, say.
func (f *folder) tables(name, root, enclosing string) (tables []tableFile) {
	for _, fit := range f.fits {
		if found := fit.found; fit.source.table != nil && fit.source.pattern.matchFile(name, &found) && !f.ignores(name) && !found.climbs() {
			if tables != nil && fit.source.pattern.literalLength() < tables[0].source.pattern.literalLength() {
				break
			}
			tables = append(tables, tableFile{foundFile{file{source: fit.source, folder: f, name: name}, found, enclosing}, root})
		}
	}
	return tables
}

func (f *folder) ignores(name string) bool {
	return slices.ContainsFunc(f.packaging.ignore, func(g glob) bool { return g.match(name, &captures{}) })
}

// isStray reports whether a file that matches nothing is of a type that belongs here.
func (f *folder) isStray(name string) bool {
	return slices.ContainsFunc(f.fits, func(fit fit) bool {
		if s := fit.source; s.table != nil { // notes and lists may lie beside tables
			return s.pattern.stem.fixed() == nil && formats.HasExtension(name, s.pattern.extensions...)
		}
		return formats.HasExtension(name, fit.source.kind.extensions...)
	}) && !f.ignores(name)
}

// owner returns what a file is filed under: its item's key or, for a loose file, its frame's name.
func (p *packaging) owner(f file, found captures) string {
	if f.source.loose {
		return looseOwner(f)
	}
	return formats.Fold(p.key(found))
}

// looseOwner starts with a slash, as no key does.
func looseOwner(f file) string { return "/" + formats.Fold(formats.Stem(f.name)) }

// levelsBelow counts the folders from root down to dirPath.
func levelsBelow(root, dirPath string) int {
	levels := func(p string) int {
		if p == "." {
			return 0
		}
		return strings.Count(p, "/") + 1
	}
	return levels(dirPath) - levels(root)
}
